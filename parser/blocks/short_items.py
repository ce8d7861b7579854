"""Stacks that are not running text: the labels and values of forms, receipts and address blocks."""

from itertools import pairwise

from ..lines.lines import right_neighbours
from ..lines.spans import Fragment
from ..text import markers as cues

# In font sizes.
PROSE_WIDTH = 9.0
TIGHT = 0.5  # white between the lines of one label or value

PROSE_LETTERS = 24  # on a line

#: For each short line, the short lines next to it on its row.
Partners = dict[Fragment, list[Fragment]]


def is_prose(stack: list[Fragment]) -> bool:
    if len(stack) < 2:
        return False
    size = stack[0].size
    width = max([line.x1 for line in stack]) - min([line.x0 for line in stack])
    running = sum(
        [
            (line.text[0].islower() and len(above.words) > 1 and len(above.text) > 12) or cues.leads_on(above.text)
            for above, line in pairwise(stack)
        ]
    )
    if len(stack) > 3 and running >= 0.6 * len(stack):
        return True
    # Capitals, and scripts without them, show running text only by how evenly its lines fill the width.
    share, fewest = (0.7, 1) if running else (0.85, 3)
    letters = PROSE_LETTERS if " " in stack[0].text or stack[0].text.isascii() else PROSE_LETTERS / 2
    full = sum([line.x1 - line.x0 > share * width and len(line.text) >= letters for line in stack])
    return width > PROSE_WIDTH * size and 2 * full >= len(stack) and full >= fewest


def row_partners(lines: list[Fragment], short: set[Fragment]) -> Partners:
    partners: Partners = {}
    for left, right in right_neighbours(lines).items():
        if lines[left] in short and lines[right] in short:
            partners.setdefault(lines[left], []).append(lines[right])
            partners.setdefault(lines[right], []).append(lines[left])
    return partners


def is_wrapped_cell(stack: list[Fragment], partners: Partners) -> bool:
    """Two tight lines among other short items are one label or one value."""
    if len(stack) != 2 or not any(line in partners for line in stack):
        return False
    for above, line in pairwise(stack):
        is_item = cues.BULLET.match(line.text[:2]) or cues.NUMBERED.match(line.text) or line.text == above.text
        if is_item or line.y0 - above.y1 > TIGHT * above.size or not _is_aligned(above, line):
            return False
    if sum(":" in line.text for line in stack) > 1:
        return False
    rows = [
        line for line in stack if any(cues.is_value(o.text) or cues.is_label(o.text) for o in partners.get(line, ()))
    ]
    return len(rows) < 2 and not all(cues.is_value(line.text) for line in stack)


def starts_row(above: Fragment, line: Fragment, partners: Partners) -> bool | None:
    """Whether a line opens a new row of a form or wraps the one above. None where no form is in sight."""
    if ":" in line.text and ":" in above.text and not cues.runs_on(above.text, line.text):
        return True
    if above not in partners and line not in partners:
        return None
    beside = partners.get(line, ())
    if not _is_aligned(above, line):
        return True
    if not beside:
        wraps = line.text[0] == "(" or (cues.runs_on(above.text, line.text) and len(above.words) > 1)
        return False if wraps else None if line.y0 - above.y1 < TIGHT * line.size else True
    if cues.runs_on(above.text, line.text) and len(above.words) > 2:
        return False
    return (
        above in partners
        or any(other.x0 < line.x0 for other in beside)
        or (line.text[0] != "(" and line.x0 < above.x0 + 0.5 * line.size)
    )


def _is_aligned(above: Fragment, line: Fragment) -> bool:
    """On the left, allowing for a hanging indent, in the middle, or on the right."""
    left, right = (line.x0 - above.x0) / line.size, (line.x1 - above.x1) / line.size
    return -1 < left < 3 or abs(left + right) < 2 or abs(right) < 0.5
