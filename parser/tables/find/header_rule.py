"""Where a rule under a line of short headings suggests a table, however wordy its cells."""

from ...document import Box
from .. import thresholds as limit
from .. import wording
from ..grouping import group_rows, is_long
from ..phrases import PageText
from ..rulings import Stroke


def find_headed(level: list[Stroke], text: PageText, em: float) -> list[Box]:
    """The header of each such table with the lines just below it, the widest first."""
    boxes = []
    reach = limit.NEAR * em
    for y, x0, x1 in _join_across_gutters(level, em):
        if x1 - x0 < 3 * limit.NARROWEST_TABLE * em:
            continue
        above = text.touching(Box(x0, y - reach, x1, y))
        if len(above) < 2:
            continue
        rows = group_rows(above)
        headings = rows[-1]
        if len(headings) == 1 and len(rows) > 1 and headings[0].y0 - rows[-2][0].y0 < limit.INTERLEAVED * em:
            headings = sorted(headings + rows[-2], key=lambda heading: heading.x0)
        if len(headings) < 2 or headings[0].x0 < x0 - em or headings[-1].x1 > x1 + em:
            continue
        if any(is_long(heading) or wording.LABELLED.match(heading.text) for heading in headings):
            continue
        below = group_rows(text.touching(Box(x0, y, x1, y + 3 * reach)))
        row = next((row for row in below if len(row) > 1 or is_long(row[0])), [])
        if len(row) > 1 and below[0][0].y0 < y + reach:
            boxes.append(Box(x0, min(heading.y0 for heading in headings), x1, row[0].y1))
    return sorted(boxes, key=lambda box: box.x0 - box.x1)


def _join_across_gutters(level: list[Stroke], em: float) -> list[Stroke]:
    """Each heading may have a rule of its own."""
    rows: list[list[Stroke]] = []
    for stroke in level:
        if rows and stroke.at - rows[-1][0].at < limit.SAME_LINE * em:
            rows[-1].append(stroke)
        else:
            rows.append([stroke])
    joined: list[Stroke] = []
    for row in rows:
        for n, stroke in enumerate(sorted(row, key=lambda stroke: stroke.start)):
            if n and stroke.start - joined[-1].end < limit.USUAL_GUTTER * em:
                joined[-1] = joined[-1]._replace(end=max(stroke.end, joined[-1].end))
            else:
                joined.append(stroke)
    return joined
