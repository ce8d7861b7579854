"""Taking in the lines that belong to a table but lie above or below its rules or its seed."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

from ...document import Box
from ...geometry.boxes import holds, union
from ...geometry.rows import SAME_ROW
from ...lines.prose import is_long
from ...text.labels import opens_caption_or_note
from ...text.markers import MARKER
from ...text.numbers import YEAR
from .. import thresholds as limit
from ..grid.grid import Grid
from ..grid.header import holds_data
from ..phrases import Line, Phrase, is_bold, line_y, lines_of_phrases


def lengthen(grid: Grid, others: list[Box], closed: bool) -> Box:
    """Add the lines that fit the table's columns. `closed` is whether rules bound it so far."""
    box = grid.box
    for side in (-1, 1):
        for line in _lines_that_belong(grid, side, others, closed):
            y, size = line_y(line), line[0].size
            box = union([box, Box(line[0].x0, y - size / 2, line[-1].x1, y + size / 2)])
    return box


def _lines_that_belong(grid: Grid, side: int, others: list[Box], at_rule: bool) -> Iterator[Line]:
    """A line of one phrase that hangs on nothing waits: it belongs if a later line does."""
    em, outermost = grid.em, grid.lines[0 if side < 0 else -1]
    y, waiting = line_y(outermost), 0
    reach = abs((grid.box.y0 if side < 0 else grid.box.y1) - y) + limit.PAST_RULE * em
    for line in _lines_beyond(grid, side):
        step, y = abs(line_y(line) - y), line_y(line)
        if step > (reach if at_rule else limit.ROW_GAP * em) or _is_foreign(grid, line, others):
            return
        if at_rule and not _passes_rule(grid, line, side):
            # The last lines of a wrapped header may each hold few of its cells.
            if side > 0 or any(_spread(grid, phrase) > 1 for phrase in line):
                return
            reach = limit.LOOSEST_LEADING * em
            continue
        at_rule, is_stub = False, line[0].x0 < grid.columns.rights[0]
        if len(line) > 1:
            if not _fits(grid, line, side) or (side > 0 and _heads_another(grid, line, step)):
                return
        elif (waiting and (side > 0 or is_stub)) or not _hangs_on(grid, line[0], outermost, step, side):
            waiting += 1
            if waiting > limit.MOST_LONE_LINES or _spread(grid, line[0]) > (2 if side > 0 else 1):
                return
            continue
        outermost, waiting = line, 0
        yield line


def _passes_rule(grid: Grid, line: Line, side: int) -> bool:
    """The outermost rule ends a table, unless the header lies above it, or the body or a total below."""
    lines, columns = grid.lines, grid.columns
    if side > 0 and (_is_only_a_header(grid) or (line[-1].x0 > columns.rights[0] and _ends_with_a_stripe(grid))):
        return True
    is_sparse = len(line) < max(2, (0.9 if columns.ruled else 0.6) * (len(columns) - 1))
    if is_sparse or any(_spread(grid, phrase) > 1 or is_long(phrase) for phrase in line):
        return False
    if side > 0:
        return line[-1].is_number and lines[-1][-1].is_number
    if len(line) == 2 and not holds_data(lines[0]) and MARKER.fullmatch(line[0].text):
        return False
    if is_bold(line) and not lines[0][-1].is_bold:
        return True
    if holds_data(lines[0]) or len(lines[0]) == 1:
        return True
    return not columns.ruled and (not any(grid.ruled[1:4]) or is_long(lines[0][-1]))


def _is_only_a_header(grid: Grid) -> bool:
    lines = grid.lines
    if len(lines) <= 8 and all(map(is_bold, lines)) and not any(map(holds_data, lines)):
        return True
    return len(lines) <= 4 and sum(map(holds_data, lines)) < 2 and not any(map(grid.fully_ruled, range(1, len(lines))))


def _ends_with_a_stripe(grid: Grid) -> bool:
    """A table of shaded and plain rows may have one more plain row, which nothing marks."""
    page, bottom, touch = grid.text.page, grid.box.y1, limit.TOUCH * grid.em
    return bool((abs(page.fills[:, 3] - bottom) < touch).any() and not (abs(page.rulings[:, 3] - bottom) < touch).any())


