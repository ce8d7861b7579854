"""Tables, with pipes or in HTML."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from ...document import Cell, Table, TableStyle, Word
from ..grids import header_cells, table_rows
from .inline import References, escape, is_plain, without, write_words


def needs_html(table: Table, style: TableStyle) -> bool:
    if style == "auto":
        return any(cell.row_span > 1 or cell.column_span > 1 for cell in table.cells)
    return style == "html"


def write_table(table: Table, words: Sequence[Word], style: TableStyle, references: References) -> str:
    lines = {} if is_plain(words) else {line: list(own) for line, own in groupby(words, attrgetter("line"))}
    is_html = needs_html(table, style)

    def write(cell: Cell) -> str:
        own = [word for line in cell.lines for word in lines.get(line, ())]
        own = without("bold", own) if cell.row < table.header_rows else own
        return escape(cell.text, is_html) if is_plain(own) else write_words(own, references, is_html)

    texts = {(cell.row, cell.column): write(cell) for cell in table.cells}
    return _html_table(table, texts) if is_html else _pipe_table(table, texts)


def _pipe_table(table: Table, texts: dict[tuple[int, int], str]) -> str:
    """It has one header row, so a column's name is all that stands over it."""
    header = [" ".join(filter(None, (texts[c.row, c.column] for c in cells))) for cells in header_cells(table)]
    columns = range(table.columns)
    rows = [[texts.get((row, column), "") for column in columns] for row in range(table.header_rows, table.rows)]
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * table.columns, *rows])


def _html_table(table: Table, texts: dict[tuple[int, int], str]) -> str:
    rows = ["<table>"]
    for number, row in enumerate(table_rows(table)):
        tag = "th" if number < table.header_rows else "td"
        cells = []
        for cell in row:
            spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
            attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
            cells.append(f"<{tag}{attributes}>{texts[cell.row, cell.column]}</{tag}>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*rows, "</table>"])
