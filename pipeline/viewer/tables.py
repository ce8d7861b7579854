"""Tables as the viewer shows, copies and saves them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ernie_layout.parser import Block, Document, Table
from ernie_layout.parser.export.passages import passage_table
from ernie_layout.parser.interop.table_csv import inert, table_texts, tables_as_csv


def whole_tables(document: Document, passages: Iterable[Sequence[Block]]) -> dict[int, dict[str, Any]]:
    """What Copy and CSV give, by the id of a table's first part. A table that runs over several pages is one."""
    tables = [list(parts) for parts in passages if parts[0].table]
    return {
        parts[0].id: {"number": number, "grid": grid(passage_table(parts)), "csv": csv}
        for number, (parts, csv) in enumerate(zip(tables, tables_as_csv(document), strict=True), 1)
    }


def grid(table: Table) -> list[list[str]]:
    """A text for each row and column, none of which a spreadsheet would run."""
    return [[inert(text) for text in row] for row in table_texts(table)]


def shown_rows(table: Table, words_of: Callable[[Iterable[int]], list[int]]) -> list[list[dict[str, Any]]]:
    """The cells that start in each row, and an empty one for each gap, which in HTML would shift the rest."""
    cells = {(row, column): ((1, 1), list[int]()) for row in range(table.rows) for column in range(table.columns)}
    for cell in table.cells:
        for row in range(cell.row, cell.row + cell.row_span):
            for column in range(cell.column, cell.column + cell.column_span):
                cells.pop((row, column), None)
    cells |= {(c.row, c.column): ((c.row_span, c.column_span), words_of(c.lines)) for c in table.cells}
    rows: list[list[dict[str, Any]]] = [[] for _ in range(table.rows)]
    for (row, _), (span, words) in sorted(cells.items()):
        rows[row].append({"header": row < table.header_rows, "span": span, "words": words})
    return rows
