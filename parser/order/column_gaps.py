"""Whether a gap between blocks divides columns or only the items of rows."""

from bisect import bisect_left

from ..blocks.block import Blocks
from ..geometry.gutters import Gap
from ..geometry.rows import left_edge

LEVEL = 0.6  # body sizes between the tops of two blocks on one row
PAIRED = 0.6  # share of short items that are level with a paragraph, if they belong to one each
SOLID = 0.4  # share of a column's height

_SOLID = ("figure", "table", "caption", "contents", "code", "footnote")


def divides_columns(region: Blocks, gap: Gap, size: float) -> bool | None:
    """None if there is no running text on either side to tell by."""
    middle = gap[0] + gap[1]
    left = [block for block in region if block.x0 + block.x1 < middle]
    right = [block for block in region if block.x0 + block.x1 >= middle]
    if not left or not right:
        return False
    left_is_text, right_is_text = _is_running_text(left), _is_running_text(right)
    if left_is_text and right_is_text:
        return True
    if left_is_text or right_is_text:
        # Side headings, terms and amounts each stand level with the start of their paragraph.
        items = right if left_is_text else left
        return _count_level(left, right, size) < PAIRED * len(items) or len(region) == 2
    return None


def _is_running_text(side: Blocks) -> bool:
    """Whether prose, figures, tables or entries of a list make up much of a side's height."""
    solid = sum([b.y1 - b.y0 for b in side if b.is_prose or b.role in _SOLID])
    return solid > SOLID * sum([block.y1 - block.y0 for block in side if block.role != "formula"])


def _count_level(left: Blocks, right: Blocks, size: float) -> int:
    """How many blocks face one across the gap with their tops level."""
    right = sorted(right, key=lambda block: block.y0)
    tops = [block.y0 for block in right]
    rows = [right[bisect_left(tops, b.y0 - LEVEL * size) : bisect_left(tops, b.y0 + LEVEL * size)] for b in left]
    return len({min(row, key=left_edge) for row in rows if row})
