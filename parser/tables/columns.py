"""The columns of a table, from its vertical rulings and from the gutters in its text."""

from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from ..evidence.scores import Evidence
from ..geometry.rows import runs
from ..geometry.rulings import Ruling
from . import thresholds as limit
from .gutters import find_gutters
from .phrases import Line, Phrase
from .tight_columns import cut_at_gutters, cut_under_headings

MOSTLY = 0.55


class Border(Struct, frozen=True):
    """What parts two columns: a gutter, or the rulings drawn along it."""

    x: float
    rulings: tuple[Ruling, ...] = ()

    def drawn_at(self, y: float) -> bool:
        return any(ruling.start <= y <= ruling.end for ruling in self.rulings)


class Columns(Struct, frozen=True):
    borders: list[Border]
    #: How far the text of each column reaches, cells that span left aside.
    lefts: list[float]
    rights: list[float]
    #: Whether rulings part most columns on most lines. The seams of stripes do not.
    ruled: bool = False

    def __len__(self) -> int:
        return len(self.borders) + 1

    def middle(self, first: int, last: int) -> float:
        return (self.lefts[first] + self.rights[last]) / 2


def find_columns(
    lines: list[Line], vertical: list[Ruling], evidence: Evidence, em: float
) -> tuple[list[Line], Columns]:
    """The lines with their phrases cut and joined to fit the columns, and placed in them."""
    drawn = _drawn_borders(lines, vertical, em)
    walls = [border.x for border in drawn]
    lines = lines if walls else cut_under_headings(lines, evidence)
    crossed = sum(border.drawn_at(line[0].y) for border in drawn for line in lines)
    gutters = find_gutters(lines, walls, crossed > MOSTLY * len(drawn) * len(lines), evidence, em)
    borders = sorted(drawn + list(map(Border, gutters)), key=lambda border: border.x)
    lines, columns = _place(cut_at_gutters(lines, [border.x for border in borders], evidence), borders, em)
    return [_join_within_columns(line) for line in lines], replace(
        columns, ruled=crossed > MOSTLY * (len(columns) - 1) * len(lines)
    )


def _join_within_columns(line: Line) -> Line:
    joined = line[-1:]
    for phrase in line[-2::-1]:
        is_same = phrase.first == joined[-1].last and not (phrase.is_number and joined[-1].is_number)
        joined.append(phrase.followed_by(joined.pop()) if is_same else phrase)
    return joined[::-1]


def _drawn_borders(lines: list[Line], vertical: list[Ruling], em: float) -> list[Border]:
    left, right = min(line[0].x1 for line in lines), max(line[-1].x0 for line in lines)
    top, bottom = lines[0][0].y, lines[-1][0].y
    inner = [r for r in vertical if left - em / 2 < r.at < right + em / 2 and r.start < bottom and r.end > top]
    groups = runs(inner, lambda last, ruling: ruling.at - last.at < limit.SAME_BORDER * em)
    return [Border(max(group, key=lambda ruling: ruling.end - ruling.start).at, tuple(group)) for group in groups]


def _place(lines: list[Line], borders: list[Border], em: float) -> tuple[list[Line], Columns]:
    xs = [border.x for border in borders]
    lefts, rights = [float("inf")] * (len(xs) + 1), [float("-inf")] * (len(xs) + 1)
    placed: list[Line] = [[] for _ in lines]
    for line, own in zip(lines, placed, strict=True):
        for phrase in line:
            slack = min(em / 2, (phrase.x1 - phrase.x0) / 3)
            first, last = bisect_left(xs, phrase.x0 + slack), bisect_left(xs, phrase.x1 - slack)
            own.append(replace(phrase, first=first, last=last) if last else phrase)
            if first == last and phrase.x0 < lefts[first]:
                lefts[first] = phrase.x0
            if first == last and phrase.x1 > rights[first]:
                rights[first] = phrase.x1
    empty = next((n for n in range(len(lefts)) if lefts[n] > rights[n]), None)
    if empty is not None and borders:
        return _place(lines, _without_column(borders, empty), em)
    columns = Columns(borders, lefts, rights)
    return [[own if own.first == own.last else _narrow(own, columns, xs) for own in line] for line in placed], columns


def _without_column(borders: list[Border], column: int) -> list[Border]:
    if column in (0, len(borders)):
        return borders[1:] if column == 0 else borders[:-1]
    pair = borders[column - 1 : column + 1]
    kept = max(pair, key=lambda border: sum(ruling.end - ruling.start for ruling in border.rulings))
    return [*borders[: column - 1], Border(kept.x, pair[0].rulings + pair[1].rulings), *borders[column + 1 :]]


def _narrow(phrase: Phrase, columns: Columns, xs: list[float]) -> Phrase:
    """A phrase that only pokes into a gutter, or over a ruling, does not span."""
    borders, lefts, rights, first, last = columns.borders, columns.lefts, columns.rights, phrase.first, phrase.last
    between = last == first + 1 and rights[first] < phrase.x0 and phrase.x1 < lefts[last]
    if between and not borders[first].drawn_at(phrase.y):
        return phrase  # centred between two columns
    home = bisect_left(xs, phrase.x)
    while first < home and (phrase.x0 > rights[first] or borders[first].drawn_at(phrase.y)):
        first += 1
    while last > home and (phrase.x1 < lefts[last] or borders[last - 1].drawn_at(phrase.y)):
        last -= 1
    return replace(phrase, first=first, last=last)
