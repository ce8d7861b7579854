"""Taking in the columns that belong to a table but lie beside its rules or its seed."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from ...document import Box
from ...geometry.boxes import holds
from ...geometry.gutters import group_columns
from ...geometry.rows import SAME_ROW, group_rows
from ...lines.prose import is_long, is_prose
from ...lines.spans import Span
from ...text.labels import CAPTION_START
from ...text.markers import LEADER
from ...text.numbers import NUMBER
from .. import thresholds as limit
from ..page_text import PageText

FAR = 1e9


def widen(box: Box, text: PageText, others: list[Box], em: float, ruled: bool) -> Box | None:
    """Add columns on both sides while their lines are level with the table's, and they are not running text."""
    beside = text.touching((-FAR, box.y0, FAR, box.y1))
    if not ruled:
        if not (squared := _square_seed(box, beside, text, em)):
            return None
        box = squared
    core = [span for span in beside if span.x1 > box.x0 and span.x0 < box.x1]
    if len(core) == len(beside):
        return box
    ys = [span.y1 for span in core]
    drawn = [span.words[0] for span in core]
    first, last = min(drawn, default=0), max(drawn, default=0)
    least = max(2, (0.7 if ruled else 0.3) * _count_lines(ys, em))
    for side in (-1, 1):
        outside = [span for span in beside if (span.x1 <= box.x0 if side < 0 else span.x0 >= box.x1)]
        for column in group_columns(outside)[::side]:
            level = sum(_is_level(span, ys, em) for span in column)
            if level < max(least, len(column) / 2) or _runs_on(column, core, box, text, em):
                break
            apart = side > 0 or not any(first < span.words[0] < last for span in column)
            if ruled and (2 * sum(map(is_long, column)) > len(column) or (apart and level < len(column))):
                break
            if any(CAPTION_START.match(f.text) or any(holds(other, f.x0, f.y1) for other in others) for f in column):
                break
            box = box._replace(x0=min(box.x0, column[0].x0), x1=max(box.x1, *(f.x1 for f in column)))
    return box


def _square_seed(box: Box, beside: list[Span], text: PageText, em: float) -> Box | None:
    """A seed may cut through long cells, or reach into the page's next column."""
    inside = [f for f in beside if min(f.x1, box.x1) - max(f.x0, box.x0) > min(em, (f.x1 - f.x0) / 2)]
    columns = group_columns(inside)
    for side in (0, -1):
        if len(columns) > 1:
            outer = set(columns[side])
            if _runs_on(columns[side], [span for span in inside if span not in outer], box, text, em):
                del columns[side]
    return box._replace(x0=columns[0][0].x0, x1=max(span.x1 for span in columns[-1])) if columns else None


def _count_lines(ys: list[float], em: float) -> int:
    return 1 + sum(lower - upper > SAME_ROW * em for upper, lower in pairwise(ys))


def _is_level(span: Span, ys: list[float], em: float) -> bool:
    return bisect_left(ys, span.y1 - em / 4) < bisect_right(ys, span.y1 + em / 4)


def _runs_on(column: list[Span], rest: list[Span], box: Box, text: PageText, em: float) -> bool:
    """Whether these are lines of the page's next column."""
    x0, x1, reach = column[0].x0, max([span.x1 for span in column]), limit.ROW_GAP * em
    beyond = text.touching((x0, box.y0 - reach, x1, box.y0)) + text.touching((x0, box.y1, x1, box.y1 + reach))
    sequel = [span for span in beyond if span.x0 > x0 - 2 * em and span.x1 < x1 + 2 * em]
    lines = group_rows(sorted(column, key=lambda span: span.y1))
    full = sum(sum([len(f.words) for f in line]) > 4 and line[-1].x1 - line[0].x0 > 0.7 * (x1 - x0) for line in lines)
    if full < 0.4 * len(lines) or 2 * sum(bool(LEADER.search(line[-1].text)) for line in lines) > len(lines):
        return False
    # A column of wordy cells opens a sentence level with each row; a column of the page does not.
    openings = sorted(f.y1 for f in rest if f.text[0].isupper() or NUMBER.fullmatch(f.text))
    level = [line[0].text[0].islower() for line in lines if _is_level(line[0], openings, em)]
    in_step = len(level) > 0.8 * _count_lines(openings, em)
    if in_step and len(level) > 2 and 4 * sum(level) < len(level):
        return False
    if sum(len(span.words) > 4 for span in sequel) > 1:
        return True
    return not in_step and is_prose([line[0] for line in lines])
