"""Draws a house style at random, and writes paragraphs, headings, lists and tables in it."""

from dataclasses import replace
from itertools import count
from random import Random
from typing import Any, get_args

from .tree import BLACK, Node, Picture, Ruling, Space, Style, Table, Text
from .wording import Wording

SERIF = ("Liberation Serif", "Caladea", "EB Garamond 12", "Noto Serif", "DejaVu Serif")
SANS = ("Liberation Sans", "Carlito", "Open Sans", "Lato", "Noto Sans", "DejaVu Sans")
MONOSPACE = ("Liberation Mono", "DejaVu Sans Mono")
OTHER_SCRIPTS = {
    "ar_AA": ("Noto Naskh Arabic", "Noto Sans Arabic", "DejaVu Sans"),
    "he_IL": ("Liberation Sans", "Liberation Serif", "DejaVu Sans"),
    **dict.fromkeys(("ja_JP", "zh_CN", "ko_KR"), ("Noto Sans CJK JP", "Noto Serif CJK JP")),
}
INKS = ((16, 64, 128), (160, 32, 32), (0, 112, 96), (48, 112, 192), (96, 96, 96))
MARKERS = ("•", "•", "•", "–", "▪", "o", "☐", "1.", "1.", "(a)", "a.", "1)", "(1)", "[1]")


