"""A house style, drawn at random, with the sheet and the words that it is used on."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from ernie_layout.parser.content import BOLD, COLOURED, ITALIC, MONOSPACE

from .corpus import Corpus
from .sheet import FACES, OUTLINES, Sheet, Style
from .wording import Wording

T = TypeVar("T")

PAPERS = ((595, 842), (595, 842), (612, 792), (612, 792), (612, 792), (440, 666), (400, 600), (520, 740), (792, 612))
SLIDES = ((720, 405), (720, 540), (960, 540))


class HeadingStyle(NamedTuple):
    type: Style
    before: float
    after: float
    in_capitals: bool
    #: "underline", "rule", "band" or nothing.
    ornament: str


class House:
    def __init__(self, random: Random, corpus: Corpus, is_slide: bool = False) -> None:
        self.random, self.words = random, Wording(random, corpus)
        pick, chance = self.pick, self.chance
        self.sheet = Sheet(random, *pick(SLIDES if is_slide else PAPERS))
        size = pick(
            (10, 12, 14, 16, 18, 20, 24) if is_slide else (8, 8.5, 9, 9.5, 10, 10, 10, 10.5, 11, 11, 12, 12, 13)
        )
        leading = pick((1.1, 1.15, 1.15, 1.2, 1.2, 1.2, 1.25, 1.3, 1.35, 1.4, 1.45, 1.5, 1.7, 2, 2.3))
        is_indented = chance(0.4) and not is_slide
        bits = pick((0,) * 40 + (COLOURED, COLOURED, MONOSPACE, MONOSPACE, BOLD * chance(0.4)))
        align = "justify" if chance(0.45) and not is_slide and not bits & MONOSPACE else "left"
        indent = is_indented * size * pick((0.8, 1, 1.2, 1.5, 2, 3, 3.5))
        self.body = Style(self.face(), size, bits, leading, align, indent, chance(0.5 if align == "justify" else 0.1))
        self.body = self.body._replace(
            spacing=self.between(0.8, 1.35), rag=pick((0, 0, 0, 0, 0, 0.1, 0.25)) * (align == "left")
        )
        self.plain = self.body._replace(align="left", indent=0, leading=min(leading, 1.4), hyphenates=False)
        #: Between two paragraphs.
        self.space = size * pick(
            (0, 0, 0, 0, 0.5, leading)
            if is_indented
            else (0.3, 0.4, 0.5, 0.6, 0.8, 1, leading, leading, leading, 0.2 * chance(0.5))
        )
        self.small = self.plain.scaled(pick((0.7, 0.8, 0.8, 0.85, 0.9, 0.9, 1)))._replace(leading=pick((1.1, 1.2, 1.3)))
        self.display, self.ink = self.face() if chance(0.5) else self.body.face, COLOURED * chance(0.45)
        scales = (
            (1.6, 1.3, 1.1),
            (1.4, 1.2, 1),
            (1.2, 1, 1),
            (1, 1, 1),
            (2, 1.5, 1.2),
            (1.15, 1.05, 1),
            (1.1, 1, 0.95),
        )
        self.headings = [
            self._heading_style(n, scale) for n, scale in enumerate(pick((*scales, (1.3, 1.1, 0.9), (2.2, 1.8, 1.4))))
        ]
        self.is_title_case = chance(0.3)
        self.is_numbered, self.counters = chance(0.35), [random.randint(0, 6), 0, 0]
        self.leads = pick((0, 0, 0, 0.1, 0.5))
        self.breaks = pick((0, 0, 0.05, 0.25))
        self.emphasis = pick((0.05, 0.2, 0.2, 0.7))
        self.tables = 0

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, choices: Sequence[T]) -> T:
        return self.random.choice(choices)

    def between(self, least: float, most: float) -> float:
        return self.random.uniform(least, most)

    def count(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def face(self) -> int:
        return self.random.randrange(len(FACES))

    def _heading_style(self, level: int, scale: float) -> HeadingStyle:
        pick, chance, size = self.pick, self.chance, self.body.size
        bits = self.ink * chance(0.7) | ITALIC * chance(0.05 + 0.15 * level) | self.body.bits & MONOSPACE
        in_capitals, ornament = chance(0.25 - 0.08 * level), pick(("",) * 12 + ("underline", "rule", "band"))
        is_marked = scale > 1.12 or bits & ~self.body.bits or in_capitals or ornament or self.display != self.body.face
        is_set_apart = not is_marked and chance(0.12)  # by nothing but the white around it
        bits |= BOLD * (chance(0.55) or not is_marked) * (not is_set_apart)
        leading = pick((1.05, 1.15, 1.2, 1.3, min(self.body.leading, 1.7)))
        face = OUTLINES if scale > 1.25 and chance(0.02) else self.display
        style = Style(face, round(size * scale, 1), bits, leading, "centre" if chance(0.2 - 0.08 * level) else "left")
        style = style._replace(spacing=pick((1,) * 12 + (2, 3.5)) if in_capitals else 1)
        if is_set_apart:
            return HeadingStyle(style, self.space + 1.5 * size, self.space + pick((0.3, 1)) * size, False, "")
        return HeadingStyle(
            style,
            pick((0.4, 0.6, 1, 1.2, 1.8)) * size,
            pick((0, 0, 0, 0.2, 0.4, 0.6, 1, 1.3, 2)) * size,
            in_capitals,
            ornament,
        )
