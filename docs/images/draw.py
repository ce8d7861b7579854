"""Draws the README's picture: python docs/images/draw.py"""

import textwrap
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from ernie_layout.parser import parse
from ernie_layout.parser.drawing.marks import path_marks, pen_width
from ernie_layout.parser.drawing.png import paint
from ernie_layout.parser.read.source import page_images

HERE = Path(__file__).parent
SOURCE = HERE.parents[1] / "examples" / "article.pdf"
DPI, TOP, BOTTOM = 62, 24, 88


def panel(title: str, order: str) -> Image.Image:
    page = parse(SOURCE, pages=[1], order=order).pages[0]
    [image] = page_images(SOURCE, [1], dpi=DPI)
    picture = Image.new("RGB", (image.width, TOP + image.height + BOTTOM), "white")
    picture.paste(paint(page, image, path_marks([word.box for word in page.words], pen_width(page))), (0, TOP))
    text = " ".join(word.text for word in page.words)
    excerpt = textwrap.fill(text[text.index("For most") :], 62, max_lines=4, placeholder=" ...")
    canvas, left = ImageDraw.Draw(picture), min(word.box.x0 for word in page.words) * DPI / 72
    canvas.text((left, 8), title, "black", ImageFont.load_default(22))
    canvas.text((left, TOP + image.height), excerpt, "black", ImageFont.load_default(15))
    return picture


if __name__ == "__main__":
    left, right = panel("Raster scan", "raster"), panel("Parsed order", "parser")
    both = Image.new("RGB", (2 * left.width, left.height))
    both.paste(left)
    both.paste(right, (left.width, 0))
    both.save(HERE / "orders.webp", quality=70, method=6)
