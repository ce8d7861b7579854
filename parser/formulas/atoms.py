"""Glyphs into atoms: the parts from which a formula is built, each with its LaTeX and its place."""

import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..content import ALPHABETS, BOLD, ITALIC, MATH, Glyph
from ..geometry.boxes import union, x_overlap, y_overlap
from ..text.scripts import MEANINGLESS
from . import symbols

# In font sizes.
AXIS = 0.26  # above the baseline; fraction bars, brackets and large operators are centred on it
X_HEIGHT = 0.45
TOUCHING = 0.12


class Unreadable(Exception):
    """The glyphs cannot be put together as a formula without a guess."""


class Kind(Enum):
    VARIABLE = auto()
    #: Upright letters, which may be a word or a function's name.
    LETTERS = auto()
    DIGIT = auto()
    SIGN = auto()
    LARGE = auto()
    BRACKET = auto()
    #: Several atoms that have become one.
    GROUP = auto()
    FRACTION = auto()


class Atom(Struct, frozen=True, eq=False):
    kind: Kind
    latex: str
    x0: float
    y0: float
    x1: float
    y1: float
    axis: float
    size: float
    #: The characters as printed, if it is no group.
    text: str = ""

    @property
    def x(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def is_centred(self) -> bool:
        """Its size says little, and its axis is its middle."""
        return self.kind in (Kind.LARGE, Kind.BRACKET, Kind.FRACTION)


def grown(atom: Atom, parts: Sequence[Any], latex: str, **changes: Any) -> Atom:
    """An atom that has taken in others, and keeps its own axis."""
    return replace(atom, **{"kind": Kind.GROUP, "text": "", **union([atom, *parts])._asdict(), **changes}, latex=latex)


def atoms_of(glyphs: Sequence[Glyph]) -> list[Atom]:
    """From the left."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        kept += [glyph] * (not kept or not _repeats(glyph, kept[-1]))
    return sorted(map(_atom, _assembled(kept)), key=lambda atom: atom.x0)


def _repeats(glyph: Glyph, last: Glyph) -> bool:
    """Word maps each mathematical letter to two. The ligature ff is really two."""
    is_near = abs(glyph.start - last.start) + abs(glyph.baseline - last.baseline) < TOUCHING * glyph.size
    return is_near and glyph.text == last.text and not (glyph.text.isascii() and glyph.start == last.start)


def _assembled(glyphs: list[Glyph]) -> list[Glyph]:
    """A tall bracket is several glyphs, one on top of another."""
    stacks: list[list[Glyph]] = []
    parts = [glyph for glyph in glyphs if glyph.text in symbols.PARTS or glyph.text in symbols.BARS]
    for part in sorted(parts, key=lambda glyph: glyph.y0):
        fitting = (
            own for own in stacks if x_overlap(own[-1], part) > 0 and y_overlap(own[-1], part) > -0.05 * part.size
        )
        if stack := next(fitting, None):
            stack.append(part)
        else:
            stacks.append([part])
    whole = [glyph for glyph in glyphs if glyph.text not in symbols.PARTS and glyph.text not in symbols.BARS]
    for stack in stacks:
        text = next(filter(None, [symbols.PARTS.get(part.text, part.text) for part in stack]), "|")
        whole.append(stack[0]._replace(text=text, **union(stack)._asdict()))
    return whole


def _atom(glyph: Glyph) -> Atom:
    if MEANINGLESS.match(glyph.text) or unicodedata.category(glyph.text)[0] == "C":
        raise Unreadable
    text, alphabet = symbols.unstyled(glyph.text)
    _, start, end, baseline, size, x0, y0, x1, y1, style, font_alphabet = glyph
    alphabet, axis = alphabet or ALPHABETS[font_alphabet] * text.isupper() * text.isascii(), baseline - AXIS * size
    if text in symbols.LARGE or (text in "∪∩ΣΠ" and y1 - y0 > 0.95 * size):
        latex = symbols.LARGE.get(text) or symbols.LARGE["⋃⋂∑∏"["∪∩ΣΠ".index(text)]]
        return Atom(Kind.LARGE, latex, x0, y0, x1, y1, (y0 + y1) / 2, size, text)
    if text in symbols.OPENING or text in symbols.CLOSING or text in symbols.BARS or (text == "/" and y1 - y0 > size):
        return Atom(Kind.BRACKET, symbols.SIGNS[text], start, y0, max(end, x1), y1, (y0 + y1) / 2, size, text)
    if text in symbols.ACCENTS or text == "√":
        return Atom(Kind.SIGN, symbols.SIGNS.get(text, ""), x0, y0, x1, y1, axis, size, text)
    kind, latex = _reading(text, alphabet, style)
    return Atom(kind, latex, start, min(y0, baseline - X_HEIGHT * size), end, max(y1, baseline), axis, size, text)


def _reading(text: str, alphabet: str, style: int) -> tuple[Kind, str]:
    if text in symbols.SIGNS:
        is_letter, is_bold = text in symbols.GREEK, alphabet in ("mathbf", "boldsymbol")
        latex = rf"\boldsymbol{{{symbols.SIGNS[text]}}}" if is_letter and is_bold else symbols.SIGNS[text]
        return Kind.VARIABLE if is_letter else Kind.SIGN, latex
    letter, *marks = list(unicodedata.normalize("NFD", text))
    if text.isascii() and text.isdigit():
        return Kind.DIGIT, text
    if (letter in symbols.GREEK or (letter.isascii() and letter.isalpha())) and all(
        own in symbols.ACCENTS for own in marks
    ):
        alphabet = alphabet or {BOLD: "mathbf", BOLD | ITALIC: "boldsymbol"}.get(style & (BOLD | ITALIC), "")
        if alphabet or style & ITALIC or (marks and style & MATH):
            latex = symbols.GREEK.get(letter) or (letter if alphabet in ("", "italic") else f"\\{alphabet}{{{letter}}}")
            for mark in marks:
                latex = f"{symbols.ACCENTS[mark]}{{{latex}}}"
            return Kind.LETTERS if alphabet == "mathbf" else Kind.VARIABLE, latex
    if text.isalpha():
        return Kind.LETTERS, rf"\mathrm{{{text}}}" if text.isascii() else symbols.as_text(text)
    return Kind.SIGN, symbols.as_text(text)


def with_words(atoms: list[Atom]) -> list[Atom]:
    """Upright letters that touch are one atom: a function's name, or a word."""
    words: list[list[Atom]] = []
    for atom in [atom for atom in atoms if atom.kind is Kind.LETTERS]:
        for word in words:
            if abs(word[-1].axis - atom.axis) < 0.05 * atom.size and atom.x0 - word[-1].x1 < TOUCHING * atom.size:
                word.append(atom)
                break
        else:
            words.append([atom])
    joined = [atom for atom in atoms if atom.kind is not Kind.LETTERS]
    for first, *rest in words:
        text = "".join([atom.text for atom in (first, *rest)])
        latex = f"\\{text}" if text in symbols.FUNCTIONS else symbols.as_text(text)
        joined.append(grown(first, rest, latex, kind=Kind.LETTERS, text=text) if rest else first)
    return sorted(joined, key=lambda atom: atom.x0)
