"""The levels of headings: as the file gives them, or else larger, then bolder, then less numbered is higher."""

from collections import Counter

from msgspec.structs import replace

from ...content import BOLD
from ...isolation import EachPage
from ...text.markers import SECTION_NUMBER
from ..block import LayoutBlock, Pages
from ..evidence import outline_level

DEEPEST = 6
SAME_SIZE = 0.94
MANY_STYLES = 5

Rank = tuple[int, bool, int]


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
    given = {block: own for block in headings if (own := _given_level(block))}
    if len(set(given.values())) > 1:  # a file that gives all its headings one level says nothing
        levels = _shifted(levels, {ranks[block]: level for block, level in reversed(given.items())})
    else:
        given = {}
    final = {block: min(given.get(block) or levels[rank], DEEPEST) for block, rank in ranks.items()}
    return each(lambda blocks: [replace(b, level=final[b]) if b in final else b for b in blocks], pages)


def _given_level(block: LayoutBlock) -> int | None:
    return block.upright.content.elements[block.tag].level or outline_level(block)


def _shifted(levels: dict[Rank, int], given: dict[Rank, int]) -> dict[Rank, int]:
    """A style that the file gives no level keeps its distance from the nearest higher one that has."""
    shifted, shift = {}, 0
    for rank, level in levels.items():
        shift = given[rank] - level if rank in given else shift
        shifted[rank] = level + shift
    return shifted


def _depth(block: LayoutBlock) -> int:
    number = SECTION_NUMBER.match(block.text)
    return number[0].rstrip(".").count(".") if number else 0
