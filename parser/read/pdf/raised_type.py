"""Superscripts, subscripts and drop capitals: type that stands off the baseline of the word that it belongs to."""

import re
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ...content import ATTACHED, HIDDEN, INITIAL, SUBSCRIPT, SUPERSCRIPT, Floats, Indices
from ...text.scripts import UNSPACED
from .word_arrays import Words

# In font sizes of the text that a mark belongs to.
SMALLEST, LARGEST = 0.35, 0.92
RAISED, LOWERED = (0.17, 0.72), (-0.45, -0.06)
BESIDE, TOUCHING = (-0.45, 0.55), 0.15
LEAST_INITIAL = 1.8

LONGEST_STRAY = 4  # characters of a mark that the file draws apart from its word
MOST_STRAYS = 200
_INITIAL = re.compile(r"[“\"‘«]?[^\W\d_]['’]?")
_WORDS_OF_ONE_LETTER = "AIOÀYE"


def mark_scripts(words: Words) -> Words:
    if words.sizes.min() > LARGEST * words.sizes.max() and not words.marks.any():
        return words
    words = _with_strays_in_place(words)
    (advance, rise), sizes, texts, marks = words.steps(), words.sizes, words.texts, words.marks.copy()
    gaps, visible, larger = advance - words.lengths[:-1], words.styles & HIDDEN == 0, np.maximum(sizes[1:], sizes[:-1])
    if not ((abs(rise) > -LOWERED[1] * larger) & (abs(rise) < larger) & (abs(gaps) < larger)).any():
        return words
    pairs = visible[1:] & visible[:-1] & ((words.directions[1:] * words.directions[:-1]).sum(axis=1) > 0.99)
    after = _script(gaps, rise, sizes[1:], sizes[:-1]) * pairs
    before = (_script(gaps, -rise, sizes[:-1], sizes[1:]) == SUPERSCRIPT) & pairs
    # A figure may be raised without being made smaller.
    raised = (
        (marks[1:] & ATTACHED > 0) & (rise > 1.5 * RAISED[0] * sizes[:-1]) & (abs(sizes[1:] / sizes[:-1] - 1) < 0.1)
    )
    after[[n for n in raised.nonzero()[0].tolist() if texts[n + 1].isdigit()]] = SUPERSCRIPT
    starts = [(n + 1, 1, after[n]) for n in after.nonzero()[0].tolist()] + [
        (n, -1, SUPERSCRIPT) for n in before.nonzero()[0].tolist()
    ]
    for first, step, mark in starts:
        if marks[first] & (SUPERSCRIPT | SUBSCRIPT):
            continue
        last = first
        while 0 <= (link := min(last, last + step)) < len(gaps) and _goes_on(
            gaps[link], rise[link], sizes[link : link + 2]
        ):
            last += step
        first, last, size = min(first, last), max(first, last), sizes[first - step]
        text = "".join(texts[first : last + 1])
        if any(map(str.isalnum, text)) and not UNSPACED.search(text) and last - first < 8 and len(text) < 24:
            marks[first : last + 1] |= np.uint8(mark)
            for link in range(max(first - 1, 0), min(last + 1, len(gaps))):
                if (
                    pairs[link]
                    and BESIDE[0] * size < gaps[link] < TOUCHING * min(size, 1.3 * sizes[first])
                    and abs(rise[link]) < size
                ):
                    marks[link + 1] |= ATTACHED
    return replace(words, marks=marks)


def _script(gaps: Floats, rises: Floats, sizes: Floats, base: Floats) -> NDArray[Any]:
    """Which kind of mark each is beside text of the size `base`, if any."""
    gaps, rises, sizes = gaps / base, rises / base, sizes / base
    may_be = (sizes > SMALLEST) & (sizes < LARGEST) & (gaps > BESIDE[0]) & (gaps < BESIDE[1])
    is_lowered = (rises > LOWERED[0]) & (rises < LOWERED[1]) & (gaps < 2 * TOUCHING)
    return may_be * (SUPERSCRIPT * ((rises > RAISED[0]) & (rises < RAISED[1])) + SUBSCRIPT * is_lowered)


def _goes_on(gap: float, rise: float, sizes: Floats) -> bool:
    return BESIDE[0] < gap / sizes[0] < BESIDE[1] and abs(rise) < 0.1 * sizes[0] and abs(sizes[1] / sizes[0] - 1) < 0.1


def _offsets(words: Words, n: int | Indices) -> tuple[Floats, Floats]:
    """From every word's origin to this one's, along its baseline and above it."""
    (xs, ys), dx, dy = words.origins.T, words.directions[n, 0], words.directions[n, 1]
    x, y = xs[n] - xs, ys[n] - ys
    return x * dx + y * dy, y * dx - x * dy


def _with_strays_in_place(words: Words) -> Words:
    """Some programs draw a line's marks after the line."""
    (advance, rise), sizes = words.steps(), words.sizes
    is_next = (abs(advance - words.lengths[:-1]) < sizes[:-1]) & (abs(rise) < sizes[:-1])
    is_next = np.concatenate([[False], is_next, [False]])
    alone = (~(is_next[1:] | is_next[:-1]) & (sizes < LARGEST * _usual(sizes))).nonzero()[0].tolist()
    if not (strays := [n for n in alone if len(words.texts[n]) <= LONGEST_STRAY][:MOST_STRAYS]):
        return words
    along, above = _offsets(words, np.array(strays)[:, None])
    stray, host = ((abs(above) < sizes) & (abs(along - words.lengths) < sizes)).nonzero()
    fits = _script(along[stray, host] - words.lengths[host], above[stray, host], sizes[strays][stray], sizes[host]) > 0
    places = np.arange(len(sizes), dtype=float)
    places[np.array(strays)[stray[fits]]] = host[fits] + 0.5
    return words.take(np.argsort(places, kind="stable")) if fits.any() else words


def _usual(sizes: Floats) -> float:
    return np.sort(sizes)[len(sizes) // 2]


def mark_initials(words: Words) -> Words:
    """A large letter with several lines beside it comes just before the first word of the first of them."""
    sizes, texts = words.sizes, words.texts
    if sizes.max() < LEAST_INITIAL * sizes.min():
        return words
    large = ((sizes > LEAST_INITIAL * _usual(sizes)) & (words.styles & HIDDEN == 0)).nonzero()[0].tolist()
    places, marks = np.arange(len(sizes), dtype=float), words.marks.copy()
    for n in [n for n in large if texts[n].isupper() and _INITIAL.fullmatch(texts[n])][:MOST_STRAYS]:
        along, above = _offsets(words, n)
        gaps = (-along - words.lengths[n]) / sizes
        is_beside = (gaps > -0.6) & (gaps < 1.3) & (above < 0.4 * sizes) & (-above < 0.75 * sizes[n])
        beside = (is_beside & (LEAST_INITIAL * sizes < sizes[n])).nonzero()[0].tolist()
        first = min(beside, key=lambda m: (round(above.item(m) / sizes.item(m)), gaps[m]), default=n)
        if first != n and (texts[first][0].islower() or texts[first].isupper()):
            is_spaced = any(gaps[first] > gaps[m] + TOUCHING for m in beside) or texts.count(texts[first]) > 1
            places[n] = first - 0.5
            marks[n] |= INITIAL
            marks[first] |= 0 if texts[n][-1] in _WORDS_OF_ONE_LETTER and is_spaced else ATTACHED
    return replace(words, marks=marks).take(np.argsort(places, kind="stable")) if (places % 1).any() else words
