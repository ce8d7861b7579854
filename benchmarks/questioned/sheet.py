"""A page to place words on, which remembers where each marked fact went."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from reportlab.pdfbase.pdfmetrics import stringWidth

from ernie_layout.parser.document import Box

#: The key of a fact that is known by the label printed beside it.
LABELLED = "label:"
#: The key of that label's own place.
CAPTION = "caption:"
Pair = tuple[str, str]
_OPEN, _CLOSE = "\x01", "\x02"


def fact(key: str, text: str) -> str:
    """Marks the text as the answer to the questions about `key`. Marks may be nested."""
    return f"{_OPEN}{key}{_OPEN}{text}{_CLOSE}" if text else ""


def facts(keys: str, text: str) -> str:
    for key in keys.split():
        text = fact(key, text)
    return text


def plain(text: str) -> str:
    """Without its marks."""
    return re.sub(f"{_OPEN}[^{_OPEN}]*{_OPEN}|{_CLOSE}", "", text)


class Sheet:
    def __init__(self, rng: random.Random, width: float = 595, height: float = 842) -> None:
        self.rng, self.width, self.height = rng, width, height
        self.font = rng.choice(["Helvetica", "Helvetica", "Times-Roman", "Courier"])
        self.size, self.leading = rng.uniform(8, 11), rng.uniform(1.1, 1.6)
        self.capitals, self.is_first = False, True
        #: The colons of labels stand in a column of their own.
        self.colons_apart = rng.random() < 0.15
        #: Spaces after punctuation get lost.
        self.glues = False
        self.words: list[tuple[str, Box]] = []
        #: For each key, the numbers of the words at each of its places.
        self.facts: dict[str, list[list[int]]] = defaultdict(list)

    @property
    def pitch(self) -> float:
        return self.size * self.leading

    def write(self, text: str, x: float, y: float, width: float, align: float = 0, scale: float = 1) -> float:
        """Wraps the text to the width, and returns its bottom. `align` runs from 0 (left) to 1 (right)."""
        size = self.size * scale
        space, last = stringWidth(" ", self.font, size), None
        for number, paragraph in groupby(self._marked_words(text), key=lambda item: item[0]):
            y, last = y + size * self.leading * (last is not None and number > last + 1), number
            lines: list[list[tuple[str, float, list[list[int]]]]] = [[]]
            for _, word, places in paragraph:
                length = stringWidth(word, self.font, size)
                if lines[-1] and sum(item[1] + space for item in lines[-1]) + length > width:
                    lines.append([])
                lines[-1].append((word, length, places))
            for line in lines:
                left = x + align * (width + space - sum(item[1] + space for item in line))
                for word, length, places in line:
                    for place in places:
                        place.append(len(self.words))
                    self.words.append((word, Box(left, y, left + length, y + size)))
                    left += length + space
                y += size * self.leading
        return y

    def pairs(self, pairs: Sequence[Pair], x: float, y: float, width: float, style: str) -> float:
        """Labels with values: "inline", "aligned", "apart", "right", "above", "header" or "two" to a line."""
        if style in ("header", "two"):
            across = min(len(pairs), self.rng.randint(3, 5)) if style == "header" else 2
            inner = "above" if style == "header" else self.rng.choice(["inline", "aligned"])
            for start in range(0, len(pairs), max(across, 1)):
                row = enumerate(pairs[start : start + across])
                y = max(self.pairs([p], x + n * width / across, y, width / across - 8, inner) for n, p in row)
            return y
        longest = max((self.measure(label) for label, _ in pairs), default=0)
        tab = min(longest + self.rng.uniform(6, 40), 0.62 * width)
        for label, value in pairs:
            label, value = self.caption(label), self.value_of(label, value)
            if style == "inline":
                y = self.write(f"{label} {value}", x, y, width)
            elif style == "above":
                y = self.write(value, x, self.write(label, x, y, width), width) + self.pitch * (0.4 if value else 1.4)
            else:
                colon = False
                if self.colons_apart and style == "aligned" and label.endswith(":" + _CLOSE):
                    label = label[:-2] + _CLOSE
                    colon = True
                bottom = self.write(label, x, y, tab, align=style == "right")
                self.write(":" * colon, x + tab - 4, y, 9)
                y = max(bottom, self.write(value, x + tab + 4, y, width - tab - 4, align=style != "aligned"))
        return y

    def table(self, rows: Sequence[Sequence[str]], x: float, y: float, widths: Sequence[float], left: int = 1) -> float:
        """The first `left` columns are flush left, and the others flush right."""
        for row in rows:
            cells = enumerate(row)
            y = max(self.write(cell, x + sum(widths[:n]), y, widths[n] - 6, align=n >= left) for n, cell in cells)
        return y

    def caption(self, label: str) -> str:
        return fact(CAPTION + self._cased(plain(label)), label)

    def value_of(self, label: str, value: str) -> str:
        return fact(LABELLED + self._cased(plain(label)), value)

    def measure(self, text: str) -> float:
        """The width of its longest line."""
        return max(stringWidth(line, self.font, self.size) for line in self._cased(plain(text)).split("\n"))

    def columns(self, rows: Sequence[Sequence[str]], width: float, wide: int | None, headed: bool) -> list[float]:
        """Widths that fit the cells. A header may wrap, and the `wide` column takes what is left."""
        pad, needed = self.rng.uniform(12, 24), []
        for cells in zip(*rows, strict=True):
            head = plain(cells[0]).split() if headed and len(rows[0]) > 4 else cells[:1]
            needed.append(max(self.measure(cell) for cell in [*head, *cells[1:], ""]) + pad)
        if wide is not None:
            needed[wide] = 0
            needed[wide] = max(width - sum(needed), 90)
        spare = max(width - sum(needed), 0) + (0 if wide is None else max(needed[wide] - self.rng.uniform(130, 300), 0))
        if wide is not None:
            needed[wide] -= spare
        return [own + spare / len(needed) for own in needed]

    def row(self, cells: Sequence[str], x: float, y: float, widths: Sequence[float], aligns: Sequence[float]) -> float:
        return max(self.write(cell, x + sum(widths[:n]), y, widths[n] - 8, aligns[n]) for n, cell in enumerate(cells))

    def gap(self, most: float = 2) -> float:
        return self.rng.uniform(0.3, most) * self.pitch

    def scan(self) -> None:
        """Slants the page a little, shakes the boxes and misreads some letters."""
        rng, slope, shake = self.rng, self.rng.gauss(0, 0.005), self.rng.uniform(0, 0.1) * self.size
        for number, (word, box) in enumerate(self.words):
            if word.isalpha() and rng.random() < 0.02:
                place = rng.randrange(len(word))
                word = word[:place] + rng.choice("ILTNEOA" if word.isupper() else "ilrneoa") + word[place + 1 :]
            top, bottom = (edge + slope * box.x0 + rng.gauss(0, shake) for edge in (box.y0, box.y1))
            self.words[number] = word, Box(box.x0, top, box.x1, bottom)

    def _cased(self, text: str) -> str:
        return text.upper() if self.capitals else text

    def _marked_words(self, text: str) -> Iterator[tuple[int, str, list[list[int]]]]:
        """Each word with the number of its paragraph, and the places that it is part of."""
        paragraph, word = 0, ""
        marked: list[list[int]] = []
        touched: list[list[int]] = []
        if self.glues:
            text = re.sub(r"(?<=[,:.]) ", lambda _: " " * (self.rng.random() < 0.6), text)
        for token in re.findall(f"{_OPEN}[^{_OPEN}]*{_OPEN}|{_CLOSE}|\\s|[^\\s{_OPEN}{_CLOSE}]+", text + " "):
            if token.startswith(_OPEN):
                marked.append([])
                self.facts[token.strip(_OPEN)].append(marked[-1])
            elif token == _CLOSE:
                marked.pop()
            elif not token.isspace():
                word += token
                touched += [place for place in marked if all(place is not other for other in touched)]
            else:
                if word:
                    yield paragraph, self._cased(word), touched
                paragraph, word, touched = paragraph + (token == "\n"), "", []
