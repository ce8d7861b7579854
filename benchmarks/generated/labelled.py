"""A generated PDF's pages as the parser reads them, with each word's unit."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pypdfium2

from ernie_layout.parser.content import BOLD, ITALIC, NO_ELEMENTS, PageContent
from ernie_layout.parser.geometry.arrays import centres, transform_boxes
from ernie_layout.parser.read.pdf import calls
from ernie_layout.parser.read.pdf.objects import display_frame
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings

from .tree import unit_of

NO_STRUCTURE = {"tags": None, "elements": NO_ELEMENTS, "outline": ()}
#: By its number, each unit's role and table.
Units = dict[int, tuple[str, int | None]]


def read_labelled(path: Path) -> tuple[list[PageContent], Units]:
    """A word's unit stands in place of its confidence, which the layout stages carry along and never read.

    The fraction after it keeps the unit's words in order. Tags and the outline are left out.
    """
    units = json.loads(path.with_suffix(".truth.json").read_bytes())["units"]
    with pypdfium2.PdfDocument(path) as pdf:
        pages = [
            replace(content, confidences=_units_at(centres(content.boxes), page), **NO_STRUCTURE)
            for content, page in zip(read_pages(path, Settings(ocr="off")), pdf, strict=True)
            if content.texts
        ]
    return pages, {int(number): tuple(own) for number, own in units.items()}


def _units_at(places: np.ndarray, page: pypdfium2.PdfPage) -> np.ndarray:
    text = page.get_textpage()
    handle, indices = calls.address(text.raw), np.arange(text.count_chars())
    indices = indices[(calls.char_objects(handle, indices) > 0) & (calls.char_codes(handle, indices) > 32)]
    middles = centres(transform_boxes(calls.char_cells(handle, indices), display_frame(page.raw)))
    nearest = indices[[abs(middles - place).sum(axis=1).argmin() for place in places]]
    colours = calls.fill_colours(calls.char_objects(handle, nearest)).astype(int)
    return np.array([unit_of(*colour[:3]) for colour in colours.tolist()]) + np.linspace(0, 0.9, len(places))


def as_a_scan(page: PageContent, random: Random) -> PageContent:
    """OCR knows no fonts, and measures sizes and places roughly."""
    noise = np.random.default_rng(random.getrandbits(32))
    assert page.sizes is not None and page.styles is not None
    boxes = page.boxes + noise.normal(0, 0.04, page.boxes.shape) * page.sizes[:, None]
    sizes = page.sizes * noise.normal(1, 0.04, len(boxes))
    return replace(page, boxes=boxes, sizes=sizes, styles=page.styles & 1, fonts=None)


def redrawn(page: PageContent, random: Random) -> PageContent:
    """As other programs would draw it: line by line, column by column, or in frames in any order."""
    assert page.confidences is not None
    _, firsts, owners = np.unique(page.confidences.astype(int), return_index=True, return_inverse=True)
    x, y = page.boxes[firsts][owners, :2].T
    match random.randrange(6):
        case 0:
            order = np.lexsort((page.boxes[:, 0], (page.boxes[:, 3] / 3).round()))
        case 1:
            order = np.lexsort((x, (y / 4).round()))
        case 2:
            order = np.lexsort((y, (x / 40).round()))
        case 3 | 4:  # as a form's labels are drawn before its values
            order = np.lexsort((y, (x / 40).round(), owners // random.randint(6, 16)))
        case _:
            share = random.choice((0.1, 0.3, 0.8))
            frames = np.cumsum([random.random() < share for _ in firsts])
            order = np.argsort(
                np.array(random.sample(range(frames[-1] + 1), frames[-1] + 1))[frames][owners], kind="stable"
            )
    return page.select(order)


def with_unnamed_weights(page: PageContent) -> PageContent:
    """Many fonts do not say that they are bold or italic."""
    assert page.styles is not None
    return replace(page, styles=page.styles & ~np.uint8(BOLD | ITALIC))
