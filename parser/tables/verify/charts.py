"""Telling a table from a chart or a diagram, whose axes, bars and labels also line up."""

import re
from itertools import pairwise

import numpy as np

from ...geometry.arrays import common_extents, meeting
from ...geometry.gutters import group_columns
from ...geometry.rows import group_rows
from ...lines.spans import Span
from ...text.numbers import AXIS_TICK
from .. import thresholds as limit
from ..grid.grid import Grid
from ..grid.header import holds_data
from ..rulings import walls_between
from ..table import LayoutTable
from .candidate import Candidate, share


def is_chart(c: Candidate) -> bool:
    table, grid = c.table, c.grid
    if not c.announced and (_has_a_scale(c) or _has_bars(grid)):
        return True
    size, strays = table.rows + table.columns, _stray_rulings(grid)
    if c.lattice and len(c.texts) > max(12, limit.WELL_FILLED * table.rows * table.columns):
        return strays > 3 * size
    if c.announced:
        return strays > size
    if c.lattice and not strays and len(c.texts) > limit.WELL_FILLED * table.rows * table.columns:
        return _is_drawn_over(grid, table, c.lattice)  # a cell may be tall because it holds another table
    ys = [grid.box.y0, *(line[0].y for line in grid.lines), grid.box.y1]
    blank = max(lower - upper for upper, lower in pairwise(ys))
    return (
        strays > size * (0.5 if c.lattice else 0.3)
        or blank > max(limit.PLOT_HEIGHT * grid.em, (ys[-1] - ys[0]) / 2)
        or share(walls_between(grid.vertical, p.x0 + grid.em / 2, p.x1 - grid.em / 2, p.y) for p in c.phrases) > 0.12
        or _is_drawn_over(grid, table, c.lattice)
    )


def _has_a_scale(c: Candidate) -> bool:
    """Whether evenly rising numbers stand along its left side or its foot, apart from its rows."""
    grid, (x0, y0, x1, y1) = c.grid, c.grid.box
    em = grid.em
    if not (grid.vertical or any(grid.rules)):
        return False
    left = _numbers(grid.text.touching((x0 - 3 * em, y0 - em, x0 + (x1 - x0) / 4, y1 + em)))
    for ticks in group_columns(left):
        ticks.sort(key=lambda tick: -tick.y0)
        if _is_scale(ticks, [-tick.y0 for tick in ticks], (y1 - y0) / 2):
            full = [line[0].y for line in grid.lines if len(line) > len(grid.columns) / 2 and len(line) > 1]
            in_rows = share([any(tick.y0 < y < tick.y1 for y in full) for tick in ticks]) >= 0.7
            if ticks[0].x1 < x0 or (0 in map(_value, ticks) and not in_rows):
                return True
    foot = group_rows(grid.text.touching((x0 - em, max((y0 + y1) / 2, y1 - 6 * em), x1 + em, y1 + 2 * em)))
    return any(
        ticks == _numbers(ticks)
        and (ticks[0].y0 > y1 - em / 2 or holds_data(grid.lines[0]))
        and 0 in map(_value, ticks)
        and _is_scale(ticks, [(tick.x0 + tick.x1) / 2 for tick in ticks], (x1 - x0) / 2)
        for ticks in foot
    )


def _numbers(spans: list[Span]) -> list[Span]:
    return [span for span in spans if AXIS_TICK.fullmatch(span.text)]


def _value(tick: Span) -> float:
    """Either mark is a decimal point, unless three digits follow it."""
    digits = re.sub(r"[.,](?=\d{3})|[^-\d.,]", "", tick.text.replace("−", "-"))
    return float(digits.replace(",", "."))


def _is_scale(ticks: list[Span], places: list[float], least_length: float) -> bool:
    if len(ticks) < 4 or places[-1] - places[0] < least_length:
        return False
    steps = np.diff([[_value(tick) for tick in ticks], places])
    return bool((steps > 0).all() and (np.ptp(steps, axis=1) < 0.1 * steps[:, 0]).all())


def _has_bars(grid: Grid) -> bool:
    """Whether rectangles of one width stand on one base, and each ends at a height of its own."""
    fills, box = grid.text.page.fills, grid.box
    tops: dict[tuple[int, int], list[int]] = {}
    for left, top, right, bottom in (fills[meeting(fills, box)] * (4 / grid.em)).tolist():
        tops.setdefault((round(bottom), round(right - left)), []).append(round(top))
    return any(len(set(heights)) > 3 for heights in tops.values())


def _stray_rulings(grid: Grid) -> int:
    """Rulings that part no rows or columns: grid lines and the sides of bars."""
    em, box = grid.em, grid.box
    strays = 0
    for rules in grid.rules[1:-1]:
        strays += sum(lower.at - upper.at > em / 2 for upper, lower in pairwise(rules))
    used = {ruling for border in grid.columns.borders for ruling in border.rulings if abs(ruling.at - border.x) < em}
    walls = {round(own.at / em) for own in grid.vertical if own not in used and box.x0 + em < own.at < box.x1 - em}
    return strays + len(walls)


def _is_drawn_over(grid: Grid, table: LayoutTable, lattice: bool) -> bool:
    """Whether curves or pictures run across the rows. One that lies behind the whole table is its background."""
    page, box = grid.text.page, np.array(grid.box)
    shapes = np.concatenate([page.drawings, page.pictures])
    if not len(shapes):
        return False
    sizes, extent = common_extents(shapes, box), box[2:] - box[:2]
    inside = (sizes > 0).all(axis=1) & ~(sizes > 0.92 * extent).all(axis=1)
    tallest = max(cell.box.y1 - cell.box.y0 for cell in table.cells if cell.row_span == 1) if lattice else 2 * grid.em
    across = inside & (sizes[:, 1] > tallest) & (sizes[:, 0] > grid.em)
    return bool(across.any()) or int(inside.sum()) > (1.5 if lattice else 1) * len(table.cells)
