"""Stacks that are not running text: the labels and values of forms, receipts and address blocks."""

from itertools import pairwise

from ..content import BOLD
from ..geometry.rows import runs
from ..lines.spans import Span
from ..lines.upright import Upright
from ..text.labels import is_label
from ..text.markers import opens_item
from ..text.numbers import VALUE
from ..text.sentences import runs_on

TIGHT = 0.5  # font sizes of white between the lines of one label or value

#: For each short line, the short lines next to it on its row.
Partners = dict[Span, list[Span]]


def row_partners(pairs: list[tuple[Span, Span]], short: set[Span]) -> Partners:
    partners: Partners = {}
    for left, right in [(left, right) for left, right in pairs if left in short and right in short]:
        partners.setdefault(left, []).append(right)
        partners.setdefault(right, []).append(left)
    return partners


def is_drawn_apart(upright: Upright, above: Span, line: Span) -> bool:
    """Whether the file gives other words between the two lines."""
    return upright.has_fonts and min(line.words) != max(above.words) + 1


def is_wrapped_cell(upright: Upright, stack: list[Span], partners: Partners) -> bool:
    """Two tight lines among other short items are one label or one value."""
    if len(stack) != 2 or not any(line in partners for line in stack):
        return False
    above, line = stack
    if opens_item(line.text) or line.text == above.text or (":" in line.text and ":" in above.text):
        return False
    if line.y0 - above.y1 > TIGHT * above.size or not _is_aligned(above, line):
        return False
    if above.style & ~line.style & BOLD or (
        is_drawn_apart(upright, above, line) and above in partners and line in partners
    ):
        return False
    are_rows = all(any(VALUE.match(o.text) or is_label(o.text) for o in partners.get(own, ())) for own in stack)
    return not are_rows and not all(VALUE.match(own.text) for own in stack)


def wrapped_lines(upright: Upright, stack: list[Span]) -> set[Span]:
    """Those that go on with a sentence in a narrow panel: drawn in one go, in one type, with words that run on."""

    def goes_on(above: Span, line: Span) -> bool:
        is_alike = (above.style, above.size) == (line.style, line.size) and line.y0 - above.y1 < TIGHT * line.size
        return is_alike and not (is_drawn_apart(upright, above, line) or opens_item(line.text) or ":" in line.text)

    parts = runs(stack, goes_on) if upright.has_fonts and len(stack) > 2 else ()
    return {
        line
        for part in parts
        if any(runs_on(a.text, b.text) and len(b.words) > 1 for a, b in pairwise(part))
        for line in part[1:]
    }


def starts_row(above: Span, line: Span, partners: Partners) -> bool | None:
    """Whether a line opens a new row of a form or wraps the one above. None where no form is in sight."""
    if ":" in line.text and ":" in above.text and not runs_on(above.text, line.text):
        return True
    if above not in partners and line not in partners:
        return None
    beside = partners.get(line, ())
    if not _is_aligned(above, line):
        return True
    if not beside:
        wraps = line.text[0] == "(" or (runs_on(above.text, line.text) and len(above.words) > 1)
        return False if wraps else None if line.y0 - above.y1 < TIGHT * line.size else True
    if runs_on(above.text, line.text) and len(above.words) > 2:
        return False
    is_flush = line.text[0] != "(" and line.x0 < above.x0 + line.size / 2
    return above in partners or any(other.x0 < line.x0 for other in beside) or is_flush


def _is_aligned(above: Span, line: Span) -> bool:
    """On the left, allowing for a hanging indent, in the middle, or on the right."""
    left, right = (line.x0 - above.x0) / line.size, (line.x1 - above.x1) / line.size
    return -1 < left < 3 or abs(left + right) < 2 or abs(right) < 0.5
