"""A small typesetter. It puts words and shapes on a page just as the PDF reader would find them, with their units."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from random import Random
from typing import NamedTuple

import numpy as np
from reportlab.pdfbase.pdfmetrics import stringWidth

from ernie_layout.parser.content import ASCENT, BOLD, DESCENT, ITALIC, MONOSPACE, PICTURED, PageContent
from ernie_layout.parser.text.scripts import UNSPACED

from .units import Labelled, Place, Unit

#: Each face has the widths of a standard font, stretched by this much.
FACES = [(name, scale) for name in ("Times-Roman", "Helvetica") for scale in (0.88, 0.95, 1, 1, 1.06, 1.14)]
#: A face that is drawn as curves, so that OCR has to read it.
OUTLINES = -1
_PIECE = re.compile(rf" ?(?:{UNSPACED.pattern}[、。]?|(?:(?!{UNSPACED.pattern})[^ ])+)")
_SHAPES = ("rulings", "fills", "drawings", "pictures")


class Style(NamedTuple):
    face: int
    size: float
    #: The bits of PageContent.styles.
    bits: int = 0
    leading: float = 1.2
    align: str = "left"
    #: Of the first line. If negative, the others are indented.
    indent: float = 0
    hyphenates: bool = False
    #: The width of a space, as a share of the font's own.
    spacing: float = 1
    #: The share of the width that a line may leave unused, as when it is broken by hand.
    rag: float = 0

    def plus(self, bits: int) -> "Style":
        return self._replace(bits=self.bits | bits)

    def scaled(self, scale: float) -> "Style":
        return self._replace(size=round(self.size * scale, 1))


class Word(NamedTuple):
    text: str
    style: Style
    width: float
    #: Before it. A word with none is part of the one before.
    space: float


Runs = list[tuple[str, Style]]
Line = list[Word]


@cache
def _letter_width(letter: str, font: str) -> float:
    return stringWidth(letter, font, 1) if letter < "\u0100" else 1.0 if letter > "\u2e80" else 0.55


@lru_cache(maxsize=200_000)
def _width(text: str, font: str) -> float:
    return sum([_letter_width(letter, font) for letter in text])


def width_of(text: str, style: Style) -> float:
    if style.bits & MONOSPACE:
        return 0.6 * len(text) * style.size
    font, scale = FACES[style.face]
    return _width(text, font) * scale * style.size * (1.06 if style.bits & BOLD else 1)


def words_of(runs: Runs) -> Line:
    words = []
    for text, style in runs:
        space = width_of(" ", style) * style.spacing
        if text.isascii() or not UNSPACED.search(text):
            words += [Word(word, style, width_of(word, style), space) for word in text.split()]
        else:
            pieces = _PIECE.findall(f" {text}")
            words += [Word(p.strip(), style, width_of(p.strip(), style), space * (p[0] == " ")) for p in pieces]
    return words


def length_of(line: Line) -> float:
    return sum([word.width + word.space for word in line]) - line[0].space if line else 0


def wrap(words: Line, width: float, style: Style) -> list[Line]:
    lines: list[Line] = [[]]
    room = width - max(style.indent, 0)
    for word in words:
        if lines[-1] and word.space + word.width > room:
            fits = int(len(word.text) * (room - word.space) / word.width) - 1
            if style.hyphenates and 2 < fits < len(word.text) - 2 and word.text[: fits + 2].isalpha():
                head, tail = f"{word.text[:fits]}-", word.text[fits:]
                lines[-1].append(word._replace(text=head, width=width_of(head, word.style)))
                word = word._replace(text=tail, width=width_of(tail, word.style))
            lines.append([])
            room = (width + min(style.indent, 0)) * (1 - style.rag * (len(word.text) * len(lines) * 0.37 % 1))
        room -= word.width + word.space * bool(lines[-1])
        lines[-1].append(word)
    return lines if words else []


class Sheet:
    def __init__(self, random: Random, width: float, height: float) -> None:
        self.random, self.width, self.height = random, width, height
        #: Nothing is set below this.
        self.bottom = height
        #: In font sizes: the most that a tall sign adds to the distance between two lines.
        self.unevenness = random.choice((0, 0, 0, 0.08, 0.2))
        self.units: list[Unit] = []
        self.words: list[tuple[str, float, float, float, Style, int]] = []
        self.shapes: dict[str, list[tuple[float, ...]]] = {kind: [] for kind in _SHAPES}

    def unit(self, roles: int, place: Place | None = None, is_whole: bool = True, is_ordered: bool = True) -> int:
        self.units.append(Unit(roles, place, is_whole, is_ordered))
        return len(self.units) - 1

    @contextmanager
    def down_to(self, bottom: float) -> Iterator[None]:
        outer, self.bottom = self.bottom, min(bottom, self.bottom)
        yield
        self.bottom = outer

    def put(self, text: str, x: float, y: float, style: Style, unit: int, anchor: float = 0) -> float:
        """One line, with this share of it left of x. Returns where it ends."""
        line = words_of([(text, style)])
        return self.put_line(line, x - anchor * length_of(line), y, style, unit)

    def put_line(self, line: Line, x: float, y: float, style: Style, unit: int, stretch: float = 0) -> float:
        if y + style.size > self.bottom:
            return x
        baseline = y + ASCENT * style.size
        for n, (text, own, width, space) in enumerate(line):
            if n and not space:
                before, start, *_ = self.words.pop()
                self.words.append((before + text, start, x + width, baseline, own, unit))
            else:
                x += (space + stretch) * bool(n)
                self.words.append((text, x, x + width, baseline, own, unit))
            x += width
        return x

    def put_lines(self, lines: list[Line], x: float, y: float, width: float, style: Style, unit: int) -> float:
        """Returns the top of the line that would follow."""
        for n, line in enumerate(lines):
            indent = max(-style.indent if n else style.indent, 0)
            room = width - indent - length_of(line)
            is_stretched = style.align == "justify" and n + 1 < len(lines)
            stretch = room / max(sum([bool(word.space) for word in line[1:]]), 1) if is_stretched else 0
            self.put_line(
                line, x + indent + room * {"centre": 0.5, "right": 1}.get(style.align, 0), y, style, unit, stretch
            )
            y += style.leading * style.size
            if self.unevenness and self.random.random() < 0.12:
                y += self.random.uniform(0, self.unevenness) * style.size
        return y

    def text(self, text: str | Runs, x: float, y: float, width: float, style: Style, unit: int) -> float:
        words = words_of([(text, style)] if isinstance(text, str) else text)
        return self.put_lines(wrap(words, width, style), x, y, width, style, unit)

    def shape(self, kind: str, x0: float, y0: float, x1: float, y1: float, colour: int = 0xDDDDDD) -> None:
        if y0 <= self.bottom:
            self.shapes[kind].append((min(x0, x1), min(y0, y1), max(x0, x1), min(max(y0, y1), self.bottom), colour))

    def rule(self, x0: float, y0: float, x1: float, y1: float) -> None:
        self.shape("rulings", x0 - 0.25, y0 - 0.25, x1 + 0.25, y1 + 0.25)

    def frame(self, x0: float, y0: float, x1: float, y1: float) -> None:
        for side in (x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1):
            self.rule(*side)

    def finished(self) -> Labelled:
        values = [
            (x0, y - ASCENT * s.size, x1, y + DESCENT * s.size, s.size, s.bits, s.face, u)
            for _, x0, x1, y, s, u in self.words
        ]
        table, shapes = np.reshape(values, (-1, 8)), {k: np.reshape(own, (-1, 5)) for k, own in self.shapes.items()}
        bits, faces, tags = table[:, 5:].astype(np.int64).T
        page = PageContent(
            number=1,
            width=self.width,
            height=self.height,
            texts=[word[0] for word in self.words],
            boxes=table[:, :4].copy(),
            sizes=table[:, 4].copy(),
            styles=bits.astype(np.uint8),
            fonts=(1 + 16 * faces + (bits & (BOLD | ITALIC | MONOSPACE)))
            * ((bits & PICTURED == 0) & (faces != OUTLINES)),
            tags=tags,
            fill_colours=shapes["fills"][:, 4].astype(np.int64),
            **{kind: own[:, :4].copy() for kind, own in shapes.items()},  # type: ignore[arg-type]
        )
        return Labelled(page, self.units)
