"""Taking in the lines that belong to a table but lie above or below its rules or its seed."""

from bisect import bisect_left
from collections.abc import Iterator

from ...document import Box
from ...geometry.boxes import holds, union
from .. import thresholds as limit
from .. import wording
from ..grid.grid import Sheet
from ..grid.header import holds_data
from ..phrases import Chunk, Line, line_y


def lengthen(sheet: Sheet, others: list[Box], closed: bool) -> Box:
    """Add the lines that fit the table's columns. `closed` is whether rules bound it so far."""
    box = sheet.box
    for side in (-1, 1):
        for line in _lines_that_belong(sheet, side, others, closed):
            y, size = line_y(line), line[0].size
            box = union(box, Box(line[0].x0, y - size / 2, line[-1].x1, y + size / 2))
    return box


def _lines_that_belong(sheet: Sheet, side: int, others: list[Box], at_rule: bool) -> Iterator[Line]:
    """A line of one chunk that hangs on nothing waits: it belongs if a later line does."""
    em, outermost = sheet.em, sheet.lines[0 if side < 0 else -1]
    y, waiting = line_y(outermost), 0
    reach = abs((sheet.box.y0 if side < 0 else sheet.box.y1) - y) + limit.PAST_RULE * em
    for line in _lines_beyond(sheet, side):
        step, y = abs(line_y(line) - y), line_y(line)
        if step > (reach if at_rule else limit.ROW_GAP * em) or _is_foreign(sheet, line, others):
            return
        if at_rule and not _passes_rule(sheet, line, side):
            # The last lines of a wrapped header may each hold few of its cells.
            if side > 0 or any(_spread(sheet, chunk.x0, chunk.x1) > 1 for chunk in line):
                return
            reach = limit.LOOSEST_LEADING * em
            continue
        at_rule = False
        if len(line) > 1:
            if not _fits(sheet, line, side) or (side > 0 and _heads_another(sheet, line, step)):
                return
        elif (waiting and (side > 0 or line[0].x0 < sheet.columns.rights[0])) or not _hangs_on(
            sheet, line[0], outermost, step, side
        ):
            waiting += 1
            if waiting > limit.MOST_LONE_LINES or _spread(sheet, line[0].x0, line[0].x1) > (2 if side > 0 else 1):
                return
            continue
        outermost, waiting = line, 0
        yield line


def _passes_rule(sheet: Sheet, line: Line, side: int) -> bool:
    """The outermost rule ends a table, unless the header lies above it, or the body or a total below."""
    lines, columns = sheet.lines, sheet.columns
    if side > 0 and (_is_only_a_header(sheet) or (line[-1].x0 > columns.rights[0] and _ends_with_a_stripe(sheet))):
        return True
    if len(line) < max(2, (0.9 if columns.ruled else 0.6) * (len(columns) - 1)) or any(
        _spread(sheet, chunk.x0, chunk.x1) > 1 or len(chunk.words) >= limit.PROSE_WORDS for chunk in line
    ):
        return False
    if side > 0:
        return line[-1].number and lines[-1][-1].number
    if len(line) == 2 and not holds_data(lines[0]) and wording.MARKER.fullmatch(line[0].text):
        return False
    if all(chunk.bold for chunk in line) and not lines[0][-1].bold:
        return True
    if holds_data(lines[0]) or len(lines[0]) == 1:
        return True
    return not columns.ruled and (not any(sheet.ruled[1:4]) or len(lines[0][-1].words) >= limit.PROSE_WORDS)


def _is_only_a_header(sheet: Sheet) -> bool:
    lines = sheet.lines
    if len(lines) <= 8 and all(chunk.bold for line in lines for chunk in line) and not any(map(holds_data, lines)):
        return True
    return len(lines) <= 4 and sum(map(holds_data, lines)) < 2 and not any(map(sheet.fully_ruled, range(1, len(lines))))


def _ends_with_a_stripe(sheet: Sheet) -> bool:
    """A table of shaded and plain rows may have one more plain row, which nothing marks."""
    page, bottom, touch = sheet.text.page, sheet.box.y1, limit.TOUCH * sheet.em
    return bool((abs(page.fills[:, 3] - bottom) < touch).any() and not (abs(page.rulings[:, 3] - bottom) < touch).any())


