"""Where rulings suggest a table: networks of rulings that meet, and stacks of rules of one width."""

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from ...document import Box
from ...geometry.boxes import area, overlap, union
from ...geometry.gutters import group_columns
from ...geometry.rows import group_rows
from ...lines.prose import is_long, is_running
from ...lines.spans import Span
from ...text.labels import CAPTION_START, NOTE
from ...text.numbers import PREFIX, QUANTITY
from .. import thresholds as limit
from ..page_text import PageText
from ..rulings import Ruling, Rulings


class Frame(NamedTuple):
    box: Box
    #: Whether rulings divide it both into rows and into columns.
    lattice: bool = False
    #: Where its inner vertical rulings stand.
    walls: tuple[float, ...] = ()


def find_frames(rulings: Rulings, text: PageText, em: float) -> list[Frame]:
    """The smaller first, except that rules across some columns yield to those across all."""
    paper = limit.WHOLE_PAGE * text.page.width * text.page.height
    frames = _stack([frame for frame in _networks(rulings, em) if frame.lattice or area(frame.box) < paper], text, em)
    frames = _abreast(frames, text, em)
    parts = [not frame.lattice and any(_is_part_of(frame.box, other.box) for other in frames) for frame in frames]
    return [frame for _, frame in sorted(zip(parts, frames, strict=True), key=lambda own: (own[0], area(own[1].box)))]


def _networks(rulings: Rulings, em: float) -> list[Frame]:
    """The boxes of rulings that meet, from the top. A rule that meets nothing is a frame of no height."""
    horizontal, vertical, touch = rulings.horizontal, rulings.vertical, limit.TOUCH * em
    parents = list(range(len(horizontal)))

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = n = parents[parents[n]]
        return n

    anchors = []
    for x, top, bottom in vertical:
        near = range(bisect_left(horizontal, (top - touch,)), bisect_left(horizontal, (bottom + touch,)))
        met = [n for n in near if horizontal[n].start - touch < x < horizontal[n].end + touch]
        if met:
            anchors.append((met[0], Ruling(x, top, bottom)))
            first = root(met[0])
            for n in met[1:]:
                parents[root(n)] = first
    groups: dict[int, Rulings] = {}
    for n, ruling in enumerate(horizontal):
        groups.setdefault(root(n), Rulings([], [])).horizontal.append(ruling)
    for n, ruling in anchors:
        groups[root(n)].vertical.append(ruling)
    frames = []
    for rules, walls in groups.values():
        x0, x1 = min([rule[1] for rule in rules]), max([rule[2] for rule in rules])
        if x1 - x0 > limit.NARROWEST_TABLE * em:
            y0 = min([rules[0][0]] + [wall[1] for wall in walls])
            y1 = max([rules[-1][0]] + [wall[2] for wall in walls])
            inner = tuple(sorted({wall[0] for wall in walls if x0 + em < wall[0] < x1 - em}))
            lattice = bool(inner) and any(y0 + em / 2 < rule[0] < y1 - em / 2 for rule in rules)
            frames.append(Frame(Box(x0, y0, x1, y1), lattice, inner))
    return sorted(frames, key=lambda frame: frame.box.y0)


