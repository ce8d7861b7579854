"""Blocks into reading order, by cutting the page along white space: into columns where it has them, else into bands."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from ..blocks.block import FLOATS, Draft, usual_size, x_overlap, y_overlap
from ..content import Floats
from .bands import bands_of, white_between
from .columns import ColumnFinder
from .fields import bind_fields
from .form_columns import best_run
from .gutters import Span, divides_columns, free_spans

LARGEST_TANGLE = 60  # blocks among which to look for the one that bars a gutter
FEWEST_ITEMS = 6  # lines; fewer short ones at the top of columns are their headings


def arrange(drafts: list[Draft], rulings: Floats, size: float) -> list[Draft]:
    bands = bands_of(drafts)
    if len(bands) == len(drafts):
        return _captions_first([draft for (draft,) in bands])
    insets = _insets(drafts)
    finder = ColumnFinder(rulings, size)
    ordered = []
    # Columns of text come first, so that no field is bound across their gutters.
    for region in _divide([draft for draft in drafts if draft not in insets], lambda r: _text_columns(r, finder)):
        units = bind_fields(region, size) if len(bands_of(region)) < len(region) else region
        parts = _divide(units, lambda r: _cut(r, finder))
        ordered += [draft for part in parts for unit in part for draft in unit.parts or (unit,)]
    for inset, host in insets.items():
        ordered.insert(ordered.index(host) + 1, inset)
    return _captions_first(ordered)


def _insets(drafts: list[Draft]) -> dict[Draft, Draft]:
    """Figures and quotations that the text flows around, each with the last paragraph that does."""
    insets: dict[Draft, Draft] = {}
    prose = [draft for draft in drafts if draft.is_prose and len(draft.lines) > 2]
    usual = min((draft.size for draft in prose), default=0)
    for draft in drafts if prose else ():
        if (draft.role in FLOATS or draft.size > 1.2 * usual) and draft not in insets.values():
            hosts = [p for p in prose if min(x_overlap(p, draft), y_overlap(p, draft)) > 1.5 * usual and p is not draft]
            if hosts := [host for host in hosts if host not in insets]:
                insets[draft] = max(hosts, key=lambda host: (host.x0 > draft.x0, host.y0))
    return insets


def _captions_first(ordered: list[Draft]) -> list[Draft]:
    """A caption is read just before what it describes, so that every edge of the graph points forward."""
    captions: dict[Draft, list[Draft]] = {}
    for draft in ordered:
        if draft.caption_of:
            captions.setdefault(draft.caption_of, []).append(draft)
    return [part for draft in ordered if not draft.caption_of for part in (*captions.get(draft, ()), draft)]


def _divide(drafts: list[Draft], cut: Callable[[list[Draft]], list[list[Draft]]]) -> Iterator[list[Draft]]:
    """Cut until nothing more can be."""
    pending = [drafts]
    while pending:
        region = pending.pop()
        parts = cut(region) if len(region) > 1 else []
        if len(parts) > 1:
            pending += reversed(parts)
        else:
            yield region


def _text_columns(region: list[Draft], finder: ColumnFinder) -> list[list[Draft]]:
    """The columns of running text, and whatever lies above, between and below them."""
    bands = bands_of(region)
    parts: list[list[Draft]] = []
    placed = 0
    for first, end, gutter in finder.find(bands, of_lists=False):
        first += _bands_of_short_items(bands[first:end], finder.size)
        columns = _split([draft for band in bands[first:end] for draft in band], [gutter])
        if all(sum(len(draft.lines) for draft in column if draft.is_prose) > 3 for column in columns):
            if _is_sidebar(columns[0], columns[-1]):
                columns.reverse()
            parts += [[draft for band in bands[placed:first] for draft in band], *columns]
            placed = end
    return [part for part in [*parts, [draft for band in bands[placed:] for draft in band]] if part]


def _bands_of_short_items(bands: list[list[Draft]], size: float) -> int:
    """How many bands at the top are a block of names or fields that only happens to share the columns' gutter."""
    count = lines = 0
    for index, (band, below) in enumerate(pairwise(bands), 1):
        if any(draft.is_prose or draft.role != "text" for draft in band):
            break
        lines += sum(len(draft.lines) for draft in band)
        if lines >= FEWEST_ITEMS and white_between(band, below) > size:
            count = index
    return count


def _is_sidebar(column: list[Draft], main: list[Draft]) -> bool:
    """A narrow column in smaller type is read after the text that it stands beside."""
    width, main_width = (max(d.x1 for d in side) - min(d.x0 for d in side) for side in (column, main))
    size, main_size = (usual_size([line for d in side for line in d.lines]) for side in (column, main))
    return width < 0.5 * main_width and size < 0.92 * main_size


def _cut(region: list[Draft], finder: ColumnFinder) -> list[list[Draft]]:
    bands = bands_of(region)
    if len(bands) == 1:
        return _cut_band(region, finder.size)
    parts: list[list[Draft]] = []
    placed = 0
    for first, end, gutter in finder.find(bands, of_lists=True):
        parts += bands[placed:first] + _split([draft for band in bands[first:end] for draft in band], [gutter])
        placed = end
    return parts + bands[placed:]


def _cut_band(band: list[Draft], size: float) -> list[list[Draft]]:
    gaps = free_spans(band)
    if gutters := [gap for gap in gaps if divides_columns(band, gap, size)]:
        return _split(band, gutters)
    if len(band) > 5 and len(rows := bands_of(band, loosely=True)) > 2:
        runs = [(run, gap) for gap in gaps if (run := best_run(rows, sum(gap) / 2, size))]
        whole = [(run, gap) for run, gap in runs if 2 * (run.end - run.first) > len(rows)]
        return _split(band, [max(whole)[1]]) if whole else rows
    return _split(band, gaps) if gaps else _untangle(band, size)


def _untangle(region: list[Draft], size: float) -> list[list[Draft]]:
    """No white runs through: take out a block that bars a gutter, or else the topmost."""
    by_top = sorted(region, key=lambda draft: (draft.y0, draft.x0))
    if len(region) > LARGEST_TANGLE:
        return [by_top[: len(by_top) // 2], by_top[len(by_top) // 2 :]]
    for draft in sorted(by_top, key=lambda draft: (draft.role not in FLOATS, len(draft.text))):
        rest = [other for other in by_top if other is not draft]
        if any(other.is_prose for other in rest) and any(divides_columns(rest, gap, size) for gap in free_spans(rest)):
            return [[draft], rest] if draft.y0 <= rest[0].y0 + size else [rest, [draft]]
    first = min((draft for draft in by_top if draft.y0 <= by_top[0].y0 + size / 2), key=lambda draft: draft.x0)
    return [[first], [draft for draft in by_top if draft is not first]]


def _split(region: list[Draft], gaps: list[Span]) -> list[list[Draft]]:
    parts: list[list[Draft]] = [[] for _ in range(len(gaps) + 1)]
    for draft in region:
        parts[sum([draft.x0 + draft.x1 > start + end for start, end in gaps])].append(draft)
    return [part for part in parts if part]
