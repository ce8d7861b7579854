"""Blocks into reading order, by cutting the page along white space: into columns where it has them, else into bands."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from ..blocks.block import Blocks, LayoutBlock
from ..document import FLOATS
from ..evidence.scores import Evidence
from ..geometry.gutters import Gap, gaps_between
from ..lines.spans import usual_size
from ..text.markers import SECTION_NUMBER
from .bands import bands_of
from .columns import ColumnFinder
from .insets import find_insets
from .links import BlockLinks

FEWEST_CARDS = 4
LARGEST_TANGLE = 60  # blocks among which to look for the one that bars a gutter


def arrange(blocks: Blocks, evidence: Evidence) -> Blocks:
    """The blocks share a page and a direction of writing."""
    bands = bands_of(blocks)
    if len(bands) == len(blocks):
        return _captions_first([block for (block,) in bands])
    insets, links = find_insets(blocks), BlockLinks(blocks, evidence)
    finder = ColumnFinder(evidence.upright.content.rulings, evidence.upright.size, links)
    parts = _divide([block for block in blocks if block not in insets], lambda region: _cut(region, finder))
    ordered = links.followed([block for part in parts for block in part])
    guests: dict[object, Blocks] = {}
    for inset, host in insets.items():
        guests.setdefault(host.key, []).append(inset)
    return _captions_first(_by_their_numbers(list(_with_guests(ordered, guests))))


def _by_their_numbers(ordered: Blocks) -> Blocks:
    """Cards in a grid may be read across or down. Their numbers say which."""
    found = {n: SECTION_NUMBER.match(block.text) for n, block in enumerate(ordered) if block.role == "heading"}
    numbers = {n: int(own[0].rstrip(".")) for n, own in found.items() if own and own[0].rstrip(".").isdecimal()}
    least, places = min(numbers.values(), default=0), list(numbers)
    if len(places) < FEWEST_CARDS or sorted(numbers.values()) != list(range(least, least + len(places))):
        return ordered
    if numbers[places[0]] != least or numbers[places[-1]] != least + len(places) - 1:
        return ordered
    cards = sorted(pairwise([*places, len(ordered)]), key=lambda card: numbers[card[0]])
    return ordered[: places[0]] + [block for start, end in cards for block in ordered[start:end]]


def _with_guests(blocks: Blocks, guests: dict[object, Blocks]) -> Iterator[LayoutBlock]:
    for block in blocks:
        yield block
        yield from _with_guests(guests.get(block.key, []), guests)


def _captions_first(ordered: Blocks) -> Blocks:
    """A caption is read just before what it describes, so that every edge of the graph points forward."""
    captions: dict[object, Blocks] = {}
    for block in ordered:
        if block.caption_of:
            captions.setdefault(block.caption_of, []).append(block)
    return [part for block in ordered if not block.caption_of for part in (*captions.get(block.key, ()), block)]


def _divide(blocks: Blocks, cut: Callable[[Blocks], list[Blocks]]) -> Iterator[Blocks]:
    """Cut until nothing more can be."""
    pending = [blocks]
    while pending:
        region = pending.pop()
        parts = cut(region) if len(region) > 1 else []
        if len(parts) > 1:
            pending += reversed(parts)
        else:
            yield region


def _is_sidebar(column: Blocks, main: Blocks) -> bool:
    """A narrow column in smaller type is read after the text that it stands beside."""
    if any(sum(len(block.lines) for block in side if block.is_prose) <= 3 for side in (column, main)):
        return False
    width, main_width = (max(b.x1 for b in side) - min(b.x0 for b in side) for side in (column, main))
    size, main_size = max([b.size for b in column if b.is_prose]), usual_size([line for b in main for line in b.lines])
    return width < main_width / 2 and size < 0.92 * main_size


def _cut(region: Blocks, finder: ColumnFinder) -> list[Blocks]:
    bands = bands_of(region)
    runs = finder.find(bands)
    if len(bands) == 1 and not runs:
        if len(rows := bands_of(region, loosely=True)) > 1:
            return rows
        return _split(region, gaps) if (gaps := gaps_between(region)) else _untangle(region, finder)
    parts: list[Blocks] = []
    placed = 0
    for first, end, gutter in runs:
        columns = _split([block for band in bands[first:end] for block in band], [gutter])
        parts += bands[placed:first] + columns[:: -1 if _is_sidebar(columns[0], columns[-1]) else 1]
        placed = end
    return parts + bands[placed:]


def _untangle(region: Blocks, finder: ColumnFinder) -> list[Blocks]:
    """No white runs through: take out a block that bars a gutter, or else the topmost."""
    by_top, size = sorted(region, key=lambda block: (block.y0, block.x0)), finder.size
    if len(region) > LARGEST_TANGLE:
        return [by_top[: len(by_top) // 2], by_top[len(by_top) // 2 :]]
    for block in sorted(by_top, key=lambda block: (block.role not in FLOATS, len(block.text))):
        rest = [other for other in by_top if other is not block]
        if any(b.is_prose for b in rest) and any(finder.divides(rest, gap) for gap in gaps_between(rest)):
            return [[block], rest] if block.y0 <= rest[0].y0 + size else [rest, [block]]
    first = min((block for block in by_top if block.y0 <= by_top[0].y0 + size / 2), key=lambda block: block.x0)
    return [[first], [block for block in by_top if block is not first]]


def _split(region: Blocks, gaps: list[Gap]) -> list[Blocks]:
    parts: list[Blocks] = [[] for _ in range(len(gaps) + 1)]
    for block in region:
        parts[sum([block.x0 + block.x1 > start + end for start, end in gaps])].append(block)
    return [part for part in parts if part]