def _lines_beyond(sheet: Sheet, side: int) -> Iterator[Line]:
    """Line by line away from the table, cut out only as they are asked for."""
    text, (x0, y0, x1, y1) = sheet.text, sheet.box
    n = bisect_left(text.middles, y0) - 1 if side < 0 else bisect_left(text.middles, y1)
    while 0 <= n < len(text.middles):
        y, start = text.middles[n], n
        while 0 <= n < len(text.middles) and abs(text.middles[n] - y) < limit.SAME_ROW * sheet.em:
            n += side
        row = text.fragments[start:n] if side > 0 else text.fragments[n + 1 : start + 1]
        if row := [fragment for fragment in row if fragment.x1 > x0 - sheet.em and fragment.x0 < x1 + sheet.em]:
            yield from text.cut(row, [])[::side]


def _is_foreign(sheet: Sheet, line: Line, others: list[Box]) -> bool:
    opening, box, em = line[0], sheet.box, sheet.em
    if (
        wording.CAPTION.match(opening.text)
        or wording.NOTE.match(opening.text)
        or opening.size > limit.HEADING_SIZE * em
    ):
        return True
    overhang = max(box.x0 - opening.x0, line[-1].x1 - box.x1)
    return overhang > limit.OVERHANG * em or any(holds(other, opening.x, opening.y) for other in others)


def _spread(sheet: Sheet, x0: float, x1: float) -> int:
    """How many columns have text between x0 and x1."""
    return sum(left < x1 and x0 < right for left, right in zip(sheet.columns.lefts, sheet.columns.rights, strict=True))


def _fits(sheet: Sheet, line: Line, side: int) -> bool:
    columns = sheet.columns
    if side > 0 and len(line) > max(len(columns), 3) and all(chunk.number for chunk in line[1:]):
        return True  # a header alone does not show every column
    wide = [chunk for chunk in line if _spread(sheet, chunk.x0, chunk.x1) > 1]
    if any(len(chunk.words) >= limit.PROSE_WORDS and (side > 0 or chunk.x0 < columns.rights[0]) for chunk in wide):
        return False
    if len(line) == 2 and wording.MARKER.fullmatch(line[0].text) and not line[1].number and len(columns) > 2:
        return False
    xs = [border.x for border in columns.borders]
    if len({bisect_left(xs, chunk.x) for chunk in line}) < max(2, len(line) * 0.6):
        return False
    if all(len(chunk.words) >= limit.PROSE_WORDS for chunk in line):
        return side > 0 and all(any(abs(chunk.x0 - x) < sheet.em / 4 for x in columns.lefts) for chunk in line)
    if side < 0 and all(chunk.x0 > columns.rights[0] for chunk in wide):
        return True  # headings of groups of columns
    return 3 * len(wide) < len(line)


def _heads_another(sheet: Sheet, line: Line, step: float) -> bool:
    """Whether, after some space, a line of headings follows the rows of numbers."""
    last = sheet.lines[-1]
    if not last[-1].number or any(chunk.number and not wording.YEAR.fullmatch(chunk.text) for chunk in line):
        return False
    return (
        len(sheet.lines) > 2 and step > 1.4 * _pitch(sheet) and all(chunk.bold for chunk in line) and not last[-1].bold
    )


def _pitch(sheet: Sheet) -> float:
    return (sheet.lines[-1][0].y - sheet.lines[0][0].y) / max(len(sheet.lines) - 1, 1)


def _hangs_on(sheet: Sheet, chunk: Chunk, nearest: Line, step: float, side: int) -> bool:
    """Whether a chunk that has a line to itself ends a wrapped cell, or heads some columns."""
    spread = _spread(sheet, chunk.x0, chunk.x1)
    valued = chunk.x0 > sheet.columns.rights[0]
    if side > 0:
        wraps = valued or chunk.text[0].islower() or nearest[0].words[0] < chunk.words[0] < nearest[-1].words[0]
        return spread == 1 and step < limit.LOOSEST_LEADING * sheet.em and wraps
    if step < limit.INTERLEAVED * sheet.em:
        return spread <= 1
    if not valued and spread == 1 and step < limit.LOOSEST_LEADING * sheet.em:
        return nearest[0].text[0].islower() and nearest[-1].text[0].isupper()
    title = abs(chunk.x - (sheet.box.x0 + sheet.box.x1) / 2) < sheet.em or chunk.text[0] in "[("
    near = max(limit.NEAR * sheet.em, 1.2 * _pitch(sheet))
    return valued and not title and step < near and (spread == 1 or len(chunk.words) < 9)
