"""Whether text is prose, as opposed to labels, values, cells and other short items."""

from collections.abc import Sequence

from ..text.sentences import leads_on
from .spans import Span

PROSE_LETTERS = 24  # on a line
PROSE_WIDTH = 9.0  # font sizes
RUNNING = 0.6  # share of the lines that go on from the one above, which needs no other evidence
FULL, EVENLY_FULL = 0.7, 0.85  # share of the width that lines fill, with and without a sentence that runs on


def is_running(lines: Sequence[Span], share: float = RUNNING) -> bool:
    """Whether this share of some lines, which stand one below another, go on from the line above."""
    return len(lines) > 3 and sum(map(_goes_on, lines, lines[1:])) >= share * len(lines)


def is_prose(lines: Sequence[Span]) -> bool:
    """For lines that stand one below another."""
    if len(lines) < 2:
        return False
    if is_running(lines):
        return True
    # Capitals, and scripts without them, show running text only by how evenly its lines fill the width.
    share, fewest = (FULL, 1) if any(map(_goes_on, lines, lines[1:])) else (EVENLY_FULL, 3)
    width = max([line.x1 for line in lines]) - min([line.x0 for line in lines])
    letters = PROSE_LETTERS if " " in lines[0].text or lines[0].text.isascii() else PROSE_LETTERS / 2
    full = sum([line.x1 - line.x0 > share * width and len(line.text) >= letters for line in lines])
    return width > PROSE_WIDTH * lines[0].size and 2 * full >= len(lines) and full >= fewest


def _goes_on(above: Span, line: Span) -> bool:
    is_wrapped = line.text[0].islower() and len(above.words) > 1 and 2 * len(above.text) > PROSE_LETTERS
    return is_wrapped or leads_on(above.text)
