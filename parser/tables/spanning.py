"""Which columns a heading spans."""

from collections.abc import Container

from msgspec.structs import replace

from ..evidence.neighbours import AFTER, LEFT, RIGHT
from ..evidence.network import Relation
from . import thresholds as limit
from .grid import Grid
from .phrases import Line, Phrase

Reach = tuple[int, int]  # the first column and the last


def span_enclosed(grid: Grid) -> Grid:
    """A phrase that is alone between two rulings spans the columns whose rulings stop short of it."""
    borders = grid.columns.borders
    if not any(border.rulings for border in borders):
        return grid
    usual = [3 * sum(border.drawn_at(line[0].y) for line in grid.lines) > len(grid.lines) for border in borders]
    grid = replace(grid, lines=[list(line) for line in grid.lines])
    for n, line in enumerate(grid.lines):
        for place, phrase in enumerate(line if len(line) <= len(borders) else ()):
            first, last = _between_rulings(grid, phrase, ())
            sides = {wall.at > phrase.x for wall in grid.vertical if wall.start < phrase.y < wall.end}
            if (
                last - first == phrase.last - phrase.first
                or not any(usual[first:last])
                or not (sides or grid.columns.ruled)
            ):
                continue
            rivals = [other for other in _band(grid, n, phrase) if other is not phrase and first <= other.first <= last]
            if not any(other.x0 > phrase.x1 or other.x1 < phrase.x0 for other in rivals):
                line[place] = replace(phrase, first=first, last=last)
    return grid


def _between_rulings(grid: Grid, phrase: Phrase, taken: Container[int]) -> Reach:
    borders, first, last = grid.columns.borders, phrase.first, phrase.last
    while first > 0 and first - 1 not in taken and not borders[first - 1].drawn_at(phrase.y):
        first -= 1
    while last < len(borders) and last + 1 not in taken and not borders[last].drawn_at(phrase.y):
        last += 1
    return first, last


def _band(grid: Grid, n: int, phrase: Phrase) -> list[Phrase]:
    """The phrases of the nearest lines that no rule parts from this one, and that have the same rulings."""
    lines, borders = grid.lines, grid.columns.borders
    drawn = [border.drawn_at(phrase.y) for border in borders]
    near = [m for m in range(len(lines))[max(n - 2, 0) : n + 3] if not grid.ruled_between(min(n, m), max(n, m), phrase)]
    return [other for m in near if drawn == [b.drawn_at(lines[m][0].y) for b in borders] for other in lines[m]]


def span_headings(grid: Grid, header_lines: int) -> Grid:
    """Widen the headings of groups of columns, from the lowest up."""
    lines = [list(line) for line in grid.lines]
    grid = replace(grid, lines=lines)
    for n in reversed(range(header_lines)):
        for place, phrase in enumerate(lines[n]):
            first, last = _reach_of_heading(grid, n, phrase, header_lines)
            lines[n][place] = replace(phrase, first=first, last=last)
    return grid


def _reach_of_heading(grid: Grid, n: int, phrase: Phrase, header_lines: int) -> Reach:
    """As far as the rule beneath it, or else as far as the headings under it are one group."""
    (low, high), first, last = _room(grid, n, phrase), phrase.first, phrase.last
    if low == high:
        return first, last
    if n + 1 < header_lines and (rule := _rule_beneath(grid, n, phrase)):
        return min(max(rule[0], low), first), max(min(rule[1], high), last)
    below = [
        own for own in _first_cells(grid, n + 1, header_lines, range(first, last + 1)) if own.y - phrase.y < 2 * grid.em
    ]
    if (
        below
        and not grid.ruled_between(n, n + 1, phrase)
        and grid.score(Relation.SAME_BLOCK, range(AFTER), [phrase], below) > 0
    ):
        reach = min(own.first for own in below), max(own.last for own in below)  # its next line
        return (max(min(reach[0], first), low), min(max(reach[1], last), high))

    def is_group(left: int) -> bool:
        sides = [_first_cells(grid, n + 1, header_lines, range(column, column + 1)) for column in (left, left + 1)]
        if sides[0] and sides[0] == sides[1]:
            return True
        outer = sides[left >= last] or _first_cells(
            grid, n + 1, len(grid.lines), range(own := left + (left >= last), own + 1)
        )
        score = grid.score(Relation.SAME_COLUMN, range(AFTER), [phrase], outer)
        return score + grid.score(Relation.SAME_GROUP, (LEFT, RIGHT), *sides) > 0

    while first > low and is_group(first - 1):
        first -= 1
    while last < high and is_group(last):
        last += 1
    return first, last


def _first_cells(grid: Grid, start: int, end: int, columns: range) -> Line:
    """The phrases of the highest cell in each of these columns, among some lines."""
    found: Line = []
    for column in columns:
        own = [(n, p) for n in range(start, end) for p in grid.lines[n] if p.first <= column <= p.last][:3]
        for n, phrase in own:
            if (phrase.first, phrase.last) != (own[0][1].first, own[0][1].last) or grid.ruled_between(
                own[0][0], n, phrase
            ):
                break
            found += [phrase] * (phrase not in found)
    return found


def _room(grid: Grid, n: int, phrase: Phrase) -> Reach:
    """The columns that the phrase could span without meeting a neighbour, a ruling or the stub."""
    near = [other for line in grid.lines[max(n - 1, 0) : n + 2] for other in line if other is not phrase]
    beside = [other for other in near if abs(other.y - phrase.y) < limit.INTERLEAVED * grid.em]
    taken = {column for other in beside for column in range(other.first, other.last + 1)}
    return _between_rulings(grid, phrase, taken | {0}) if phrase.last else (0, 0)


def _rule_beneath(grid: Grid, n: int, phrase: Phrase) -> Reach | None:
    """The columns of a short rule that is this phrase's alone."""
    columns = grid.columns
    for below in range(n + 1, min(n + 3, len(grid.lines))):
        for rule in grid.rules[below]:
            if rule.start < phrase.x < rule.end:
                if sum(rule.start < other.x < rule.end for line in grid.lines[n:below] for other in line) > 1:
                    return None
                covered = [c for c in range(len(columns)) if rule.start < columns.middle(c, c) < rule.end]
                return (covered[0], covered[-1]) if 0 < len(covered) < len(columns) else None
    return None
