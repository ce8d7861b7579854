"""Taking in the columns that belong to a table but lie beside its rules or its seed."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from ..document import Box
from ..layout.fragments import Fragment
from . import thresholds as limit
from . import wording
from .aligned import group_rows, is_long
from .boxes import holds
from .chunks import PageText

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
            if any(wording.CAPTION.match(fragment.text) for fragment in column):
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