def _lines_beyond(grid: Grid, side: int) -> Iterator[Line]:
    """Line by line away from the table, cut out only as they are asked for."""
    text, (x0, y0, x1, y1) = grid.text, grid.box
    near, x0, x1 = text.near, x0 - grid.em, x1 + grid.em
    edge = bisect_left(near.middles, y0) if side < 0 else bisect_left(near.middles, y1) - 1
    row: list[int] = []
    onward = (n for n in near.onward(edge, side, x0, x1) if near.shapes[n].x1 > x0 and near.shapes[n].x0 < x1)
    for n in chain(onward, [-1]):
        if row and (n < 0 or abs(near.middles[n] - near.middles[row[0]]) >= SAME_ROW * grid.em):
            yield from lines_of_phrases(text.free([near.shapes[n] for n in row[::side]]), [], text)[::side]
            row = []
        row.append(n)


def _is_foreign(grid: Grid, line: Line, others: list[Box]) -> bool:
    opening, box, em = line[0], grid.box, grid.em
    if opens_caption_or_note(opening.text) or opening.size > limit.HEADING_SIZE * em:
        return True
    overhang = max(box.x0 - opening.x0, line[-1].x1 - box.x1)
    return overhang > limit.OVERHANG * em or any(holds(other, opening.x, opening.y) for other in others)


def _spread(grid: Grid, phrase: Phrase) -> int:
    """How many columns have text above or below it."""
    return sum(a < phrase.x1 and phrase.x0 < b for a, b in zip(grid.columns.lefts, grid.columns.rights, strict=True))


def _fits(grid: Grid, line: Line, side: int) -> bool:
    columns = grid.columns
    if side > 0 and len(line) > max(len(columns), 3) and all(phrase.is_number for phrase in line[1:]):
        return True  # a header alone does not show every column
    wide = [phrase for phrase in line if _spread(grid, phrase) > 1]
    if any(is_long(phrase) and (side > 0 or phrase.x0 < columns.rights[0]) for phrase in wide):
        return False
    if len(line) == 2 and MARKER.fullmatch(line[0].text) and not line[1].is_number and len(columns) > 2:
        return False
    xs = [border.x for border in columns.borders]
    if len({bisect_left(xs, phrase.x) for phrase in line}) < max(2, len(line) * 0.6):
        return False
    if all(is_long(phrase) for phrase in line):
        return side > 0 and all(any(abs(phrase.x0 - x) < grid.em / 4 for x in columns.lefts) for phrase in line)
    if side < 0 and all(phrase.x0 > columns.rights[0] for phrase in wide):
        return True  # headings of groups of columns
    return 3 * len(wide) < len(line)


def _heads_another(grid: Grid, line: Line, step: float) -> bool:
    """Whether, after some space, a line of headings follows the rows of numbers."""
    last = grid.lines[-1]
    if not last[-1].is_number or any(phrase.is_number and not YEAR.fullmatch(phrase.text) for phrase in line):
        return False
    return len(grid.lines) > 2 and step > 1.4 * _pitch(grid) and is_bold(line) and not last[-1].is_bold


def _pitch(grid: Grid) -> float:
    return (grid.lines[-1][0].y - grid.lines[0][0].y) / max(len(grid.lines) - 1, 1)


def _hangs_on(grid: Grid, phrase: Phrase, nearest: Line, step: float, side: int) -> bool:
    """Whether a phrase that has a line to itself ends a wrapped cell, or heads some columns."""
    spread = _spread(grid, phrase)
    valued = phrase.x0 > grid.columns.rights[0]
    if side > 0:
        wraps = valued or phrase.text[0].islower() or nearest[0].words[0] < phrase.words[0] < nearest[-1].words[0]
        return spread == 1 and step < limit.LOOSEST_LEADING * grid.em and wraps
    if step < limit.INTERLEAVED * grid.em:
        return spread <= 1
    if not valued and spread == 1 and step < limit.LOOSEST_LEADING * grid.em:
        return nearest[0].text[0].islower() and nearest[-1].text[0].isupper()
    title = abs(phrase.x - (grid.box.x0 + grid.box.x1) / 2) < grid.em or phrase.text[0] in "[("
    near = max(limit.NEAR * grid.em, 1.2 * _pitch(grid))
    return valued and not title and step < near and (spread == 1 or len(phrase.words) < 9)
