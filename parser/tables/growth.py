"""Taking in the columns and lines that belong to a table but lie outside its rules or its seed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from ..document import Box
from ..layout.fragments import Fragment
from . import thresholds as limit
from . import wording
from .aligned import group_rows, is_long
from .boxes import holds, union
from .chunks import Chunk, Line, PageText, line_y
from .header import holds_data
from .sheet import Sheet

FAR = 1e9


def widen(box: Box, text: PageText, others: list[Box], em: float, ruled: bool) -> Box | None:
    """Add columns on both sides while their lines are level with the table's, and they are not running text."""
    beside = text.touching(Box(-FAR, box.y0, FAR, box.y1))
    if not ruled:  # a seed may cut through long cells, or reach into the page's next column
        inside = [f for f in beside if min(f.x1, box.x1) - max(f.x0, box.x0) > min(em, (f.x1 - f.x0) / 2)]
        columns = _columns(inside)
        for side in (0, -1):
            if len(columns) > 1 and _runs_on(
                columns[side], [f for f in inside if f not in columns[side]], box, text, em
            ):
                del columns[side]
        if not columns:
            return None
        box = box._replace(x0=columns[0][0].x0, x1=max(fragment.x1 for fragment in columns[-1]))
    core = [fragment for fragment in beside if fragment.x1 > box.x0 and fragment.x0 < box.x1]
    if len(core) == len(beside):
        return box
    ys = [fragment.y1 for fragment in core]
    rows = 1 + sum(b - a > limit.SAME_ROW * em for a, b in pairwise(ys))
    for side in (-1, 1):
        outside = [fragment for fragment in beside if (fragment.x1 <= box.x0 if side < 0 else fragment.x0 >= box.x1)]
        for column in _columns(outside)[::side]:
            level = sum(_is_level(fragment, ys, em) for fragment in column)
            if level < max(2, (0.7 if ruled else 0.3) * rows, len(column) / 2) or _runs_on(column, core, box, text, em):
                break
            if ruled and (2 * sum(map(is_long, column)) > len(column) or (side > 0 and level < len(column))):
                break
            if any(holds(other, (f.x0 + f.x1) / 2, f.y1) for other in others for f in column):
                break
            box = box._replace(x0=min(box.x0, column[0].x0), x1=max(box.x1, *(f.x1 for f in column)))
    return box


def _is_level(fragment: Fragment, ys: list[float], em: float) -> bool:
    return bisect_left(ys, fragment.y1 - em / 4) < bisect_right(ys, fragment.y1 + em / 4)


def _columns(fragments: list[Fragment]) -> list[list[Fragment]]:
    columns: list[list[Fragment]] = []
    reach = -FAR
    for fragment in sorted(fragments, key=lambda fragment: fragment.x0):
        if fragment.x0 > reach:
            columns.append([])
        columns[-1].append(fragment)
        reach = max(reach, fragment.x1)
    return columns


def _runs_on(column: list[Fragment], rest: list[Fragment], box: Box, text: PageText, em: float) -> bool:
    """Whether these are lines of the page's next column, or the numbers in its margin."""
    x0, x1 = column[0].x0, max([fragment.x1 for fragment in column])
    lines = group_rows(sorted(column, key=lambda fragment: fragment.y1))
    wordy = [
        line
        for line in lines
        if sum([len(fragment.words) for fragment in line]) > 4 and line[-1].x1 - line[0].x0 > 0.7 * (x1 - x0)
    ]
    numbered = all(fragment.text.isdecimal() and len(fragment.text) < 5 for fragment in column)
    if not numbered and len(wordy) < 0.4 * len(lines):
        return False
    reach = limit.ROW_GAP * em
    beyond = text.touching(Box(x0, box.y0 - reach, x1, box.y0)) + text.touching(Box(x0, box.y1, x1, box.y1 + reach))
    apart = [fragment for fragment in beyond if fragment.x0 > x0 - 2 * em and fragment.x1 < x1 + 2 * em]
    if numbered:
        numbers = sorted(int(f.text) for f in column + apart if f.text.isdecimal() and len(f.text) < 5)
        return len(numbers) > len(column) + 3 and numbers[-1] - numbers[0] == len(numbers) - 1
    # A column of wordy cells starts a sentence beside each row's numbers; a column of the page does not.
    numbers_at = sorted(f.y1 for f in rest if wording.NUMBER.fullmatch(f.text) or f.text[0].isupper())
    level = [line for line in lines if _is_level(line[0], numbers_at, em)]
    rows = 1 + sum(b - a > limit.SAME_ROW * em for a, b in pairwise(numbers_at))
    if len(level) > 0.8 * rows and 4 * sum(line[0].text[0].islower() for line in level) < len(level):
        return False
    if sum(len(fragment.words) > 4 for fragment in apart) > 1:
        return True
    return (
        len(wordy) > 0.6 * len(lines)
        and 3 * sum(line[0].text[0].islower() for line in lines) > len(lines)
        and len(level) < 0.8 * rows
    )


