"""A listing with its own spacing. Typewriter type has one width, so each word's place gives its column."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import fmean, median

from ..document import Word
from ..geometry.rows import runs

WIDEST_INDENT = 80  # spaces
MOST_BLANK_LINES = 2
WIDEST_COLUMN = 1.25  # widths of a letter
SAMPLE = 40  # spaces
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
    steps = [
        ((b.box.x0 + b.box.x1 - a.box.x0 - a.box.x1) / 2, len(a.text + b.text) / 2, a.join) for a, b in pairs[:SAMPLE]
    ]

    def miss(width: float) -> float:
        spaces = [(step / width - letters, join == "space") for step, letters, join in steps]
        return fmean([abs(own - max(round(own), least)) for own, least in spaces])

    best = min([letter * (1 + n * (WIDEST_COLUMN - 1) / 100) for n in range(101)], key=miss)
    return best if miss(best) < ON_THE_GRID else letter


def _is_in_one_column(line: list[Word], following: list[Word]) -> bool:
    return line[0].page == following[0].page and following[0].box.y1 > line[0].box.y0