class Writer:
    def __init__(self, random: Random, language: str, size: float | None = None) -> None:
        self.random, self.words, self._numbers, self._tables = random, Wording(random, language), count(1), count()
        pick, chance = random.choice, self.chance
        fonts = OTHER_SCRIPTS.get(language, SERIF + SANS)
        size, is_indented = size or pick((8.5, 9, 9.5, 10, 10, 10.5, 11, 11, 12, 12)), chance(0.4)
        leading = pick((1.12, 1.15, 1.2, 1.2, 1.25, 1.3, 1.35, 1.45, 1.5, 1.7, 2.0))
        after = pick((0, 0, 0, 0.5) if is_indented else (0.25, 0.35, 0.5, 0.5, 0.7, 0.8, leading, leading, 0))
        self.body = Style(pick(fonts), size, leading, align="justify" if chance(0.4) else "start", after=after * size)
        self.body = replace(self.body, indent=is_indented * size * pick((0.8, 1, 1.5, 2, 3)))
        self.plain = replace(self.body, align="start", indent=0, after=0, leading=min(leading, 1.35))
        self.ink, self._display = pick(INKS) if chance(0.5) else BLACK, pick(fonts) if chance(0.5) else self.body.font
        scales = pick(((1.6, 1.3, 1.1), (1.4, 1.2, 1), (1.2, 1, 1), (1, 1, 1), (2, 1.5, 1.2), (1.15, 1.05, 1)))
        self._headings = [self._heading_style(level, scale) for level, scale in enumerate(scales, 1)]
        self._is_numbered, self._is_title_case, self._counters = chance(0.35), chance(0.5), [0, 0, 0]
        self._capitals = pick((0, 0, 0, 1, 1, 2))
        self._leads, self._colons = pick((0, 0, 0.1, 0.5)), chance(0.08)
        self._item_space, self._item_margin = pick((0, 0, 0.2, 0.4, after)) * size, pick((0, 0, 1, 2)) * size

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def _heading_style(self, level: int, scale: float) -> Style:
        size, pick = round(self.body.size * scale * 2) / 2, self.random.choice
        colour, is_italic = self.ink if self.chance(0.7) else BLACK, level > 1 and self.chance(0.25)
        is_marked = scale > 1.15 or is_italic or colour != BLACK
        style = Style(self._display, size, pick((1.1, 1.2, 1.3)), not is_marked or self.chance(0.6), is_italic, colour)
        space = {"before": pick((0.6, 1, 1.2, 1.8)) * self.body.size, "after": pick((0, 0.2, 0.4, 0.6, 1)) * size}
        return replace(style, align="center" if level == 1 and self.chance(0.15) else "start", **space)

    def text(self, text: str, role: str = "text", style: Style | None = None, **changes: Any) -> Text:
        own = {name: changes.pop(name) for name in ("marker", "lead", "level", "cell") if name in changes}
        return Text(next(self._numbers), role, text, replace(style or self.plain, **changes), **own)

    def title(self, **changes: Any) -> Text:
        size, align = self.body.size * self.random.uniform(1.4, 2.6), self.random.choice(("start", "center"))
        changes = {"size": round(size), "align": align, "italic": False, "after": self.body.size} | changes
        return self.text(
            self.words.phrase(1, self.random.choice((5, 11, 22)), self._is_title_case),
            "heading",
            self._headings[0],
            level=1,
            **changes,
        )

    def heading(self, level: int = 1, most: int = 9, **changes: Any) -> Text:
        text = self.words.phrase(
            1, self.random.choice((3, 5, most, most + 6)) if most > 5 else most, self._is_title_case
        )
        text = (text.upper() if level == self._capitals else text) + ("?" if self.chance(0.06) else ":" * self._colons)
        self._counters[level - 1 :] = [self._counters[level - 1] + 1] + [0] * (3 - level)
        text += "." * (self.chance(0.04) and text[-1] not in "?:")
        number = ".".join(str(max(n, 1)) for n in self._counters[:level]) + "." * (level == 1) + " "
        return self.text(
            number * self._is_numbered + text, "heading", self._headings[level - 1], level=level + 1, **changes
        )

    def paragraph(self, most: int = 6, **changes: Any) -> Text:
        lead = self.words.phrase(1, 6) + self.random.choice((". ", ": ", " ")) if self.chance(self._leads) else ""
        return self.text(self.words.paragraph(most), "text", self.body, lead=lead, **changes)

    def items(self, depth: int = 0, longest: int = 30, marker: str = "", **changes: Any) -> list[Node]:
        marker, nodes = marker or self.random.choice(MARKERS), list[Node]()
        kind = self.random.choice(("phrase", "sentence", "clause", "paragraph")[: 4 if longest > 20 else 1])
        hang = self.body.size * self.random.choice((1.2, 1.6) if len(marker) == 1 else (2, 2.5, 3.2))
        has_labels = longest > 20 and self.chance(0.1)
        for n in range(self.random.randint(2, 6)):
            text = (
                self.words.phrase(1, min(longest, 12))
                if kind == "phrase"
                else self.words.paragraph(1 + 2 * (kind == "paragraph"))
            )
            text = text[0].lower() + text[1:-1] + ";" if kind == "clause" else text
            text = self.words.phrase(1, 3) + ": " + text if has_labels else text
            own = marker.replace("1", str(n + 1)).replace("a", "abcdefg"[n])
            place = {"margin": self._item_margin + depth * 2 * self.body.size, "hang": hang, "after": self._item_space}
            nodes.append(self.text(text, "list_item", self.body, marker=own, indent=0, **place | changes))
            if depth < 2 and longest > 20 and self.chance(0.08):
                nodes += self.items(depth + 1, **changes)
        return nodes + [Space(self.body.after)] * (depth == 0)

    def listing(self) -> list[Node]:
        style = Style(self.random.choice(MONOSPACE), self.body.size * 0.9)
        lines = self.words.listing()
        return [*(self.text(line, "code", style, margin=(1 + 2 * n) * style.size) for n, line in lines), Space(8)]

    def figure(self, width: float) -> list[Node]:
        picture = Picture(width * self.random.uniform(0.5, 0.98), self.random.uniform(50, 140))
        return [Space(6), picture, self.caption("Figure") if self.chance(0.6) else Space(6)]

    def caption(self, kind: str) -> Text:
        text = f"{kind} {self.random.randint(1, 9)}{self.random.choice('.:')} {self.words.sentence(3, 16)}"
        return self.text(text, "caption", size=self.body.size * 0.9, bold=self.chance(0.3), before=4, after=6)

    def aside(self) -> list[Node]:
        """What is set like a heading and is none."""
        words, size, space = self.words, self.body.size, {"before": self.body.size / 2, "after": self.body.size / 2}
        match self.random.randrange(6):
            case 0:
                return [self.text(f"“{words.sentence(6, 18)}”", size=size * 1.4, italic=True, colour=self.ink, **space)]
            case 1:
                return [self.text(words.sentence(5, 24), bold=True, **space)]
            case 2:
                return [self.text(words.paragraph(2), italic=True, margin=2 * size, **space)]
            case 3:
                return [*(self.text(words.value(), lead=words.phrase(1, 2) + ": ") for _ in range(3)), Space(size)]
            case 4:
                return [
                    self.text(words.fake.name(), bold=self.chance(0.5), before=size),
                    self.text(words.value(), **space),
                ]
        return [self.text(words.paragraph(2), size=size * 0.8, **space)]

    def flow(self, width: float, length: int, extras: float = 1.0) -> list[Node]:
        """Sections of running text."""
        nodes, level = list[Node](), 0
        while len(nodes) < length:
            nodes.append(self.heading(level := self.random.randint(1, min(level + 1, 3))))
            if level < 3 and self.chance(0.2):
                nodes.append(self.heading(level := level + 1))
            for n in range(self.random.randint(1, 5)):
                is_short = self.chance(0.3)
                nodes.append(
                    self.paragraph(1 if is_short else 6 if width > 200 else 3, **{"indent": 0} if not n else {})
                )
                if self.chance(0.16 * extras):
                    nodes += [self.text(self.words.sentence(3, 14)[:-1] + ":", style=self.body), *self.items()]
                elif self.chance(0.3 * extras):
                    makers = (lambda: self.figure(width), self.aside, self.aside, lambda: self.table(width))
                    nodes += self.random.choice(makers)()
        return nodes

    def table(self, width: float, kinds: list[str] | None = None, rows: int = 0) -> list[Node]:
        random, words, size = self.random, self.words, self.body.size * self.random.choice((0.8, 0.9, 1))
        makers = {
            **{"amount": words.amount, "number": words.number, "date": words.date, "code": words.code},
            **{"name": words.fake.name, "label": lambda: words.phrase(1, 3), "phrase": lambda: words.phrase(2, 7)},
            "sentence": lambda: words.sentence(4, 18),
            "item": lambda: "• " + words.sentence(4, 30),
            "tick": lambda: random.choice(("X", "•", "–", "")),
        }
        needs = {
            "amount": 6.5,
            "number": 5,
            "date": 7.5,
            "code": 6,
            "name": 10,
            "label": 10,
            "phrase": 15,
            "sentence": 17,
            "item": 18,
            "tick": 4,
        }
        kinds = kinds or [
            random.choice(("label", "label", "phrase", "date", "code", "name", "sentence")),
            *random.choices(
                random.choice((["amount", "number"], list(makers), ["phrase", "sentence"], ["tick", "number"])),
                k=random.randint(1, 6),
            ),
        ]
        while len(kinds) > 2 and sum(needs[kind] for kind in kinds) * size > width:
            kinds = kinds[:-1]
        scale = min(width / sum(needs[kind] for kind in kinds), size * random.choice((1.1, 1.5, 9)))
        nodes: list[Node] = [self.caption("Table")] if self.chance(0.3) else [Space(size)]
        number, header_rows = next(self._tables), random.choice((0, 1, 1, 1, 1, 1, 2 if len(kinds) > 2 else 1))
        grid, is_bold, blanks = list[list[Text]](), self.chance(0.8), random.choice((0, 0, 0.1, 0.3))

        header_scale = random.choice((1, 1, 1, 0.85, 1.2))

        def cell(text: str, column: int, last: int = 0, down: int = 0, **changes: Any) -> Text:
            align = "center" if last else "end" if kinds[column] in ("amount", "number") else "start"
            place = (number, len(grid), len(grid) + down, column, last or column)
            return self.text(
                text,
                "table",
                size=size * (header_scale if len(grid) < header_rows else 1),
                align=align,
                cell=place,
                **changes,
            )

        if header_rows == 2:
            grid.append(
                [
                    cell(words.phrase(1, 2), 0, down=1, bold=is_bold),
                    cell(words.phrase(1, 2), 1, len(kinds) - 1, bold=is_bold),
                ]
            )
        if header_rows:
            grid.append(
                [
                    cell(words.phrase(1, 1 + (needs[kinds[n]] > 7)), n, bold=is_bold)
                    for n in range(header_rows - 1, len(kinds))
                ]
            )
        for _ in range(rows or random.randint(2, 5 if "sentence" in kinds else 10)):
            grid.append([cell("" if n and self.chance(blanks) else makers[kind](), n) for n, kind in enumerate(kinds)])
        ruling, padding = random.choice((*get_args(Ruling), "grid")), (random.uniform(2.5, 7), random.uniform(0.5, 5))
        return [
            *nodes,
            Table([needs[kind] * scale for kind in kinds], grid, header_rows, ruling, padding),
            Space(1.2 * size),
        ]
