"""The size, direction and style in which characters are set."""

import ctypes
import re
import zlib
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...content import BOLD, COLOURED, ITALIC, MATH, MONOSPACE, Floats, Indices
from ...text.symbol_fonts import symbol_font
from . import calls as pdfium

_BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi|semib|extrab|medi(?!um))|^(?:CM|SF|EC)\w*?BX|^CMB\d|[-.,]Bd?I?(?:t|Cn)?\b|Bd$"
)
_ITALIC_NAME = re.compile(r"(?i:ital|obli|slant|kursiv)|It$|^(?:CM|SF|EC)\w*?(?:TI|SL)\d|[-.,]B?I\b")
_MONOSPACE_NAME = re.compile(r"(?i:mono(?!type)|courier|consol|typewriter|menlo|NimbusMon)|^(?:CM|SF|EC)\w*?TT\d")
_MATH_NAME = re.compile(r"(?i:math)|^(?:CM(?:MI|SY|EX|BSY)|MS[AB]M|MT(?:MI|SY|EX)|r?[tp]x(?:mi|sy|ex))|MT-?Extra")
_PLAIN_NAME = re.compile(r"(?i)regular|roman|book|light|^CM|^SF")
_ITALIC_FLAG, _FORCE_BOLD_FLAG = 1 << 6, 1 << 18
_BOLD_WEIGHT = 680
_GREY_SPREAD = 40


class Setting(NamedTuple):
    sizes: Floats
    #: Unit vectors along the baseline, in the PDF's own frame.
    directions: Floats
    styles: NDArray[np.uint8]
    fonts: NDArray[np.int64]
    unmapped: NDArray[np.bool_]


def read_settings(text_page: int, characters: Indices, fonts: list[int]) -> Setting:
    a, b, c, d = pdfium.char_matrices(text_page, characters)[:, :4].T
    stretch = np.maximum(np.hypot(a, b), 1e-9)
    nominal = np.array(list(map(pdfium.char_size, repeat(text_page), characters.tolist())))
    sizes = np.abs(np.where(nominal == 0, 1, nominal) * (a * d - b * c)) / stretch
    directions = np.stack([a, b], axis=1) * (np.where(nominal < 0, -1, 1) / stretch)[:, None]
    of_font = {font: _describe(font) for font in set(fonts)}
    styles = np.array([of_font[font][0] for font in fonts], np.uint8)
    names = np.array([of_font[font][1] for font in fonts], np.int64)
    unmapped = pdfium.chars_unmapped(text_page, characters) == 1
    colours = pdfium.char_colours(text_page, characters)[:, :3]
    styles[colours.max(axis=1) - colours.min(axis=1) > _GREY_SPREAD] |= COLOURED
    styles[np.abs(a * c + b * d) > 0.15 * stretch * np.hypot(c, d)] |= ITALIC
    return Setting(sizes, directions, styles, names, unmapped)


def _describe(font: int) -> tuple[int, int]:
    """Its style bits, and a number that stands for its name."""
    if not font:
        return 0, 0
    return _style_of(_name(font), max(pdfium.font_flags(font), 0), pdfium.font_weight(font))


def symbols_of(font: int) -> str:
    """Which symbol font it is, if any."""
    return symbol_font(_name(font)) if font else ""


def _name(font: int) -> str:
    """Without the tag of a subset."""
    pdfium.font_name(font, buffer := ctypes.create_string_buffer(256), len(buffer))
    name = buffer.value.decode("latin-1")
    return name.rpartition("+")[2] if name[6:7] == "+" else name


@lru_cache(maxsize=1024)
def _style_of(name: str, flags: int, weight: int) -> tuple[int, int]:
    # The weight is guessed from a stem width that producers often invent, so a name outranks it.
    heavy = (_BOLD_WEIGHT <= weight <= 1000 or flags & _FORCE_BOLD_FLAG) and not _PLAIN_NAME.search(name)
    style = (
        BOLD * bool(heavy or _BOLD_NAME.search(name))
        | ITALIC * bool(flags & _ITALIC_FLAG or _ITALIC_NAME.search(name))
        | MONOSPACE * bool(_MONOSPACE_NAME.search(name))
        | MATH * bool(_MATH_NAME.search(name))
    )
    return style, zlib.crc32(name.encode())
