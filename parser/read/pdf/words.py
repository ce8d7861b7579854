"""Words and their boxes from a text page, with a few pdfium calls for each word and none for each character."""

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import BOLD, HIDDEN, MONOSPACE, Flags, Indices
from ...geometry.arrays import transform_boxes
from ...text.symbol_fonts import PRIVATE, as_signs
from . import calls as pdfium
from .characters import Characters, Codes
from .fonts import read_settings
from .pieces import Glyphs, cut_into_pieces
from .strikes import Strikes
from .text_objects import TextObjects
from .visibility import Visibility
from .word_arrays import Words

WIDEST_LETTER, NARROWEST_LETTER = 1.05, 0.12  # font sizes
_IS_OPENING = np.zeros(0x2020, bool)
_IS_OPENING[list(map(ord, "([\"'“‘„«"))] = True


def read_words(
    characters: Characters, visibility: Visibility, strikes: Strikes, is_scan: bool
) -> tuple[Words, bool] | None:
    """The words, cut wherever their type, their visibility or a strike changes; and whether they are an OCR layer."""
    firsts, lasts = characters.words()
    if not len(firsts):
        return None
    text, texts, to_display = characters.text, visibility.texts, visibility.objects.to_display
    spelled = [text[first:end] for first, end in zip(firsts.tolist(), (lasts + 1).tolist(), strict=True)]
    words, doubtful = _measure(characters, texts, spelled, firsts, lasts)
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
        doubtful |= visibility.suspects(boxes, words.ranks)
    doubtful |= strikes.touch(boxes)
    if doubtful.any():
        chosen = doubtful.nonzero()[0]
        glyphs = Glyphs(characters, words.take(chosen), firsts[chosen], lasts[chosen], texts)
        hidden = words.styles[chosen][glyphs.owners] & HIDDEN > 0 if is_layer else glyphs.hidden(visibility)
        pieces = cut_into_pieces(glyphs, hidden, strikes.through(glyphs.boxes))
        measured = _measure(characters, texts, pieces.texts, pieces.firsts, pieces.lasts)[0]
        measured.styles[pieces.is_hidden] |= HIDDEN
        measured.marks = pieces.marks
        places = np.append(np.arange(len(firsts)), chosen[pieces.owners])
        kept = np.append(~doubtful, np.ones(len(pieces.texts), bool)).nonzero()[0]
        words = Words.chain([words, measured]).take(kept[np.argsort(places[kept], kind="stable")])
    if texts.symbols or (characters.codes >> 8 == PRIVATE >> 8).any():
        fonts = list(map(texts.symbols.get, texts.fonts[words.ranks].tolist()))
        for n in [n for n, text in enumerate(words.texts) if fonts[n] or text >= chr(PRIVATE)]:
            words.texts[n] = as_signs(words.texts[n], fonts[n] or "")
    words.styles[_in_fonts_of_one_width(words)] |= MONOSPACE
    return words, is_layer


def _in_fonts_of_one_width(words: Words) -> Flags:
    """A typewriter font need not say so. Its words have the same length for each letter, whichever the letters are."""
    found, counts = np.zeros(len(words.texts), bool), np.fromiter(map(len, words.texts), np.intp, len(words.texts))
    widths = (words.lengths / (counts * words.sizes) * 200).round()
    # Two neighbours of one width are rare otherwise, so most pages end here.
    pairs = (
        (widths[1:] == widths[:-1])
        & (counts[1:] > counts[:-1])
        & (counts[:-1] > 3)
        & (words.styles[1:] & MONOSPACE == 0)
    )
    for font in set(words.fonts[1:][pairs].tolist()):
        own = (words.fonts == font) & (counts > 3)
        if (
            np.ptp(widths[own]) <= 2
            and len({words.texts[n] for n in own.nonzero()[0] if words.texts[n][1:4].isalpha()}) > 3
            and widths[own][0] < 140
        ):
            found |= words.fonts == font
    return found


