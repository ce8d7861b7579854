"""What engines see that is not there: letters in a row of dots, and signs in the trace of a ruling."""

import numpy as np
from numpy.typing import NDArray

from .protocol import Lines, OcrWord

DARK, FAINT = 160, 215  # grey levels
DOUBTFUL = 0.85  # confidence
FLAT = 0.38  # letter heights; the smallest letters of a footnote are taller


def without_phantoms(lines: Lines, page: NDArray[np.uint8], letter: float) -> Lines:
    return [[checked for word in line if (checked := _check(word, page, letter))] for line in lines]


def _check(word: OcrWord, page: NDArray[np.uint8], letter: float) -> OcrWord | None:
    x0, y0, x1, y1 = (max(round(side), 0) for side in word.box)
    if not any(map(str.isalnum, word.text)):
        return word if (page[y0:y1, x0:x1] < FAINT).any() else None
    if word.confidence >= DOUBTFUL:
        return word
    ink = page[y0:y1, x0:x1] < DARK
    height = np.count_nonzero(ink.any(axis=1))
    # Of pale type, only specks are that dark.
    if not 0 < height < FLAT * letter or (page[y0:y1, x0:x1] < FAINT).any(axis=1).sum() > 1.5 * FLAT * letter:
        return word
    edges = np.flatnonzero(np.diff(ink.any(axis=0), prepend=False, append=False))
    marks = "".join("-" if width > 2 * height else "." for width in edges[1::2] - edges[::2])
    return word._replace(text=marks)
