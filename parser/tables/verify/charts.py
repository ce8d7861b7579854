"""Telling a table from a chart or a diagram, whose axes, bars and labels also line up."""

import re
from bisect import bisect_left
from itertools import pairwise

import numpy as np

from ...document import Box
from ...lines.spans import Fragment
from .. import thresholds as limit
from .. import wording
from ..grid.grid import Sheet
from ..grid.header import holds_data
from ..grouping import group_columns, group_rows
from ..phrases import Chunk
from ..table import Grid
from .candidate import Candidate, share


def is_chart(c: Candidate) -> bool:
    grid, sheet = c.grid, c.sheet
    if not c.announced and (_has_a_scale(c) or _has_bars(sheet)):
        return True
    size, strays = grid.rows + grid.columns, _stray_strokes(sheet)
    if c.lattice and len(c.texts) > max(12, limit.WELL_FILLED * grid.rows * grid.columns):
        return strays > 3 * size
    if c.announced:
        return strays > size
    ys = [sheet.box.y0, *(line[0].y for line in sheet.lines), sheet.box.y1]
    blank = max(lower - upper for upper, lower in pairwise(ys))
    return (
        strays > size * (0.5 if c.lattice else 0.3)
        or blank > max(limit.PLOT_HEIGHT * sheet.em, (ys[-1] - ys[0]) / 2)
        or share([_is_struck(chunk, sheet) for chunk in c.chunks]) > 0.12
        or _is_drawn_over(sheet, grid, c.lattice)
    )


def _has_a_scale(c: Candidate) -> bool:
    """Whether evenly rising numbers stand along its left side or its foot, apart from its rows."""
    sheet, (x0, y0, x1, y1) = c.sheet, c.sheet.box
    em = sheet.em
    if not (sheet.plumb or any(sheet.rules)):
        return False
    left = _numbers(sheet.text.touching(Box(x0 - 3 * em, y0 - em, x0 + (x1 - x0) / 4, y1 + em)))
    for ticks in group_columns(left):
        ticks.sort(key=lambda tick: -tick.y0)
        if _is_scale(ticks, [-tick.y0 for tick in ticks], (y1 - y0) / 2):
            full = [line[0].y for line in sheet.lines if len(line) > len(sheet.columns) / 2 and len(line) > 1]
            in_rows = share([any(tick.y0 < y < tick.y1 for y in full) for tick in ticks]) >= 0.7
            if ticks[0].x1 < x0 or (0 in map(_value, ticks) and not in_rows):
                return True
    foot = group_rows(sheet.text.touching(Box(x0 - em, max((y0 + y1) / 2, y1 - 6 * em), x1 + em, y1 + 2 * em)))
    return any(
        ticks == _numbers(ticks)
        and (ticks[0].y0 > y1 - em / 2 or holds_data(sheet.lines[0]))
        and 0 in map(_value, ticks)
        and _is_scale(ticks, [(tick.x0 + tick.x1) / 2 for tick in ticks], (x1 - x0) / 2)
        for ticks in foot
    )


def _numbers(fragments: list[Fragment]) -> list[Fragment]:
    return [fragment for fragment in fragments if wording.TICK.fullmatch(fragment.text)]


def _value(tick: Fragment) -> float:
    """Either mark is a decimal point, unless three digits follow it."""
    digits = re.sub(r"[.,](?=\d{3})|[^-\d.,]", "", tick.text.replace("−", "-"))
    return float(digits.replace(",", "."))


def _is_scale(ticks: list[Fragment], places: list[float], least_length: float) -> bool:
    if len(ticks) < 4 or places[-1] - places[0] < least_length:
        return False
    steps = np.diff([[_value(tick) for tick in ticks], places])
    return bool((steps > 0).all() and (np.ptp(steps, axis=1) < 0.1 * steps[:, 0]).all())


def _has_bars(sheet: Sheet) -> bool:
    """Whether rectangles of one width stand on one base, and each ends at a height of its own."""
    fills, box = sheet.text.page.fills, sheet.box
    x0, y0, x1, y1 = fills.T
    inside = fills[(x0 < box.x1) & (x1 > box.x0) & (y0 < box.y1) & (y1 > box.y0)]
    tops: dict[tuple[int, int], list[int]] = {}
    for left, top, right, bottom in (inside * (4 / sheet.em)).tolist():
        tops.setdefault((round(bottom), round(right - left)), []).append(round(top))
    return any(len(set(heights)) > 3 for heights in tops.values())


def _is_struck(chunk: Chunk, sheet: Sheet) -> bool:
    margin = sheet.em / 2
    near = sheet.plumb[bisect_left(sheet.plumb, (chunk.x0 + margin,)) : bisect_left(sheet.plumb, (chunk.x1 - margin,))]
    return any(stroke.start < chunk.y < stroke.end for stroke in near)


def _stray_strokes(sheet: Sheet) -> int:
    """Strokes that part no rows or columns: grid lines and the sides of bars."""
    em, box = sheet.em, sheet.box
    strays = 0
    for rules in sheet.rules[1:-1]:
        strays += sum(lower.at - upper.at > em / 2 for upper, lower in pairwise(rules))
    used = {stroke for border in sheet.columns.borders for stroke in border.strokes if abs(stroke.at - border.x) < em}
    walls = {
        round(stroke.at / em) for stroke in sheet.plumb if stroke not in used and box.x0 + em < stroke.at < box.x1 - em
    }
    return strays + len(walls)


def _is_drawn_over(sheet: Sheet, grid: Grid, lattice: bool) -> bool:
    """Whether curves or pictures run across the rows. One that lies behind the whole table is its background."""
    page, box = sheet.text.page, np.array(sheet.box)
    shapes = np.concatenate([page.drawings, page.pictures])
    if not len(shapes):
        return False
    sizes = np.minimum(shapes[:, 2:], box[2:]) - np.maximum(shapes[:, :2], box[:2])
    extent = box[2:] - box[:2]
    inside = (sizes > 0).all(axis=1) & ~(sizes > 0.92 * extent).all(axis=1)
    tallest = max(cell.box.y1 - cell.box.y0 for cell in grid.cells if cell.row_span == 1) if lattice else 2 * sheet.em
    across = inside & (sizes[:, 1] > tallest) & (sizes[:, 0] > sheet.em)
    return bool(across.any()) or int(inside.sum()) > (1.5 if lattice else 1) * len(grid.cells)
