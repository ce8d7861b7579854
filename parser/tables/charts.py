"""Telling a table from a chart or a diagram, whose axes, bars and labels also line up."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from . import thresholds as limit
from .candidate import Candidate, share
from .chunks import Chunk
from .grid import Grid
from .sheet import Sheet


def is_chart(c: Candidate) -> bool:
    grid, sheet = c.grid, c.sheet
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
