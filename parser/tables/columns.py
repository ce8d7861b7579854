"""The columns of a table, from its plumb strokes and from the gutters in its text."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from . import thresholds as limit
from . import wording
from .chunks import Chunk, Line, PageText
from .crowded import cut_at_gutters
from .justified import close_stretched_spaces
from .strokes import Stroke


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
    drawn = drawn_borders(lines, plumb, em)
    close_stretched_spaces(lines, [border.x for border in drawn], em)
    borders = sorted(drawn + [Border(x) for x in find_gutters(lines, drawn, em)], key=lambda border: border.x)
    cut_at_gutters(lines, [border.x for border in borders], text)
    columns = _place(lines, borders, em)
    for line in lines:
        _join_within_columns(line)
    return columns


def _join_within_columns(line: Line) -> None:
    for n in reversed(range(1, len(line))):
        if line[n - 1].first == line[n].last and not (line[n - 1].number and line[n].number):
            line[n - 1].absorb(line.pop(n))


def drawn_borders(lines: list[Line], plumb: list[Stroke], em: float) -> list[Border]:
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


def find_gutters(lines: list[Line], drawn: list[Border], em: float) -> list[float]:
    """The fewest places that lie in the gaps of the most lines, and that little text crosses."""
    walls = [border.x for border in drawn]
    gaps = [
        (left, right, n)
        for n, line in enumerate(lines)
        for left, right in _neighbours(line, lines[n + 1] if n + 1 < len(lines) else None, em)
        if bisect_left(walls, left.x) == bisect_left(walls, right.x)
    ]
    if not gaps:
        return []
    places, widths, crossings = _valleys(lines)
    served: list[set[int]] = [set() for _ in places]
    for n, (left, right, _) in enumerate(gaps):
        for place in range(bisect_left(places, left.x1), bisect_left(places, right.x0)):
            served[place].add(n)
    ruled = [sum(border.drawn_at(line[0].y) for border in drawn) > 0 for line in lines]
    gutters = []
    candidates = [place for place in range(len(places)) if served[place]]
    while candidates:
        best = max(candidates, key=lambda place: (len(served[place]) - 1.5 * crossings[place], widths[place]))
        own = [gaps[n] for n in served[best]]
        if 2 * sum(ruled[n] for _, _, n in own) > len(own):
            wanted = _parts_a_ruled_column(own, crossings[best], walls, places[best], lines)
        else:
            wanted = _parts_columns(own, crossings[best], places[best], lines, em)
        if wanted:
            gutters.append(places[best])
            taken = served[best]
            served = [gaps_here - taken for gaps_here in served]
        candidates = [place for place in candidates if place != best and served[place]]
    return gutters


def _neighbours(line: Line, below: Line | None, em: float) -> list[tuple[Chunk, Chunk]]:
    """Cells that are centred on each other have no line in common, so look at the next line too."""
    pairs = list(pairwise(line))
    if below and below[0].y - line[0].y < limit.INTERLEAVED * em:
        both = sorted(line + below, key=lambda chunk: chunk.x0)
        pairs += [(a, b) for a, b in pairwise(both) if (a in line) != (b in line) and b.x0 - a.x1 > em]
    return pairs


def _valleys(lines: list[Line]) -> tuple[list[float], list[float], list[float]]:
    """The places where one chunk has ended and the next has not begun, their widths, and the text that crosses each."""
    events = []
    for line in lines:
        weight = 1.0 if len(line) > 1 else 0.5  # a line to itself is often a heading
        for chunk in line:
            events += [(chunk.x0, weight), (chunk.x1, -weight)]
    events.sort()
    cover = accumulate([step for _, step in events])
    valleys = [(a, b, n) for ((a, down), (b, up)), n in zip(pairwise(events), cover, strict=False) if down < 0 < up]
    return [(a + b) / 2 for a, b, _ in valleys], [b - a for a, b, _ in valleys], [n for _, _, n in valleys]


Gap = tuple[Chunk, Chunk, int]


def _parts_columns(gaps: list[Gap], crossing: float, x: float, lines: list[Line], em: float) -> bool:
    if len(gaps) > max(crossing, 1):
        return True
    # Headings that span may outnumber the gaps, but they lie above them.
    start = min(n for _, _, n in gaps)
    if 2 * start > len(lines) and not any(right.number for _, right, _ in gaps):
        start = 0
    crossed = sum(chunk.x0 < x < chunk.x1 for line in lines[start:] if len(line) > 1 for chunk in line)
    if len(gaps) > 1:
        return 2 * crossed <= len(gaps)
    left, right, _ = gaps[0]
    return not crossed and crossing <= 2 and right.x0 - left.x1 > limit.LONE_GAP * em


def _parts_a_ruled_column(gaps: list[Gap], crossing: float, walls: list[float], x: float, lines: list[Line]) -> bool:
    """Where the author drew the columns, justified text and lists leave gaps that mean nothing."""
    if len(gaps) < 2 or 2 * crossing > len(gaps) + 2:
        return False
    if 2 * sum(bool(wording.MARKER.fullmatch(left.text)) and not right.number for left, right, _ in gaps) > len(gaps):
        return False
    column = bisect_left(walls, x)
    inside = sum(any(bisect_left(walls, chunk.x) == column for chunk in line) for line in lines)
    if 2 * sum(right.number for _, right, _ in gaps) >= len(gaps):
        headed = any(not right.number or not left.number for left, right, _ in gaps)
        bracketed = all(right.text[0] in "([" for _, right, _ in gaps)
        return 2 * len(gaps) >= inside and (headed or len(gaps) > 2) and not bracketed
    return len(gaps) > 2 and 3 * crossing <= len(gaps) and 2 * len(gaps) >= inside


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
