"""Takes all furniture off the pages, before their content is laid out."""

from ...isolation import ByPage, EachPage
from ...lines.upright import Upright
from ..block import Blocks, Pages, block_of, without_blocks
from .line_numbers import find_line_numbers
from .one_page import side_stamps
from .ruby import find_ruby
from .running_heads import find_running_heads
from .watermarks import find_watermarks, slanted_block


def find_furniture(pages: ByPage[list[Upright]], each: EachPage) -> tuple[ByPage[list[Upright]], Pages, Pages]:
    """The level text that is left of each page, the furniture that is read before it, and that which is read after."""
    apart = each(_set_apart, pages)
    stamps = each(lambda own: [b for u in own if u.kind == "turned" for b in side_stamps(u, own[0])], pages)
    watermarks = find_watermarks(each(lambda own: own[0], pages), each)
    pages = each(_without, pages, watermarks, stamps)
    heads, feet = find_running_heads(pages, each)
    pages = each(_without, pages, heads, feet)
    numbers = each(
        lambda own: [block for upright in own for block in find_line_numbers(upright) + find_ruby(upright)], pages
    )
    after = each(
        lambda *kinds: [block for blocks in kinds for block in blocks], watermarks, feet, stamps, numbers, apart
    )
    return each(_without, pages, numbers), heads, after


def _set_apart(own: list[Upright]) -> Blocks:
    hidden = [block_of(u, u.spans).as_role("hidden", "the page does not show it") for u in own if u.kind == "hidden"]
    return [slanted_block(upright, own[0].size) for upright in own if upright.kind == "slanted"] + hidden


def _without(own: list[Upright], *kinds: Blocks) -> list[Upright]:
    blocks = [block for blocks in kinds for block in blocks]
    return [without_blocks(upright, blocks) for upright in own if upright.kind in ("main", "turned")]
