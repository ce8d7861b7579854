"""Draws the sample documents in this folder: python examples/generate.py

The text was written for this project. The town, the orchard and the figures are made up.
"""

import io
from pathlib import Path

import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib import colors
from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import A5, letter
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, FrameBreak, NextPageTemplate, PageTemplate, Paragraph, Table

HERE = Path(__file__).parent
MARGIN, GUTTER, TITLE_HEIGHT = 54, 20, 56
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11.5, leading=15, alignment=TA_JUSTIFY, spaceAfter=8)
HEADING = ParagraphStyle("heading", fontName="Helvetica-Bold", fontSize=13, leading=17, spaceBefore=8, spaceAfter=5)
TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=20, leading=24, alignment=TA_CENTER, spaceAfter=16)
CELL = ParagraphStyle("cell", fontName="Helvetica", fontSize=10, leading=13)
HEADER_CELL = ParagraphStyle("header cell", CELL, fontName="Helvetica-Bold")

ARTICLE = """
# A town and its river
For most of its history the town treated the river as a problem to be solved. Every generation built the walls a little
higher, and every generation was surprised when the water came over them. The mills that once lined the bank have gone,
but the narrow channel that was dug for them still carries all the rain that falls on the hills to the north.

After the last great flood, the council asked a different question. Instead of asking how to keep the water out of the
streets, it asked where the water would go if it were allowed to choose. The answer was on the oldest map in the
library, which showed a wide meadow where the railway yard now stood empty.

# Making room for the water
The work took three summers. In the first, the old tracks were lifted and the poisoned soil was carried away. In the
second, the diggers cut a shallow, winding bed across the yard and joined it to the river at both ends. In the third,
volunteers planted willow, reed and meadow grass, and then there was nothing left to do but wait for the rain.

Not everyone was pleased. Shopkeepers had hoped for a car park, and the families who lived beside the yard were afraid
that standing water would bring mosquitoes. The engineers held a meeting in the school hall every month, and they
changed the plan twice because of what they heard there.

# The first winter
The test came sooner than anyone expected. In the second week of January, warm rain fell on deep snow for two days and
two nights. The river rose quickly until it reached the lip of the new channel, and then it almost stopped rising. By
morning the meadow had become a lake, and the market square, for the first time in such a storm, was dry.

The water stayed for nine days. When it drained away it left a thin layer of silt, a great deal of driftwood and one
small boat that nobody has ever claimed. The grass came back in the spring, thicker than it had been before.

# What came back
Nobody had promised that the project would be good for wildlife, but the birds did not wait to be invited. Herons
arrived in the first year and kingfishers in the second. Children from the school now count the frogs every April, and
their teacher keeps the results in a notebook that has become the best record the town has.

The mosquitoes came too, although in smaller numbers than people had feared. The channel was built so that the water
never quite stands still, and the fish and dragonflies that live in it eat most of the young before they can fly.

# Counting the cost
The meadow cost about half as much as a higher wall would have done. It is not free to keep, because the channel must be
cleared every autumn and the grass must be cut twice a year. A farmer does the cutting in return for the hay, and the
council pays for the rest out of what it used to spend on sandbags.

Insurance has been slower to change. The companies set their prices from maps that are redrawn only once in ten years,
so the shops on the square still pay as if the old risk remained. The council has sent them its measurements and is
waiting for a reply.

# Lessons for other towns
The engineers are careful not to claim too much. The town was lucky to have empty land in exactly the right place, and a
storm twice as large would still reach the lowest streets. A meadow does not make a flood impossible. It makes the flood
smaller and slower, and it gives people time to move their cars and carry their books upstairs.

Their advice to visitors is simple. Look at the oldest map you can find, talk to the people who live closest to the
water, and begin with the part that can be finished in a single summer. People who have seen one small thing work are
far more willing to pay for the next.

Two villages upstream have now started projects of their own. If both are finished, the valley will be able to hold back
more water than it could at any time in the last two hundred years, and the walls in the town may never need to be
raised again.
"""

TABLE_INTRODUCTION = """
The orchard keeps four kinds of apple, so that the picking is spread over three months and a late frost never takes the
whole crop. The table shows what each kind needs and how it did this year.
"""
TABLE = [
    ("Variety", "Care during the year", "Best use", "Crop (kg)"),
    ("Early Red", "Thin the fruit in June, or the branches will break under the weight.",
     "Eat it straight from the tree, because it turns soft within a week.", "1,240"),
    ("Miller's Gold", "Prune it hard in winter to let light into the middle of the tree.",
     "It keeps its shape in the oven and makes the best pies.", "2,815"),
    ("Long Keeper", "Water it well in dry summers, when it tends to drop its fruit.",
     "Store it in a cool, dark room and it will last until spring.", "3,060"),
    ("Hill Russet", "Leave it alone, apart from cutting out any dead wood.",
     "Press it for juice, which is sweet and very clear.", "970"),
]  # fmt: skip
TABLE_CONCLUSION = """
The total was a little higher than last year, although the oldest trees gave less. Twenty young trees will be planted
along the eastern fence in November to take their place.
"""

