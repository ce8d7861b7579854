"""A word with its exponent, its note mark or its drop capital is one word to the layout stages. So is a formula."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..content import ASCENT, ATTACHED, DESCENT, INITIAL, SUBSCRIPT, SUPERSCRIPT, Indices, PageContent
from ..geometry.arrays import centres


def word_starts(page: PageContent) -> Indices:
    """The first part of each whole word."""
    if page.marks is None:
        return np.arange(len(page.texts))
    goes_on = (page.marks[1:] & ATTACHED > 0) | (page.marks[:-1] & INITIAL > 0)
    if page.formulas is not None:
        goes_on |= [own is other and bool(own and own.latex) for own, other in pairwise(page.formulas.tolist())]
    return np.append(True, ~goes_on).nonzero()[0]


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
        if page.glyphs is not None:
            _join_formula(whole, n, page, parts)
    # The lines beside a drop capital are not indented.
    for x0, y0, x1, y1 in page.boxes[page.marks & INITIAL > 0].tolist():
        (left, top, _, bottom), y = whole.boxes.T, centres(whole.boxes)[:, 1]
        is_beside = (y0 < y) & (top < y1 - DESCENT * (y1 - y0))
        left[is_beside & (left - x1 < bottom - top) & (left - x1 > (top - bottom) / 2)] = x0
    return replace(whole, marks=None)


def _join_formula(whole: PageContent, word: int, page: PageContent, parts: range) -> None:
    """However tall a formula is, it stands in one line."""
    assert page.glyphs is not None and whole.glyphs is not None and whole.sizes is not None
    tables = page.glyphs[parts].tolist()
    whole.glyphs[word] = np.vstack(tables) if all(own is not None for own in tables) else None
    if page.formulas is not None and (own := next(filter(None, page.formulas[parts]), None)) and own.latex:
        assert whole.formulas is not None
        whole.boxes[word, 1::2] = own.baseline - ASCENT * own.size, own.baseline + DESCENT * own.size
        whole.sizes[word], whole.formulas[word] = own.size, own
