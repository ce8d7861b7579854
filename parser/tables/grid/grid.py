"""A table in the making: its lines, its columns, and the rules between its lines."""

from bisect import bisect_left
from dataclasses import dataclass

from ...document import Box
from .. import thresholds as limit
from ..phrases import Chunk, Line, PageText, line_y, usual_size
from ..rulings import Stroke, Strokes
from .columns import Columns, find_columns


@dataclass(slots=True)
class Sheet:
    box: Box
    em: float
    text: PageText
    lines: list[Line]
    columns: Columns
    plumb: list[Stroke]
    #: For each line, the strokes between it and the line above. One more entry is for below the last line.
    rules: list[list[Stroke]]
    #: The columns that those strokes run across.
    ruled: list[frozenset[int]]

    def fully_ruled(self, line: int) -> bool:
        return len(self.ruled[line]) == len(self.columns)

    def ruled_between(self, upper: int, lower: int, chunk: Chunk) -> bool:
        """Whether a rule runs between two lines, in the columns of the chunk."""
        return any(chunk.first in ruled or chunk.last in ruled for ruled in self.ruled[upper + 1 : lower + 1])


def make_sheet(box: Box, lines: list[Line], strokes: Strokes, text: PageText) -> Sheet:
    em = usual_size(lines)
    columns = find_columns(lines, strokes.plumb, text, em)
    ys = [line_y(line) for line in lines]
    rules: list[list[Stroke]] = [[] for _ in range(len(lines) + 1)]
    for stroke in strokes.level:
        below = bisect_left(ys, stroke.at)
        if not (below and _underlines(stroke, lines[below - 1], strokes.plumb, em)):
            rules[below].append(stroke)
    middles = [columns.middle(n, n) for n in range(len(columns))]
    ruled = [
        frozenset([n for rule in here for n in range(bisect_left(middles, rule.start), bisect_left(middles, rule.end))])
        for here in rules
    ]
    return Sheet(box, em, text, lines, columns, strokes.plumb, rules, ruled)


def _underlines(stroke: Stroke, line: Line, plumb: list[Stroke], em: float) -> bool:
    touch = limit.TOUCH * em
    return any(
        chunk.x0 - touch < stroke.start and stroke.end < chunk.x1 + touch and stroke.at - chunk.y < 0.65 * chunk.size
        for chunk in line
    ) and not any(
        abs(wall.at - stroke.end) < touch and wall.start - touch < stroke.at < wall.end + touch for wall in plumb
    )
