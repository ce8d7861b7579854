"""A page says where it has hidden text. The words are dropped as soon as they are read, so no output can hold them."""

from dataclasses import replace

import numpy as np

from ..content import ATTACHED, HIDDEN, PageContent
from ..document import Box, NoticeKind
from ..geometry.arrays import bounds, bounds_of_runs, project_boxes, projective

WIDEST_SPACE = 1.5  # heights of a word


def with_hidden_text_noted(page: PageContent, layer: PageContent, keep: bool) -> PageContent:
    """`page` is what was read: the text layer with whatever OCR added, or a scan in its place."""
    if layer.styles is None or not (layer.styles & HIDDEN).any():
        return page
    hidden = layer.select((layer.styles & HIDDEN).nonzero()[0])
    boxes = hidden.boxes.clip(0, (page.width, page.height) * 2)
    (x0, y0, x1, y1), (left, top, right, bottom) = boxes[:-1].T, boxes[1:].T
    is_level = np.minimum(y1, bottom) - np.maximum(y0, top) >= (y1 - y0) / 2
    goes_on = is_level & (np.maximum(left - x1, x0 - right) <= WIDEST_SPACE * (y1 - y0))
    lines = bounds_of_runs(boxes, np.append(True, ~goes_on).nonzero()[0]).round(2) + 0.0
    page = replace(page, hidden=tuple(Box(*line) for line in lines.tolist()))
    page = page.with_notice(NoticeKind.HIDDEN, "the page has hidden text", bounds(lines))
    if page.source != layer.source:
        return _with_words_of(hidden, page) if keep else page
    assert page.styles is not None
    if keep:
        return page
    is_hidden = page.styles & HIDDEN > 0
    if page.marks is not None:  # what went on from a hidden word must not join the word before that
        page = replace(page, marks=np.where(np.roll(is_hidden, 1), page.marks & ~np.uint8(ATTACHED), page.marks))
    return page.select((~is_hidden).nonzero()[0])


def _with_words_of(hidden: PageContent, scan: PageContent) -> PageContent:
    assert hidden.sizes is not None and hidden.styles is not None
    boxes = hidden.boxes
    if scan.to_display is not None:
        boxes = project_boxes(boxes, np.linalg.inv(projective(scan.to_display)).astype(float))
    confidences = np.full(len(boxes), np.nan)
    return scan.extended(hidden.texts, boxes=boxes, sizes=hidden.sizes, styles=hidden.styles, confidences=confidences)
