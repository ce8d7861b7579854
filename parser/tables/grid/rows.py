"""The rows of a table: where rules part them, and where its text does."""

from itertools import pairwise

from ...text.markers import SIGN_BULLET
from ...text.numbers import MEASURE
from ...text.sentences import runs_on
from .. import thresholds as limit
from ..phrases import Line
from .grid import Grid
from .wrapped_lines import divide, find_links


def header_starts(grid: Grid, header_lines: int) -> list[int]:
    """The first line of each header row. A row ends at a rule, and below the heading of a group of columns."""
    starts = [0] if header_lines else []
    row: Line = []
    for n, line in enumerate(grid.lines[:header_lines]):
        stacked = [(a, b) for a in row for b in line if b.first <= a.last and a.first <= b.last]
        regrouped = any((a.first, a.last) != (b.first, b.last) for a, b in stacked)
        if n and (grid.ruled[n] or regrouped):
            starts.append(n)
            row = []
        row += line
    return starts


def body_starts(grid: Grid, header_lines: int) -> list[int]:
    """The first line of each row below the header."""
    count = len(grid.lines)
    bands = list(pairwise([header_lines, *(n for n in range(header_lines + 1, count) if grid.ruled[n]), count]))
    links = find_links(grid, header_lines)
    parts = [divide(grid, links, start, end) if end > start + 1 else [start] for start, end in bands]
    counts = [_count_whole_rows(grid, starts, end) for starts, (_, end) in zip(parts, bands, strict=True)]
    # Where most bands hold one row, the author ruled every row.
    row_ruled = len(bands) > 2 and 3 * sum(whole > 1 for whole, _ in counts) < len(bands)
    starts = []
    for found, (whole, numeric), (start, end) in zip(parts, counts, bands, strict=True):
        large = 2 * (end - start) > count - header_lines
        if row_ruled:
            is_paired = numeric > 1 and whole > 1 and whole >= len(found) - 1 and not _has_one_stub(grid, start, end)
            divided = is_paired or numeric > 2 or (large and whole > 3)
        elif grid.columns.ruled:
            listed = sum(bool(SIGN_BULLET.match(phrase.text)) for phrase in grid.lines[start]) == len(grid.columns)
            divided = numeric > 1 or (not listed and (whole > 2 or (whole > 1 and large and len(bands) == 1)))
        else:
            divided = numeric > 1 or whole > 1 or len(bands) == 1
        starts += found if divided else [start] if row_ruled else _set_apart(grid, start, end)
    return starts


def _has_one_stub(grid: Grid, start: int, end: int) -> bool:
    """Whether the first column reads as one label that wraps, whatever values stand beside its lines."""
    stubs = [line[0].text for line in grid.lines[start:end] if line[0].first == 0]
    return len(stubs) > 1 and stubs[0][0].isupper() and all(map(runs_on, stubs, stubs[1:]))


def _set_apart(grid: Grid, start: int, end: int) -> list[int]:
    """Between two rules, rows that each follow a blank line and open all their cells on one line."""
    lines = grid.lines
    blank = limit.LOOSEST_LEADING * grid.em
    after_blank = [n for n in range(start + 1, end) if lines[n][0].y - lines[n - 1][0].y > blank]
    are_full = len(grid.columns) > 2 and all(len(lines[n]) == len(grid.columns) for n in after_blank)
    return [start, *after_blank] if are_full else [start]


def _count_whole_rows(grid: Grid, starts: list[int], end: int) -> tuple[int, int]:
    """How many of the rows have a stub and a value, and how many have a number beside something else."""
    whole = numeric = 0
    for start, stop in pairwise([*starts, end]):
        phrases = [phrase for line in grid.lines[start:stop] for phrase in line]
        columns = {phrase.first for phrase in phrases}
        if len(columns) > 1:
            whole += 0 in columns or len(columns) > max(2, 0.6 * len(grid.columns))
            values = [
                own for own in phrases if own.first and (own.is_number or (0 in columns and MEASURE.match(own.text)))
            ]
            numeric += any(value.text[0] != "(" or 0 in columns for value in values)
    return whole, numeric
