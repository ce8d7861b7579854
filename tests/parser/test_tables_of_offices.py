"""Tables as statements, leaflets and forms set them."""

import io

from PIL import Image, ImageDraw, ImageFont
from reportlab.platypus import Table
from table_tools import BOLD_HEADER, STYLES, document, drawing, rows_of, tables_in, text

from ernie_layout.parser import parse


def test_columns_of_amounts_with_rules_of_their_own_are_one_table():
    rows = [("Fares", "12,480", "11,905"), ("Freight", "3,112", "2,870"), ("Wages", "(9,764)", "(9,310)")]
    rows += [("Fuel", "(215)", "(1,248)"), ("Surplus", "5,613", "4,217")]

    def draw(canvas):
        for n, row in enumerate([("", "2024", "2023"), *rows]):
            canvas.drawString(72, 700 - 16 * n, row[0])
            for x, amount in zip((420, 520), row[1:], strict=True):
                canvas.drawRightString(x, 700 - 16 * n, amount)
                if n in (1, 5):
                    canvas.drawString(x - 70, 700 - 16 * n, "$")
                if n in (0, 4, 5):
                    canvas.line(x - 72, 696 - 16 * n, x, 696 - 16 * n)

    (table,) = tables_in(drawing(draw))
    assert [tuple(cell.removeprefix("$ ") for cell in row) for row in rows_of(table)[1:]] == rows


def test_centred_cells_that_share_no_line_make_a_table():
    rows = [[f"Oil of kind {n}<br/>in drums<br/>or in cans", f"Between {n} and<br/>nine drums"] for n in range(4)]
    cells = [[text(cell, leading=16) for cell in row] for row in rows]
    (table,) = tables_in(document(Table(cells, 150, style=[*STYLES["grid"], ("VALIGN", (0, 0), (-1, -1), "MIDDLE")])))
    assert [list(row) for row in rows_of(table)] == [[cell.replace("<br/>", " ") for cell in row] for row in rows]


def test_a_table_in_a_cell_leaves_both_their_rows():
    inner = [["Boat", "Trips", "Tons"], *([name, "41", "812.5"] for name in ("Gull", "Tern", "Skua", "Auk", "Loon"))]
    outer = [["Item", "Details"], ["Owner", "Harbour Board"], ["Figures", Table(inner, 70, style=STYLES["grid"])]]
    style = [*STYLES["grid"], ("VALIGN", (0, 0), (-1, -1), "TOP"), ("TOPPADDING", (1, 2), (1, 2), 8)]
    pdf = document(
        Table([*outer, ["Status", "Agreed"]], (90, 260), style=[*style, ("BOTTOMPADDING", (1, 2), (1, 2), 8)])
    )
    found = [list(row) for table in tables_in(pdf) for row in rows_of(table)]
    assert [row for row in [*inner, *outer[:2], ["Status", "Agreed"]] if row not in found] == []


def test_sentences_under_bold_headings_make_a_table():
    rows = [["Fault", "Cause", "Cure"]]
    rows += [
        [
            f"Lamp {n} will not light when the switch is down.",
            "Its wick has burned to the very end.",
            "Fit a new wick and trim it with care.",
        ]
        for n in range(3)
    ]
    cells = [rows[0], *([text(cell) for cell in row] for row in rows[1:])]
    (table,) = tables_in(document(Table(cells, 150, style=[BOLD_HEADER, ("VALIGN", (0, 0), (-1, -1), "TOP")])))
    assert [list(row) for row in rows_of(table)] == rows


def test_no_dot_of_a_scanned_border_is_read():
    rows = [["Boat", "Trips", "Tons"], ["Gull", "41", "812.5"], ["Tern", "28", "530.0"], ["Skua", "17", "349.8"]]
    image = Image.new("L", (1700, 900), 255)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(30)
    for n, row in enumerate(rows):
        for m, cell in enumerate(row):
            pen.text((215 + 350 * m, 215 + 64 * n), cell, 0, font)
    dots = [(x, y) for x in range(200, 1251, 7) for y in range(200, 457, 64)]
    for x, y in dots + [(x, y) for x in range(200, 1251, 350) for y in range(200, 457, 7)]:
        pen.rectangle((x, y, x + 2, y + 2), 0)
    image.save(file := io.BytesIO(), "PNG", dpi=(200, 200))
    (table,) = parse(file.getvalue(), ocr="tesseract").pages[0].tables
    assert [list(row) for row in rows_of(table)] == rows
