"""Phrases into cells that tile the grid, merged where rules are left out."""

from dataclasses import dataclass
from itertools import pairwise

from ..document import Box
from ..evidence.neighbours import DOWN, UP
from ..evidence.network import Relation
from ..geometry.rows import from_the_top, group_rows
from . import thresholds as limit
from .grid import Grid
from .phrases import Phrase, line_y
from .table import LayoutCell, LayoutTable


@dataclass(slots=True, eq=False)
class Entry:
    """A cell with text. Its rows and columns count inclusively."""

    top: int
    bottom: int
    first: int
    last: int
    phrases: list[Phrase]


class Slots:
    """The places of a grid, each blank or in one entry."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows: list[list[Entry | None]] = [[None] * columns for _ in range(rows)]

    def put(self, entry: Entry) -> None:
        """The entry swallows whatever it overlaps, so that cells stay rectangles."""
        while others := {other for other in self._under(entry) if other and other is not entry and other.phrases}:
            for other in sorted(others, key=lambda other: (other.top, other.first)):
                entry.top, entry.bottom = min(entry.top, other.top), max(entry.bottom, other.bottom)
                entry.first, entry.last = min(entry.first, other.first), max(entry.last, other.last)
                entry.phrases, other.phrases = other.phrases + entry.phrases, []
        for row in self.rows[entry.top : entry.bottom + 1]:
            row[entry.first : entry.last + 1] = [entry] * (entry.last + 1 - entry.first)

    def _under(self, entry: Entry) -> list[Entry | None]:
        return [slot for row in self.rows[entry.top : entry.bottom + 1] for slot in row[entry.first : entry.last + 1]]

    def entries(self) -> list[Entry]:
        return [e for r, row in enumerate(self.rows) for c, e in enumerate(row) if e and e.top == r and e.first == c]

    def blank(self, row: int, entry: Entry) -> bool:
        return not any(self.rows[row][entry.first : entry.last + 1])


def fill_cells(grid: Grid, starts: list[int], header_rows: int) -> LayoutTable:
    """`starts` has the first line of each row."""
    slots = Slots(len(starts), len(grid.columns))
    for r, (start, end) in enumerate(pairwise([*starts, len(grid.lines)])):
        row = slots.rows[r]
        for line in grid.lines[start:end]:
            for phrase in line:
                entry = Entry(r, r, phrase.first, phrase.last, [phrase])
                if phrase.first == phrase.last and row[phrase.first] is None:
                    row[phrase.first] = entry
                else:
                    slots.put(entry)
    _merge_down(grid, slots, starts, header_rows)
    return _tile(grid, slots, starts, header_rows)


def _merge_down(grid: Grid, slots: Slots, starts: list[int], header_rows: int) -> None:
    """Join cells across the rules that stop short of them, and across the rows of the header."""
    count = len(grid.columns)
    # A short rule in the body that does not reach the right edge, or the stub, marks a sum and not a cell.
    partial = [
        0 < len(ruled) < count and (grid.columns.ruled or (count - 1 in ruled and 0 not in ruled))
        for ruled in [grid.ruled[start] for start in starts]
    ]

    def is_open(row: int, entry: Entry) -> bool:
        if row in (0, header_rows, len(starts)) or not (row < header_rows or partial[row]):
            return False
        return grid.ruled[starts[row]].isdisjoint(range(entry.first, entry.last + 1))

    if not any(partial) and header_rows < 2:
        return
    for entry in slots.entries():
        while entry.phrases and is_open(row := entry.bottom + 1, entry):
            below = slots.rows[row][entry.first]
            if not (slots.blank(row, entry) or (below and _one_cell(grid, entry, below, row < header_rows))):
                break
            entry.bottom = row
            slots.put(entry)
    for entry in slots.entries():
        while is_open(entry.top, entry) and slots.blank(entry.top - 1, entry):
            entry.top -= 1
            slots.put(entry)


def _one_cell(grid: Grid, upper: Entry, lower: Entry, in_header: bool) -> bool:
    if (upper.first, upper.last) != (lower.first, lower.last):
        return False
    if in_header:
        return True
    above, below = upper.phrases[-1], lower.phrases[0]
    if grid.columns.ruled and below.y - above.y < limit.LOOSEST_LEADING * grid.em:
        return not (above.is_number and below.is_number)
    return grid.score(Relation.SAME_BLOCK, (UP, DOWN), [above], [below]) > 0


def _tile(grid: Grid, slots: Slots, starts: list[int], header_rows: int) -> LayoutTable:
    """Without the rows in which no cell starts."""
    box, lines = grid.box, grid.lines
    kept = [r for r, row in enumerate(slots.rows) if any(entry and entry.top == r for entry in row)]
    xs = [box.x0, *(border.x for border in grid.columns.borders), box.x1]
    ys = [box.y0]
    for n in [starts[r] for r in kept[1:]]:
        ys.append(grid.rules[n][0].at if grid.ruled[n] else (line_y(lines[n - 1]) + line_y(lines[n])) / 2)
    ys.append(box.y1)
    cells = []
    for row, r in enumerate(kept):
        for column, entry in enumerate(slots.rows[r]):
            if entry is None:
                cells.append(LayoutCell(row, column, 1, 1, Box(xs[column], ys[row], xs[column + 1], ys[row + 1]), []))
            elif entry.top == r and entry.first == column:
                height = 1 if entry.bottom == r else sum(r <= other <= entry.bottom for other in kept)
                area = Box(xs[column], ys[row], xs[entry.last + 1], ys[row + height])
                cells.append(LayoutCell(row, column, height, entry.last + 1 - column, area, _words(entry)))
    return LayoutTable(box, len(kept), len(xs) - 1, sum(r < header_rows for r in kept), cells)


def _words(entry: Entry) -> list[list[int]]:
    if len(entry.phrases) == 1:
        return [entry.phrases[0].words]
    lines = group_rows(from_the_top(entry.phrases))
    return [[word for phrase in line for word in phrase.words] for line in lines]
