"""A text page's characters, in the order in which they are spelled."""

import ctypes
import re
import unicodedata
from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Flags, Indices
from ...text.scripts import RIGHT_TO_LEFT, non_ascii
from ...text.shaping import SHAPED, in_spelling_order
from . import calls as pdfium
from .accents import MOVED, place_accents
from .objects import PageObjects

Codes = NDArray[np.uint32]
#: Some characters, and the glyphs that show them.
Cluster = tuple[str, list[int]]

#: Parts the words of a replacement text, which is measured as one word.
INNER_SPACE = "\x01"
_UNKNOWN = 0xFFFD
_IS_SPACE = np.zeros(0x10001, bool)
_IS_SPACE[[9, 10, 13, 32, 0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF]] = True
_IS_SPACE[0x2000:0x200C] = True
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_NEEDS_REPAIR = re.compile(
    "[\u0300-\u036f\u0900-\u109f\u1780-\u17ff\u2f00-\u2fd5\ud800-\udfff\uf8e6-\uf8fe\ufb00-\ufefc]"
)
#: The parts of large brackets, at the private codes that Adobe gave them.
SIGN_PARTS = dict(enumerate("⏐⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xF8E6))

SPACE = 0.13  # heights of a character's cell: a narrower gap between two glyphs of a shaped script is none
STOP = 0.2  # font sizes; a full stop is smaller


class Characters(NamedTuple):
    text_page: int
    codes: Codes
    #: For each, pdfium's index of the glyph that shows it.
    glyphs: Indices
    #: Whether it is a hyphen after which pdfium has joined two lines.
    ends_line: Flags

    @property
    def text(self) -> str:
        return as_text(self.codes)

    def at(self, positions: Indices) -> Indices:
        return self.glyphs[positions]

    def ranks(self, positions: Indices, objects: PageObjects) -> Indices:
        return objects.ranks_of(pdfium.char_objects(self.text_page, self.at(positions)))

    def words(self) -> tuple[list[str], Indices, Indices]:
        """Each run without a space, and its first and last character."""
        return _split(self.text, self.codes, self.ends_line)


def _split(text: str, codes: Codes, ends_line: Flags) -> tuple[list[str], Indices, Indices]:
    limits = both = np.empty((2, len(codes)), np.intp)
    is_space, first = _IS_SPACE, 0
    words: list[str] = []
    for n in range(len(codes) + 1):
        is_gap = n == len(codes) or (codes[n] < len(is_space) and is_space[codes[n]])
        if is_gap or ends_line[n]:
            end = n if is_gap else n + 1
            if end > first:
                limits[0, len(words)], limits[1, len(words)] = first, end - 1
                words.append(text[first:end])
            first = n + 1
    return words, both[0, : len(words)], both[1, : len(words)]


def _unprintable(codes: Codes) -> list[int]:
    is_space, places = _IS_SPACE, []
    for n in range(len(codes)):
        if (codes[n] < 32 or 0x7F <= codes[n] < 0xA0 or 0xFFFE <= codes[n] <= 0xFFFF) and not is_space[codes[n]]:
            places.append(n)
    return places


def read_characters(
    text_page: ctypes._Pointer, objects: PageObjects, replacements: list[tuple[str, list[int]]]
) -> Characters:
    """`replacements` has each ActualText with the ranks of the objects that it stands for."""
    handle, count = pdfium.address(text_page), max(raw.FPDFText_CountChars(text_page), 0)
    units = np.zeros(2 * count + 1, np.uint16)
    written = raw.FPDFText_GetText(text_page, 0, count, units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort)))
    if written == count + 1:
        codes = units[:count].astype(np.uint32)
    else:  # the bulk call leaves out control characters, so its positions are not character indices
        codes = pdfium.char_codes(handle, np.arange(count)).astype(np.uint32)
        codes[codes > 0x10FFFF] = _UNKNOWN
    text = as_text(codes)
    if (placed := place_accents(handle, text)) is not text:
        codes = _as_codes(placed)
    ends_line = np.zeros(count, bool)
    if unprintable := _unprintable(codes):
        # pdfium has the same two codes for such a hyphen and for a glyph that stands for no character.
        doubtful = [n for n in unprintable if codes.item(n) in (0x2, 0xFFFE)]
        ends_line[doubtful] = pdfium.chars_hyphen(handle, doubtful) == 1
        codes[unprintable] = _UNKNOWN
        codes[ends_line] = ord("-")
    if len(unknown := (codes == _UNKNOWN).nonzero()[0]):
        codes[unknown] = _by_their_ink(handle, unknown)
    characters = Characters(handle, codes, np.arange(count), ends_line)
    if count and (replacements or (((codes >= 0x900) & (codes < 0x1800)).any() and SHAPED.search(text))):
        return _respelled(characters, objects, replacements)
    return characters


def _by_their_ink(text_page: int, glyphs: Indices) -> Codes:
    """A glyph with no character is a space if it has no ink, and a full stop if it is a speck on the line."""
    left, right, bottom, top = pdfium.char_ink(text_page, glyphs).T
    a, b, c, d = pdfium.char_matrices(text_page, glyphs)[:, :4].T
    sizes = np.array([pdfium.char_size(text_page, glyph) for glyph in glyphs.tolist()]) * np.hypot(c, d)
    x, y = pdfium.char_origins(text_page, glyphs).T
    # A font that is not in the file may just lack the glyph.
    fonts = pdfium.object_fonts(pdfium.char_objects(text_page, glyphs)).tolist()
    is_own = np.array([bool(font and pdfium.font_is_embedded(font)) for font in fonts])
    is_own &= (a > 0) & (b == 0) & (sizes > 1)
    width, height, advance = right - left, top - bottom, pdfium.char_cells(text_page, glyphs)[:, 2] - x
    is_space = (height < 0.01 * sizes) & (advance > SPACE * sizes)
    is_stop = (np.maximum(width, height) < STOP * sizes) & (np.minimum(width, height) > 0.6 * np.maximum(width, height))
    is_stop &= (abs(bottom - y) < 0.04 * sizes) & (advance > 1.5 * width)
    return np.select([is_own & is_space, is_own & is_stop], [ord(" "), ord(".")], _UNKNOWN).astype(np.uint32)


