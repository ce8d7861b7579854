"""Statements, invoices and worksheets: each figure stands in its row, under its heading."""

import pytest
from page_tools import BOLD, Pdf, paragraph, wrap
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Table
from table_tools import STYLES, document, rows_of, spans_of, tables_in

from ernie_layout.parser import parse

ENTRIES = [
    ["Berthing fees", "12,400", "11,950", "36,020", "35,118"],
    ["Pilotage", "3,115", "2,870", "9,402", "8,733"],
    ["Dredging of the outer basin", "(1,401)", "(1,220)", "(4,310)", "(3,975)"],
    ["Wages", "(6,020)", "(5,884)", "(18,113)", "(17,640)"],
    ["Net income", "8,094", "7,716", "22,999", "22,236"],
]
EDGES = 330, 400, 470, 540


def flush_right(pdf, x, y, text, font="Times-Roman"):
    pdf.text(x - stringWidth(text, font, 10), y, text, font)


def statement(pdf, top):
    """A closing bracket hangs out of its column, in a cell of its own, as browsers print a filing."""
    for edge, period in (400, "Three Months Ended"), (540, "Nine Months Ended"):
        pdf.text(edge - 65 - stringWidth(period, BOLD, 10) / 2, top, period, BOLD).rule(
            edge - 130, top + 4, edge, top + 4
        )
    for edge, year in zip(EDGES, ["2023", "2022"] * 2, strict=True):
        pdf.text(edge - 40, top + 16, year, BOLD).rule(edge - 60, top + 20, edge, top + 20)
    for n, (label, *values) in enumerate(ENTRIES):
        pdf.text(60, y := top + 32 + 14 * n, label)
        for edge, value in zip(EDGES, values, strict=True):
            flush_right(pdf, edge - 7, y, value.rstrip(")"))
            if value.endswith(")"):
                pdf.text(edge - 4, y, ")")


def test_two_statements_keep_their_periods_and_brackets_and_the_prose_between_them():
    pdf = Pdf()
    for top in 100, 280:
        pdf.lines(60, top - 45, wrap(paragraph(top, 30), 480))
        statement(pdf, top)
    parsed = pdf.parse()
    assert [block.role for block in parsed.blocks] == ["text", "table"] * 2
    for table in parsed.pages[0].tables:
        periods, years, *rows = rows_of(table)
        assert (periods, years) == (
            ["", "Three Months Ended", "", "Nine Months Ended", ""],
            ["", *["2023", "2022"] * 2],
        )
        assert spans_of(table) == {"Three Months Ended": (1, 2), "Nine Months Ended": (1, 2)}
        assert ([[cell.replace(" )", ")") for cell in row] for row in rows], table.header_rows) == (ENTRIES, 2)


@pytest.mark.parametrize("first", [["", "", ""], ["Hull", "", ""]])
def test_a_grid_to_fill_in_keeps_its_blank_rows(first):
    rows = [["Port", "Arrivals", "Departures"], ["Leith", "", ""], first, ["", "", ""], ["Cork", "", ""]]
    assert [rows_of(table) for table in tables_in(document(Table(rows, [110] * 3, 22, style=STYLES["grid"])))] == [rows]


def items(pdf, top, rows):
    for n, row in enumerate([["Item", "Quantity", "Price", "Amount"], *rows]):
        font, y = "Times-Roman" if n else BOLD, top + 16 * n
        pdf.text(64, y, row[0], font)
        for edge, value in zip((380, 460, 536), row[1:], strict=True):
            flush_right(pdf, edge, y, value, font)
    pdf.rule(60, top - 12, 540, top - 12).rule(60, top + 5, 540, top + 5)


@pytest.mark.parametrize(("top", "count"), [(200, 6), (730, 0)], ids=["ends above the foot", "header alone"])
def test_a_table_goes_on_overleaf_under_the_same_header(top, count):
    rows = [[f"Mooring rope, {n}0 m", str(n), "12.50", f"{12.5 * n:.2f}"] for n in range(1, 13)]
    pdf = Pdf()
    pdf.lines(60, 80, [line for seed in range(2 if count else 14) for line in wrap(paragraph(seed, 50), 480)])
    items(pdf, top, rows[:count])
    items(pdf.page(), 80, rows[count:])
    lines = [line for line in parse(pdf.bytes(), ocr="off").to_markdown().splitlines() if line.startswith("|")]
    assert lines == [f"| {' | '.join(row)} |" for row in [["Item", "Quantity", "Price", "Amount"], ["---"] * 4, *rows]]
