"""Views of a table's cells."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..document import Cell, Table, Word


def table_rows(table: Table) -> list[list[Cell]]:
    """The cells that start in each row."""
    rows: list[list[Cell]] = [[] for _ in range(table.rows)]
    for cell in table.cells:
        rows[cell.row].append(cell)
    return rows


def outside(table: Table, words: Sequence[Word]) -> list[Word]:
    """Those of a figure's words that are in none of its chart's cells."""
    lines = {line for cell in table.cells for line in cell.lines}
    return [word for word in words if word.line not in lines]


def table_texts(table: Table) -> list[list[str]]:
    """A full grid, in which a cell that spans has its text at its top left."""
    grid = [[""] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        grid[cell.row][cell.column] = cell.text
    return grid


def covering_cells(table: Table) -> list[list[Cell | None]]:
    """A full grid, in which a cell stands in every place that it spans."""
    grid: list[list[Cell | None]] = [[None] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        for row in grid[cell.row : cell.row + cell.row_span]:
            row[cell.column : cell.column + cell.column_span] = [cell] * cell.column_span
    return grid


def header_cells(table: Table) -> list[list[Cell]]:
    """The header cells over each column, from the top."""
    columns: list[list[Cell]] = [[] for _ in range(table.columns)]
    for cell in table.cells:
        for column in columns[cell.column : cell.column + cell.column_span] if cell.row < table.header_rows else ():
            column.append(cell)
    return columns


def some_rows(grid: list[list[Cell | None]], header_rows: int, rows: Sequence[int]) -> Table:
    """A table of these rows of `covering_cells`. A cell that reaches into them from above comes along."""
    spans: dict[Cell, list[int]] = {}
    for place, row in enumerate(rows):
        for cell in dict.fromkeys(filter(None, grid[row])):
            spans.setdefault(cell, []).append(place)
    cells = tuple(replace(cell, row=places[0], row_span=len(places)) for cell, places in spans.items())
    return Table(len(rows), len(grid[0]), sum(row < header_rows for row in rows), cells)
