"""Telling a table from a chart or a diagram, whose axes, bars and labels also line up."""

import numpy as np

from . import thresholds as limit
from .grid import Grid
from .sheet import Sheet


def is_chart(sheet: Sheet, grid: Grid, lattice: bool, captioned: bool) -> bool:
    filled = sum(bool(cell.lines) for cell in grid.cells) / (grid.rows * grid.columns)
    if lattice and filled > limit.WELL_FILLED:
        return _stray_strokes(sheet) > 3 * (grid.rows + grid.columns)
    allowed = (grid.rows + grid.columns) * (1 if captioned else 0.5 if lattice else 0.3)
    return _stray_strokes(sheet) > allowed or (not captioned and _is_drawn_over(sheet, grid, lattice))


def _stray_strokes(sheet: Sheet) -> int:
    """Strokes that part no rows or columns: grid lines and the sides of bars."""
    em, box = sheet.em, sheet.box
    strays = 0
    for rules in sheet.rules[1:-1]:
        strays += sum(lower.at - upper.at > em / 2 for upper, lower in zip(rules, rules[1:], strict=False))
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
