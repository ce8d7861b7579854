"""Whether short items on the two sides of a gap are two lists, read one after the other, or the cells of rows."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..blocks.block import Blocks
from ..text.labels import is_label
from ..text.markers import TICK_BOXES
from .bands import white_between
from .fields import asks

# What one row says for two lists (positive) or for rows (negative).
AN_ANSWER = -1.5  # the right item is a value, or follows a label, or is asked in every row
TWO_FIELDS = 1.0  # each side has a label and a value of its own
TWO_ITEMS = 0.3
ONE_SIDED = 0.15
STAGGERED = 0.3
FAR_APART = 0.4
UNALIGNED = -0.5  # the right item does not start where the others do
CROWDED = -0.5  # one side has as many cells as a table's row
AFTER_WHITE = -0.75
ENOUGH = 2.0

# In body sizes.
FAR = 10.0
WHITE = 2.0


class Run(NamedTuple):
    """Bands `first` to `end`, and by how much their evidence is more than enough."""

    margin: float
    first: int
    end: int


def best_run(bands: Sequence[Blocks], middle: float, size: float) -> Run | None:
    """The run of bands that most looks like two lists, if any does."""
    sides = [_sides(band, middle) for band in bands]
    openers = [right[0] for _, right in sides if right]
    wordings = Counter(opener.text[:6] for opener in openers)
    starts = Counter(round(opener.x0 / size) for opener in openers)
    best = None
    total, first, lefts, rights = 0.0, 0, 0, 0
    for index, (left, right) in enumerate(sides):
        if index and white_between(bands[index - 1], bands[index]) > WHITE * size:
            total += AFTER_WHITE
        if total <= 0:
            total, first, lefts, rights = 0.0, index, 0, 0
        lefts, rights = lefts + bool(left), rights + bool(right)
        total += _evidence(left, right, wordings, starts, size) if left and right else ONE_SIDED
        are_abreast = lefts > 1 and rights > 1 and lefts + rights > index + 1 - first
        if are_abreast and total - ENOUGH > (best.margin if best else 0):
            best = Run(total - ENOUGH, first, index + 1)
    if best and best.first and all(len(side) == 1 and side[0].text[:1].isalpha() for side in sides[best.first - 1]):
        return best._replace(first=best.first - 1)  # each list has a title
    return best


def _sides(band: Blocks, middle: float) -> tuple[Blocks, Blocks]:
    band = sorted(band, key=lambda block: block.x0)
    return [b for b in band if b.x0 + b.x1 < 2 * middle], [b for b in band if b.x0 + b.x1 >= 2 * middle]


def _evidence(left: Blocks, right: Blocks, wordings: Counter[str], starts: Counter[int], size: float) -> float:
    last, first = left[-1], right[0]
    if not first.text or first.text[0] in TICK_BOXES:
        return 0.0
    is_worded = first.role == "list_item" or first.text[:2].isalpha() or first.text[:2] == "# " or asks(first)
    is_asked_for = bool(last.text) and is_label(last.text) and not asks(first)
    if not is_worded or is_asked_for or wordings[first.text[:6]] > 2:
        return AN_ANSWER
    rows = max(1, round((max(b.y1 for b in left) - min(b.y0 for b in left)) / (1.3 * size)))
    start = round(first.x0 / size)
    weight = TWO_FIELDS if _is_complete(left) and _is_complete(right) else TWO_ITEMS
    weight += STAGGERED * (abs(last.y0 - first.y0) > size / 2)
    weight += FAR_APART * (first.x0 - last.x1 > FAR * size)
    weight += UNALIGNED * (starts[start - 1] + starts[start] + starts[start + 1] < 2)
    weight += CROWDED * (max(sum(len(b.parts or (b,)) for b in side) for side in (left, right)) > 3 * rows)
    return weight * min(rows, len(left), len(right))


def _is_complete(side: Blocks) -> bool:
    return len(side) > 1 or bool(side[0].parts) or asks(side[0]) or side[0].role == "list_item"
