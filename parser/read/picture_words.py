"""The words that OCR reads in the pictures and outlines of a digital page take their place among its own."""

from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from ..content import HIDDEN, PICTURED, PageContent
from ..geometry.arrays import covered_share, extents, inset, moved_page, transform_boxes
from ..settings import Settings
from .pdf.text_pictures import TextPicture
from .scan import READABLE, read_scan

SURE = 0.5  # share of an area's characters that are well read, if it holds text at all
DOUBTFUL = 0.3  # confidence, below which a word of such an area is a smudge
ILLUSTRATION = 0.15  # share of a picture that graphics cover, above which it stays a figure
BORDER = 24  # pixels of paper around an area, without which engines miss its edges


def read_picture(picture: TextPicture, settings: Settings) -> PageContent:
    """In the page's frame, less the corner of the area, so that it serves wherever the picture comes again."""
    assert picture.pixels is not None
    pixels = np.pad(picture.pixels, BORDER, constant_values=np.median(picture.pixels))
    unit = (picture.box[2] - picture.box[0]) / picture.pixels.shape[1]
    size = pixels.shape[1] * unit, pixels.shape[0] * unit
    scan = read_scan(Image.fromarray(pixels), size, 0, "", replace(settings, layout=None))
    if scan.to_display is None or scan.confidences is None:
        return replace(scan, texts=[])
    affine = scan.to_display - np.outer((1, 1), (0, 0, BORDER * unit))
    turn = round(np.degrees(np.arctan2(affine[1, 0], affine[0, 0])) / 90) * 90
    angles = (np.zeros(len(scan.texts)) if scan.angles is None else scan.angles) + turn
    scan = replace(moved_page(scan, lambda boxes: transform_boxes(boxes, affine)), angles=angles % 360)
    letters = np.array([sum(map(str.isalnum, text)) for text in scan.texts])
    assert scan.confidences is not None
    is_text = letters[scan.confidences > READABLE].sum() > max(SURE * letters.sum(), 2)
    return scan.select(((scan.confidences > DOUBTFUL) & is_text).nonzero()[0])


def with_picture_words(page: PageContent, picture: TextPicture, scan: PageContent) -> PageContent:
    scan = moved_page(scan, lambda boxes: boxes + np.tile(picture.box[:2], 2))
    if page.styles is not None and scan.texts:  # a picture may show what the text layer has as well, such as a shadow
        scan = scan.select((covered_share(scan.boxes, page.boxes[page.styles & HIDDEN == 0]) < 0.4).nonzero()[0])
    if not scan.texts:
        return page
    assert (
        scan.sizes is not None and scan.styles is not None and scan.angles is not None and scan.confidences is not None
    )
    known = np.full(len(page.texts), np.nan) if page.confidences is None else page.confidences
    more: dict[str, Any] = {
        "sizes": scan.sizes,
        "styles": scan.styles | np.uint8(PICTURED * (picture.kind == "picture")),
        "angles": scan.angles,
        "confidences": scan.confidences,
    }
    page = replace(page, confidences=known).extended(scan.texts, boxes=scan.boxes, **more)
    area = picture.box[None]
    if picture.kind == "outlines":
        words = inset(scan.boxes, -0.15)
        return page.with_shapes(lambda shapes: covered_share(shapes, words) < 0.5)
    if extents(np.vstack([scan.pictures, scan.drawings])).prod(axis=1).sum() > ILLUSTRATION * extents(area).prod():
        return page
    colours = np.zeros(len(page.fills), np.int64) if page.fill_colours is None else page.fill_colours
    page = replace(
        page,
        fills=np.vstack([page.fills, scan.fills]),
        fill_colours=np.append(colours, np.zeros(len(scan.fills), np.int64)),
    )
    pictures = np.vstack([page.pictures[covered_share(page.pictures, area) < 0.8], scan.pictures])
    return replace(
        page,
        rulings=np.vstack([page.rulings, scan.rulings]),
        pictures=pictures,
        drawings=np.vstack([page.drawings, scan.drawings]),
    )