def lengthen(sheet: Sheet, others: list[Box], ruled: bool) -> Box:
    """Add the lines above and below that fit the table's columns."""
    box, em = sheet.box, sheet.em
    for side in (-1, 1):
        y = line_y(sheet.lines[0 if side < 0 else -1])
        closed = ruled  # a rule lies between the table and the next line
        waiting = 0  # lines of one chunk since the last that was taken
        for line in _lines_beyond(sheet, side):
            step, y = abs(line_y(line) - y), line_y(line)
            if step > limit.ROW_GAP * em or _is_foreign(sheet, line, others):
                break
            if closed and not _passes_rule(sheet, line, side):
                break
            closed = False
            if len(line) > 1:
                if not _fits(sheet, line, side):
                    break
            elif waiting or not _hangs_on(sheet, line[0], step, side):
                waiting += 1
                if waiting > limit.MOST_LONE_LINES or _spread(sheet, line[0].x0, line[0].x1) > (2 if side > 0 else 1):
                    break
                continue
            waiting = 0
            box = union(box, Box(line[0].x0, y - line[0].size / 2, line[-1].x1, y + line[0].size / 2))
    return box


def _passes_rule(sheet: Sheet, line: Line, side: int) -> bool:
    """The outermost rule ends a table, unless the header lies above it, or the body or a total below."""
    lines, columns = sheet.lines, sheet.columns
    edge = sheet.box.y0 if side < 0 else sheet.box.y1
    if abs(line[0].y - edge) > limit.NEAR * sheet.em * 0.7:
        return False
    only_header = (
        len(lines) <= 4 and sum(map(holds_data, lines)) < 2 and not any(map(sheet.fully_ruled, range(1, len(lines))))
    )
    if side > 0 and only_header:
        return True
    if len(line) < max(2, (0.9 if columns.ruled else 0.6) * (len(columns) - 1)) or any(
        _spread(sheet, chunk.x0, chunk.x1) > 1 or len(chunk.words) >= limit.PROSE_WORDS for chunk in line
    ):
        return False
    if side > 0:
        return line[-1].number and lines[-1][-1].number
    if len(line) == 2 and not holds_data(lines[0]) and wording.MARKER.fullmatch(line[0].text):
        return False
    return holds_data(lines[0]) or len(lines[0]) == 1 or (not columns.ruled and not any(sheet.ruled[1:4]))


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
    if wording.CAPTION.match(opening.text) or wording.NOTE.match(opening.text) or opening.size > 1.25 * em:
        return True
    overhang = max(box.x0 - opening.x0, line[-1].x1 - box.x1)
    return overhang > limit.OVERHANG * em or any(holds(other, opening.x, opening.y) for other in others)


def _spread(sheet: Sheet, x0: float, x1: float) -> int:
    """How many columns have text between x0 and x1."""
    return sum(left < x1 and x0 < right for left, right in zip(sheet.columns.lefts, sheet.columns.rights, strict=True))


def _fits(sheet: Sheet, line: Line, side: int) -> bool:
    columns = sheet.columns
    wide = [chunk for chunk in line if _spread(sheet, chunk.x0, chunk.x1) > 1]
    if any(len(chunk.words) >= limit.PROSE_WORDS and (side > 0 or chunk.x0 < columns.rights[0]) for chunk in wide):
        return False
    if len(line) == 2 and wording.MARKER.fullmatch(line[0].text) and not line[1].number and len(columns) > 2:
        return False
    xs = [border.x for border in columns.borders]
    if len({bisect_left(xs, chunk.x) for chunk in line}) < max(2, len(line) * 0.6):
        return False
    if all(len(chunk.words) >= limit.PROSE_WORDS for chunk in line):
        return False
    if side < 0 and all(chunk.x0 > columns.rights[0] for chunk in wide):
        return True  # headings of groups of columns
    return 3 * len(wide) < len(line)


def _hangs_on(sheet: Sheet, chunk: Chunk, step: float, side: int) -> bool:
    """Whether a chunk that has a line to itself ends a wrapped cell, or heads some columns."""
    spread = _spread(sheet, chunk.x0, chunk.x1)
    valued = chunk.x0 > sheet.columns.rights[0]
    if side > 0:
        return spread == 1 and step < limit.LOOSEST_LEADING * sheet.em and (valued or chunk.text[0].islower())
    if step < limit.INTERLEAVED * sheet.em:
        return spread <= 1
    title = abs(chunk.x - (sheet.box.x0 + sheet.box.x1) / 2) < sheet.em or chunk.text[0] in "[("
    return valued and not title and step < limit.NEAR * sheet.em and (spread == 1 or len(chunk.words) < 9)
