"""One loaded PDF page into a PageContent, in the frame of the page as displayed."""

from dataclasses import replace
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ...content import FIELD, HIDDEN, Floats, PageContent
from ...document import Box
from ...geometry.arrays import as_array, extents, meeting, picture_share, transform_boxes
from . import calls as pdfium
from .fields import FieldWord, read_fields
from .graphics import Graphics, read_graphics
from .words import Words, read_words

SCAN_COVER = 0.5  # share of the page that pictures cover in a scan


def read_content(page: Any, number: int, form: Any | None) -> PageContent:
    to_display = _display_frame(page)
    content = PageContent(number=number, width=raw.FPDF_GetPageWidthF(page), height=raw.FPDF_GetPageHeightF(page))
    content = _with_graphics(content, read_graphics(pdfium.address(page), to_display))
    text_page = raw.FPDFText_LoadPage(page)
    try:
        words = read_words(text_page)
    finally:
        raw.FPDFText_ClosePage(text_page)
    content = _with_words(content, words, to_display) if words else content
    return _with_fields(content, fields) if form and (fields := read_fields(form, page, to_display)) else content


def _display_frame(page: Any) -> Floats:
    """From the PDF's own frame to the crop box after rotation, origin top left."""
    box = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, box)
    turns = (
        ((1, 0, -box.left), (0, -1, box.top)),
        ((0, 1, -box.bottom), (1, 0, -box.left)),
        ((-1, 0, box.right), (0, 1, -box.bottom)),
        ((0, -1, box.top), (-1, 0, box.right)),
    )
    return np.array(turns[raw.FPDFPage_GetRotation(page) % 4], np.float64)


def _with_graphics(content: PageContent, graphics: Graphics) -> PageContent:
    sheet, shapes = Box(0, 0, content.width, content.height), {kind: np.vstack(own) for kind, own in graphics.items()}
    shapes = {kind: own[meeting(own[:, :4], sheet)] for kind, own in shapes.items()}
    boxes: dict[str, Any] = {kind: own[:, :4].clip(0, sheet[2:] * 2) for kind, own in shapes.items()}
    return replace(content, **boxes, fill_colours=shapes["fills"][:, 4].astype(np.int64) if "fills" in shapes else None)


def _with_words(content: PageContent, words: Words, to_display: Floats) -> PageContent:
    boxes = _finite(transform_boxes(words.boxes(), to_display), 0)
    styles, (dx, dy) = words.styles.copy(), to_display[:, :2] @ words.directions.T
    if picture_share(content) > SCAN_COVER and np.count_nonzero(styles & HIDDEN) > len(styles) / 2:
        styles &= ~np.uint8(HIDDEN)
        content = replace(content, reason="the scan already has an invisible OCR layer")
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    styles[(x < 0) | (y < 0) | (x > content.width) | (y > content.height)] |= HIDDEN
    angles = np.nan_to_num(np.degrees(np.arctan2(dy, dx))).round(1) % 360 if dx.min() < 0.9999 else None
    content = replace(content, texts=words.texts, boxes=boxes, styles=styles, angles=angles, fonts=words.fonts)
    return replace(content, sizes=_finite(words.sizes, 1), unmapped=words.unmapped.mean())


def _with_fields(content: PageContent, fields: list[FieldWord]) -> PageContent:
    texts, boxes = [text for text, _ in fields], as_array(box for _, box in fields)
    styles, fonts = np.full(len(texts), FIELD, np.uint8), np.zeros(len(texts), np.int64)
    return content.extended(texts, boxes=boxes, sizes=extents(boxes)[:, 1], styles=styles, fonts=fonts)


def _finite(values: Floats, instead: float) -> Floats:
    return np.where(np.isfinite(values), values, instead)