def _respelled(characters: Characters, objects: PageObjects, replacements: list[tuple[str, list[int]]]) -> Characters:
    """With each ActualText in place of its glyphs, and shaped scripts in the order of drawing."""
    ranks, text = characters.ranks(characters.glyphs, objects), characters.text
    spans, members = np.full(len(objects.handles) + 1, -1), dict[int, list[int]]()
    for n, (_, held) in reversed(list(enumerate(replacements))):  # the outermost stands
        spans[held] = n
    spans = spans[ranks]
    for glyph in ((spans >= 0) & ~_IS_SPACE.take(characters.codes, mode="clip")).nonzero()[0].tolist():
        members.setdefault(spans.item(glyph), []).append(glyph)
    is_shaped = SHAPED.search(text + "".join(own for own, _ in replacements))
    if not is_shaped and all(text[own[0] : own[-1] + 1] == replacements[span][0] for span, own in members.items()):
        return characters
    cells = pdfium.char_cells(characters.text_page, characters.glyphs)
    changed: dict[int, Cluster] = {}  # at each glyph that does not stand for itself
    for span, glyphs in members.items():
        own = replacements[span][0]
        if own == text[glyphs[0] : glyphs[-1] + 1] and not is_shaped:
            continue
        changed |= {n: ("", []) for n in range(glyphs[0], glyphs[-1] + 1) if text[n].isspace() or spans[n] == span}
        share_a_line = cells[glyphs, 3].max() < cells[glyphs, 1].min()
        if share_a_line and not (is_shaped or RIGHT_TO_LEFT.search(own)):
            own = re.sub(r"(?<=\S)\s+(?=\S)", INNER_SPACE, own)  # its words need not end where the glyphs' do
        if len(glyphs) > 1 and share_a_line:
            glyphs = [glyphs[n] for n in (*cells[glyphs, 0].argsort(kind="stable"), cells[glyphs, 2].argmax())]
        changed[min(glyphs)] = own[::-1] if RIGHT_TO_LEFT.search(own) else own, glyphs
    if is_shaped:
        clusters = [changed.get(glyph) or (character, [glyph]) for glyph, character in enumerate(text)]
        clusters = _as_drawn([cluster for cluster in clusters if cluster[0]], ranks.tolist(), cells.tolist())
    else:
        clusters, start = [], 0
        for glyph in [*sorted(changed), len(text)]:
            clusters += [(text[start:glyph], list(range(start, glyph))), changed.get(glyph, ("", []))]
            start = glyph + 1
    places = np.array([place for cluster in clusters for place in _places(*cluster)], np.intp)
    ends_line = characters.ends_line[places] & (np.diff(places, append=-1) != 0)
    return Characters(characters.text_page, _as_codes("".join(own for own, _ in clusters)), places, ends_line)


def _places(text: str, glyphs: list[int]) -> list[int]:
    """A glyph for each character. The last is at the last, which is where a word is taken to end."""
    if len(text) == len(glyphs) or len(text) < 2:
        return glyphs[: len(text)]
    return [*(glyphs[n * len(glyphs) // len(text)] for n in range(len(text) - 1)), glyphs[-1]]


def _as_drawn(clusters: list[Cluster], ranks: list[int], cells: list[list[float]]) -> list[Cluster]:
    """pdfium sorts a line's objects from the left, and sees a space after each mark that it has thus misplaced."""
    inked = [n for n, (text, _) in enumerate(clusters) if not text.isspace()]
    drawn: list[Cluster] = []
    before, start, reach, middle = -1, 0.0, 0.0, 0.0
    for n in sorted(inked, key=lambda n: min(ranks[glyph] for glyph in clusters[n][1])):
        text, glyphs = clusters[n]
        left, top, _, bottom = cells[glyphs[0]]
        right, height = max(cells[glyph][2] for glyph in glyphs), top - bottom
        is_near = start - height < left < reach + SPACE * height and abs((top + bottom) / 2 - middle) < height / 2
        if drawn and not SHAPED.search(drawn[-1][0] + text):
            is_near = n == before + 1
        if unicodedata.category(text[0]) != "Mn" or not drawn:
            drawn += [] if is_near else [(" ", glyphs)]
            start, reach, middle = left, max(reach, right) if is_near else right, (top + bottom) / 2
        drawn.append(clusters[n])
        before = n
    return drawn


def as_text(codes: Codes) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def _as_codes(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()


def repair(words: list[str]) -> list[str]:
    """Join surrogate pairs, expand ligatures, and compose accents and vowel signs."""
    if not _NEEDS_REPAIR.search(text := non_ascii(words)):
        return words
    words = in_spelling_order(words) if SHAPED.search(text) else words
    return [word if word.isascii() else _repair_word(word) for word in words]


def _repair_word(word: str) -> str:
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = _PRESENTATION_FORMS.sub(
        lambda match: unicodedata.normalize("NFKC", match[0]).replace(" ", ""), word.translate(SIGN_PARTS)
    )
    return unicodedata.normalize("NFC", word.replace(MOVED, "")) or chr(_UNKNOWN)
