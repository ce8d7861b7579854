"""A table as the table stage hands it on."""

from msgspec import Struct

from ..document import Box


class LayoutCell(Struct, frozen=True, gc=False):
    row: int
    column: int
    row_span: int
    column_span: int
    box: Box
    #: The cell's lines from the top, each a list of word indices from the left. Empty for a blank cell.
    lines: list[list[int]]


class LayoutTable(Struct, frozen=True, gc=False):
    """Cells come row by row and tile the grid. No word is in two cells."""

    box: Box
    rows: int
    columns: int
    header_rows: int
    cells: list[LayoutCell]

    @property
    def words(self) -> list[int]:
        return [word for cell in self.cells for line in cell.lines for word in line]
