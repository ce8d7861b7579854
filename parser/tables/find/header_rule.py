"""Where a line of short headings, in bold or over a rule, suggests a table, however wordy its cells."""

from ...content import BOLD
from ...document import Box
from ...geometry.boxes import union
from ...geometry.rows import group_rows, left_edge, runs
from ...lines.prose import PHRASE_WORDS, is_long
from ...lines.spans import Span
from ...text.labels import LABELLED
from .. import thresholds as limit
from ..page_text import PageText
from ..rulings import Ruling


def find_under_header_rules(horizontal: list[Ruling], text: PageText, em: float) -> list[Box]:
    """The header of each such table with the lines just below it, the widest first."""
    boxes = []
    reach = limit.NEAR * em
    for y, x0, x1 in _join_across_gutters(horizontal, em):
        if x1 - x0 < 3 * limit.NARROWEST_TABLE * em:
            continue
        above = text.touching((x0, y - reach, x1, y))
        if len(above) < 2:
            continue
        rows = group_rows(above)
        headings = rows[-1]
        if len(headings) == 1 and len(rows) > 1 and headings[0].y0 - rows[-2][0].y0 < limit.INTERLEAVED * em:
            headings = sorted(headings + rows[-2], key=left_edge)
        if len(headings) < 2 or headings[0].x0 < x0 - em or headings[-1].x1 > x1 + em:
            continue
        if any(is_long(heading) or LABELLED.match(heading.text) for heading in headings):
            continue
        below = group_rows(text.touching((x0, y, x1, y + 3 * reach)))
        row = next((row for row in below if len(row) > 1 or is_long(row[0])), [])
        if len(row) > 1 and below[0][0].y0 < y + reach:
            boxes.append(Box(x0, min(heading.y0 for heading in headings), x1, row[0].y1))
    return sorted(boxes, key=lambda box: box.x0 - box.x1)


def find_under_bold_headings(spans: list[Span], text: PageText, em: float) -> list[Box]:
    """The same for headings in bold with no rule, under each of which a text starts."""
    boxes, reach = [], limit.NEAR * em
    for row in group_rows(span for span in spans if span.style & BOLD and len(span.words) < PHRASE_WORDS + 1):
        if len(row) > 1 and not any(LABELLED.match(span.text) or span.size > limit.TITLE_SIZE * em for span in row):
            below = group_rows(text.touching((row[0].x0, row[0].y1, row[-1].x1, row[0].y1 + reach)))
            if (
                below
                and len(below[0]) == len(row)
                and all(abs(a.x0 - b.x0) < em / 4 and not b.style & BOLD for a, b in zip(row, below[0], strict=True))
            ):
                boxes.append(union(row + below[0]))
    return boxes


def _join_across_gutters(horizontal: list[Ruling], em: float) -> list[Ruling]:
    """Each heading may have a rule of its own."""
    joined: list[Ruling] = []
    for row in runs(horizontal, lambda last, ruling: ruling.at - last.at < limit.SAME_LINE * em):
        for n, ruling in enumerate(sorted(row, key=lambda ruling: ruling.start)):
            if n and ruling.start - joined[-1].end < limit.USUAL_GUTTER * em:
                joined[-1] = joined[-1]._replace(end=max(ruling.end, joined[-1].end))
            else:
                joined.append(ruling)
    return joined
