import io

import openpyxl
import pytest
from lxml import html
from markdown_it import MarkdownIt

from ernie_layout.parser import Block, Box, Cell, Document, Line, Page, Table, Word
from ernie_layout.parser.interop import chunks, from_words, tables_as_dataframes, tables_as_xlsx

BOX = Box(0, 0, 1, 1)
#: Row, column, text, and how many rows and columns it spans.
CELLS = [
    *[(0, 0, "Pier", 2, 1), (0, 1, "Fares", 1, 2), (1, 1, "Day", 1, 1), (1, 2, "Night", 1, 1)],
    *[(2, 0, "North", 2, 1), (2, 1, "=1+1", 1, 1), (2, 2, "007", 1, 1), (3, 1, "1.234", 1, 1), (3, 2, "#N/A", 1, 1)],
]


def document_of(cells):
    lines = tuple(Line(n, BOX, (Word(cell[2], BOX, 1, 0, n, n),)) for n, cell in enumerate(cells))
    own = tuple(Cell(row, column, BOX, text, (n,), *spans) for n, (row, column, text, *spans) in enumerate(cells))
    block = Block(0, "table", BOX, lines, table=Table(4, 3, 2, own))
    return Document((Page(1, 1, 1, "text-layer", "", (block,)),), ())


@pytest.fixture
def fares():
    return document_of(CELLS)


def test_cells_under_a_row_span_keep_their_column_in_text(fares):
    assert fares.to_text().splitlines() == ["Pier\tFares\t", "\tDay\tNight", "North\t=1+1\t007", "\t1.234\t#N/A"]


def test_pipes_name_a_column_by_all_that_stands_over_it(fares):
    assert fares.to_markdown() == fares.to_markdown(tables="html")
    rendered = html.fromstring(MarkdownIt().enable("table").render(fares.to_markdown(tables="pipes")))
    rows = [[cell.text for cell in row] for row in rendered.iter("tr")]
    assert rows == [["Pier", "Fares Day", "Fares Night"], ["North", "=1+1", "007"], [None, "1.234", "#N/A"]]


def test_pandas_gets_header_rows_and_spans(fares):
    (frame,) = tables_as_dataframes(fares)
    assert list(frame.columns) == [("Pier", "Pier"), ("Fares", "Day"), ("Fares", "Night")]
    assert frame.values.tolist() == [["North", "=1+1", "007"], ["North", "1.234", "#N/A"]]
    assert frame.attrs == {"pages": [1], "spans": [(0, 0, 2, 1), (0, 1, 1, 2), (2, 0, 2, 1)]}


def test_a_workbook_has_merged_cells_and_only_text(fares):
    (sheet,) = openpyxl.load_workbook(io.BytesIO(tables_as_xlsx(fares)))
    filled = [cell for row in sheet.rows for cell in row if cell.value]
    assert [(cell.row - 1, cell.column - 1, cell.value) for cell in filled] == [cell[:3] for cell in CELLS]
    assert {cell.data_type for cell in filled} == {"s"}
    assert [cell.value for cell in filled if cell.font.bold] == ["Pier", "Fares", "Day", "Night"]
    assert (sorted(map(str, sheet.merged_cells.ranges)), sheet.freeze_panes) == (["A1:A2", "A3:A4", "B1:C1"], "A3")
    assert tables_as_xlsx(from_words([], [])) is None


def test_a_workbook_cuts_no_cell_short():
    with pytest.raises(ValueError, match="table 1"):
        tables_as_xlsx(document_of([*CELLS[:-1], (3, 2, "x" * 40_000, 1, 1)]))


def test_a_chunk_repeats_the_cell_that_reaches_into_it(fares):
    assert [chunk.text.splitlines()[-1] for chunk in chunks(fares, max_chars=52)] == [
        "North | =1+1 | 007",
        "North | 1.234 | #N/A",
    ]
