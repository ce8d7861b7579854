"""Words and their boxes from a PDF's text layer, with a few pdfium calls for each word and none for each character."""

import ctypes
import re
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import ASCENT, BOLD, DESCENT, HIDDEN, ITALIC, MATH, Floats, Indices
from . import calls as pdfium
from .characters import Codes, as_text, read_codes, repair, split_at_spaces, split_by_position
from .fonts import read_settings

# In font sizes.
WIDEST_LETTER = 1.05
TOUCHING = 0.04  # two pieces this close are one word, whatever lies between them in the text layer
REPRINT = 0.15  # two impressions of one word
WIDEST_TRACKING = 0.6

_RUN_OF_LINKS = re.compile(b"\x01{4,}")


@dataclass(slots=True)
class Words:
    """Words in the PDF's own frame, whose y axis points up."""

    texts: list[str]
    origins: Floats
    #: Length along the baseline.
    lengths: Floats
    directions: Floats
    sizes: Floats
    styles: NDArray[np.uint8]
    fonts: NDArray[np.int64]
    unmapped: NDArray[np.bool_]

    def keep(self, wanted: NDArray[np.bool_]) -> "Words":
        texts = [text for text, keep in zip(self.texts, wanted.tolist(), strict=True) if keep]
        arrays = (self.origins, self.lengths, self.directions, self.sizes, self.styles, self.fonts, self.unmapped)
        return Words(texts, *(array[wanted] for array in arrays))  # type: ignore[arg-type]

    def boxes(self) -> Floats:
        up = self.directions[:, ::-1] * (self.sizes[:, None] * (-1, 1))
        along = self.directions * (self.lengths[:, None] / 2)
        centres = self.origins + along + up * ((ASCENT - DESCENT) / 2)
        reach = np.abs(along) + np.abs(up) * ((ASCENT + DESCENT) / 2)
        return np.concatenate([centres - reach, centres + reach], axis=1)


def read_words(text_page: ctypes._Pointer) -> Words | None:
    handle = pdfium.address(text_page)
    codes = read_codes(text_page)
    firsts, lasts = split_at_spaces(codes)
    if not len(firsts):
        return None
    text = as_text(codes)
    texts = [text[first:end] for first, end in zip(firsts.tolist(), (lasts + 1).tolist(), strict=True)]
    words, doubtful = _measure(handle, texts, firsts, lasts)
    doubtful |= _may_be_overprinted_or_backward(codes, firsts, lasts)
    doubtful &= (lasts > firsts) & (words.directions[:, 0] > 0.99)
    if doubtful.any():
        words = _measure_closely(handle, text, words, firsts, lasts, doubtful)
    words = _join_touching(_drop_reprints(words))
    words.texts = repair(words.texts)
    return words


def _measure(handle: int, texts: list[str], firsts: Indices, lasts: Indices) -> tuple[Words, NDArray[np.bool_]]:
    """Words from their first and last characters, and which of them do not lie as a plain word would."""
    starts = firsts.tolist()
    origins = pdfium.char_origins.of_characters(handle, starts)
    ends = pdfium.char_cells.of_characters(handle, lasts.tolist()) - np.concatenate([origins, origins], axis=1)
    handles = np.array([own or 0 for own in map(pdfium.char_object, repeat(handle), starts)], np.int64)
    is_new = np.append(True, handles[1:] != handles[:-1])  # a text object often holds a whole line
    objects, owners = handles[is_new].tolist(), is_new.cumsum() - 1
    fonts = np.array([font or 0 for font in map(pdfium.object_font, objects)], np.int64)[owners]
    # Words in one font that reach equally far above and below their origin are set alike: ask about one of each.
    signatures = fonts + (ends[:, 1::2] * 200).round().astype(np.int64) @ (2**44, 2**30)
    _, samples, kinds = np.unique(signatures, return_index=True, return_inverse=True)
    setting = read_settings(handle, firsts[samples].tolist(), fonts[samples].tolist())
    sizes, directions, styles = setting.sizes[kinds], setting.directions[kinds], setting.styles[kinds]
    heights = ends[:, 1] - ends[:, 3]
    upright = directions[:, 0] > 0.99
    # A Type 3 font's size says nothing without its own matrix, which pdfium does not give.
    unscaled = (sizes < 0.01) | (upright & ((heights > 4 * sizes) | ((heights < sizes / 30) & (heights > 0))))
    if unscaled.any():
        for font in np.unique(fonts[unscaled]).tolist():
            group = fonts == font
            sizes[group] = max(np.percentile(heights[group], 85) * 1.35, 0.01)
    modes = np.array(list(map(pdfium.object_render_mode, objects)))[owners]
    if modes.any():
        styles[modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE] |= HIDDEN
        styles[modes == raw.FPDF_TEXTRENDERMODE_FILL_STROKE] |= BOLD
    dx, dy = directions.T
    lengths = np.maximum(dx * ends[:, 0], dx * ends[:, 2]) + np.maximum(dy * ends[:, 1], dy * ends[:, 3])
    lengths -= np.abs(dx * dy) * 2 * sizes  # the corner of a slanted character's upright box lies beyond its end
    letters = lasts - firsts + 1
    doubtful = (lengths > WIDEST_LETTER * sizes * letters) | (lengths < 0.12 * sizes * letters)
    doubtful |= (ends[:, 3] > 0.7 * sizes) | (ends[:, 1] < -0.1 * sizes)
    lengths = np.maximum(lengths, 0.05 * sizes)
    words = Words(texts, origins, lengths, directions, sizes, styles, setting.fonts[kinds], setting.unmapped[kinds])
    return words, doubtful


