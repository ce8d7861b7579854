"""The size, direction and style in which characters are set."""

import ctypes
import re
import zlib
from functools import lru_cache
from math import copysign, hypot
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...content import ALPHABETS, BOLD, COLOURED, ITALIC, MATH, MONOSPACE, Floats, Indices
from ...text.symbol_fonts import symbol_font
from . import calls as pdfium

_BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi|semib|extrab|medi(?!um))|^(?:CM|SF|EC)\w*?BX|^CMB\d|[-.,]Bd?I?(?:t|Cn)?\b|Bd$"
)
_ITALIC_NAME = re.compile(r"(?i:ital|obli|slant|kursiv)|It$|^(?:CM|SF|EC)\w*?(?:TI|SL)\d|[-.,]B?I\b")
_MONOSPACE_NAME = re.compile(r"(?i:mono(?!type)|courier|consol|typewriter|menlo|NimbusMon)|^(?:CM|SF|EC)\w*?TT\d")
_MATH_NAME = re.compile(r"(?i:math)|^(?:CM(?:MI|SY|EX|BSY)|MS[AB]M|MT(?:MI|SY|EX)|r?[tp]x(?:mi|sy|ex))|MT-?Extra")
_ALPHABET_NAMES = {
    "mathcal": re.compile(r"^(?:CMB?SY\d|LMMathSymbols|r?[tp]xsy[sc]?$|EUSM|rsfs)"),
    "mathbb": re.compile(r"^(?:MSBM|[tp]xsyb|bbm|dsrom)|Blackboard"),
    "mathfrak": re.compile(r"^EUF[MB]"),
}
_PLAIN_NAME = re.compile(r"(?i)regular|roman|book|light|^CM|^SF")
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
_BOLD_WEIGHT = 680
_GREY_SPREAD = 40
_Name = ctypes.c_char * 256


class Setting(NamedTuple):
    sizes: Floats
    #: Unit vectors along the baseline, in the PDF's own frame.
    directions: Floats
    styles: NDArray[np.uint8]
    fonts: NDArray[np.int64]
    unmapped: NDArray[np.bool_]


class Font(NamedTuple):
    style: int
    #: Stands for its name.
    number: int
    #: Which symbol font it is, if any.
    symbols: str
    #: Which of ALPHABETS its capitals are.
    alphabet: int = 0


def read_settings(text_page: int, characters: Indices, fonts: list[Font], colours: Floats) -> Setting:
    """A page has few settings, so arrays would not pay."""
    matrices, errors = pdfium.char_matrices(text_page, characters), pdfium.chars_unmapped(text_page, characters)
    rows = []
    for index, font, (a, b, c, d, _, _), (*colour, _), error in zip(
        characters.tolist(), fonts, matrices.tolist(), colours.tolist(), errors.tolist(), strict=True
    ):
        stretch, nominal = max(hypot(a, b), 1e-9), pdfium.char_size(text_page, index) or 1
        scale, is_slanted = copysign(1, nominal) / stretch, abs(a * c + b * d) > 0.15 * stretch * hypot(c, d)
        style = font.style | COLOURED * (max(colour) - min(colour) > _GREY_SPREAD) | ITALIC * is_slanted
        size = abs(nominal * (a * d - b * c)) / stretch
        rows.append((size, (a * scale, b * scale), style, font.number, error == 1 and not font.symbols))
    return Setting(*map(np.array, zip(*rows, strict=True), (float, float, np.uint8, np.int64, bool)))


def describe_font(font: int) -> Font:
    if not font:
        return Font(0, 0, "")
    pdfium.font_name(font, name := _Name(), len(name))
    return _describe(name.value.decode("latin-1"), max(pdfium.font_flags(font), 0), pdfium.font_weight(font))


@lru_cache(maxsize=1024)
def _describe(name: str, flags: int, weight: int) -> Font:
    name = name.rpartition("+")[2] if name[6:7] == "+" else name
    # The weight is guessed from a stem width that producers often invent, so a name outranks it.
    heavy = (_BOLD_WEIGHT <= weight <= 1000 or flags & _FORCE_BOLD_FLAG) and not _PLAIN_NAME.search(name)
    style = (
        BOLD * bool(heavy or _BOLD_NAME.search(name))
        | ITALIC * bool(flags & _ITALIC_FLAG or _ITALIC_NAME.search(name))
        | MONOSPACE * bool(_MONOSPACE_NAME.search(name))
        | MATH * bool(_MATH_NAME.search(name))
    )
    alphabet = next((ALPHABETS.index(own) for own, names in _ALPHABET_NAMES.items() if names.search(name)), 0)
    return Font(style, zlib.crc32(name.encode()), symbol_font(name), alphabet)
