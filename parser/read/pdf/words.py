"""The words of a text page. Only doubtful ones are looked at a character at a time."""

import numpy as np
from numpy.typing import NDArray

from ...content import HIDDEN, MONOSPACE, Flags, Floats, Indices
from ...geometry.arrays import transform_boxes
from ...text.symbol_fonts import PRIVATE, as_signs
from .characters import Characters, Codes
from .glyph_tables import glyph_tables, may_have_formulas
from .measuring import measure_words
from .pieces import Glyphs, cut_into_pieces
from .strikes import Strikes
from .visibility import Visibility
from .word_arrays import Words


def read_words(
    characters: Characters, visibility: Visibility, strikes: Strikes, is_scan: bool
) -> tuple[Words, bool] | None:
    """The words, cut wherever their type, their visibility or a strike changes; and whether they are an OCR layer."""
    spelled, firsts, lasts = characters.words()
    if not spelled:
        return None
    texts, to_display = visibility.texts, visibility.objects.to_display
    words, doubtful = measure_words(characters, texts, spelled, firsts, lasts)
    doubtful |= _may_be_overprinted_or_backward(characters.codes, firsts, lasts)
    ends = characters.ranks(lasts, texts.objects)
    if (ends != words.ranks).any():  # as at an exponent
        doubtful |= texts.looks[ends] != texts.looks[words.ranks]
    boxes = transform_boxes(words.boxes(), to_display)
    is_layer = is_scan and visibility.is_ocr_layer(boxes, words.ranks)
    if is_layer:
        words.styles[visibility.is_blacked_out(boxes)] |= HIDDEN
    else:
        words.styles[visibility.is_unpainted(words.ranks)] |= HIDDEN
        doubtful |= visibility.suspects(boxes, words.ranks) | texts.clips[words.ranks]
    doubtful |= strikes.touch(boxes)
    if doubtful.any():
        chosen = doubtful.nonzero()[0]
        glyphs = Glyphs(characters, words.take(chosen), firsts[chosen], lasts[chosen], texts)
        hidden = words.styles[chosen][glyphs.owners] & HIDDEN > 0 if is_layer else glyphs.hidden(visibility)
        pieces = cut_into_pieces(glyphs, hidden, strikes.through(glyphs.boxes))
        measured = measure_words(characters, texts, pieces.texts, pieces.firsts, pieces.lasts)[0]
        measured.styles[pieces.is_hidden] |= HIDDEN
        measured.marks = pieces.marks
        places = np.append(np.arange(len(firsts)), chosen[pieces.owners])
        kept = np.append(~doubtful, np.ones(len(pieces.texts), bool)).nonzero()[0]
        kept = kept[np.argsort(places[kept], kind="stable")]
        words = Words.chain([words, measured]).take(kept)
        firsts, lasts = np.append(firsts, pieces.limits[:, 0])[kept], np.append(lasts, pieces.limits[:, 1])[kept]
    if not is_layer and may_have_formulas(characters, texts):
        words.glyphs = glyph_tables(characters, texts, words, firsts, lasts)
    if texts.symbols or (characters.codes >> 8 == PRIVATE >> 8).any():
        fonts = list(map(texts.symbols.get, texts.fonts[words.ranks].tolist()))
        for n in [n for n, text in enumerate(words.texts) if fonts[n] or text >= chr(PRIVATE)]:
            words.texts[n] = as_signs(words.texts[n], fonts[n] or "")
    is_known = words.styles & MONOSPACE > 0
    for font in _fonts_of_one_width(words.texts, words.lengths, words.sizes, is_known, words.fonts):
        words.styles[words.fonts == font] |= MONOSPACE
    return words, is_layer


def _fonts_of_one_width(
    texts: list[str], lengths: Floats, sizes: Floats, is_known: Flags, fonts: NDArray[np.int64]
) -> list[int]:
    """A typewriter font need not say so. Its words have the same length for each letter, whichever the letters are."""
    letters = counts = np.empty(len(texts), np.intp)
    for n in range(len(texts)):
        letters[n] = len(texts[n])
    widths = rounded = (np.asarray(lengths) / (counts * sizes) * 200).round()
    suspects, found = set(), []
    for n in range(1, len(texts)):  # two neighbours of one width are rare otherwise
        if widths[n] == widths[n - 1] and letters[n] > letters[n - 1] > 3 and not is_known[n]:
            suspects.add(fonts[n])
    for font in suspects:
        own = ((np.asarray(fonts) == font) & (counts > 3)).nonzero()[0]
        is_even = np.ptp(rounded[own]) <= 2 and rounded[own[0]] < 140
        # A few words in capitals come that near each other by chance.
        is_exact = np.ptp(np.asarray(lengths)[own] / (counts * sizes)[own]) < 0.002
        if is_even and len({texts[word] for word in own.tolist() if texts[word][1:4].isalpha()}) > (
            3 if is_exact else 6
        ):
            found.append(font)
    return found


def _may_be_overprinted_or_backward(codes: Codes, firsts: Indices, lasts: Indices) -> Flags:
    suspects = result = np.zeros(len(firsts), bool)
    for n in range(len(firsts)):
        first, last = firsts[n], lasts[n]
        if last > first:
            suspects[n] = codes[first + 1] == codes[first] != codes[last] == codes[last - 1]
            for place in range(first, last + 1):
                if 0x590 <= codes[place] < 0x900 or 0xFB1D <= codes[place] < 0xFEFD:
                    suspects[n] = True
    return result
