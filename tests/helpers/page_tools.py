"""Small PDFs whose reading order is known. Positions are in points from the top left."""

import io
import random

from PIL import Image
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from ernie_layout.parser import parse

WIDTH, HEIGHT = 600, 800
BODY, BOLD, ITALIC = "Times-Roman", "Times-Bold", "Times-Italic"
PITCH = 12
VOCABULARY = (
    "harbour lantern keeper winter stores counted twice before the of and by every morning northern supply boat"
)


def paragraph(seed, words=45):
    return " ".join(random.Random(seed).choices(VOCABULARY.split(), k=words)).capitalize() + "."


def wrap(text, width, font=BODY, size=10):
    """A paragraph's lines. The first has an indent of three spaces."""
    first, *rest = simpleSplit("___" + text, font, size, width)
    return ["   " + first[3:], *rest]


class Pdf:
    def __init__(self, **options):
        self.file = io.BytesIO()
        self.canvas = Canvas(self.file, (WIDTH, HEIGHT), invariant=True, **options)
        self.pending = []

    def text(self, x, y, text, font=BODY, size=10):
        self.pending.append((x, y, text, font, size))
        return self

    def lines(self, x, y, lines, width=None, font=BODY, size=10, pitch=PITCH):
        """With a width, lines that do not end a sentence are justified. Returns the height of the next line."""
        for line in lines:
            words = line.split()
            left = x + 12 * line.startswith(" ")
            if width and len(words) > 1 and not line.endswith("."):
                space = (x + width - left - stringWidth("".join(words), font, size)) / (len(words) - 1)
                for word in words:
                    self.text(left, y, word, font, size)
                    left += stringWidth(word, font, size) + space
            else:
                self.text(left, y, line.strip(), font, size)
            y += pitch
        return y

    def prose(self, x, y, texts, width, **options):
        return self.lines(x, y, [line for text in texts for line in wrap(text, width)], width, **options)

    def picture(self, x, y, width, height):
        self.canvas.drawImage(ImageReader(Image.new("L", (8, 8), 120)), x, HEIGHT - y - height, width, height)

    def rule(self, x0, y0, x1, y1):
        self.canvas.line(x0, HEIGHT - y0, x1, HEIGHT - y1)
        return self

    def page(self):
        """Text is drawn from the bottom up, so that the order of drawing gives nothing away."""
        for x, y, text, font, size in sorted(self.pending, key=lambda item: (-item[1], item[0])):
            self.canvas.setFont(font, size)
            self.canvas.drawString(x, HEIGHT - y, text)
        self.pending = []
        self.canvas.showPage()
        return self

    def bytes(self):
        self.page().canvas.save()
        return self.file.getvalue()

    def parse(self, **options):
        return parse(self.bytes(), ocr="off", **options)


def passages(document):
    return document.to_text().strip().split("\n\n")


def with_role(document, role):
    return [block.text for block in document.blocks if block.role == role]
