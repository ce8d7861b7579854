"""Marks as SVG, for the HTML reports and for notebooks."""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby

from ..document import Page, Word
from .marks import Frame, Mark, Stroke, layout_marks, pen_width, tag_plate

NOTEBOOK_WIDTH = 640
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def marks_svg(page: Page, marks: Iterable[Mark]) -> str:
    """SVG elements in the page's frame, grouped under their layer's name as a class."""
    pen = pen_width(page)
    return "".join(
        f'<g class="{layer}" stroke-width="{0.7 * pen:.3g}">{"".join(_element(mark, pen) for mark in group)}</g>'
        for layer, group in groupby(marks, key=lambda mark: mark.layer)
    )


def page_svg(page: Page) -> str:
    """A whole picture. A Page holds no image, so its words are set anew in their boxes."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {page.width:g} {page.height:g}" '
        f'width="{NOTEBOOK_WIDTH}" font-family="sans-serif"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(map(_word, page.words))}{marks_svg(page, layout_marks(page))}</svg>"
    )


def _word(word: Word) -> str:
    x0, y0, x1, y1 = word.box
    width, height = x1 - x0, y1 - y0
    place = f'x="{x0:.1f}" y="{y1 - 0.2 * height:.1f}"'
    if len(word.text) > 3 and height > 1.5 * width:  # printed sideways
        width, height = height, width
        place = f'transform="translate({x1 - 0.2 * height:.1f} {y1:.1f}) rotate(-90)"'
    return (
        f'<text {place} font-size="{0.85 * height:.1f}" textLength="{width:.1f}" lengthAdjust="spacingAndGlyphs">'
        f"{escape(_NOT_XML.sub('', word.text))}</text>"
    )


def _element(mark: Mark, pen: float) -> str:
    if isinstance(mark, Stroke):
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in mark.points)
        return (
            f'<polyline points="{points}" fill="none" stroke="{mark.colour}" '
            f'stroke-width="{mark.width:.3g}" stroke-opacity="{mark.opacity:g}"/>'
        )
    x0, y0, x1, y1 = mark.box if isinstance(mark, Frame) else tag_plate(mark, pen)
    rectangle = f'<rect x="{x0:.1f}" y="{y0:.1f}" width="{x1 - x0:.1f}" height="{y1 - y0:.1f}" fill="{mark.colour}"'
    if isinstance(mark, Frame):
        return f'{rectangle} fill-opacity="{mark.tint:g}" stroke="{mark.colour}"/>'
    return (
        f'{rectangle}/><text x="{(x0 + x1) / 2:.1f}" y="{y1 - 2.1 * pen:.1f}" font-size="{8 * pen:.3g}" '
        f'fill="white" text-anchor="middle">{escape(mark.text)}</text>'
    )
