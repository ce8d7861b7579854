"""Each glyph's place, size and font, on the pages that may have formulas."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...content import MATH, Floats, Glyph, Indices
from ...formulas.wording import SIGNS
from ...geometry.arrays import bounds, transform_boxes
from ...text.symbol_fonts import as_signs
from . import calls as pdfium
from .accents import MOVED
from .characters import SIGN_PARTS, Characters
from .objects import PageObjects
from .text_objects import TextObjects
from .word_arrays import Words

_TALL, _INK = frozenset("()[]{}|‖√∫"), slice(Glyph._fields.index("x0"), Glyph._fields.index("style"))
_UNSEEN = re.compile(f"[{MOVED}\x01\u2061-\u2064\ufe00-\ufe0f]")


def may_have_formulas(characters: Characters, texts: TextObjects) -> bool:
    is_known = any(font.style & MATH or font.symbols == "symbol" for font in texts.described.values())
    return is_known or bool(
        (characters.codes == ord("=")).any() or (characters.codes.max() > 0x2200 and SIGNS.search(characters.text))
    )


def glyph_tables(
    characters: Characters, texts: TextObjects, words: Words, firsts: Indices, lasts: Indices
) -> NDArray[Any]:
    """For each upright word, a row for each `Glyph`, on the page as displayed."""
    handle, to_display = characters.text_page, texts.objects.to_display
    counts = lasts - firsts + 1
    owners, starts = np.arange(len(counts)).repeat(counts), counts.cumsum() - counts
    positions = firsts[owners] + pdfium.ranges(counts)
    glyphs, ranks = characters.at(positions), characters.ranks(positions, texts.objects)
    origins = pdfium.char_origins(handle, glyphs) @ to_display[:, :2].T + to_display[:, 2]
    ink = transform_boxes(pdfium.char_ink(handle, glyphs)[:, [0, 2, 1, 3]], to_display)
    right = transform_boxes(pdfium.char_cells(handle, glyphs), to_display)[:, 2]
    sizes = _sizes(handle, glyphs, ranks)
    sizes *= (words.sizes * texts.objects.unit / sizes[starts])[owners]
    known, fonts = np.unique(texts.fonts[ranks], return_inverse=True)
    described = [texts.described[font] for font in known.tolist()]
    looks = np.array([(font.style, font.alphabet) for font in described])[fonts]
    codes = _as_printed(characters.codes[positions].astype(np.int64), [described[n].symbols for n in fonts.tolist()])
    table = np.column_stack([codes, origins[:, 0], right, origins[:, 1], sizes, ink, looks])[codes > 0]
    limits = np.append(0, np.add.reduceat(codes > 0, starts, dtype=np.intp).cumsum()).tolist()
    tables, is_upright = (
        np.empty(len(counts), object),
        words.directions @ to_display[0, :2] > 0.999 * texts.objects.unit,
    )
    for n in is_upright.nonzero()[0].tolist():
        tables[n] = table[limits[n] : limits[n + 1]]
    return tables


def stretch_brackets(words: Words, replacements: list[tuple[str, list[int]]], objects: PageObjects) -> None:
    """Typst names a tall bracket once for all its parts, and pdfium gives that character the ink of the first."""
    for text, ranks in [own for own in replacements if own[0] in _TALL and own[1][1:]]:
        x0, y0, x1, y1 = bounds(objects.bounds(np.array(ranks)))
        for table in [own for own in words.glyphs[np.isin(words.ranks, ranks)] if own is not None]:
            table[table[:, 0] == ord(text), _INK] = x0, y0, x1, y1


def _sizes(text_page: int, glyphs: Indices, ranks: Indices) -> Floats:
    """The glyphs of one text object have one size."""
    _, samples, owners = np.unique(ranks, return_index=True, return_inverse=True)
    a, b, c, d = pdfium.char_matrices(text_page, glyphs[samples])[:, :4].T
    nominal = np.array([pdfium.char_size(text_page, glyph) or 1 for glyph in glyphs[samples].tolist()])
    return np.maximum(abs(nominal * (a * d - b * c)) / np.maximum(np.hypot(a, b), 1e-9), 1e-3)[owners]


def _as_printed(codes: Indices, symbol_fonts: list[str]) -> Indices:
    """With surrogate pairs joined and symbol fonts read. Zero stands for what is no glyph of its own."""
    high = ((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37)).nonzero()[0]
    codes[high], codes[high + 1] = 0x10000 + ((codes[high] & 0x3FF) << 10) + (codes[high + 1] & 0x3FF), 0
    for n, (code, font) in enumerate(zip(codes.tolist(), symbol_fonts, strict=True)):
        if font or not 0x20 < code < 0x7F:
            text = as_signs(chr(code), font).translate(SIGN_PARTS)
            codes[n] = 0 if _UNSEEN.match(text) else ord(text[0])
    return codes
