"""The slow way, a character at a time, for the few words that may not be one plain, visible word."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...content import ASCENT, ATTACHED, DESCENT, STRUCK, Flags, Indices
from ...geometry.arrays import transform_boxes
from ...text.direction import logical_order
from ...text.scripts import RIGHT_TO_LEFT
from . import calls as pdfium
from .characters import Characters
from .fonts import symbols_of
from .text_objects import TextObjects
from .visibility import Visibility
from .word_arrays import Words

# In font sizes.
JUMP = 0.3  # between two characters that belong to different words
OVERPRINT = 0.12  # between two impressions of one glyph
SHIFT = 0.06  # between two baselines


class Glyphs:
    """The characters of some words, one word after another."""

    def __init__(
        self, characters: Characters, words: Words, firsts: Indices, lasts: Indices, texts: TextObjects
    ) -> None:
        counts, handle = lasts - firsts + 1, characters.text_page
        self.characters, self.texts, self.owners = characters, texts, np.repeat(np.arange(len(counts)), counts)
        self.positions = firsts[self.owners] + pdfium.ranges(counts)
        self.ranks, self.sizes = characters.ranks(self.positions, texts.objects), words.sizes[self.owners]
        cells = pdfium.char_cells(handle, characters.at(self.positions))
        origins = pdfium.char_origins(handle, characters.at(self.positions))
        (dx, dy), (x, y) = words.directions[self.owners].T, origins.T
        #: Each cell's start and end along its word, its bottom and top, and its origin and baseline in those terms.
        self.along = np.sort(cells[:, 0::2] * dx[:, None] + cells[:, 1::2] * dy[:, None], axis=1)
        self.across = np.sort(cells[:, 1::2] * dx[:, None] - cells[:, 0::2] * dy[:, None], axis=1)
        self.starts, self.baselines = x * dx + y * dy, y * dx - x * dy
        self.is_level = abs(dx * dy) < 0.1
        ends = self.baselines - DESCENT * self.sizes, self.baselines + ASCENT * self.sizes
        corners = [(self.along[:, n] * dx - ends[n] * dy, self.along[:, n] * dy + ends[n] * dx) for n in (0, 1)]
        #: On the page as displayed, and as high as their words' boxes.
        self.boxes = transform_boxes(
            np.where(self.is_level[:, None], np.vstack(corners).T, cells), texts.objects.to_display
        )

    def hidden(self, visibility: Visibility) -> Flags:
        hidden, suspects = visibility.is_unpainted(self.ranks), visibility.suspects(self.boxes, self.ranks)
        if suspects.any():
            ink = pdfium.char_ink(self.characters.text_page, self.characters.at(self.positions[suspects]))
            ink = transform_boxes(ink[:, [0, 2, 1, 3]], self.texts.objects.to_display)
            hidden[suspects] = visibility.unseen(ink, self.ranks[suspects])
            # A lone glyph that differs from both its neighbours is too thin, or reaches too far, to tell.
            alike = (
                (self.owners[:-2] == self.owners[2:])
                & (hidden[:-2] == hidden[2:])
                & (self.ranks[:-2] == self.ranks[2:])
            )
            hidden[1:-1] = np.where(alike, hidden[2:], hidden[1:-1])
        return hidden


class Pieces(NamedTuple):
    texts: list[str]
    #: The characters at which each starts and ends on the page, and the word that it is from.
    firsts: Indices
    lasts: Indices
    owners: Indices
    is_hidden: Flags
    marks: NDArray[np.uint8]


def cut_into_pieces(glyphs: Glyphs, hidden: Flags, struck: Flags) -> Pieces:
    text = "".join(map(chr, glyphs.characters.codes[glyphs.positions].tolist()))
    fonts = glyphs.texts.fonts[glyphs.ranks].tolist()
    symbols = {font: symbols_of(font) for font in set(fonts)}
    looks = list(zip(hidden.tolist(), struck.tolist(), map(symbols.get, fonts), strict=True))
    along, across, starts, baselines = (
        own.tolist() for own in (glyphs.along, glyphs.across, glyphs.starts, glyphs.baselines)
    )
    owners, sizes, is_level = glyphs.owners.tolist(), glyphs.sizes.tolist(), glyphs.is_level.tolist()
    pieces, attached = [[0]], [False]
    for n in range(1, len(text)):
        last, size = pieces[-1][-1], sizes[n]
        (left, right), (bottom, top), (before, end), (low, high) = along[n], across[n], along[last], across[last]
        is_apart = is_changed = owners[n] != owners[last]
        if not is_apart and is_level[n]:
            if text[n] == text[last] and 0 < abs(left - before) + abs(top - high) < min(
                OVERPRINT * size, (right - left) / 2
            ):
                continue
            is_stacked = min(top, high) - max(bottom, low) < JUMP * min(top - bottom, high - low)
            pair = text[last] + text[n]
            turns = not pair.isascii() and pair.isalnum() and len(RIGHT_TO_LEFT.findall(pair)) == 1
            is_apart = max(left - end, before - right) > JUMP * size or is_stacked or turns
            is_changed = abs(baselines[n] - baselines[last]) > SHIFT * size and not RIGHT_TO_LEFT.search(pair)
        is_vowel = owners[n] == owners[last] and text[n] >= "\u0900" and unicodedata.category(text[n])[0] == "M"
        is_accent = text[n] >= "\u0300" and unicodedata.category(text[n])[0] == "M"
        if not is_vowel and (is_apart or (not is_accent and (is_changed or looks[n] != looks[last]))):
            pieces.append([])
            attached.append(not is_apart and not (looks[n][0] or looks[last][0]))
        pieces[-1].append(n)
    for piece in [piece for piece in pieces if RIGHT_TO_LEFT.search(text, piece[0], piece[-1] + 1)]:
        # pdfium reverses a right-to-left run letter by letter, so the letters of one ligature come out swapped.
        piece.sort(key=lambda n: (sum(along[n]), n))
        piece[:] = [piece[n] for n in logical_order([text[n] for n in piece], True, gap="")]
    firsts = [min(piece, key=starts.__getitem__) for piece in pieces]
    lasts = [max(piece, key=starts.__getitem__) for piece in pieces]
    texts = ["".join([text[n] for n in piece]) for piece in pieces]
    is_struck = struck[firsts] & np.array([bool(own.strip("_-‑–—")) for own in texts])
    marks = (np.array(attached) * ATTACHED | is_struck * STRUCK).astype(np.uint8)
    return Pieces(
        texts, glyphs.positions[firsts], glyphs.positions[lasts], glyphs.owners[firsts], hidden[firsts], marks
    )
