"""Which columns a heading spans."""

from collections.abc import Container

from msgspec.structs import replace

from .. import thresholds as limit
from ..phrases import Phrase
from .grid import Grid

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
            if last - first == phrase.last - phrase.first or not any(usual[first:last]):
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
    """Widen the headings of groups of columns, and those in the body that are centred over the values."""
    lines = [list(line) for line in grid.lines]
    grid = replace(grid, lines=lines)
    for n in reversed(range(header_lines - 1)):
        for place, phrase in enumerate(lines[n]):
            if reach := _reach_of_heading(grid, n, phrase, header_lines):
                lines[n][place] = replace(phrase, first=reach[0], last=reach[1])
    for n, line in enumerate(lines[header_lines:], header_lines):
        if len(line) == 1 and 0 < line[0].first < line[0].last:
            first, last = _centred_on(grid, line[0], *_room(grid, n, line[0]))
            line[0] = replace(line[0], first=first, last=last)
    return grid


def _reach_of_heading(grid: Grid, n: int, phrase: Phrase, header_lines: int) -> Reach | None:
    """As far as the rule beneath it, or else until it is centred."""
    first, last = _room(grid, n, phrase)
    if first == last:
        return None
    below = [other for other in grid.lines[n + 1] if other.first <= phrase.last and other.last >= phrase.first]
    if rule := _rule_beneath(grid, n, phrase):
        return min(max(rule[0], first), phrase.first), max(min(rule[1], last), phrase.last)
    if len(below) == 1 and below[0].first < below[0].last and _wraps(grid, n, phrase, below[0]):
        return max(below[0].first, first), min(below[0].last, last)
    is_wide = phrase.first < phrase.last or _over_a_group(grid, n, phrase, header_lines)
    return _centred_on(grid, phrase, first, last) if is_wide else None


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


def _wraps(grid: Grid, n: int, phrase: Phrase, below: Phrase) -> bool:
    inside = below.first <= phrase.first and phrase.last <= below.last
    return inside and not grid.ruled_between(n, n + 1, phrase) and abs(phrase.x - below.x) < 2 * grid.em


def _over_a_group(grid: Grid, n: int, phrase: Phrase, header_lines: int) -> bool:
    """A heading within one column is usually that column's own, wrapped, unless something sets it apart."""
    if phrase.first in grid.ruled[n + 1]:
        return True
    lower = [other for line in grid.lines[n + 1 : header_lines] for other in line if other.first > 0]
    below = next((other for other in lower if other.first == phrase.first), None)
    if below is None or len({other.first for other in lower}) < 2 or below.text[0].islower():
        return False
    offset = min(abs(phrase.x0 - below.x0), abs(phrase.x - below.x), abs(phrase.x1 - below.x1))
    if offset > 0.75 * grid.em or below.y - phrase.y > limit.LOOSEST_LEADING * grid.em:
        return True
    values = [other for other in grid.lines[n] if other.first > 0]
    leaves = [other for other in grid.lines[header_lines - 1] if other.first > 0]
    repeated = len({other.text for other in leaves}) * len(values) == len(leaves)
    return 2 * len(values) <= len(leaves) and (repeated or all(other.is_number for other in leaves))


def _centred_on(grid: Grid, phrase: Phrase, first: int, last: int) -> Reach:
    """The widest run of columns, among `first` to `last`, that the phrase is centred on."""
    columns, borders = grid.columns, grid.columns.borders
    if borders[first - 1].drawn_at(phrase.y) and (last == len(borders) or borders[last].drawn_at(phrase.y)):
        return first, last

    def offset(span: Reach) -> float:
        # Columns that are set flush right begin where the one before ends.
        flush = (columns.rights[span[0] - 1] + grid.em + columns.rights[span[1]]) / 2
        return min(abs(columns.middle(*span) - phrase.x), abs(flush - phrase.x) + grid.em / (1 + (span[0] > 1)))

    spans = [(a, b) for a in range(first, phrase.first + 1) for b in range(phrase.last, last + 1)]
    if abs(columns.middle(phrase.first, phrase.last) - phrase.x) > grid.em / 2:
        spans = [(a, b) for a, b in spans if a < b]
    near = max(min(map(offset, spans)), limit.CENTRED * grid.em)
    return max([s for s in spans if offset(s) <= near], key=lambda s: (s[1] - s[0], -offset(s)))
