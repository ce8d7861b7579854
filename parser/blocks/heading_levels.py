"""The levels of headings: as the file gives them, or else larger, then bolder, then less numbered is higher."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from ..content import BOLD
from ..isolation import EachPage
from ..text.markers import SECTION_NUMBER
from ..text.sentences import letters_of
from .block import LayoutBlock, Pages

DEEPEST = 6
SAME_SIZE = 0.94
MANY_STYLES = 5

Rank = tuple[int, bool, int]
Number = tuple[str, ...]


class _Section(NamedTuple):
    #: The level that its heading's type or tag gives it, and the level that it gets.
    style: int
    level: int
    number: Number


def assign_levels(pages: Pages, each: EachPage) -> Pages:
    headings = [block for blocks in pages.values() for block in blocks if block.role == "heading"]
    steps: dict[float, int] = {}
    largest, step = 0.0, 0
    for size in sorted({block.size for block in headings}, reverse=True):
        if size < SAME_SIZE * largest or not steps:
            largest, step = size, step + 1
        steps[size] = step
    ranks = {block: (steps[block.size], not block.style & BOLD, len(_number(block)[1:])) for block in headings}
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
    final = _nested({block: given.get(block) or levels[rank] for block, rank in ranks.items()})
    return each(lambda blocks: [replace(b, level=final[b]) if b in final else b for b in blocks], pages)


def _nested(levels: dict[LayoutBlock, int]) -> dict[LayoutBlock, int]:
    """Each heading one level under the section that holds it. Only the highest style is at level 1."""
    top, nested = min(levels.values(), default=1), {}
    sections = [_Section(top, 1, ())]
    for block, own in levels.items():
        number = _number(block)
        kin = [n for n, section in enumerate(sections) if _follows(section.number, number)]
        if kin and sections[kin[-1]].number == number[:-1]:  # 2.1 is under 2, whatever its type
            del sections[kin[-1] + 1 :]
        elif kin:  # and 2.2 is beside 2.1
            del sections[kin[-1] :]
        else:
            sections = [section for section in sections if section.style < own]
        sections.append(_Section(own, sections[-1].level + 1 if sections else 1, number))
        nested[block] = min(sections[-1].level, DEEPEST)
    return nested


def _follows(earlier: Number, number: Number) -> bool:
    """Whether it numbers a subsection of the earlier one, or the next subsection beside it."""
    is_next = earlier[:-1] == number[:-1] and earlier != number
    return len(number) > 1 and (is_next or earlier == number[:-1])


def _given_level(block: LayoutBlock) -> int | None:
    """The outline may leave out a heading's number."""
    page, own = block.upright.content, letters_of(block.text)
    return page.elements[block.tag].level or next((n for title, n in page.outline if letters_of(title) == own), None)


def _shifted(levels: dict[Rank, int], given: dict[Rank, int]) -> dict[Rank, int]:
    """A style that the file gives no level keeps its distance from the nearest higher one that has."""
    shifted, shift = {}, 0
    for rank, level in levels.items():
        shift = given[rank] - level if rank in given else shift
        shifted[rank] = level + shift
    return shifted


def _number(block: LayoutBlock) -> Number:
    number = SECTION_NUMBER.match(block.text)
    return tuple(number[0].rstrip(".").split(".")) if number else ()
