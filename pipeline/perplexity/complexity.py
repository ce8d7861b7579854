"""Whether a page's layout is simple or complex. Geometry alone decides, so the split cannot flatter a score."""

from ernie_layout.parser import Block, Page
from ernie_layout.parser.document import FURNITURE

from .results import Layout

#: A page is complex when this share of its prose is in tables or in blocks that stand side by side.
COMPLEX_SHARE = 0.2


def layout_of(page: Page) -> Layout:
    blocks = [block for block in page.blocks if block.role not in FURNITURE and block.lines]
    tall = [block for block in blocks if len(block.lines) > 1]  # a number beside its paragraph is not a column
    tangled = [block for block in tall if block.table or any(_side_by_side(block, other) for other in tall)]
    return "complex" if tangled and _words(tangled) >= COMPLEX_SHARE * _words(blocks) else "simple"


def _words(blocks: list[Block]) -> int:
    return sum(len(line.words) for block in blocks for line in block.lines)


def _side_by_side(one: Block, other: Block) -> bool:
    a, b = one.box, other.box
    return min(a.y1, b.y1) > max(a.y0, b.y0) and (a.x1 <= b.x0 or b.x1 <= a.x0)
