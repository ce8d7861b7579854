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
    grid = c.grid
    size = grid.rows + grid.columns
    if (
        c.lattice
        and len(c.texts) > limit.WELL_FILLED * len(grid.cells)
        and len(grid.cells) > 0.6 * grid.rows * grid.columns
    ):
        return _stray_strokes(c.sheet) > 3 * size
    if not c.announced and share([_is_struck(chunk, c.sheet) for chunk in c.chunks]) > 0.12:
        return True
    allowed = size * (1 if c.announced else 0.5 if c.lattice else 0.3)
    return _stray_strokes(c.sheet) > allowed or (not c.announced and _is_drawn_over(c.sheet, grid, c.lattice))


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
    return bool(across.any()) or (not lattice and int(inside.sum()) > 2 * len(grid.cells))
