"""Small PDFs with tables in them, and what the parser makes of them."""

import io

from reportlab.lib.pagesizes import letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer

from ernie_layout.parser import parse

PROSE = (
    "The harbour master keeps a record of every vessel that enters or leaves the port, and sends a copy of it to the "
    "council at the end of each quarter. The figures are checked against the receipts of the pilots before they are "
    "printed, and any that cannot be confirmed are left out of the totals. "
)
HEADER_RULE = ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")
BOLD_HEADER = ("FONTNAME", (0, 0), (-1, 0), "Helvetica-Bold")
STYLES = {
    "grid": [("GRID", (0, 0), (-1, -1), 0.5, "black")],
    "booktabs": [("LINEABOVE", (0, 0), (-1, 0), 1, "black"), HEADER_RULE, ("LINEBELOW", (0, -1), (-1, -1), 1, "black")],
    "row rules": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "grey"), BOLD_HEADER],
    "column rules": [("BOX", (0, 0), (-1, -1), 1, "black"), ("LINEAFTER", (0, 0), (-1, -1), 0.5, "black"), HEADER_RULE],
    "header rule": [HEADER_RULE],
    "stripes": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightblue", None]), BOLD_HEADER],
    "borderless": [BOLD_HEADER],
}


def text(words, **style):
    return Paragraph(words, ParagraphStyle("text", **style))


def document(*flowables):
    """The flowables between two paragraphs."""
    file = io.BytesIO()
    story = [text(PROSE), Spacer(0, 18), *flowables, Spacer(0, 18), text(PROSE)]
    SimpleDocTemplate(file, pagesize=letter).build(story)
    return file.getvalue()


def drawing(draw):
    """A page that `draw` paints on a canvas."""
    file = io.BytesIO()
    canvas = Canvas(file, letter)
    canvas.setFont("Helvetica", 10)
    draw(canvas)
    canvas.save()
    return file.getvalue()


def place(canvas, flowable, x, top, width=470):
    flowable.drawOn(canvas, x, top - flowable.wrapOn(canvas, width, 700)[1])


def tables_in(pdf):
    return [table for page in parse(pdf, ocr="off").pages for table in page.tables]


def rows_of(table):
    """A cell that spans has its text in its first place, and the others are blank."""
    rows = [[""] * table.columns for _ in range(table.rows)]
    for cell in table.cells:
        rows[cell.row][cell.column] = cell.text
    return rows


def spans_of(table):
    spanning = [cell for cell in table.cells if cell.row_span > 1 or cell.column_span > 1]
    return {cell.text: (cell.row_span, cell.column_span) for cell in spanning if cell.text}
