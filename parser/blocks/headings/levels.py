"""The levels of a document's headings: larger, then bolder, then shallower in its numbering, is higher."""

from collections import Counter

from msgspec.structs import replace

from ...content import BOLD
from ...isolation import EachPage
from ...text.markers import SECTION_NUMBER
from ..block import LayoutBlock, Pages

DEEPEST = 6
SAME_SIZE = 0.94
MANY_STYLES = 5


def assign_levels(pages: Pages, each: EachPage) -> Pages:
    headings = [block for blocks in pages.values() for block in blocks if block.role == "heading"]
    steps: dict[float, int] = {}
    largest, step = 0.0, 0
    for size in sorted({block.size for block in headings}, reverse=True):
        if size < SAME_SIZE * largest or not steps:
            largest, step = size, step + 1
        steps[size] = step
    ranks = {block: (steps[block.size], not block.style & BOLD, _depth(block)) for block in headings}
    counts = Counter(ranks.values())
    levels, level, follows_rare = {}, 0, False
    for rank in sorted(counts):
        # Below the title, a style that occurs once shares its level rather than use up one of the six.
        level += not (follows_rare and level > 1)
        levels[rank], follows_rare = min(level, DEEPEST), counts[rank] == 1 and len(counts) >= MANY_STYLES
    return each(lambda blocks: [replace(b, level=levels[ranks[b]]) if b in ranks else b for b in blocks], pages)


def _depth(block: LayoutBlock) -> int:
    number = SECTION_NUMBER.match(block.text)
    return number[0].rstrip(".").count(".") if number else 0
