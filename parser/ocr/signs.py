"""Minus signs that an engine has passed over, though their ink stands just before a number."""

import re

import numpy as np
from numpy.typing import NDArray

from ..geometry.arrays import meeting
from .phantoms import DARK
from .protocol import Lines, OcrWord

# In heights of the number.
LENGTHS = (0.25, 1.1)
THICKEST = 0.25
WIDEST_GAP = 0.5
CLEAR = 0.35  # on its left, or it is a hyphen, a leader or the end of a rule
DEPTHS = (0.35, 0.75)

_NUMBER = re.compile(r"[$€£¥]?\.?\d[\d.,]*%?")
_MISREAD = re.compile(r"[~=«“\"_.](?=[$€£¥]?\d)")


def with_missed_signs(lines: Lines, page: NDArray[np.uint8]) -> Lines:
    taken = np.array([word.box for line in lines for word in line if word.text in tuple("-–—−")]).reshape(-1, 4)
    return [[_signed(word, page, taken) for word in line] for line in lines]


def _signed(word: OcrWord, page: NDArray[np.uint8], taken: NDArray[np.float64]) -> OcrWord:
    number = word.text[1:] if _MISREAD.match(word.text) else word.text
    if word.angle or not _NUMBER.fullmatch(number):
        return word
    x0, y0, x1, y1 = (max(round(side), 0) for side in word.box)
    left = max(x0 - 2 * (y1 - y0), 0)
    ink = page[y0:y1, left:x1] < DARK
    rows = np.flatnonzero(ink[:, x0 - left :].any(axis=1))
    if not len(rows):
        return word
    ink, height = ink[rows[0] : rows[-1] + 1], rows[-1] + 1 - rows[0]
    counts = ink.sum(axis=0)
    depths = np.arange(height) @ ink / np.maximum(counts, 1) / height
    is_dash = (counts > 0) & (counts <= THICKEST * height + 1) & (depths > DEPTHS[0]) & (depths < DEPTHS[1])
    first = x0 - left + int(((counts > 0) & ~is_dash)[x0 - left :].argmax())  # of the first digit
    # The blank after it tells it from the bar of a 4.
    for start, end in np.flatnonzero(np.diff(counts[:first] > 0, prepend=False, append=False)).reshape(-1, 2)[::-1][:2]:
        is_clear = not counts[max(start - round(CLEAR * height), 0) : start].any() and end < first and not counts[end]
        fits = LENGTHS[0] < (end - start) / height < LENGTHS[1] and first - end < WIDEST_GAP * height
        box = np.array([left + start, y0, left + end, y1])
        if is_clear and fits and is_dash[start:end].all() and not meeting(taken, box).any():
            return word._replace(text="-" + number, box=(min(float(box[0]), word.box[0]), *word.box[1:]))
    return word
