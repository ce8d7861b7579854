"""Signs that an engine drops or mistakes, though their ink is plain: a range's dash, a decimal point, ≥, ≤ and ±."""

import re

import numpy as np
from numpy.typing import NDArray

from ..content import Flags
from .phantoms import DARK
from .protocol import OcrWord

# In heights of a digit.
THIN, SHORTEST_DASH = 0.22, 0.3
POINT = (0.09, 0.3)
LOWEST_DIGIT = 10  # pixels; in smaller type these signs are specks

_UNDERLINED = {">": "≥", "<": "≤", "+": "±"}
_CHECKED = re.compile(r"[(\[]?[<>+]?[\d.,<>+]*[%)\],;]?")


def as_inked(word: OcrWord, page: NDArray[np.uint8]) -> OcrWord:
    """Only where each character has a shape of its own, so that there is no doubt which is which."""
    if word.angle or not _CHECKED.fullmatch(word.text):
        return word
    x0, y0, x1, y1 = (max(round(side), 0) for side in word.box)
    ink = page[y0 : y1 + 1, x0 : x1 + 1] < DARK
    shapes = [ink[:, start:end] for start, end in _runs(ink.max(axis=0)).tolist()] if ink.size else []
    rows = np.array([shape.max(axis=1).nonzero()[0][[0, -1]] + (0, 1) for shape in shapes]).reshape(-1, 2)
    heights = rows[:, 1] - rows[:, 0]
    if not shapes or heights.max() < LOWEST_DIGIT:
        return word
    top, bottom = np.median(rows[heights > 0.7 * heights.max()], axis=0)
    kinds = [_kind(shape, first, end, top, bottom) for shape, (first, end) in zip(shapes, rows.tolist(), strict=True)]
    text = _with_missed(word.text, kinds)
    if len(text) != len(shapes):
        return word
    signs = [
        _UNDERLINED[own] if own in _UNDERLINED and _is_underlined(shape) else own
        for own, shape in zip(text, shapes, strict=True)
    ]
    return word._replace(text="".join(signs))


def _runs(flags: Flags) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _kind(shape: Flags, first: int, end: int, top: float, bottom: float) -> str:
    """A dash, a point, or nothing for any other shape."""
    digit = bottom - top
    width, height, depth = shape.shape[1] / digit, (end - first) / digit, ((first + end) / 2 - top) / digit
    if height < THIN and width > max(SHORTEST_DASH, 2 * height) and 0.4 < depth < 0.75:
        return "–" if width > 0.55 else "-"
    is_point = POINT[0] < min(width, height) and max(width, height) < POINT[1] and abs(end - bottom) < 0.08 * digit
    return "." if is_point else ""


def _with_missed(text: str, kinds: list[str]) -> str:
    """One dash or point between two digits, if the text has a character for every other shape."""
    if len(kinds) != len(text) + 1:
        return text
    for n in [n for n in range(1, len(text)) if kinds[n] and text[n - 1 : n + 1].isdigit()]:
        others = zip(text, kinds[:n] + kinds[n + 1 :], strict=True)
        if all(not kind or own in ".," for own, kind in others) and not (kinds[n] == "." and "." in text):
            return text[:n] + kinds[n] + text[n:]
    return text


def _is_underlined(shape: Flags) -> bool:
    """Its lowest rows are a stroke of its whole width. Those of `+`, `<` and `>` are narrow."""
    widths = shape.sum(axis=1)
    widths = widths[widths > 0]
    return len(widths) > 5 and widths[-2:].max() > 0.8 * shape.shape[1] > widths[len(widths) // 5]
