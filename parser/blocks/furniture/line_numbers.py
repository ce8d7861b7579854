"""Line numbers in a margin, as on review copies and pleadings."""

from itertools import pairwise

from ...lines.spans import Fragment
from ...lines.upright import Sheet
from ..block import Draft, rows_of

FEWEST = 4
RUNNING_SHARE = 0.3  # of the numbered lines that go on from the line before, unlike list items and table rows
FULL_PAGE = 20  # this many in a row, down most of the page, need no other evidence


def mark_line_numbers(sheet: Sheet) -> None:
    numbers = [f for f in sheet.fragments if len(f.text) < 6 and f.text.isdecimal()]
    if len(numbers) < FEWEST:
        return
    others = [fragment for fragment in sheet.fragments if len(fragment.text) > 5]
    if not others:
        return
    # A few headings or footers may reach into the margin.
    left = sorted(fragment.x0 for fragment in others)[len(others) // 12]
    right = sorted(fragment.x1 for fragment in others)[-1 - len(others) // 12]
    for margin in ([f for f in numbers if f.x1 <= left], [f for f in numbers if f.x0 >= right]):
        if len(margin) >= FEWEST and _counts_lines(margin, sheet):
            sheet.foot.append(Draft.of(margin, "line_number"))
            taken = set(margin)
            sheet.fragments = [fragment for fragment in sheet.fragments if fragment not in taken]


def _counts_lines(margin: list[Fragment], sheet: Sheet) -> bool:
    steps = [int(b.text) - int(a.text) for a, b in pairwise(margin)]
    step = max(sorted(set(steps)), key=steps.count)
    if step not in (1, 2, 5, 10) or steps.count(step) < 0.8 * len(steps):
        return False
    numbers = set(margin)
    rows = [row for row in rows_of(sheet.fragments) if margin[0].y0 <= row[0].y1 and row[0].y0 <= margin[-1].y1]
    texts = [rest for row in rows if (rest := [fragment for fragment in row if fragment not in numbers])]
    if len(texts) > 1.6 * step * len(margin) or sum(map(len, texts)) > 2.2 * len(texts):
        return False  # numbered paragraphs, or the rows of a table
    fills_page = len(margin) >= FULL_PAGE and margin[-1].y1 - margin[0].y0 > 0.65 * sheet.content.height
    running = sum(row[0].text[0].islower() and len(row[0].words) > 3 for row in texts)
    return (fills_page and sum(map(len, texts)) < 1.5 * len(texts)) or running >= RUNNING_SHARE * len(texts) > 0
