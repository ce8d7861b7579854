"""A table in the making: its lines, its columns, and the rules between its lines."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import chain
from statistics import median_high

from msgspec import Struct

from ..document import Box
from ..evidence.network import Relation
from ..evidence.scores import Evidence
from ..geometry.rulings import Ruling, Rulings
from . import thresholds as limit
from .columns import Columns, find_columns
from .phrases import Line, Phrase, line_y


class Grid(Struct, frozen=True):
    box: Box
    em: float
    evidence: Evidence
    lines: list[Line]
    columns: Columns
    vertical: list[Ruling]
    #: For each line, the rulings between it and the line above. One more entry is for below the last line.
    rules: list[list[Ruling]]
    #: The columns that those rulings run across.
    ruled: list[frozenset[int]]

    def fully_ruled(self, line: int) -> bool:
        return len(self.ruled[line]) == len(self.columns)

    def score(self, relation: Relation, sides: Sequence[int], some: Line, others: Line) -> float:
        """The mean of the links between these phrases and those, or nothing for it if there is none."""
        ones, twos = {phrase.span for phrase in some}, {phrase.span for phrase in others}
        links = self.evidence.links(relation, sides, ones | twos)
        scores = [score for a, b, score in links if (a in ones and b in twos) or (a in twos and b in ones)]
        return sum(scores) / len(scores) if scores else 0.0

    def ruled_between(self, upper: int, lower: int, phrase: Phrase) -> bool:
        """Whether a rule runs between two lines, in the columns of the phrase."""
        return any(phrase.first in ruled or phrase.last in ruled for ruled in self.ruled[upper + 1 : lower + 1])


def make_grid(box: Box, lines: list[Line], rulings: Rulings, evidence: Evidence) -> Grid:
    em = median_high([phrase.size for line in lines for phrase in line])
    lines, columns = find_columns(lines, rulings.vertical, evidence, em)
    ys = [line_y(line) for line in lines]
    rules: list[list[Ruling]] = [[] for _ in range(len(lines) + 1)]
    for ruling in rulings.horizontal:
        below = bisect_left(ys, ruling.at)
        if below < len(lines) and _passes_beside(ruling, lines[below], em):
            rules[below + 1].append(ruling)
        elif not (below and _underlines(ruling, lines[below - 1], rulings.vertical, em)):
            rules[below].append(ruling)
    middles = [columns.middle(n, n) for n in range(len(columns))]
    reaches = [[range(bisect_left(middles, x0), bisect_left(middles, x1)) for _, x0, x1 in here] for here in rules]
    ruled = [frozenset(chain.from_iterable(here)) for here in reaches]
    return Grid(box, em, evidence, lines, columns, rulings.vertical, rules, ruled)


def _passes_beside(ruling: Ruling, line: Line, em: float) -> bool:
    """As it does where a stub is centred over the two rows that it parts. The stub belongs to the first."""
    return line_y(line) - ruling.at < em / 4 and all(p.x1 < ruling.start or p.x0 > ruling.end for p in line)


def _underlines(ruling: Ruling, line: Line, vertical: list[Ruling], em: float) -> bool:
    touch = limit.TOUCH * em
    y, x0, x1 = ruling
    is_under = any(p.x0 - touch < x0 and x1 < p.x1 + touch and y - p.y < 0.65 * p.size for p in line)
    return is_under and not any(abs(x - x1) < touch and y0 - touch < y < y1 + touch for x, y0, y1 in vertical)
