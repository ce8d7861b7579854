"""Forms and receipts: a label and its value are bound into one field before the page is cut."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..blocks.block import Blocks, LayoutBlock
from ..content import BOLD
from ..geometry.boxes import x_overlap
from ..geometry.neighbours import Neighbours
from ..text.labels import is_label
from ..text.numbers import VALUE

# In body sizes.
STAGGER = 1.05  # a typed value sits up to this far above or below its label
CLOSE = 2.5  # two short items this near belong together, unless their columns say otherwise
FAR = 22.0  # a value is no further from its label
NEXT_NUMBER = 8.0  # nor a number from the number before it
NEARBY_ROWS = 15.0  # within which other fields show what a column holds
WIDEST_LABEL = 12.0
UNDER = 1.2  # white between a label and a value under it
APART = 2.5  # around such a pair, which tells it from two rows of a list

LONGEST_LABEL = 40  # characters

Items = Neighbours[LayoutBlock]


def bind_fields(blocks: Blocks, size: float) -> Blocks:
    """Each field is a new block whose `parts` are the blocks that it stands for."""
    items = _by_first_line(block for block in blocks if block.lines and block.role != "figure")
    values = _values_under_captions(items, size)
    stacked = {*values, *values.values()}
    values |= {a: b for a, b in _values_beside(items, size).items() if a not in stacked and b not in stacked}
    values |= _values_below(items, values, size)
    bound = set(values.values())
    units = [_field(block, values) for block in blocks if block not in bound]
    # Links that close a ring have no first label.
    placed = {part for unit in units for part in unit.parts or (unit,)}
    return units + [block for block in blocks if block not in placed]


def asks(block: LayoutBlock) -> bool:
    """Whether the block is a label, or opens with one."""
    colon = block.text.find(":", 0, LONGEST_LABEL)
    return colon > 0 and not block.text[colon - 1].isdigit() and not block.is_prose


def is_value(block: LayoutBlock) -> bool:
    return block.role != "list_item" and VALUE.match(block.text) is not None


def _by_first_line(blocks: Iterable[LayoutBlock]) -> Items:
    ordered = sorted(blocks, key=_middle)
    return Neighbours(ordered, list(map(_middle, ordered)))


def _middle(block: LayoutBlock) -> float:
    return (block.lines[0].y0 + block.lines[0].y1) / 2


def _values_under_captions(items: Items, size: float) -> dict[LayoutBlock, LayoutBlock]:
    """A short label in smaller or bolder type, flush over a single line, and clear of the line above."""
    found: dict[LayoutBlock, LayoutBlock] = {}
    for label in items.shapes if items.shapes and items.shapes[0].upright.has_fonts else ():
        if (
            label.role == "text"
            and len(label.lines) == 1
            and len(label.text) < LONGEST_LABEL
            and label.text[0].isalpha()
        ):
            above, below = (
                items.within(label.x0, y, label.x1, y + 1.3 * size) for y in (label.y0 - 1.3 * size, label.y1)
            )
            for value in below if len(below) == 1 and not above else ():
                stands_out = label.size < 0.9 * value.size or label.style & ~value.style & BOLD
                is_alone = not items.within(value.x0, value.y1, value.x1, value.y1 + size)
                if (
                    stands_out
                    and is_alone
                    and abs(value.x0 - label.x0) < size / 2
                    and value.role == "text"
                    and len(value.lines) == 1
                    and not asks(value)
                    and value not in found.values()
                ):
                    found[label] = value
    return found


def _values_beside(items: Items, size: float) -> dict[LayoutBlock, LayoutBlock]:
    """Which items answer the one before them on their row. Where an item does not show it, its column does."""
    nexts = _next_on_rows(items, size)
    verdicts = {label: _is_value_of(label, value, size) for label, value in nexts.items()}
    askers = _by_first_line(label for label, verdict in verdicts.items() if verdict)
    values: dict[LayoutBlock, LayoutBlock] = {}
    answers = set()
    for label, value in sorted(nexts.items(), key=lambda pair: (pair[0].x0, pair[0].y0)):
        verdict = verdicts[label]
        if verdict is None:
            reach = NEARBY_ROWS * size
            near = askers.within(label.x0 - 2 * size, label.y0 - reach, value.x0 + size, label.y0 + reach)
            as_label = sum(abs(asker.x0 - value.x0) < size for asker in near)
            as_value = sum(max(abs(asker.x0 - label.x0), abs(nexts[asker].x0 - value.x0)) < 2 * size for asker in near)
            is_close = value.x0 - label.x1 < CLOSE * size and label not in answers
            verdict = as_value > as_label or (is_close and not as_label)
        if verdict:
            values[label] = value
            answers.add(value)
    return values


def _next_on_rows(items: Items, size: float) -> dict[LayoutBlock, LayoutBlock]:
    """Each short item with the one after it, where each is the other's best match."""
    claims: dict[LayoutBlock, tuple[float, LayoutBlock]] = {}
    for label in items.shapes:
        if label.is_prose or label.role not in ("text", "list_item", "formula"):
            continue
        best, top, bottom = None, label.lines[0].y0 - STAGGER * size, label.lines[-1].y1 + STAGGER * size
        for other in items.within(label.x0, top, label.x1 + FAR * size, bottom):
            gap = (other.x0 - label.x1) / size
            if gap > -1 and other.x0 > label.x0:
                offset = min([abs(line.y0 + line.y1 - 2 * _middle(other)) for line in label.lines]) / (2 * size)
                cost = offset + max(gap, 0) / 12
                if offset < STAGGER * max(1, other.size / size / 1.5) and (best is None or cost < best[0]):
                    best = cost, other
        if best and (best[1] not in claims or best[0] < claims[best[1]][0]):
            claims[best[1]] = best[0], label
    return {label: value for value, (_, label) in claims.items()}