NOTICE = """
# Opening hours
From the first of May the library will stay open until eight in the evening on every weekday. On Saturdays it will close
at four, as it does now.

The reading room on the first floor will be closed for two weeks while the roof is repaired. Newspapers can be read in
the entrance hall until the work is done.

# Borrowing books
Members may now borrow twelve books at a time and keep them for a month. A book can be renewed twice, unless another
reader has asked for it.

There are no longer any fines for children. If you find an old library book at home, please bring it back, and we will
ask no questions.
"""


def paragraphs(text):
    flow = []
    for part in text.strip().split("\n\n"):
        if part.startswith("# "):
            heading, part = part[2:].split("\n", 1)
            flow.append(Paragraph(heading, HEADING))
        flow.append(Paragraph(part, BODY))
    return flow


def columns(size, count, top=0, bottom=0):
    width = (size[0] - 2 * MARGIN - (count - 1) * GUTTER) / count
    height = size[1] - 2 * MARGIN - top - bottom
    return [Frame(MARGIN + n * (width + GUTTER), MARGIN + bottom, width, height, 0, 0, 0, 0) for n in range(count)]


def title_frame(size):
    return Frame(MARGIN, size[1] - MARGIN - TITLE_HEIGHT, size[0] - 2 * MARGIN, TITLE_HEIGHT)


def build(flow, size, *templates):
    output = io.BytesIO()
    BaseDocTemplate(output, pagesize=size, pageTemplates=list(templates), invariant=True).build(flow)
    return output.getvalue()


def article():
    """Two columns under a title, then three, with a running head and page numbers."""
    size = (letter[0], 600)

    def furniture(canvas, document):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(MARGIN, size[1] - 32, "Valley Review, spring issue")
        canvas.drawCentredString(size[0] / 2, 28, str(document.page))

    first = PageTemplate("first", [title_frame(size), *columns(size, 2, TITLE_HEIGHT)], onPage=furniture)
    later = PageTemplate("later", columns(size, 3, bottom=150), onPage=furniture)
    flow = [Paragraph("The Meadow That Stopped a Flood", TITLE), NextPageTemplate("later"), FrameBreak()]
    return build(flow + paragraphs(ARTICLE), size, first, later)


def table():
    """A ruled table whose cells wrap, which a raster scan reads across."""
    rows = [[Paragraph(text, CELL if n else HEADER_CELL) for text in row] for n, row in enumerate(TABLE)]
    style = [
        ("GRID", (0, 0), (-1, -1), 0.6, colors.black),
        ("BACKGROUND", (0, 0), (-1, 0), colors.whitesmoke),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ]
    flow = [
        Paragraph("Orchard Report", TITLE),
        *paragraphs(TABLE_INTRODUCTION),
        Paragraph("Table 1. Care, use and crop of each variety.", CELL),
        Table(rows, colWidths=(90, 170, 170, 70), style=style, spaceBefore=6, spaceAfter=16),
        *paragraphs(TABLE_CONCLUSION),
    ]
    return build(flow, letter, PageTemplate("page", columns(letter, 1)))


def scan():
    """A two-column notice as a slightly crooked, slightly blurred 200 dpi picture."""
    size = (A5[1], A5[0] - 80)
    first, second = NOTICE.split("\n\n# ")
    flow = [Paragraph("News from the Library", TITLE), FrameBreak(), *paragraphs(first), FrameBreak()]
    template = PageTemplate("page", [title_frame(size), *columns(size, 2, TITLE_HEIGHT)])
    with pypdfium2.PdfDocument(build(flow + paragraphs("# " + second), size, template)) as pdf:
        image = pdf[0].render(scale=200 / 72, grayscale=True).to_pil()
    return image.rotate(0.7, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(0.5))


def invoice():
    """Several numbers, dates and sums, of which each field is one."""
    right = [("ALIGN", (1, 0), (-1, -1), "RIGHT"), ("LINEBELOW", (0, 0), (-1, 0), 0.6, colors.black)]
    head = [
        ["Bill to", "Invoice no.", "2024-0317"],
        ["Meadow Farm Cider Co.", "Customer no.", "5581"],
        ["4 Weir Lane", "Invoice date", "04/03/2024"],
        ["Millbrook MB2 7QT", "Due date", "18/03/2024"],
    ]
    items = [
        ["Description", "Qty", "Unit price", "Amount"],
        ["Young apple trees", "40", "24.50", "980.00"],
        ["Stakes and ties", "40", "4.40", "176.00"],
        ["Delivery", "1", "100.00", "100.00"],
        ["", "", "Subtotal", "£1,256.00"],
        ["", "", "VAT 20%", "£251.20"],
        ["", "", "Total", "£1,507.20"],
    ]
    flow = [
        Paragraph("Valley Orchard Supplies Ltd", HEADING),
        Paragraph("12 Station Road, Millbrook MB1 3AA", CELL),
        Paragraph("Invoice", TITLE),
        Table(head, colWidths=(300, 100, 100), spaceAfter=30),
        Table(items, colWidths=(260, 60, 90, 90), style=right, spaceAfter=30),
        Paragraph("Thank you for your order of 26/02/2024. Please quote the invoice number when you pay.", CELL),
    ]
    return build(flow, letter, PageTemplate("page", columns(letter, 1)))


if __name__ == "__main__":
    (HERE / "article.pdf").write_bytes(article())
    (HERE / "table.pdf").write_bytes(table())
    (HERE / "invoice" / "invoice.pdf").write_bytes(invoice())
    scan().quantize(16).save(HERE / "scan.png", dpi=(200, 200), optimize=True)
