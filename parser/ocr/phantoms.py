"""What engines see that is not there: letters in a row of dots, and signs in the trace of a ruling."""

import numpy as np
from numpy.typing import NDArray

from .protocol import Lines, OcrWord

DARK, FAINT = 160, 215  # grey levels
DOUBTFUL = 0.85  # confidence
FLAT = 0.38  # letter heights; the smallest letters of a footnote are taller
SOLID = 0.62  # share of its box that a dot covers
ALIKE = 0.3  # share by which the dots of a row may differ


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
    return word._replace(text=leader_marks(ink) or word.text)


def leader_marks(ink: NDArray[np.bool_]) -> str:
    """The dots or dashes that this ink is, or nothing. Small letters are as flat, but are neither solid nor alike."""
    rows, runs = ink.any(axis=1), np.flatnonzero(np.diff(ink.any(axis=0), prepend=False, append=False)).reshape(-1, 2)
    marks = [own[own.any(axis=1)] for own in (ink[:, start:end] for start, end in runs.tolist())]
    if not marks or np.mean([mark.mean() for mark in marks]) < SOLID:
        return ""
    heights, widths = np.array([mark.shape for mark in marks]).T
    inner = widths[1:-1] if len(marks) > 3 else widths  # the box may cut the outer ones
    if np.ptp(inner) > 1 + ALIKE * inner.max() or np.count_nonzero(rows) > 2 + (1 + ALIKE) * np.median(heights):
        return ""
    height, width = np.median(heights), np.median(inner)
    if width > 2 * height:
        return "-" * len(marks) * (len(marks) > 2)  # one or two bars may be blurred words
    return "." * len(marks) * bool(height < 2 * width)
