"""All the words of a page's text objects, seen and unseen."""

from contextlib import nullcontext
from itertools import accumulate

import numpy as np
import pypdfium2.raw as raw

from ...content import ATTACHED, HIDDEN, Indices
from ..syntax.resources import Finding
from .characters import INNER_SPACE, read_characters, repair
from .glyph_tables import stretch_brackets
from .graphics import Paths, Pictures
from .joining import drop_reprints, join_parts
from .marked_content import read_marked_content
from .objects import PageObjects
from .raised_type import mark_initials, mark_scripts
from .strikes import Strikes
from .text_objects import TextObjects, revive_missing_glyphs
from .visibility import Visibility
from .word_arrays import Words
from .words import read_words


def read_text_layer(
    objects: PageObjects,
    paths: Paths | None,
    pictures: Pictures,
    strikes: Strikes,
    is_scan: bool,
    findings: Finding,
) -> tuple[Words, bool] | None:
    """The words, and whether they are an OCR layer."""
    if not len(objects.texts):
        return None
    replacements, layers = read_marked_content(objects)
    if Finding.OPTIONAL_FORM in findings:  # pdfium does not say which form it is
        holders = objects.holders[objects.texts]
        layers += [objects.texts[holders == form].tolist() for form in np.unique(holders[holders > 0])]
    visibility = Visibility(TextObjects(objects), paths, pictures, layers, Finding.MASK in findings)
    revive_missing_glyphs(visibility.texts)

    def read(left_out: Indices | None = None) -> tuple[Words, bool] | None:
        with nullcontext() if left_out is None else objects.without(left_out):
            text_page = raw.FPDFText_LoadPage(objects.page)
        try:
            return read_words(read_characters(text_page, objects, replacements), visibility, strikes, is_scan)
        finally:
            raw.FPDFText_ClosePage(text_page)

    if not (found := read()):
        return None
    words, is_layer = found
    if not is_layer and (words.styles & HIDDEN).any():
        # pdfium drops a glyph that repeats one in the same place, even if that one is covered: so read the two apart.
        unseen = np.isin(objects.texts, _objects_of_hidden(words))
        if not unseen.all() and (parts := [part[0] for own in (unseen, ~unseen) if (part := read(objects.texts[own]))]):
            words = _in_paint_order(parts)
    stretch_brackets(words, replacements, objects)
    words = join_parts(mark_initials(mark_scripts(drop_reprints(words))))
    words = _parted(words) if replacements else words
    words.texts = repair(words.texts)
    return words, is_layer


def _parted(words: Words) -> Words:
    """The words of a replacement text share its room by their lengths."""
    parts = [text.split(INNER_SPACE) for text in words.texts]
    owners = np.arange(len(parts)).repeat(list(map(len, parts)))
    parted, letters = words.take(owners), np.array(list(map(len, words.texts)))[owners]
    parted.texts = [part for own in parts for part in own]
    starts = np.array([start for own in parts for start in accumulate((len(part) + 1 for part in own[:-1]), initial=0)])
    parted.origins += parted.directions * (parted.lengths * starts / letters)[:, None]
    parted.lengths *= np.array(list(map(len, parted.texts))) / letters
    parted.glyphs[np.bincount(owners)[owners] > 1] = None
    parted.marks[starts > 0] &= ~np.uint8(ATTACHED)
    return parted.take(np.flatnonzero([bool(text) for text in parted.texts]))


def _objects_of_hidden(words: Words) -> Indices:
    """A word that is drawn glyph by glyph reaches to the object before the next word's."""
    starts = np.unique(words.ranks)
    own = np.unique(words.ranks[words.styles & HIDDEN > 0])
    longest = max(map(len, words.texts))
    ends = np.minimum(np.append(starts, starts[-1] + longest)[starts.searchsorted(own) + 1], own + longest)
    return np.concatenate(list(map(np.arange, own, ends)))


def _in_paint_order(parts: list[Words]) -> Words:
    """Each part keeps its own order."""
    turns = np.concatenate([np.maximum.accumulate(part.ranks) for part in parts])
    return Words.chain(parts).take(np.argsort(turns, kind="stable"))
