"""Marks painted on a page's image."""

from collections.abc import Iterable

from PIL import Image, ImageColor, ImageDraw, ImageFont

from ..document import Page
from .marks import Frame, Mark, Stroke, pen_width, tag_plate


def paint(page: Page, image: Image.Image, marks: Iterable[Mark]) -> Image.Image:
    """A copy of `image`, which shows `page` at any scale, with the marks on it."""
    picture = image.convert("RGB")
    canvas = ImageDraw.Draw(picture, "RGBA")
    scale, pen = picture.width / page.width, pen_width(page)
    font = ImageFont.load_default(max(8 * pen * scale, 1))
    for mark in marks:
        colour = ImageColor.getrgb(mark.colour)
        if isinstance(mark, Frame):
            tint = (*colour, round(255 * mark.tint)) if mark.tint else None
            canvas.rectangle([side * scale for side in mark.box], tint, colour, max(round(0.7 * pen * scale), 1))
        elif isinstance(mark, Stroke):
            points = [(x * scale, y * scale) for x, y in mark.points]
            canvas.line(points, (*colour, round(255 * mark.opacity)), max(round(mark.width * scale), 1))
        else:
            x0, y0, x1, y1 = (side * scale for side in tag_plate(mark, pen))
            canvas.rectangle((x0, y0, x1, y1), colour)
            canvas.text(((x0 + x1) / 2, (y0 + y1) / 2), mark.text, "white", font, anchor="mm")
    return picture
