"""Taking in the columns and lines that belong to a table but lie outside its rules or its seed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from ..document import Box
from ..layout.fragments import Fragment
from . import thresholds as limit
from . import wording
from .aligned import is_long
from .boxes import holds
from .chunks import Line, PageText, line_y
from .sheet import Sheet

FAR = 1e9


def widen(box: Box, text: PageText, others: list[Box], em: float, ruled: bool) -> Box:
    """Add columns on both sides while their lines are level with the table's, and they are not running text."""
    beside = text.touching(Box(-FAR, box.y0, FAR, box.y1))
    if not ruled:  # a seed may cut through the long cells of a column
        inside = [fragment for fragment in beside if fragment.x1 > box.x0 and fragment.x0 < box.x1]
        cut = [fragment for fragment in inside if min(fragment.x1, box.x1) - max(fragment.x0, box.x0) > em]
        box = box._replace(x0=min([box.x0, *(f.x0 for f in cut)]), x1=max([box.x1, *(f.x1 for f in cut)]))
    ys = [fragment.y1 for fragment in beside if fragment.x1 > box.x0 and fragment.x0 < box.x1]
    rows = 1 + sum(b - a > limit.SAME_ROW * em for a, b in pairwise(ys))
    for side in (-1, 1):
        outside = [fragment for fragment in beside if (fragment.x1 <= box.x0 if side < 0 else fragment.x0 >= box.x1)]
        for column in _columns(outside)[::side]:
            level = sum(bisect_left(ys, f.y1 - em / 4) < bisect_right(ys, f.y1 + em / 4) for f in column)
            x0, x1 = min([f.x0 for f in column]), max([f.x1 for f in column])
            if level < max(2, (0.7 if ruled else 0.3) * rows, len(column) / 2) or _runs_on(
                column, x0, x1, box, text, em
            ):
                break
            if any(holds(other, (f.x0 + f.x1) / 2, f.y1) for other in others for f in column):
                break
            box = box._replace(x0=min(box.x0, x0), x1=max(box.x1, x1))
    return box


def _columns(fragments: list[Fragment]) -> list[list[Fragment]]:
    columns: list[list[Fragment]] = []
    reach = -FAR
    for fragment in sorted(fragments, key=lambda fragment: fragment.x0):
        if fragment.x0 > reach:
            columns.append([])
        columns[-1].append(fragment)
        reach = max(reach, fragment.x1)
    return columns


def _runs_on(column: list[Fragment], x0: float, x1: float, box: Box, text: PageText, em: float) -> bool:
    """Whether these are lines of the page's next column, the numbers in its margin, or the markers of a list."""
    full = sum(len(f.words) > 4 and f.x1 - f.x0 > 0.85 * (x1 - x0) for f in column)
    if full > 0.6 * len(column) and 3 * sum(f.text[0].islower() for f in column) > len(column):
        return True
    reach = limit.ROW_GAP * em
    beyond = text.touching(Box(x0, box.y0 - reach, x1, box.y0)) + text.touching(Box(x0, box.y1, x1, box.y1 + reach))
    apart = [f for f in beyond if f.x1 < box.x0 or f.x0 > box.x1]
    if all(f.text.isdigit() for f in column):
        numbers = sorted(int(f.text) for f in column + apart if f.text.isdecimal() and len(f.text) < 5)
        return len(numbers) > len(column) + 1 and numbers[-1] - numbers[0] == len(numbers) - 1
    return full > 0.3 * len(column) and sum(map(is_long, apart)) > 1


def lengthen(sheet: Sheet, others: list[Box], em: float, ruled: bool) -> Box:
    """Add the lines above and below that fit the table's columns."""
    box = sheet.box
    for side in (-1, 1):
        y = line_y(sheet.lines[0 if side < 0 else -1])
        waiting = 0  # lines of one chunk since the last that was taken
        for line in _lines_beyond(sheet, side):
            step, y = abs(line_y(line) - y), line_y(line)
            first = box == sheet.box and not waiting
            if step > (limit.NEAR + ruled * 0.4 if first and ruled else limit.ROW_GAP) * sheet.em or _is_foreign(
                sheet, line, others
            ):
                break
            if len(line) > 1:
                if not _fits(sheet, line, side, ruled):
                    break
            elif not _hangs_on(sheet, line, step, side, ruled and first, waiting):
                waiting += 1
                if (
                    waiting > 3
                    or (ruled and first and side < 0)
                    or _spread(sheet, line[0].x0, line[0].x1) > (2 if side > 0 else 1)
                ):
                    break
                continue
            waiting = 0
            half = line[0].size / 2
            box = Box(min(box.x0, line[0].x0), min(box.y0, y - half), max(box.x1, line[-1].x1), max(box.y1, y + half))
    return box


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


def _fits(sheet: Sheet, line: Line, side: int, ruled: bool) -> bool:
    columns = sheet.columns
    wide = [chunk for chunk in line if _spread(sheet, chunk.x0, chunk.x1) > 1]
    if any(len(chunk.words) >= limit.PROSE_WORDS for chunk in (line if ruled and not line[-1].number else wide)):
        return False
    homes = {bisect_left([border.x for border in columns.borders], chunk.x) for chunk in line}
    if len(homes) < max(2, len(line) * 0.6) or (
        wording.MARKER.fullmatch(line[0].text) and len(line) == 2 and not line[1].number
    ):
        return False
    if side < 0 and all(chunk.x0 > columns.rights[0] for chunk in wide):
        return True  # headings of groups of columns
    return 3 * len(wide) <= len(line) - 1 and (not ruled or 2 * len(line) > len(columns) or line[-1].number)


def _hangs_on(sheet: Sheet, line: Line, step: float, side: int, past_rule: bool, waiting: int) -> bool:
    """Whether a line of one chunk ends a wrapped cell, or heads some columns."""
    chunk, columns = line[0], sheet.columns
    if waiting or len(chunk.words) >= limit.PROSE_WORDS and _spread(sheet, chunk.x0, chunk.x1) > 1:
        return False
    valued = chunk.x0 > columns.rights[0]
    if side < 0:
        middle = (sheet.box.x0 + sheet.box.x1) / 2
        title = abs(chunk.x - middle) < sheet.em or chunk.text[0] in "[("
        return (
            valued
            and step < limit.NEAR * sheet.em
            and not (title and _spread(sheet, chunk.x0, chunk.x1) != 1)
            and not (past_rule and (title or columns.ruled))
        )
    within = _spread(sheet, chunk.x0, chunk.x1) == 1 and step < limit.LOOSEST_LEADING * sheet.em and not past_rule
    return within and (valued or chunk.text[0].islower())
