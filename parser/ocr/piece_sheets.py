"""Pieces of a page, set close together as lines of ordinary text, so that one call to an engine reads them all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..content import Floats, Indices
from .protocol import OcrWord

GAP, PITCH, LINE = 1.5, 2.6, 50  # letter heights between pieces, between their lines, and in a line


def set_in_lines(pieces: Sequence[NDArray[np.uint8]], letter: float) -> tuple[NDArray[np.uint8], Floats]:
    """A new page that holds the pieces, and the box of each on it."""
    gap, pitch = round(GAP * letter), max(round(PITCH * letter), max(map(len, pieces)) + 2)
    places, left, baseline = [], gap, pitch
    for height, width in [piece.shape for piece in pieces]:
        if left > LINE * letter:
            left, baseline = gap, baseline + pitch
        places.append((left, baseline - height, left + width, baseline))
        left += width + gap
    sheet = np.full((baseline + gap, max(place[2] for place in places) + gap), 255, np.uint8)
    for piece, (left, top, right, bottom) in zip(pieces, places, strict=True):
        sheet[top:bottom, left:right] = piece
    return sheet, np.array(places, float)


def under(word: OcrWord, places: Floats) -> Indices:
    x0, y0, x1, y1 = word.box
    common = np.minimum(places[:, 2], x1) - np.maximum(places[:, 0], x0)
    on_line = (places[:, 1] < (y0 + y1) / 2) & (places[:, 3] > (y0 + y1) / 2)
    return np.flatnonzero(on_line & (common > 0.4 * np.minimum(places[:, 2] - places[:, 0], x1 - x0)))
