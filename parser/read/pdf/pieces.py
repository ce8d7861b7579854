"""The slow way, a character at a time, for the few words that may not be one plain, visible word."""

import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...content import ASCENT, ATTACHED, DESCENT, STRUCK, Flags, Indices
from ...geometry.arrays import transform_boxes
from ...text.direction import logical_order
from ...text.scripts import RIGHT_TO_LEFT
from . import calls as pdfium
from .characters import Characters, Codes, as_text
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
        if (clips := hidden & self.texts.clips[self.ranks]).any():
            hidden[clips] = ~visibility.is_painted_through(self.boxes[clips], self.ranks[clips])
        if suspects.any() or clips.any():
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
    #: The first and the last of each one's characters in the text.
    limits: Indices


def cut_into_pieces(glyphs: Glyphs, hidden: Flags, struck: Flags) -> Pieces:
    codes = glyphs.characters.codes[glyphs.positions]
    kept = _without_overprints(glyphs, codes)
    text, fonts = as_text(codes[kept]), glyphs.texts.fonts[glyphs.ranks[kept]]
    (left, right), (bottom, top), size = glyphs.along[kept].T, glyphs.across[kept].T, glyphs.sizes[kept[1:]]
    is_new_word, is_level = glyphs.owners[kept[1:]] != glyphs.owners[kept[:-1]], glyphs.is_level[kept[1:]]
    heights, shared = top - bottom, np.minimum(top[1:], top[:-1]) - np.maximum(bottom[1:], bottom[:-1])
    is_apart = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:]) > JUMP * size
    is_apart = is_level & (is_apart | (shared < JUMP * np.minimum(heights[1:], heights[:-1])))
    is_shifted = is_level & (abs(glyphs.baselines[kept[1:]] - glyphs.baselines[kept[:-1]]) > SHIFT * size)
    looks = (
        hidden[kept]
        + 2 * struck[kept]
        + (fonts * np.isin(fonts, list(glyphs.texts.symbols)) if glyphs.texts.symbols else 0)
    )
    is_changed, is_backward = looks[1:] != looks[:-1], np.zeros(len(text), bool)
    if codes.max() >= 0x300:
        is_backward, is_alnum, is_mark = np.array(list(map(_kind, text))).T
        is_apart |= is_level & is_alnum[1:] & is_alnum[:-1] & (is_backward[1:] != is_backward[:-1])
        is_apart &= ~(is_mark & (codes[kept] >= 0x900))[1:]  # a vowel sign may stand anywhere around its letter
        is_shifted &= ~(is_backward[1:] | is_backward[:-1] | is_mark[1:])
        is_changed &= ~is_mark[1:]
    is_apart |= is_new_word
    starts = np.concatenate([[True], is_apart | is_shifted | is_changed]).nonzero()[0]
    limits = list(pairwise([*starts.tolist(), len(text)]))
    texts, middles = [text[start:end] for start, end in limits], (left + right).tolist()
    for n in np.logical_or.reduceat(is_backward, starts).nonzero()[0].tolist():
        # pdfium reverses a right-to-left run letter by letter, so the letters of one ligature come out swapped.
        shown = [text[place] for place in sorted(range(*limits[n]), key=middles.__getitem__)]
        texts[n] = "".join([shown[place] for place in logical_order(shown, True, gap="")])
    # A piece starts at its leftmost glyph, and ends at its rightmost.
    by_place = kept[np.lexsort((glyphs.starts[kept], np.repeat(starts, [end - start for start, end in limits])))]
    firsts, lasts = by_place[starts], by_place[[end - 1 for _, end in limits]]
    is_attached = np.concatenate([[False], ~(is_apart | hidden[kept[1:]] | hidden[kept[:-1]])])[starts]
    is_struck = struck[firsts] & [bool(own.strip("_-‑–—")) for own in texts]
    marks = (is_attached * ATTACHED | is_struck * STRUCK).astype(np.uint8)
    positions = glyphs.positions
    outer = positions[kept[np.array(limits) - (0, 1)]]
    return Pieces(texts, positions[firsts], positions[lasts], glyphs.owners[firsts], hidden[firsts], marks, outer)


def _without_overprints(glyphs: Glyphs, codes: Codes) -> Indices:
    """Bold is faked by drawing each glyph again, a little further on."""
    (left, right), top = glyphs.along.T, glyphs.across[:, 1]
    moved, reach = (
        abs(left[1:] - left[:-1]) + abs(top[1:] - top[:-1]),
        np.minimum(OVERPRINT * glyphs.sizes, (right - left) / 2),
    )
    is_copy = (codes[1:] == codes[:-1]) & (moved > 0) & (moved < reach[1:]) & (glyphs.owners[1:] == glyphs.owners[:-1])
    return np.concatenate([[True], ~is_copy]).nonzero()[0]


@lru_cache(maxsize=4096)
def _kind(character: str) -> tuple[bool, bool, bool]:
    """Whether it runs from right to left, whether it is a letter or a digit, and whether it is a combining mark."""
    return RIGHT_TO_LEFT.match(character) is not None, character.isalnum(), unicodedata.category(character)[0] == "M"
