"""One loaded PDF page into a PageContent, in the frame of the page as displayed."""

from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ...content import FIELD, HIDDEN, Floats, PageContent, no_boxes
from ...geometry.arrays import transform_boxes
from . import calls as pdfium
from .fields import FieldWord, read_fields
from .graphics import read_graphics
from .words import Words, read_words

SCAN_COVER = 0.5  # share of the page that pictures cover in a scan


def read_content(page: Any, number: int, form: Any | None) -> PageContent:
    width, height = raw.FPDF_GetPageWidthF(page), raw.FPDF_GetPageHeightF(page)
    to_display = _display_frame(page)
    graphics = read_graphics(pdfium.address(page), to_display)
    content = PageContent(
        number=number,
        width=width,
        height=height,
        rulings=_visible(graphics.rulings, width, height),
        fills=_visible(graphics.fills, width, height),
        drawings=_visible(graphics.drawings, width, height),
        pictures=_visible(graphics.pictures, width, height),
    )
    if graphics.fills:
        on_page = _is_on_page(np.concatenate(graphics.fills), width, height)
        content.fill_colours = np.concatenate(graphics.fill_colours)[on_page].astype(np.int64)
    text_page = raw.FPDFText_LoadPage(page)
    try:
        words = read_words(text_page)
    finally:
        raw.FPDFText_ClosePage(text_page)
    if words:
        _add_words(content, words, to_display)
    if form and (fields := read_fields(form, page, to_display)):
        _add_fields(content, fields)
    return content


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


def _visible(groups: list[Floats], width: float, height: float) -> Floats:
    if not groups:
        return no_boxes()
    boxes = np.concatenate(groups)
    return boxes[_is_on_page(boxes, width, height)].clip(0, (width, height, width, height))


def _is_on_page(boxes: Floats, width: float, height: float) -> np.ndarray:
    return (boxes[:, 0] < width) & (boxes[:, 1] < height) & (boxes[:, 2] > 0) & (boxes[:, 3] > 0)


def _add_words(content: PageContent, words: Words, to_display: Floats) -> None:
    boxes = np.nan_to_num(transform_boxes(words.boxes(), to_display), copy=False, posinf=0, neginf=0)
    styles = words.styles
    pictures = content.pictures
    if len(pictures):
        covered = (pictures[:, 2:] - pictures[:, :2]).prod(axis=1).sum() / (content.width * content.height)
        if covered > SCAN_COVER and np.count_nonzero(styles & HIDDEN) > len(styles) / 2:
            styles &= ~np.uint8(HIDDEN)
            content.reason = "the scan already has an invisible OCR layer"
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    styles[(x < 0) | (y < 0) | (x > content.width) | (y > content.height)] |= HIDDEN
    directions = words.directions @ to_display[:, :2].T
    if directions[:, 0].min() < 0.9999:
        content.angles = np.nan_to_num(np.degrees(np.arctan2(directions[:, 1], directions[:, 0]))).round(1) % 360
    content.texts, content.boxes, content.styles = words.texts, boxes, styles
    content.fonts, content.unmapped = words.fonts, np.count_nonzero(words.unmapped) / len(boxes)
    content.sizes = np.nan_to_num(words.sizes, nan=1, posinf=1)


def _add_fields(content: PageContent, fields: list[FieldWord]) -> None:
    def extended(values: Any, more: Any) -> Any:
        return more if values is None else np.concatenate([values, more])

    boxes = np.array([box for _, box in fields])
    content.texts += [text for text, _ in fields]
    content.boxes = extended(content.boxes, boxes)
    content.sizes = extended(content.sizes, boxes[:, 3] - boxes[:, 1])
    content.styles = extended(content.styles, np.full(len(fields), FIELD, np.uint8))
    content.fonts = extended(content.fonts, np.zeros(len(fields), np.int64))
    if content.angles is not None:
        content.angles = extended(content.angles, np.zeros(len(fields)))
