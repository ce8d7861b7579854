"""The rows of a closed grid that are left to be filled in. They have no text, so only their rulings show them."""

from itertools import groupby, pairwise
from operator import attrgetter

from msgspec.structs import replace

from ..document import Box
from .grid import Grid
from .phrases import line_y
from .table import LayoutCell, LayoutTable

Band = tuple[float, float]  # its top and its bottom


def with_blank_rows(table: LayoutTable, grid: Grid) -> LayoutTable:
    bands = _blank_bands(grid)
    if not bands or any(cell.row_span > 1 for cell in table.cells if cell.row + cell.row_span > table.header_rows):
        return table
    xs = [table.box.x0, *(border.x for border in grid.columns.borders), table.box.x1]
    rows = [list(own) for _, own in groupby(table.cells, attrgetter("row"))]
    first_lines = [next((y for y in map(line_y, grid.lines) if y > row[0].box.y0), row[0].box.y0) for row in rows]
    cells, added, top = list[LayoutCell](), 0, table.box.y0
    for number, (row, (start, end)) in enumerate(zip(rows, pairwise([*first_lines, table.box.y1]), strict=True)):
        blanks = [band for band in bands if start < sum(band) / 2 < end and number + 1 >= table.header_rows]
        for cell in row:
            box = cell.box._replace(y0=max(top, cell.box.y0), y1=blanks[0][0] if blanks else cell.box.y1)
            cells.append(replace(cell, row=number + added, box=box))
        for y0, top in blanks:
            added += 1
            boxes = [Box(x0, y0, x1, top) for x0, x1 in pairwise(xs)]
            cells += [LayoutCell(number + added, column, 1, 1, box, []) for column, box in enumerate(boxes)]
    return replace(table, rows=table.rows + added, cells=cells)


def _blank_bands(grid: Grid) -> list[Band]:
    """Each lies between two rules of the whole width, and has every column's rulings."""
    (x0, _, x1, y1), em = grid.box, grid.em
    levels = [[y for y, start, end in rules if start < x0 + em and end > x1 - em] for rules in grid.rules[1:]]
    bands = [(top, bottom) for own in levels for top, bottom in pairwise(own) if top + em < bottom <= y1 + em]
    return [band for band in bands if all(border.drawn_at(sum(band) / 2) for border in grid.columns.borders)]
