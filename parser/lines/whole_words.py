"""A word with its exponent, its note mark or its drop capital is one word to the layout stages."""

from dataclasses import replace

import numpy as np

from ..content import ATTACHED, DESCENT, INITIAL, SUBSCRIPT, SUPERSCRIPT, Indices, PageContent
from ..geometry.arrays import centres


def word_starts(page: PageContent) -> Indices:
    """The first part of each whole word."""
    if page.marks is None:
        return np.arange(len(page.texts))
    return np.append(True, (page.marks[1:] & ATTACHED == 0) & (page.marks[:-1] & INITIAL == 0)).nonzero()[0]


def whole_words(page: PageContent) -> PageContent:
    """Each has the type of its first part that stands on the baseline."""
    if page.marks is None or len(starts := word_starts(page)) == len(page.texts):
        return page
    ends, mains = np.append(starts[1:], len(page.texts)), starts.copy()
    joined, marks = (ends - starts > 1).nonzero()[0].tolist(), page.marks.tolist()
    for n in joined:
        mains[n] = min(
            range(starts[n], ends[n]), key=lambda part: marks[part] & (SUPERSCRIPT | SUBSCRIPT | INITIAL) > 0
        )
    whole = page.select(mains)
    for n in joined:
        parts = range(starts[n], ends[n])
        whole.texts[n] = "".join(
            [" " * (part > parts[0] and not marks[part] & ATTACHED) + page.texts[part] for part in parts]
        )
        axis = 0 if page.angles is None else round(page.angles[mains[n]] / 90) % 2
        along = page.boxes[parts, axis::2]
        whole.boxes[n, axis::2] = along.min(), along.max()
    # The lines beside a drop capital are not indented.
    for x0, y0, x1, y1 in page.boxes[page.marks & INITIAL > 0].tolist():
        (left, top, _, bottom), y = whole.boxes.T, centres(whole.boxes)[:, 1]
        is_beside = (y0 < y) & (top < y1 - DESCENT * (y1 - y0))
        left[is_beside & (left - x1 < bottom - top) & (left - x1 > (top - bottom) / 2)] = x0
    return replace(whole, marks=None)
