"""How deep each list item is, from where its marker stands."""

import re
from collections.abc import Iterator, Sequence

from ..document import FLOATS, FURNITURE, Block
from ..text.scripts import RIGHT_TO_LEFT

# In heights of a line.
LEAST_STEP, MOST_STEP = 0.8, 6.0

_ASIDE = FLOATS | FURNITURE


def list_depths(blocks: Sequence[Block]) -> list[int]:
    """From 0 for each block. What stands between two items is as deep as the second, so that the list goes on."""
    depths = list(_item_depths(blocks))
    for n in reversed(range(len(blocks) - 1)):
        depths[n] = depths[n + 1] if blocks[n].role in _ASIDE else depths[n]
    return depths


def _item_depths(blocks: Sequence[Block]) -> Iterator[int]:
    """In a new column or page, an item goes with the last one that has a like marker."""
    open_items: list[tuple[float, str]] = []
    last: Block | None = None
    for block in blocks:
        if block.role != "list_item":
            open_items = open_items if block.role in _ASIDE else []
            yield 0
            continue
        line = block.lines[0]
        x, size = -line.box.x1 if RIGHT_TO_LEFT.search(line.text) else line.box.x0, line.box.y1 - line.box.y0
        kind = re.sub(r"\d+", "1", re.sub("[a-z]+", "a", line.words[0].text[:4]))
        if last and open_items and (line.box.y0 < last.box.y0 or abs(x - open_items[-1][0]) > 3 * MOST_STEP * size):
            like = next((own for own, other in reversed(open_items) if other == kind), None)
            open_items = [] if like is None else [(own + x - like, other) for own, other in open_items]
        while open_items and not LEAST_STEP * size < x - open_items[-1][0] < MOST_STEP * size:
            open_items.pop()
        yield len(open_items)
        open_items.append((x, kind))
        last = block
