"""Line numbers in a margin, as on review copies and pleadings."""

from itertools import pairwise

from ...geometry.rows import group_rows
from ...lines.prose import is_running
from ...lines.spans import Span
from ...lines.upright import Upright
from ..block import Blocks, block_of, without_blocks

FEWEST, MOST_DIGITS = 4, 5
STEPS, REGULAR = (1, 2, 5, 10), 0.8  # between two numbers, and the share that keep to it
RUNNING = 0.3  # share of the numbered lines that go on from the line before, unlike list items and table rows
FULL_PAGE = 20  # this many in a row, down most of the page, need no other evidence
IN_MARGIN = 12  # one line in so many, such as a heading or a footer, may reach into the margin


def find_line_numbers(upright: Upright) -> Blocks:
    numbers = [span for span in upright.spans if len(span.text) <= MOST_DIGITS and span.text.isdecimal()]
    if len(numbers) < FEWEST or not (others := [span for span in upright.spans if len(span.text) > MOST_DIGITS]):
        return []
    left = sorted(span.x0 for span in others)[len(others) // IN_MARGIN]
    right = sorted(span.x1 for span in others)[-1 - len(others) // IN_MARGIN]
    blocks: Blocks = []
    for margin in ([span for span in numbers if span.x1 <= left], [span for span in numbers if span.x0 >= right]):
        if len(margin) >= FEWEST and _counts_lines(margin, without_blocks(upright, blocks)):
            blocks.append(block_of(upright, margin).as_role("line_number", "they count the lines, in a margin"))
    return blocks


def _counts_lines(margin: list[Span], upright: Upright) -> bool:
    steps = [int(b.text) - int(a.text) for a, b in pairwise(margin)]
    step = max(sorted(set(steps)), key=steps.count)
    if step not in STEPS or steps.count(step) < REGULAR * len(steps):
        return False
    numbers = set(margin)
    rows = [row for row in group_rows(upright.spans) if margin[0].y0 <= row[0].y1 and row[0].y0 <= margin[-1].y1]
    texts = [rest for row in rows if (rest := [span for span in row if span not in numbers])]
    if len(texts) > 1.6 * step * len(margin) or sum(map(len, texts)) > 2.2 * len(texts):
        return False  # numbered paragraphs, or the rows of a table
    fills_page = len(margin) >= FULL_PAGE and margin[-1].y1 - margin[0].y0 > 0.65 * upright.content.height
    return (fills_page and sum(map(len, texts)) < 1.5 * len(texts)) or is_running([row[0] for row in texts], RUNNING)