def _is_value_of(label: LayoutBlock, value: LayoutBlock, size: float) -> bool | None:
    gap = (value.x0 - label.x1) / size
    if asks(value) or value.role not in ("text", "formula", "list_item") or gap > FAR:
        return False
    if value.is_prose or value.role == "list_item":
        is_short = len(label.text) < LONGEST_LABEL and label.x1 - label.x0 < WIDEST_LABEL * size
        return is_short and is_label(label.text) and gap < 2 * CLOSE
    if VALUE.match(value.text) and VALUE.match(label.text) and gap > NEXT_NUMBER:
        return False
    return True if is_label(label.text) or VALUE.match(value.text) else None


def _values_below(items: Items, beside: dict[LayoutBlock, LayoutBlock], size: float) -> dict[LayoutBlock, LayoutBlock]:
    below: dict[LayoutBlock, Blocks] = {}
    above: dict[LayoutBlock, Blocks] = {}
    for item in items.shapes:
        for other in items.within(item.x0, item.y1, item.x1, item.y1 + APART * size):
            below.setdefault(item, []).append(other)
            above.setdefault(other, []).append(item)
    taken = set(beside.values())
    found = {}
    for label, (value, *others) in below.items():
        if label in beside or label in taken or value in taken or value in below or len(above[value]) > 1:
            continue
        is_short = label.role == "text" and label.text[0].isalpha() and len(label.text) < LONGEST_LABEL
        is_value = value.role == "text" and not asks(value) and value.y0 - label.y1 < UNDER * size
        is_pair = (label not in above and not others) or (label.text[-1] == ":" and value not in beside)
        if is_short and is_value and is_pair and not (label.is_prose or value.is_prose):
            found[label] = value
            taken.add(value)
    return found


def _field(label: LayoutBlock, values: dict[LayoutBlock, LayoutBlock]) -> LayoutBlock:
    parts = [label]
    while parts[-1] in values:
        parts.append(values[parts[-1]])
    if len(parts) == 1:
        return label
    # A staggered value does not make the row any taller, but a wrapped one does.
    bottom = max([label.y1, *(p.y1 for p in parts if len(p.lines) > 1 or x_overlap(label, p) > label.size)])
    left, right = min(part.x0 for part in parts), max(part.x1 for part in parts)
    text = " ".join(part.text for part in parts)
    return replace(label, x0=left, x1=right, y1=bottom, style=0, is_prose=False, text=text, parts=parts)
