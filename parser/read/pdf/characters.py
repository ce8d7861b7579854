"""A text page's characters, and their division into words."""

import ctypes
import re
import unicodedata
from itertools import repeat

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Indices
from ...text.direction import logical_order
from ...text.scripts import RIGHT_TO_LEFT, non_ascii
from . import calls as pdfium
from .accents import MOVED, place_accents

Codes = NDArray[np.uint32]

_LINE_END_HYPHENS = (0x2, 0xFFFE)  # pdfium's marks for a hyphen after which it has joined two lines
_UNKNOWN = 0xFFFD
_IS_SPACE = np.zeros(0x10001, bool)
_IS_SPACE[[9, 10, 13, 32, 0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF]] = True
_IS_SPACE[0x2000:0x200C] = True
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_NEEDS_REPAIR = re.compile("[\u0300-\u036f\u2f00-\u2fd5\ud800-\udfff\ufb00-\ufefc]")

# In font sizes.
JUMP = 0.3  # between two characters that belong to different words
OVERPRINT = 0.12  # between two impressions of one glyph


def read_codes(text_page: ctypes._Pointer) -> Codes:
    """A code for each of pdfium's character indices."""
    count = max(raw.FPDFText_CountChars(text_page), 0)
    units = np.zeros(2 * count + 1, np.uint16)
    written = raw.FPDFText_GetText(text_page, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort)))
    if written == count + 1:
        codes = units[:count].astype(np.uint32)
    else:  # the bulk call leaves out control characters, so its positions are not character indices
        codes = np.array(list(map(pdfium.char_code, repeat(pdfium.address(text_page)), range(count)))).astype(np.uint32)
        codes[codes > 0x10FFFF] = _UNKNOWN
    text = as_text(codes)
    placed = place_accents(pdfium.address(text_page), text)
    return codes if placed is text else np.frombuffer(placed.encode("utf-32-le", "surrogatepass"), np.uint32).copy()


def as_text(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def split_at_spaces(codes: Codes) -> tuple[Indices, Indices]:
    """The first and last character of each word. Replaces pdfium's marks and control codes in `codes`."""
    hyphens = (codes == _LINE_END_HYPHENS[0]) | (codes == _LINE_END_HYPHENS[1])
    inked = ~_IS_SPACE.take(codes, mode="clip")
    codes[inked & ((codes < 32) | ((codes >= 0x7F) & (codes < 0xA0)) | (codes == 0xFFFF))] = _UNKNOWN
    codes[hyphens] = ord("-")
    goes_on = inked[:-1] & inked[1:] & ~hyphens[:-1]
    firsts, lasts = inked.copy(), inked
    firsts[1:] &= ~goes_on
    lasts[:-1] &= ~goes_on
    return firsts.nonzero()[0], lasts.nonzero()[0]


def split_by_position(cells: dict[int, list[float]], text: str, first: int, last: int, size: float) -> list[list[int]]:
    """The words in a run of upright characters, in logical order. This is the slow way, by each character's box."""
    words = [[first]]
    for index in range(first + 1, last + 1):
        previous = words[-1][-1]
        (left, top, right, bottom), before = cells[index], cells[previous]
        shift = abs(left - before[0]) + abs(top - before[1])
        if text[index] == text[previous] and 0 < shift < min(OVERPRINT * size, (right - left) / 2):
            continue
        apart = max(left - before[2], before[0] - right) > JUMP * size
        stacked = min(top, before[1]) - max(bottom, before[3]) < JUMP * min(top - bottom, before[1] - before[3])
        pair = text[previous] + text[index]
        turns = pair.isalnum() and len(RIGHT_TO_LEFT.findall(pair)) == 1
        if apart or stacked or turns:
            words.append([])
        words[-1].append(index)
    for word in [word for word in words if RIGHT_TO_LEFT.search(text, word[0], word[-1] + 1)]:
        # pdfium reverses a right-to-left run letter by letter, so the letters of one ligature come out swapped.
        word.sort(key=lambda index: (cells[index][0] + cells[index][2], index))
        word[:] = [word[n] for n in logical_order([text[index] for index in word], True, gap="")]
    return words


def repair(words: list[str]) -> list[str]:
    """Join surrogate pairs, expand ligatures, and compose accents."""
    if not _NEEDS_REPAIR.search(non_ascii(words)):
        return words
    return [word if word.isascii() else _repair_word(word) for word in words]


def _repair_word(word: str) -> str:
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]).replace(" ", ""), word)
    return unicodedata.normalize("NFC", word.replace(MOVED, "")) or chr(_UNKNOWN)
