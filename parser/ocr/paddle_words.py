"""Words and their boxes from a line that PaddleOCR has read.

The recogniser places each character only to within a few pixels, and leaves out some spaces, so the ink decides.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..content import Floats
from ..geometry.arrays import transform_boxes
from ..text.direction import logical_order
from ..text.scripts import RIGHT_TO_LEFT, UNSPACED
from .protocol import OcrWord

# In heights of the strip.
SURE_SPACE = 0.45  # a blank this wide parts two words, whatever the recogniser says
LIKELY_SPACE = 0.16  # so does one this wide, if it is also most of the line's usual space
OVERHANG = 0.6  # how far ink may reach beyond the place of a word's first or last character


class Reading(NamedTuple):
    #: The characters from the left, whatever the script, and the x of each in the strip.
    text: str
    places: Floats
    confidence: float
    strip: NDArray[np.uint8]
    to_page: Floats
    angle: int


def split_words(reading: Reading) -> list[OcrWord]:
    text, height = reading.text, reading.strip.shape[0]
    printed = [n for n, character in enumerate(text) if not character.isspace()]
    if not printed:
        return []
    places = reading.places[printed]
    inked = _inked_columns(reading.strip)
    blanks = _widest_blanks(inked, places)
    widths = blanks[:, 1] - blanks[:, 0]
    spaced = np.diff(printed) > 1
    usual = np.median(widths[spaced]) if spaced.any() else np.inf
    # Typewriters leave wide blanks around a narrow letter, but there the characters' places stay evenly apart.
    apart = np.diff(places) > 1.4 * np.median(np.diff(places)) if len(places) > 1 else spaced
    missed = (widths > SURE_SPACE * height) | (widths > max(LIKELY_SPACE * height, 0.9 * usual))
    unspaced = np.array([bool(UNSPACED.match(text[n])) for n in printed])
    missed &= apart & ~((unspaced[1:] | unspaced[:-1]) & (widths < height))
    bounds = [0, *(np.flatnonzero(spaced | missed) + 1).tolist(), len(printed)]
    texts, boxes = [], []
    for first, end in pairwise(bounds):
        left = max(blanks[first - 1, 1] if first else 0, places[first] - OVERHANG * height)
        right = min(blanks[end - 1, 0] if end < len(printed) else len(inked), places[end - 1] + OVERHANG * height)
        ink = np.flatnonzero(inked[int(left) : int(right) + 1]) + int(left)
        boxes.append((ink[0], 0, ink[-1] + 1, height) if len(ink) else (left, 0, max(right, left + 1), height))
        word = text[printed[first] : printed[end - 1] + 1]
        texts.append("".join(word[n] for n in logical_order(word, True, "")) if RIGHT_TO_LEFT.search(word) else word)
    on_page = transform_boxes(np.array(boxes, float), reading.to_page).tolist()
    return [OcrWord(w, tuple(box), reading.confidence, reading.angle) for w, box in zip(texts, on_page, strict=True)]


def _inked_columns(strip: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The edges of the strip are left out: the lines above and below reach into them."""
    margin = strip.shape[0] // 6
    middle = strip[margin : strip.shape[0] - margin]
    darkest = middle.min(axis=0)
    return darkest < 0.45 * np.percentile(darkest, 10) + 0.55 * middle.max()


def _widest_blanks(inked: NDArray[np.bool_], places: Floats) -> Floats:
    """Start and end of the widest run of empty columns between each two characters; their midpoint if there is none."""
    middles = (places[1:] + places[:-1]) / 2
    blanks = np.column_stack([middles, middles])
    runs = np.flatnonzero(np.diff(~inked, prepend=False, append=False)).reshape(-1, 2)
    runs = runs[(runs[:, 0] > 0) & (runs[:, 1] < len(inked))]
    runs = runs[np.argsort(runs[:, 1] - runs[:, 0], kind="stable")]
    slots = np.searchsorted(places, runs.mean(axis=1)) - 1
    inside = (slots >= 0) & (slots < len(blanks))
    blanks[slots[inside]] = runs[inside]  # of several, the last and widest stays
    return blanks