def _stack(frames: list[Frame], text: PageText, em: float) -> list[Frame]:
    """Join frames of one width, one below the other, where what lies between them may be rows of a table."""
    stacks: list[Frame] = []
    by_left: dict[int, list[int]] = {}
    edge = limit.SAME_EDGE * em
    for frame in frames:
        x0, y0, x1, _ = frame.box
        key = int(x0 // edge)
        near = [(n, stacks[n].box) for other in (key - 1, key, key + 1) for n in by_left.get(other, ())]
        above = [n for n, box in near if abs(box.x0 - x0) < edge and abs(box.x1 - x1) < edge and box.y1 < y0 + em]
        n = max(above, key=lambda n: stacks[n].box.y1, default=None)
        if n is not None and _joins(stack := stacks[n], frame, text, em):
            stacks[n] = Frame(union([stack.box, frame.box]), stack.lattice or frame.lattice, frame.walls or stack.walls)
        else:
            by_left[key] = [*(old for old in by_left.get(key, ()) if old != n), len(stacks)]
            stacks.append(frame)
    return [stack for stack in stacks if stack.box.y1 - stack.box.y0 > 1.5 * em]


def _abreast(frames: list[Frame], text: PageText, em: float) -> list[Frame]:
    """In a financial statement each column of amounts has rules of its own."""
    joined: list[Frame] = []
    for frame in sorted(frames, key=lambda frame: (round(frame.box.y0 / em), frame.box.x0)):
        last, box = joined[-1] if joined else frame, frame.box
        is_level = max(abs(last.box.y0 - box.y0), abs(last.box.y1 - box.y1)) < em / 2 and box.x0 - last.box.x1 > 0
        if is_level and _holds_amounts(last, text) and _holds_amounts(frame, text):
            joined[-1] = Frame(union([last.box, box]))
        else:
            joined.append(frame)
    return joined


def _holds_amounts(frame: Frame, text: PageText) -> bool:
    spans = [span.text for span in text.touching(frame.box)]
    return not frame.lattice and sum(bool(QUANTITY.match(own) or PREFIX.fullmatch(own)) for own in spans) > 0.7 * len(
        spans
    )


def _joins(upper: Frame, lower: Frame, text: PageText, em: float) -> bool:
    x0, x1, top, bottom = lower.box.x0, lower.box.x1, upper.box.y1, lower.box.y0
    between = text.touching((x0, top, x1, bottom))
    if not between:
        return bottom - top < (limit.EMPTY_BAND if upper.lattice or lower.lattice else limit.NEAR) * em
    rows = group_rows(between)
    last = rows[-1][0]
    if len(rows[-1]) == 1 and last.size > limit.TITLE_SIZE * em and last.x0 < x0 + em and bottom - last.y1 < em:
        return False  # the lower rule underlines a heading
    divided = sum(len(row) > 1 for row in rows)
    widths = [(row[0].x1 - row[0].x0) / (x1 - x0) if len(row) == 1 else 0 for row in rows]
    wide = sum(width > limit.PROSE_WIDTH for width in widths)
    if _stand_under_headings(between, upper.box, text, em):
        tabular = True
    elif any(min(pair) > limit.PARAGRAPH_WIDTH for pair in pairwise(widths)) or _is_running_text(rows):
        return False
    elif divided:
        tabular = wide <= divided or len(rows) <= 3 or _hang_beside_a_stub(rows, x0, em)
    else:  # a heading over some rows or columns
        tabular = len(rows) <= 3 and wide < 2 and bottom - top < (1.5 * len(rows) + 1.2) * em
    if not tabular or any(span.x0 < x0 - em or span.x1 > x1 + em for span in between):
        return False
    ys = [top, *(row[0].y1 for row in rows)]
    if rows[0][0].y0 - top > limit.NEAR * em:
        return False
    if bottom - ys[-1] > limit.ROW_GAP * em or any(b - a > 2 * limit.ROW_GAP * em for a, b in pairwise(ys)):
        return False
    if NOTE.match(rows[0][0].text) or any(len(row) < 3 and CAPTION_START.match(row[0].text) for row in rows):
        return False
    if upper.lattice and lower.lattice and (2 * divided <= len(rows) or bottom - top > (2 * len(rows) + 1) * em):
        return False
    walls = upper.walls or lower.walls
    struck = sum(any(f.x0 + em < wall < f.x1 - em for wall in walls) for f in between)
    return 4 * struck <= len(between) or not (upper.lattice or lower.lattice or len(rows) > 3)


def _stand_under_headings(cells: list[Span], frame: Box, text: PageText, em: float) -> bool:
    """Whether text keeps to the columns of the short headings at the top of the frame, however wordy it is."""
    reach = 2 * limit.NEAR * em
    rows = group_rows(text.touching((frame.x0, frame.y0 - reach, frame.x1, min(frame.y0 + reach, frame.y1))))
    columns = group_columns(cells)
    short = (row for row in rows if not any(map(is_long, row)))
    return len(columns) > 1 and any(_heads(r[0], columns[0], em) and _heads(r[-1], columns[-1], em) for r in short)


def _heads(heading: Span, column: list[Span], em: float) -> bool:
    x0, x1 = column[0].x0, max([span.x1 for span in column])
    return abs(heading.x0 - x0) < em / 4 or abs(heading.x0 + heading.x1 - x0 - x1) < limit.CENTRED * em


def _hang_beside_a_stub(rows: list[list[Span]], left: float, em: float) -> bool:
    return all(len(row) > 1 or row[0].x0 > left + 4 * em or not is_long(row[0]) for row in rows)


def _is_running_text(rows: list[list[Span]]) -> bool:
    """Whether sentences run on from line to line at both sides, as in the columns of a page."""
    left = min(row[0].x0 for row in rows)
    sides = [row[0] for row in rows if row[0].x0 < left + 3 * row[0].size], [row[-1] for row in rows]
    return all(map(is_running, sides))


def is_another_table(frame: Frame, box: Box, text: PageText) -> bool:
    """Whether the frame lies outside the box, and is more than rules across some of the same table's columns."""
    if overlap(frame.box, box):
        return False
    if frame.lattice or frame.box.y0 > box.y1 or frame.box.y1 < box.y0:
        return frame.lattice
    rows = group_rows(text.touching(frame.box))
    labelled = [
        row for row in rows if len(row) > 1 and not (QUANTITY.match(row[0].text) or PREFIX.fullmatch(row[0].text))
    ]
    return len(labelled) > max(2, 0.6 * len(rows))


def _is_part_of(box: Box, whole: Box) -> bool:
    if not area(box) < area(whole) or overlap(box, whole) < 0.9 * area(box):
        return False
    return area(whole) < limit.WHOLE_TO_PART * area(box) or 0.55 < (box.x1 - box.x0) / (whole.x1 - whole.x0) < 0.9
