"""Tables for pandas and for spreadsheets. Every value stays text: whether 1.234 is a thousand is not for a parser."""

import io
from typing import TYPE_CHECKING, Any

from ..document import Document, Table
from ..export.grids import covering_cells
from ..export.passages import passage_table, passages

if TYPE_CHECKING:
    from pandas import DataFrame

LONGEST_CELL = 32_767  # characters; Excel's limit
COLUMN_WIDTHS = (8, 60)  # characters


def tables_as_dataframes(document: Document) -> list["DataFrame"]:
    """A frame for each table, with its header rows as the columns. As in `read_html`, a cell fills all that it spans.

    `attrs["spans"]` lists those cells as (row, column, row_span, column_span), with header rows counted.
    """
    import pandas

    frames = []
    for table, pages in _tables(document):
        grid = [[cell.text if cell else "" for cell in row] for row in covering_cells(table)]
        header, body = grid[: table.header_rows], grid[table.header_rows :]
        columns = pandas.MultiIndex.from_arrays(header) if len(header) > 1 else header[0] if header else None
        frames.append(pandas.DataFrame(body, columns=columns))
        spans = [(c.row, c.column, c.row_span, c.column_span) for c in table.cells if c.row_span * c.column_span > 1]
        frames[-1].attrs = {"pages": pages, "spans": spans}
    return frames


def tables_as_xlsx(document: Document) -> bytes | None:
    """A workbook with a sheet for each table, or None if there is no table."""
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, (table, pages) in enumerate(_tables(document), 1):
        if any(len(cell.text) > LONGEST_CELL for cell in table.cells):
            raise ValueError(
                f"table {number} has a cell of more than {LONGEST_CELL:,} characters, which XLSX cannot hold"
            )
        _fill(book.create_sheet(f"Table {number}, page {pages[0]}"), table)
    if not book.worksheets:
        return None
    book.save(file := io.BytesIO())
    return file.getvalue()


def _tables(document: Document) -> list[tuple[Table, list[int]]]:
    """Each whole, with its pages."""
    found = [parts for parts in passages(document) if parts[0].table]
    return [(passage_table(parts), sorted({word.page for part in parts for word in part.words})) for parts in found]


def _fill(sheet: Any, table: Table) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    widths, bold, wrapped = (
        [COLUMN_WIDTHS[0]] * table.columns,
        Font(bold=True),
        Alignment(vertical="top", wrap_text=True),
    )
    for cell in table.cells:
        own = sheet.cell(cell.row + 1, cell.column + 1)
        if cell.text:
            own.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", cell.text)
            own.data_type, own.number_format = "s", "@"  # or "=1+1" would be a formula, and "#N/A" an error
        own.alignment = wrapped
        if cell.row < table.header_rows:
            own.font = bold
        if cell.row_span * cell.column_span > 1:
            end = sheet.cell(cell.row + cell.row_span, cell.column + cell.column_span)
            sheet.merge_cells(f"{own.coordinate}:{end.coordinate}")
        if cell.column_span == 1:
            widths[cell.column] = max(widths[cell.column], min(len(cell.text) + 2, COLUMN_WIDTHS[1]))
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    if table.header_rows:
        sheet.freeze_panes = f"A{table.header_rows + 1}"
