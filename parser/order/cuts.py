"""Blocks into reading order, by cutting the page along white space: into columns where it has them, else into bands."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from ..blocks.block import Blocks
from ..document import FLOATS
from ..geometry.gutters import Gap, gaps_between
from ..lines.spans import usual_size
from .bands import bands_of, white_between
from .column_gaps import divides_columns, lists_among
from .columns import ColumnFinder
from .fields import bind_fields
from .insets import find_insets

LARGEST_TANGLE = 60  # blocks among which to look for the one that bars a gutter
FEWEST_ITEMS = 6  # lines; fewer short ones at the top of columns are their headings


def arrange(blocks: Blocks) -> Blocks:
    """The blocks share a page and a direction of writing."""
    bands = bands_of(blocks)
    if len(bands) == len(blocks):
        return _captions_first([block for (block,) in bands])
    insets, size = find_insets(blocks), blocks[0].upright.size
    finder, ordered = ColumnFinder(blocks[0].upright.content.rulings, size), []
    # Columns of text come first, so that no field is bound across their gutters.
    for region in _divide([block for block in blocks if block not in insets], lambda r: _text_columns(r, finder)):
        units = bind_fields(region, size) if len(bands_of(region)) < len(region) else region
        parts = _divide(units, lambda r: _cut(r, finder))
        ordered += [block for part in parts for unit in part for block in unit.parts or (unit,)]
    for inset, host in reversed(insets.items()):
        ordered.insert(ordered.index(host) + 1, inset)
    return _captions_first(ordered)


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


def _text_columns(region: Blocks, finder: ColumnFinder) -> list[Blocks]:
    """The columns of running text, and whatever lies above, between and below them."""
    bands = bands_of(region)
    parts: list[Blocks] = []
    placed = 0
    for first, end, gutter in finder.find(bands, of_lists=False):
        first += _bands_of_short_items(bands[first:end], finder.size)
        columns = _split([block for band in bands[first:end] for block in band], [gutter])
        if all(sum(len(block.lines) for block in column if block.is_prose) > 3 for column in columns):
            if _is_sidebar(columns[0], columns[-1]):
                columns.reverse()
            parts += [[block for band in bands[placed:first] for block in band], *columns]
            placed = end
    return [part for part in [*parts, [block for band in bands[placed:] for block in band]] if part]


def _bands_of_short_items(bands: list[Blocks], size: float) -> int:
    """How many bands at the top are a block of names or fields that only happens to share the columns' gutter."""
    count = lines = 0
    for index, (band, below) in enumerate(pairwise(bands), 1):
        if any(block.is_prose or block.role != "text" for block in band):
            break
        lines += sum(len(block.lines) for block in band)
        if lines >= FEWEST_ITEMS and white_between(band, below) > size:
            count = index
    return count


def _is_sidebar(column: Blocks, main: Blocks) -> bool:
    """A narrow column in smaller type is read after the text that it stands beside."""
    width, main_width = (max(b.x1 for b in side) - min(b.x0 for b in side) for side in (column, main))
    size, main_size = (usual_size([line for b in side for line in b.lines]) for side in (column, main))
    return width < main_width / 2 and size < 0.92 * main_size


def _cut(region: Blocks, finder: ColumnFinder) -> list[Blocks]:
    bands = bands_of(region)
    if len(bands) == 1:
        return _cut_band(region, finder.size)
    parts: list[Blocks] = []
    placed = 0
    for first, end, gutter in finder.find(bands, of_lists=True):
        parts += bands[placed:first] + _split([block for band in bands[first:end] for block in band], [gutter])
        placed = end
    return parts + bands[placed:]


def _cut_band(band: Blocks, size: float) -> list[Blocks]:
    gaps = gaps_between(band)
    if gutters := [gap for gap in gaps if divides_columns(band, gap, size)]:
        return _split(band, gutters)
    if len(band) > 5 and len(rows := bands_of(band, loosely=True)) > 2:
        runs = [(run, gap) for gap in gaps if (run := lists_among(rows, gap, size))]
        whole = [(run, gap) for run, gap in runs if 2 * (run.end - run.first) > len(rows)]
        return _split(band, [max(whole)[1]]) if whole else rows
    return _split(band, gaps) if gaps else _untangle(band, size)


def _untangle(region: Blocks, size: float) -> list[Blocks]:
    """No white runs through: take out a block that bars a gutter, or else the topmost."""
    by_top = sorted(region, key=lambda block: (block.y0, block.x0))
    if len(region) > LARGEST_TANGLE:
        return [by_top[: len(by_top) // 2], by_top[len(by_top) // 2 :]]
    for block in sorted(by_top, key=lambda block: (block.role not in FLOATS, len(block.text))):
        rest = [other for other in by_top if other is not block]
        if any(b.is_prose for b in rest) and any(divides_columns(rest, gap, size) for gap in gaps_between(rest)):
            return [[block], rest] if block.y0 <= rest[0].y0 + size else [rest, [block]]
    first = min((block for block in by_top if block.y0 <= by_top[0].y0 + size / 2), key=lambda block: block.x0)
    return [[first], [block for block in by_top if block is not first]]


def _split(region: Blocks, gaps: list[Gap]) -> list[Blocks]:
    parts: list[Blocks] = [[] for _ in range(len(gaps) + 1)]
    for block in region:
        parts[sum([block.x0 + block.x1 > start + end for start, end in gaps])].append(block)
    return [part for part in parts if part]
