"""The levels of headings: as the file gives them, or else larger, then bolder, then less numbered is higher."""

from collections import Counter
from typing import NamedTuple

from msgspec import Struct

from ..content import BOLD
from ..text.markers import SECTION_NUMBER
from ..text.sentences import letters_of
from .block import Blocks, LayoutBlock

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


class Heading(Struct, frozen=True, eq=False):
    """What its level depends on. It outlasts its page's layout."""

    #: Its block's.
    key: object
    size: float
    is_bold: bool
    number: Number
    #: By the file's tags or outline.
    given_level: int | None


def headings_among(blocks: Blocks) -> list[Heading]:
    own = [block for block in blocks if block.role == "heading"]
    return [Heading(b.key, b.size, b.style & BOLD > 0, _number(b), _given_level(b)) for b in own]


def heading_levels(headings: list[Heading]) -> dict[object, int]:
    """For all of a file's headings, by their blocks' keys."""
    steps: dict[float, int] = {}
    largest, step = 0.0, 0
    for size in sorted({own.size for own in headings}, reverse=True):
        if size < SAME_SIZE * largest or not steps:
            largest, step = size, step + 1
        steps[size] = step
    ranks = {own: (steps[own.size], not own.is_bold, len(own.number[1:])) for own in headings}
    counts = Counter(ranks.values())
    levels, level, follows_rare = {}, 0, False
    for rank in sorted(counts):
        # Below the title, a style that occurs once shares its level rather than use up one of the six.
        level += not (follows_rare and level > 1)
        levels[rank], follows_rare = min(level, DEEPEST), counts[rank] == 1 and len(counts) >= MANY_STYLES
    given = {own: own.given_level for own in headings if own.given_level}
    if len(set(given.values())) > 1:  # a file that gives all its headings one level says nothing
        levels = _shifted(levels, {ranks[own]: level for own, level in reversed(given.items())})
    else:
        given = {}
    return _nested({own: given.get(own) or levels[rank] for own, rank in ranks.items()})


def _nested(levels: dict[Heading, int]) -> dict[object, int]:
    """Each heading one level under the section that holds it. Only the highest style is at level 1."""
    top, nested = min(levels.values(), default=1), {}
    sections = [_Section(top, 1, ())]
    for heading, own in levels.items():
        number = heading.number
        kin = [n for n, section in enumerate(sections) if _follows(section.number, number)]
        if kin and sections[kin[-1]].number == number[:-1]:  # 2.1 is under 2, whatever its type
            del sections[kin[-1] + 1 :]
        elif kin:  # and 2.2 is beside 2.1
            del sections[kin[-1] :]
        else:
            sections = [section for section in sections if section.style < own]
        sections.append(_Section(own, sections[-1].level + 1 if sections else 1, number))
        nested[heading.key] = min(sections[-1].level, DEEPEST)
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