def _measure(
    characters: Characters, objects: TextObjects, texts: list[str], firsts: Indices, lasts: Indices
) -> tuple[Words, Flags]:
    """Words from their first and last characters, and which of them do not lie as a plain word would."""
    handle, starts = characters.text_page, characters.at(firsts)
    origins = pdfium.char_origins(handle, starts)
    ends = pdfium.char_cells(handle, characters.at(lasts)) - np.concatenate([origins, origins], axis=1)
    ranks = characters.ranks(firsts, objects.objects)
    fonts = objects.fonts[ranks]
    # Words in one font that reach equally far above and below their origin are set alike: ask about one of each.
    signatures = fonts + (ends[:, 1::2] * 200).round().astype(np.int64) @ (2**44, 2**30)
    _, samples, kinds = np.unique(signatures, return_index=True, return_inverse=True)
    described = [objects.described[font] for font in fonts[samples].tolist()]
    setting = read_settings(handle, characters.at(firsts[samples]), described, objects.colours[ranks[samples]])
    sizes, directions, styles = setting.sizes[kinds], setting.directions[kinds], setting.styles[kinds]
    heights, upright = ends[:, 1] - ends[:, 3], directions[:, 0] > 0.99
    # A Type 3 font's size says nothing without its own matrix, which pdfium does not give.
    unscaled = (sizes < 0.01) | (upright & ((heights > 4 * sizes) | ((heights < sizes / 30) & (heights > 0))))
    for font in np.unique(fonts[unscaled]).tolist() if unscaled.any() else ():
        ink = pdfium.char_ink(handle, starts[fonts == font])
        if 0.3 < np.median((ink[:, 3] - ink[:, 2]) / np.maximum(sizes[fonts == font], 1e-9)) < 1.5:
            continue  # its size is right, and only its cells are tall, as those of a font for mathematics are
        sizes[fonts == font] = max(np.percentile(heights[fonts == font], 85) * 1.35, 0.01)
    styles[objects.modes[ranks] == raw.FPDF_TEXTRENDERMODE_FILL_STROKE] |= BOLD
    dx, dy = directions.T
    lengths = np.maximum(dx * ends[:, 0], dx * ends[:, 2]) + np.maximum(dy * ends[:, 1], dy * ends[:, 3])
    lengths -= np.abs(dx * dy) * 2 * sizes  # the corner of a slanted character's upright box lies beyond its end
    room = sizes * (lasts - firsts + 1)
    doubtful = (lengths > WIDEST_LETTER * room) | (lengths < NARROWEST_LETTER * room)
    doubtful |= (ends[:, 3] > 0.7 * sizes) | (ends[:, 1] < -0.1 * sizes)
    marks, names, unmapped = np.zeros(len(texts), np.uint8), setting.fonts[kinds], setting.unmapped[kinds]
    lengths, inner = np.maximum(lengths, 0.05 * sizes), _inner_styles(characters, objects, firsts, lasts)
    words = Words(texts, origins, lengths, directions, sizes, styles, inner, marks, names, unmapped, ranks)
    return words, doubtful & upright & (lasts > firsts)


def _inner_styles(characters: Characters, objects: TextObjects, firsts: Indices, lasts: Indices) -> NDArray[np.uint8]:
    """A quotation mark or a bracket is often in plainer type than the word that it opens."""
    styles = np.zeros(len(firsts), np.uint8)
    if len(opened := _IS_OPENING.take(characters.codes[firsts], mode="clip").nonzero()[0]):
        fonts = objects.fonts[characters.ranks((firsts[opened] + lasts[opened] + 1) // 2, objects.objects)]
        styles[opened] = [objects.described[font].style for font in fonts.tolist()]
    return styles


def _may_be_overprinted_or_backward(codes: Codes, firsts: Indices, lasts: Indices) -> Flags:
    first, last = codes[firsts], codes[lasts]
    suspects = (first == codes.take(firsts + 1, mode="clip")) & (last == codes[lasts - 1]) & (first != last)
    if codes.max() >= 0x590:
        backward = np.cumsum(((codes >= 0x590) & (codes < 0x900)) | ((codes >= 0xFB1D) & (codes < 0xFEFD)))
        suspects |= (backward[lasts] > np.append(0, backward)[firsts]) & (lasts > firsts)
    return suspects
