"""A table as the table finder hands it to the layout stage."""

from dataclasses import dataclass

from ..document import Box


@dataclass(slots=True)
class GridCell:
    row: int
    column: int
    row_span: int
    column_span: int
    box: Box
    #: The cell's lines from the top, each a list of word indices from the left. Empty for a blank cell.
    lines: list[list[int]]


@dataclass(slots=True)
class Grid:
    """Cells come row by row and tile the grid. No word is in two cells."""

    box: Box
    rows: int
    columns: int
    header_rows: int
    cells: list[GridCell]
