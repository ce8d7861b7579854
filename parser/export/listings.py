"""A listing with its own spacing. Typewriter type has one width, so each word's place gives its column."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median

import numpy as np

from ..document import Word
from ..geometry.rows import runs

WIDEST_INDENT = 80  # spaces
MOST_BLANK_LINES = 2
WIDEST_COLUMN = 1.25  # widths of a letter
ON_THE_GRID = 0.1  # columns by which words miss their places, on average


def code_text(words: Sequence[Word]) -> str:
    rows = []
    for lines in runs([list(line) for _, line in groupby(words, attrgetter("line"))], _is_in_one_column):
        width = _column_width(lines)
        left = min(_start(line[0], width) for line in lines)
        steps = [after[0].box.y1 - line[0].box.y1 for line, after in pairwise(lines)]
        pitch = min([step for step in steps if step > width], default=1e9)
        row, end, least = "", left, 0
        for line, step in zip(lines, [0, *steps], strict=True):
            if step > width:
                rows += [row, *[""] * min(round(step / pitch) - 1, MOST_BLANK_LINES)]
                row, end, least = "", left, 0
            for word in line:
                spaces = min(round((_start(word, width) - end) / width), WIDEST_INDENT)
                row += " " * max(spaces, least) + word.text
                end, least = _start(word, width) + len(word.text) * width, word.join == "space"
        rows.append(row)
    return "\n".join(rows)


def _start(word: Word, width: float) -> float:
    """TeX centres each token in columns that are wider than its letters."""
    spare = len(word.text) * width - (word.box.x1 - word.box.x0)
    return word.box.x0 - min(max(spare, 0), width / 2) / 2


def _column_width(lines: list[list[Word]]) -> float:
    letter = max(median((w.box.x1 - w.box.x0) / len(w.text) for line in lines for w in line), 0.1)
    pairs = [pair for line in lines for pair in pairwise(line)]
    if len(pairs) < 2:
        return letter
    steps = np.array([(b.box.x0 + b.box.x1 - a.box.x0 - a.box.x1) / 2 for a, b in pairs])
    widths = letter * np.linspace(1, WIDEST_COLUMN, 101)
    spaces = steps / widths[:, None] - [(len(a.text) + len(b.text)) / 2 for a, b in pairs]
    misses = abs(spaces - spaces.round().clip([a.join == "space" for a, _ in pairs])).mean(axis=1)
    return float(widths[misses.argmin()]) if misses.min() < ON_THE_GRID else letter


def _is_in_one_column(line: list[Word], following: list[Word]) -> bool:
    return line[0].page == following[0].page and following[0].box.y1 > line[0].box.y0
