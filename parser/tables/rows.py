"""The header and the rows of a table: where rules part them, and where the evidence does."""

from itertools import accumulate, pairwise

import numpy as np

from ..evidence.neighbours import AFTER
from ..evidence.network import Relation, SpanRole
from ..text.numbers import MEASURE, OPEN_NUMBER
from .grid import Grid
from .phrases import Line, line_y

MOST_HEADER_LINES, MOST_ROW_LINES = 24, 60
BLANK_LINE = 2.2  # ems between two lines that have one between them
HOPELESS = 40.0  # log odds by which a row that starts at some line is worse than another


def count_header_lines(grid: Grid) -> int:
    """As many as leave the most evidence on the right side, and cut through no row."""
    roles, lines = grid.evidence.roles, grid.lines[: min(len(grid.lines) - 1, MOST_HEADER_LINES)]
    odds = (roles[:, SpanRole.HEADER_CELL] - roles[:, SpanRole.CELL]).clip(-4, 4)
    scores = np.array([0.0, *accumulate(odds[[phrase.span for phrase in line]].sum() for line in lines)])
    for lower, links in enumerate(_row_links(grid, len(lines) + 1)):
        for upper, score in links.items():
            scores[upper + 1 : lower + 1] -= max(score, 0) * (not any(grid.ruled[upper + 1 : lower + 1]))
    count = int(scores.argmax())
    return count or int(grid.columns.ruled and len(lines) > 0 and grid.fully_ruled(1) and odds[lines[0][-1].span] > -4)


def _row_links(grid: Grid, end: int) -> list[dict[int, float]]:
    """For each line before the end, the log odds that it is in one row with some of the lines above it."""
    lines = {phrase.span: n for n, line in enumerate(grid.lines[:end]) for phrase in line}
    links: list[dict[int, float]] = [{} for _ in grid.lines[:end]]
    for one, other, score in grid.evidence.links(Relation.SAME_ROW, range(AFTER), lines):
        if other in lines and lines[one] != lines[other]:
            upper, lower = sorted((lines[one], lines[other]))
            links[lower][upper] = links[lower].get(upper, 0) + score
    return links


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
    """The first line of each row below the header: the division of the lines that keeps the best links."""
    links = _row_links(grid, len(grid.lines))
    for n in range(header_lines + 1, len(links)):
        if _are_two_values(grid.lines[n - 1], grid.lines[n]) or _opens_after_a_blank(grid, n):
            links[n][n - 1] = -HOPELESS * 10
    best = {header_lines: (0.0, header_lines)}
    for first in range(header_lines, len(links)):
        score = best[first][0]
        for n in range(first, min(len(links), first + MOST_ROW_LINES)):
            if n > first and (grid.fully_ruled(n) or (grid.ruled[n] and grid.columns.ruled)):
                break
            score += sum([own for upper, own in links[n].items() if upper >= first])
            if n + 1 not in best or score >= best[n + 1][0]:
                best[n + 1] = score, first
            elif score < best[n + 1][0] - HOPELESS:
                break
    starts = [len(links)]
    while starts[-1] > header_lines:
        starts.append(best[starts[-1]][1])
    return _as_ruled(grid, starts[:0:-1])


def _opens_after_a_blank(grid: Grid, n: int) -> bool:
    """A stub and a new text in every other column, after white across the whole table."""
    line = grid.lines[n]
    is_full = len(line) == len(grid.columns) > 2 and all(phrase.text[0].isupper() for phrase in line)
    return is_full and line_y(line) - line_y(grid.lines[n - 1]) > BLANK_LINE * grid.em


def _are_two_values(upper: Line, lower: Line) -> bool:
    """Two rows of figures are never one, whatever the evidence. One in brackets may be a remark on that above."""
    figures = {phrase.first for phrase in upper if phrase.is_number and not OPEN_NUMBER.search(phrase.text)}
    stacked = [
        phrase for phrase in lower if phrase.first in figures and phrase.is_number and phrase.text[0] not in "(["
    ]
    if len(stacked) > 1:
        return True
    if not (lower[0].first == 0 == upper[0].first and lower[0].text[0].isupper()):
        return False
    measures = [{own.first for own in line[1:] if MEASURE.match(own.text)} for line in (upper, lower)]
    return bool(stacked) or (len(upper) == len(lower) == 2 and bool(measures[0] & measures[1]))


def _as_ruled(grid: Grid, starts: list[int]) -> list[int]:
    """Where the author ruled most rows, only a line with a stub starts one between two rules."""
    inner = [n for n in starts[1:] if not grid.ruled[n]]
    if not inner or (bands := len(starts) - len(inner)) < 3:
        return starts
    divided = {max(own for own in starts if own < n and (grid.ruled[own] or own == starts[0])) for n in inner}
    if 2 * len(divided) > bands:
        return starts
    ends = dict(pairwise([*starts, len(grid.lines)]))
    filled = {n: {phrase.first for line in grid.lines[n:end] for phrase in line} for n, end in ends.items()}
    has_stub = {n for n in inner if 0 in filled[n] and (len(filled[n]) > 1 or not grid.columns.ruled)}
    return [n for n in starts if n not in inner or n in has_stub or _are_two_values(*grid.lines[n - 1 : n + 1])]
