"""Small generated pages, their scans, and checks of word boxes against the ink."""

import io

import numpy as np
import pypdfium2
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from ernie_layout.parser.ocr.protocol import OcrWord

SIZE = (300, 130)
LINES = (
    "The ferry leaves the northern pier at seven",
    "every morning and returns before the tide",
    "turns. Passengers with bicycles should board",
    "first and keep them on the lower deck.",
)
WORDS = " ".join(LINES).split()


def pdf(*painters, size=SIZE):
    """One page, on which each painter draws in turn."""
    output = io.BytesIO()
    canvas = Canvas(output, pagesize=size, invariant=True)
    for paint in painters:
        canvas.saveState()
        paint(canvas)
        canvas.restoreState()
    canvas.showPage()
    canvas.save()
    return output.getvalue()


def text(lines=LINES, x=24, y=96, size=12, font="Helvetica", mode=0):
    def paint(canvas):
        block = canvas.beginText(x, y)
        block.setFont(font, size, 1.4 * size)
        block.setTextRenderMode(mode)
        block.textLines(list(lines))
        canvas.drawText(block)

    return paint


def picture(image, size=SIZE):
    return lambda canvas: canvas.drawImage(ImageReader(image), 0, 0, *size)


def render(data, dpi=200):
    with pypdfium2.PdfDocument(data) as document:
        return document[0].render(scale=dpi / 72, grayscale=True).to_pil().convert("L")


def scan(dpi=200):
    return render(pdf(text()), dpi)


def skewed(image, degrees):
    """Turned clockwise."""
    return image.rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def saved(image, format="PNG", **options):
    output = io.BytesIO()
    image.save(output, format, **options)
    return output.getvalue()


def texts(page):
    return [word.text for word in page.words]


def assert_boxes_fit_the_ink(page, shown):
    """`shown` is the page as displayed: its ink lies in the boxes, and each box has ink and little besides."""
    ink = np.asarray(shown.convert("L")) < 140
    covered = np.zeros_like(ink)
    for word in page.words:
        x0, y0, x1, y1 = np.multiply(word.box, shown.width / page.width).round().astype(int).clip(0)
        assert ink[y0:y1, x0:x1].mean() > 0.06, word
        covered[max(y0 - 1, 0) : y1 + 1, max(x0 - 1, 0) : x1 + 1] = True
    assert (ink & covered).sum() > 0.99 * ink.sum()


class Blot:
    """An engine of the caller's own. It takes all the ink for one word, and keeps the images that it was shown."""

    name = "blot"

    def __init__(self):
        self.images = []

    def read(self, image):
        self.images.append(image)
        box = image.point(lambda tone: 255 * (tone < 128)).getbbox()
        return [[OcrWord("blot", box, 0.99)]] if box else []
