"""Where words lie and how they are set, from their first and last characters alone."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import BOLD, Flags, Floats, Indices
from . import calls as pdfium
from .characters import Characters
from .fonts import read_settings
from .text_objects import TextObjects
from .word_arrays import Words

WIDEST_LETTER, NARROWEST_LETTER = 1.05, 0.12  # font sizes
_IS_OPENING = np.zeros(0x2020, bool)
_IS_OPENING[list(map(ord, "([\"'“‘„«"))] = True


def measure_words(
    characters: Characters, objects: TextObjects, texts: list[str], firsts: Indices, lasts: Indices
) -> tuple[Words, Flags]:
    """The words, and which of them do not lie as a plain word would."""
    handle, starts = characters.text_page, characters.at(firsts)
    origins, ends = pdfium.char_origins(handle, starts), pdfium.char_cells(handle, characters.at(lasts))
    ends -= np.concatenate([origins, origins], axis=1)
    ranks = characters.ranks(firsts, objects.objects)
    fonts = objects.fonts[ranks]
    samples, kinds = _set_alike(fonts, ends)
    described = [objects.described[font] for font in fonts[samples].tolist()]
    arrays: Iterable[Any] = read_settings(handle, starts[samples], described, objects.colours[ranks[samples]])
    sizes, directions, styles, names, unmapped = [np.take(values, kinds, axis=0) for values in arrays]
    for font in _unscaled_fonts(fonts, ends, sizes, directions):
        own = fonts == font
        ink = pdfium.char_ink(handle, starts[own])
        if 0.3 < np.median((ink[:, 3] - ink[:, 2]) / np.maximum(sizes[own], 1e-9)) < 1.5:
            continue  # its size is right, and only its cells are tall, as those of a font for mathematics are
        sizes[own] = max(np.percentile(ends[own, 1] - ends[own, 3], 85) * 1.35, 0.01)
    sizes = np.maximum(sizes, 0.01)  # a matrix may flatten text to nothing, and much is measured in sizes
    styles[objects.modes[ranks] == raw.FPDF_TEXTRENDERMODE_FILL_STROKE] |= BOLD
    lengths, doubtful = _lengths(ends, sizes, directions, lasts - firsts + 1)
    marks, inner = np.zeros(len(texts), np.uint8), _inner_styles(characters, objects, firsts, lasts)
    glyphs = np.empty(len(texts), object)
    words = Words(texts, origins, lengths, directions, sizes, styles, inner, marks, names, unmapped, ranks, glyphs)
    return words, doubtful


def _set_alike(fonts: pdfium.Handles, ends: Floats) -> tuple[Indices, Indices]:
    """Words in one font that reach equally far above and below their origin: one of each kind, and each word's kind."""
    kinds = result = np.empty(len(fonts), np.intp)
    known: dict[tuple[int, float, float], int] = {}
    samples: list[int] = []
    reaches = (np.asarray(ends[:, 1::2]) * 200).round()
    for n in range(len(fonts)):
        if n and fonts[n] == fonts[n - 1] and reaches[n, 0] == reaches[n - 1, 0] and reaches[n, 1] == reaches[n - 1, 1]:
            kinds[n] = kinds[n - 1]
        else:
            kinds[n] = known.setdefault((fonts[n], reaches[n, 0], reaches[n, 1]), len(known))
            if len(known) > len(samples):
                samples.append(n)
    return np.array(samples), result


def _unscaled_fonts(fonts: pdfium.Handles, ends: Floats, sizes: Floats, directions: Floats) -> set[int]:
    """A Type 3 font's size says nothing without its own matrix, which pdfium does not give."""
    found = set()
    for n in range(len(fonts)):
        height = ends[n, 1] - ends[n, 3]
        if sizes[n] < 0.01 or (directions[n, 0] > 0.99 and (height > 4 * sizes[n] or 0 < height < sizes[n] / 30)):
            found.add(fonts[n])
    return found


def _lengths(ends: Floats, sizes: Floats, directions: Floats, letters: Indices) -> tuple[Floats, Flags]:
    lengths = all_lengths = np.empty(len(ends))
    doubtful = all_doubtful = np.zeros(len(ends), bool)
    narrowest, widest = NARROWEST_LETTER, WIDEST_LETTER
    for n in range(len(ends)):
        dx, dy, size = directions[n, 0], directions[n, 1], sizes[n]
        length = max(dx * ends[n, 0], dx * ends[n, 2]) + max(dy * ends[n, 1], dy * ends[n, 3])
        length -= abs(dx * dy) * 2 * size  # the corner of a slanted character's upright box lies beyond its end
        lengths[n], room = max(length, 0.05 * size), size * letters[n]
        if dx > 0.99 and letters[n] > 1:
            doubtful[n] = length > widest * room or length < narrowest * room
            doubtful[n] |= ends[n, 3] > 0.7 * size or ends[n, 1] < -0.1 * size
    return all_lengths, all_doubtful


def _inner_styles(characters: Characters, objects: TextObjects, firsts: Indices, lasts: Indices) -> NDArray[np.uint8]:
    """A quotation mark or a bracket is often in plainer type than the word that it opens."""
    styles = np.zeros(len(firsts), np.uint8)
    if len(opened := _IS_OPENING.take(characters.codes[firsts], mode="clip").nonzero()[0]):
        fonts = objects.fonts[characters.ranks((firsts[opened] + lasts[opened] + 1) // 2, objects.objects)]
        styles[opened] = [objects.described[font].style for font in fonts.tolist()]
    return styles
