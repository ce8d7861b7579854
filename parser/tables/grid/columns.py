"""The columns of a table, from its plumb strokes and from the gutters in its text."""

from bisect import bisect_left
from dataclasses import dataclass, field

from .. import thresholds as limit
from ..phrases import Chunk, Line, PageText
from ..rulings import Stroke
from .gutters import find_gutters
from .justified_cells import close_stretched_spaces
from .tight_columns import cut_at_gutters


@dataclass(slots=True)
class Border:
    """What parts two columns: a gutter, or the strokes drawn along it."""

    x: float
    strokes: list[Stroke] = field(default_factory=list)

    def drawn_at(self, y: float) -> bool:
        return any(stroke.start <= y <= stroke.end for stroke in self.strokes)


@dataclass(slots=True)
class Columns:
    borders: list[Border]
    #: How far the text of each column reaches, cells that span left aside.
    lefts: list[float]
    rights: list[float]

    def __len__(self) -> int:
        return len(self.borders) + 1

    @property
    def ruled(self) -> bool:
        return 2 * sum(bool(border.strokes) for border in self.borders) > len(self.borders)

    def middle(self, first: int, last: int) -> float:
        return (self.lefts[first] + self.rights[last]) / 2


def find_columns(lines: list[Line], plumb: list[Stroke], text: PageText, em: float) -> Columns:
    """Also cuts the chunks that run over a gutter, and tells each chunk its columns."""
    drawn = _drawn_borders(lines, plumb, em)
    walls = [border.x for border in drawn]
    close_stretched_spaces(lines, walls, em)
    ruled = [any(border.drawn_at(line[0].y) for border in drawn) for line in lines]
    borders = sorted(drawn + [Border(x) for x in find_gutters(lines, walls, ruled, em)], key=lambda border: border.x)
    cut_at_gutters(lines, [border.x for border in borders], text)
    columns = _place(lines, borders, em)
    for line in lines:
        _join_within_columns(line)
    return columns


def _join_within_columns(line: Line) -> None:
    for n in reversed(range(1, len(line))):
        if line[n - 1].first == line[n].last and not (line[n - 1].number and line[n].number):
            line[n - 1].absorb(line.pop(n))


def _drawn_borders(lines: list[Line], plumb: list[Stroke], em: float) -> list[Border]:
    left, right = min(line[0].x1 for line in lines), max(line[-1].x0 for line in lines)
    top, bottom = lines[0][0].y, lines[-1][0].y
    borders: list[Border] = []
    for stroke in plumb:
        if left - em / 2 < stroke.at < right + em / 2 and stroke.start < bottom and stroke.end > top:
            if borders and stroke.at - borders[-1].strokes[0].at < limit.SAME_BORDER * em:
                borders[-1].strokes.append(stroke)
                borders[-1].x = max(borders[-1].strokes, key=lambda stroke: stroke.end - stroke.start).at
            else:
                borders.append(Border(stroke.at, [stroke]))
    return borders


def _place(lines: list[Line], borders: list[Border], em: float) -> Columns:
    xs = [border.x for border in borders]
    lefts, rights = [float("inf")] * (len(xs) + 1), [float("-inf")] * (len(xs) + 1)
    spanning = []
    for line in lines:
        for chunk in line:
            slack = min(em / 4, (chunk.x1 - chunk.x0) / 3)
            chunk.first = first = bisect_left(xs, chunk.x0 + slack)
            chunk.last = bisect_left(xs, chunk.x1 - slack)
            if chunk.last != first:
                spanning.append(chunk)
                continue
            if chunk.x0 < lefts[first]:
                lefts[first] = chunk.x0
            if chunk.x1 > rights[first]:
                rights[first] = chunk.x1
    empty = next((n for n in range(len(lefts)) if lefts[n] > rights[n]), None)
    if empty is not None and borders:
        return _place(lines, _without_column(borders, empty), em)
    for chunk in spanning:
        _narrow(chunk, borders, lefts, rights)
    return Columns(borders, lefts, rights)


def _without_column(borders: list[Border], column: int) -> list[Border]:
    if column in (0, len(borders)):
        return borders[1:] if column == 0 else borders[:-1]
    pair = borders[column - 1 : column + 1]
    kept = max(pair, key=lambda border: sum(stroke.end - stroke.start for stroke in border.strokes))
    return [*borders[: column - 1], Border(kept.x, pair[0].strokes + pair[1].strokes), *borders[column + 1 :]]


def _narrow(chunk: Chunk, borders: list[Border], lefts: list[float], rights: list[float]) -> None:
    """A chunk that only pokes into a gutter, or over a stroke, does not span."""
    home = bisect_left([border.x for border in borders], chunk.x)
    between = chunk.last == chunk.first + 1 and rights[chunk.first] < chunk.x0 and chunk.x1 < lefts[chunk.last]
    if between and not borders[chunk.first].drawn_at(chunk.y):
        return  # centred between two columns
    while chunk.first < home and (chunk.x0 > rights[chunk.first] or borders[chunk.first].drawn_at(chunk.y)):
        chunk.first += 1
    while chunk.last > home and (chunk.x1 < lefts[chunk.last] or borders[chunk.last - 1].drawn_at(chunk.y)):
        chunk.last -= 1