def _may_be_overprinted_or_backward(codes: Codes, firsts: Indices, lasts: Indices) -> NDArray[np.bool_]:
    first, last = codes[firsts], codes[lasts]
    suspects = (first == codes.take(firsts + 1, mode="clip")) & (last == codes[lasts - 1]) & (first != last)
    if codes.max() >= 0x590:
        backward = np.cumsum(((codes >= 0x590) & (codes < 0x900)) | ((codes >= 0xFB1D) & (codes < 0xFEFD)))
        suspects |= backward[lasts] > np.append(0, backward)[firsts]
    return suspects


def _measure_closely(
    handle: int, text: str, words: Words, firsts: Indices, lasts: Indices, doubtful: NDArray[np.bool_]
) -> Words:
    texts, ends = list[str](), list[tuple[int, int]]()
    runs = list(zip(firsts.tolist(), lasts.tolist(), doubtful.tolist(), strict=True))
    indices = [index for first, last, is_doubtful in runs if is_doubtful for index in range(first, last + 1)]
    cells = dict(zip(indices, pdfium.char_cells.of_characters(handle, indices).tolist(), strict=True))
    lefts = dict(zip(indices, pdfium.char_origins.of_characters(handle, indices)[:, 0].tolist(), strict=True))
    for (first, last, is_doubtful), own, size in zip(runs, words.texts, words.sizes.tolist(), strict=True):
        pieces = split_by_position(cells, text, first, last, size) if is_doubtful else []
        texts += ["".join([text[index] for index in piece]) for piece in pieces] or [own]
        ends += [(min(p, key=lefts.__getitem__), max(p, key=lefts.__getitem__)) for p in pieces] or [(first, last)]
    return _measure(handle, texts, *np.array(ends).T)[0]


def _drop_reprints(words: Words) -> Words:
    """Bold and shadows are faked by drawing the same word again, almost in the same place."""
    x, y = words.origins.T
    places = np.sort(x + 1e5 * np.round(y / 4))
    if not (places[1:] - places[:-1] < REPRINT * words.sizes.max()).any():
        return words
    order = np.lexsort((x, np.fromiter(map(hash, words.texts), np.int64, len(x)), np.round(y / 4)))
    moved = np.abs(np.diff(x[order])) + np.abs(np.diff(y[order]))
    close = moved < np.minimum(REPRINT * words.sizes, words.lengths / 2)[order[1:]]
    wanted = np.ones(len(x), bool)
    for one, other in zip(order[:-1][close].tolist(), order[1:][close].tolist(), strict=True):
        if words.texts[one] == words.texts[other]:
            kept, dropped = (other, one) if words.styles[one] & HIDDEN else (one, other)
            wanted[dropped] = False
            words.styles[kept] |= 0 if words.styles[dropped] & HIDDEN else BOLD
    return words.keep(wanted)


def _letter_spaced(words: Words, gaps: Floats, in_line: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which gaps lie between the letters of a heading that is set wide, as in "C O N T E N T S"."""
    narrow = (words.lengths < 1.7 * words.sizes) & ((words.styles & MATH) == 0)
    links = in_line & narrow[1:] & narrow[:-1] & (gaps < WIDEST_TRACKING)
    inside = np.zeros(len(gaps), bool)
    for run in _RUN_OF_LINKS.finditer(links.tobytes()):
        start, end = run.span()
        pieces = words.texts[start : end + 1]
        text = "".join(pieces)
        if len(text) < 1.3 * len(pieces) and text.isupper() and _is_a_word(text):
            inside[start:end] = gaps[start:end] < np.median(gaps[start:end]) + 0.15
    return inside


def _is_a_word(letters: str) -> bool:
    """As opposed to the letters of an index or a row of options."""
    return letters.isalpha() and list(letters) != sorted(letters) and len(set(letters)) > 3


def _join_touching(words: Words) -> Words:
    """pdfium sees a space wherever a ligature or a kerned pair is drawn apart from the rest of its word."""
    steps, (dx, dy) = np.diff(words.origins, axis=0), words.directions[:-1].T
    advance = steps[:, 0] * dx + steps[:, 1] * dy
    sizes = words.sizes[:-1]
    gaps = (advance - words.lengths[:-1]) / sizes
    in_line = (gaps > -0.2) & (np.abs(steps[:, 1] * dx - steps[:, 0] * dy) < 0.05 * sizes)
    in_line &= (np.abs(words.sizes[1:] - sizes) < 0.3 * sizes) & ((words.styles[:-1] & HIDDEN) == 0)
    touching = in_line & ((gaps < TOUCHING) | _letter_spaced(words, gaps, in_line))
    if not touching.any():
        return words
    wanted = np.ones(len(words.texts), bool)
    for n in touching.nonzero()[0][::-1].tolist():
        left, right = words.texts[n], words.texts[n + 1]
        overhangs = left[-1] == "f" and (words.styles[n] & ITALIC or gaps[n] > TOUCHING / 2)
        if not overhangs and max(left + right) < "\u0590":
            words.texts[n] = left + right
            words.lengths[n] = advance[n] + words.lengths[n + 1]
            wanted[n + 1] = False
    return words.keep(wanted)
