"""How the time of `parse` grows with what is on a page and with the pages in a file, on generated documents."""

import io
import random
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from statistics import median

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import PDFArray, PDFDictionary, PDFStream
from reportlab.pdfgen.canvas import Canvas

from ernie_layout.parser import parse

WORDS = ("the", "harbour", "of", "lantern", "keepers", "and", "their", "winter", "stores", "was", "counted", "twice")
COLUMN_WIDTH, PITCH, MARGIN = 250, 12, 60
PHOTOGRAPH = ImageReader(Image.radial_gradient("L").resize((40, 30)))


def prose(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    for column in range(columns):
        for row in range(rows):
            line = " ".join(chance.choices(WORDS, k=4 if row % 8 == 7 else 8))
            line = line.capitalize() if row % 8 == 0 else line + "." * (row % 8 == 7)
            canvas.drawString(MARGIN + column * COLUMN_WIDTH + 10 * (row % 8 == 0), MARGIN + (rows - row) * PITCH, line)


def numbers(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    for column in range(5 * columns):
        for row in range(rows):
            x, y = MARGIN + (column + 1) * COLUMN_WIDTH / 5, MARGIN + (rows - row) * PITCH
            canvas.drawRightString(x, y, f"{chance.uniform(0, 999):.1f}" if row and column else chance.choice(WORDS))


def scattered(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    """Names at random places, as on a map."""
    for _ in range(round(4.5 * columns * rows)):
        x, y = chance.uniform(0, columns * COLUMN_WIDTH), chance.uniform(0, rows * PITCH)
        canvas.drawString(MARGIN + x, MARGIN + y, chance.choice(WORDS).capitalize())


def _grid(columns: int, rows: int, height: int) -> Iterator[tuple[int, int]]:
    """The corners of cells that are so many rows high, two to a column."""
    return product(
        range(MARGIN, MARGIN + columns * COLUMN_WIDTH, COLUMN_WIDTH // 2),
        range(MARGIN, MARGIN + rows * PITCH, height * PITCH),
    )


def labelled_pictures(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    for x, y in _grid(columns, rows, 7):
        canvas.drawImage(PHOTOGRAPH, x, y + PITCH, 60, 45)
        number = f"Figure {chance.randint(1, 99)}. " if chance.random() < 0.5 else ""
        canvas.drawString(x, y, number + " ".join(chance.choices(WORDS, k=2)).capitalize())


def notes(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    """Typed notes with an appearance of their own, as editors save them."""
    canvas.drawString(MARGIN, MARGIN / 2, "Notes")
    for x, y in _grid(columns, rows, 2):
        text = " ".join(chance.choices(WORDS, k=2))
        font = PDFDictionary({"Subtype": "/Type1", "BaseFont": "/Helvetica"})
        box = {"Subtype": "/Form", "BBox": PDFArray([0, 0, 100, 14])}
        look = PDFDictionary(box | {"Resources": PDFDictionary({"Font": PDFDictionary({"F": font})})})
        stream = canvas._doc.Reference(PDFStream(look, f"BT /F 9 Tf 2 4 Td ({text}) Tj ET"))
        note = {"Subtype": "/FreeText", "Rect": PDFArray([x, y, x + 100, y + 14]), "AP": PDFDictionary({"N": stream})}
        canvas._addAnnotation(PDFDictionary(note))


def links(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    prose(canvas, chance, columns, rows)
    for x, y in _grid(columns, rows, 1):
        canvas.linkURL(f"https://example.com/{x}/{y}", (x, y + PITCH - 2, x + 30, y + PITCH + 8))


def check_boxes(canvas: Canvas, chance: random.Random, columns: int, rows: int) -> None:
    for x, y in _grid(columns, rows, 2):
        canvas.rect(x, y, 8, 8)
        if chance.random() < 0.3:
            canvas.lines([(x + 2, y + 4, x + 4, y + 2), (x + 4, y + 2, x + 6, y + 7)])
        canvas.drawString(x + 13, y + 1, " ".join(chance.choices(WORDS, k=2)).capitalize())


def document(draw: Callable[[Canvas, random.Random, int, int], None], pages: int, columns: int, rows: int) -> bytes:
    file, chance = io.BytesIO(), random.Random(0)
    canvas = Canvas(file, (2 * MARGIN + columns * COLUMN_WIDTH, 2 * MARGIN + rows * PITCH), initialFontSize=9)
    for _ in range(pages):
        draw(canvas, chance, columns, rows)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def growth_rows(repeats: int) -> Iterator[list[str]]:
    for name, draw, large in (
        ("Words on a page of prose", prose, (10, 5, 224)),
        ("Words on a page that is one table", numbers, (10, 5, 224)),
        ("Words scattered over a page", scattered, (10, 5, 224)),
        ("Labelled pictures on a page", labelled_pictures, (10, 5, 224)),
        ("Typed notes on a page", notes, (10, 5, 224)),
        ("Links on a page", links, (10, 5, 224)),
        ("Check boxes on a page", check_boxes, (10, 5, 224)),
        ("Pages in a file", prose, (100, 2, 56)),
    ):
        shapes = (10, 2, 56), large
        pdfs = [document(draw, *shape) for shape in shapes]
        counts = [sum(len(page.words) for page in parse(pdf).pages) for pdf in pdfs]
        sizes = [
            f"{shape[0]} pages of {count // shape[0]:,} words" for shape, count in zip(shapes, counts, strict=True)
        ]
        # The small one runs ten times right after the large one, so that both take as long and share any busy spell.
        ratios = [_seconds(pdfs[1], 1) / (_seconds(pdfs[0], 10) / 10) for _ in range(repeats)]
        yield [name, *sizes, f"{counts[1] / counts[0]:.1f}", f"{median(ratios):.1f}"]


def _seconds(pdf: bytes, runs: int) -> float:
    return timeit.timeit(partial(parse, pdf), "gc.enable()", time.process_time, runs)
