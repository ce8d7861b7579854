"""Sizes and level rows for words of which only the boxes are known, and those may hug the ink."""

from dataclasses import replace

import numpy as np

from ..content import PageContent
from ..geometry.arrays import centres, extents
from ..geometry.skew import slope_of_words

#: Boxes that hug the ink vary this much around the page's median height within one size of type.
LOWEST_INK, HIGHEST_INK = 0.3, 1.5
SHORT_WORD = 3  # letters; the shape of such a word's box says little


def with_sizes(page: PageContent) -> PageContent:
    """The page with its sizes and styles known."""
    if page.styles is None:
        page = replace(page, styles=np.zeros(len(page.texts), np.uint8))
    if page.sizes is not None or not page.texts:
        return page if page.texts else replace(page, sizes=np.empty(0))
    widths, heights = extents(page.boxes).T
    usual = max(float(np.median(heights)), 1e-6)
    letters = np.array([len(text) for text in page.texts])
    angles = page.angles
    if angles is None:
        upended = (letters > SHORT_WORD) & (heights > 2 * widths) & (heights > 2 * usual)
        angles = upended * 90.0 if upended.any() else None
    sideways = np.zeros(len(letters), bool) if angles is None else (angles / 90).round() % 2 == 1
    sizes = np.maximum(np.where(sideways, widths, heights), 1e-6)
    ordinary = (sizes < HIGHEST_INK * usual) & ((sizes > LOWEST_INK * usual) | (letters < SHORT_WORD)) & ~sideways
    sizes[ordinary] = usual
    boxes, (x, y) = page.boxes.copy(), centres(page.boxes).T
    boxes[ordinary, 1], boxes[ordinary, 3] = y[ordinary] - usual / 2, y[ordinary] + usual / 2
    boxes[:, 1::2] -= slope_of_words(page.boxes[ordinary & (letters > 1)]) * (x[:, None] - page.width / 2)
    return replace(page, boxes=boxes, sizes=sizes, angles=angles)
