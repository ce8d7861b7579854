"""Telling tables from what else has rows and columns."""

from . import thresholds as limit
from .grid import Grid
from .sheet import Sheet


def is_table(sheet: Sheet, grid: Grid) -> bool:
    filled = [cell for cell in grid.cells if cell.lines]
    return grid.rows > 1 and len(filled) >= max(4, limit.LEAST_FILLED * len(grid.cells))
