"""The rows of a table: where rules part them, and where its text does."""

from itertools import pairwise
from statistics import median

from . import thresholds as limit
from .chunks import Line
from .sheet import Sheet
from .wrapping import Row, goes_on, stacks_numbers


def header_starts(sheet: Sheet, header_lines: int) -> list[int]:
    """The first line of each header row. A row ends at a rule, and below the heading of a group of columns."""
    starts = [0] if header_lines else []
    row: Line = []
    for n, line in enumerate(sheet.lines[:header_lines]):
        regrouped = any(
            chunk.first <= above.last
            and above.first <= chunk.last
            and (chunk.first, chunk.last) != (above.first, above.last)
            for above in row
            for chunk in line
        )
        if n and (sheet.ruled[n] or regrouped):
            starts.append(n)
            row = []
        row += line
    return starts


def body_starts(sheet: Sheet, header_lines: int) -> list[int]:
    """The first line of each row below the header."""
    count = len(sheet.lines)
    bands = list(pairwise([header_lines, *(n for n in range(header_lines + 1, count) if sheet.ruled[n]), count]))
    step = _row_step(sheet, header_lines)
    parts = [_unruled_starts(sheet, start, end, step) for start, end in bands]
    counts = [_count_whole_rows(sheet, starts, end) for starts, (_, end) in zip(parts, bands, strict=True)]
    # Where most bands hold one row, the author ruled every row.
    row_ruled = len(bands) > 2 and 3 * sum(whole > 1 for whole, _ in counts) < len(bands)
    starts = []
    for found, (whole, numeric), (start, end) in zip(parts, counts, bands, strict=True):
        large = 2 * (end - start) > count - header_lines
        if row_ruled:
            divide = (numeric > 1 and whole > 1 and whole >= len(found) - 1) or numeric > 2 or (large and whole > 3)
        elif sheet.columns.ruled:
            divide = numeric > 1 or whole > 2 or (whole > 1 and large and len(bands) == 1)
        else:
            divide = numeric > 1 or whole > 1 or len(bands) == 1
        starts += found if divide else [start]
    return starts


def _row_step(sheet: Sheet, start: int) -> float:
    lines, em = sheet.lines, sheet.em
    steps = [(b[0].y - a[0].y, a, b) for n, (a, b) in enumerate(pairwise(lines), 1) if n > start and not sheet.ruled[n]]
    steps = [step for step in steps if step[0] > limit.INTERLEAVED * em]
    sure = [step for step, a, b in steps if stacks_numbers({chunk.first: [chunk] for chunk in a}, b)]
    if len(sure) > 1:
        return sorted(sure)[len(sure) // 4]
    if not steps:
        return em
    # Else the steps may be of two kinds, and the longer ones lead to lines that open rows.
    tight = min(step for step, _, _ in steps)
    loose = [step for step, _, _ in steps if step > tight * limit.PADDING]
    full = [step for step, _, b in steps if len(b) > 1 and b[0].first == 0 and not b[0].text[0].islower()]
    return min(loose) if loose and (not full or median(full) >= min(loose)) else tight


def _unruled_starts(sheet: Sheet, start: int, end: int, step: float) -> list[int]:
    starts = []
    row: Row = {}
    for n in range(start, end):
        if n == start or not goes_on(sheet, row, n, step):
            starts.append(n)
            row = {}
        for chunk in sheet.lines[n]:
            row.setdefault(chunk.first, []).append(chunk)
    return starts


def _count_whole_rows(sheet: Sheet, starts: list[int], end: int) -> tuple[int, int]:
    """How many of the rows have a stub and a value, and how many have a number beside something else."""
    whole = numeric = 0
    for start, stop in pairwise([*starts, end]):
        chunks = [chunk for line in sheet.lines[start:stop] for chunk in line]
        columns = {chunk.first for chunk in chunks}
        if len(columns) > 1:
            whole += 0 in columns
            numeric += any(c.number and c.first > 0 and (c.text[0] != "(" or 0 in columns) for c in chunks)
    return whole, numeric
