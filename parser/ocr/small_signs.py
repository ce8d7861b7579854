"""Signs that an engine drops or mistakes, though their ink is plain: a range's dash, a decimal point, ≥, ≤ and ±."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..content import Flags
from ..document import Box
from ..geometry.boxes import union
from .phantoms import DARK
from .protocol import OcrWord

# In heights of a digit.
THIN, SHORTEST_DASH, LONG_DASH = 0.22, 0.3, 0.55
POINT = (0.09, 0.38)
WIDEST_POINT = 1.3  # with the white on both its sides

LOWEST_DIGIT = 10  # pixels; in smaller type these signs are specks

_UNDERLINED = {">": "≥", "<": "≤", "+": "±"}
_CHECKED = re.compile(r"[(\[]?[-$€£<>+]?[\d.,<>+]*[%)\],;]?")
_UNITS, _CENTS = re.compile(r"[-$€£]?\d[\d,]*?[.,]?"), re.compile(r"[.,]?\d\d")


class _Shape(NamedTuple):
    """Ink with white to its left and right."""

    start: int
    end: int
    ink: Flags
    #: A dash, a point, or nothing for any other shape.
    sign: str


def with_small_signs(line: Sequence[OcrWord], page: NDArray[np.uint8]) -> list[OcrWord]:
    words: list[OcrWord] = []
    for word in line:
        if words and (amount := _as_one_amount(words[-1], word, page)):
            words[-1] = amount
        else:
            words.append(word)
    return [as_inked(word, page) for word in words]


def _as_one_amount(units: OcrWord, cents: OcrWord, page: NDArray[np.uint8]) -> OcrWord | None:
    """A till's decimal point has white on both sides. A full stop stands close to what it ends."""
    gap, height = cents.box[0] - units.box[2], cents.box[3] - cents.box[1]
    if units.angle or not (
        _UNITS.fullmatch(units.text) and _CENTS.fullmatch(cents.text) and gap < WIDEST_POINT * height
    ):
        return None
    box = union([Box(*units.box), Box(*cents.box)])
    shapes = _shapes(box, page)
    for before, point, after in zip(shapes, shapes[1:], shapes[2:], strict=False):
        is_between = before.start < units.box[2] - box.x0 and after.end > cents.box[0] - box.x0
        if point.sign == "." and is_between and 3 * (point.start - before.end) > after.start - point.end:
            text = f"{units.text.rstrip('.,')}.{cents.text.lstrip('.,')}"
            return OcrWord(text, box, min(units.confidence, cents.confidence))
    return None


def as_inked(word: OcrWord, page: NDArray[np.uint8]) -> OcrWord:
    if word.angle or not _CHECKED.fullmatch(word.text) or not (shapes := _shapes(word.box, page)):
        return word
    text = _with_missed(word.text, shapes)
    if len(text) == len(shapes):
        pairs = zip(text, shapes, strict=True)
        text = "".join([_UNDERLINED.get(own, own) if _is_underlined(shape.ink) else own for own, shape in pairs])
    return word._replace(text=text)


def _shapes(box: Sequence[float], page: NDArray[np.uint8]) -> list[_Shape]:
    x0, y0, x1, y1 = (max(round(side), 0) for side in box)
    ink = page[y0 : y1 + 1, x0 : x1 + 1] < DARK
    runs = np.flatnonzero(np.diff(ink.max(axis=0, initial=False), prepend=False, append=False)).reshape(-1, 2).tolist()
    rows = np.array([ink[:, start:end].max(axis=1).nonzero()[0][[0, -1]] + (0, 1) for start, end in runs]).reshape(
        -1, 2
    )
    heights = rows[:, 1] - rows[:, 0]
    if not runs or heights.max() < LOWEST_DIGIT:
        return []
    top, bottom = np.median(rows[heights > 0.7 * heights.max()], axis=0)
    return [
        _Shape(start, end, ink[:, start:end], _sign((end - start) / (bottom - top), *(own - top) / (bottom - top)))
        for (start, end), own in zip(runs, rows, strict=True)
    ]


def _sign(width: float, top: float, bottom: float) -> str:
    """In heights of a digit, from its top."""
    height = bottom - top
    if height < THIN and width > max(SHORTEST_DASH, 2 * height) and 0.4 < (top + bottom) / 2 < 0.75:
        return "–" if width > LONG_DASH else "-"
    return "." if POINT[0] < min(width, height) and max(width, height) < POINT[1] and 0.85 < bottom < 1.1 else ""


def _with_missed(text: str, shapes: list[_Shape]) -> str:
    """One dash or point between two digits. Where digits touch, the widths on its two sides must tell its place."""
    signs = [n for n, shape in enumerate(shapes) if shape.sign and 0 < n < len(shapes) - 1]
    if len(shapes) == len(text) + 1:
        places = {n: n for n in signs}
    elif len(signs) == 1 and text.isdigit():
        left, right = shapes[signs[0] - 1].end - shapes[0].start, shapes[-1].end - shapes[signs[0] + 1].start
        place = len(text) * left / (left + right)
        places = {signs[0]: round(place)} if abs(place - round(place)) < 0.3 else {}
    else:
        return text
    missed = [
        (shapes[n].sign, at) for n, at in places.items() if 0 < at < len(text) and text[at - 1 : at + 1].isdigit()
    ]
    if len(missed) != 1 or len(signs) > 1 + text.count(".") + text.count(",") or missed[0][0] in text[1:]:
        return text
    sign, at = missed[0]
    return text[:at] + sign + text[at:]


def _is_underlined(ink: Flags) -> bool:
    """Its lowest rows are a stroke of its whole width. Those of `+`, `<` and `>` are narrow."""
    widths = ink.sum(axis=1)
    widths = widths[widths > 0]
    return len(widths) > 5 and widths[-2:].max() > 0.8 * ink.shape[1] > widths[len(widths) // 5]
