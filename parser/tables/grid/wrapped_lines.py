"""Rows where no rules part them: which lines go on with the cells above, and which start anew.

Each chunk and the next one down its column make a link, which scores above 0 if they read as one cell. The rows are
the division of the lines that keeps the best links and leaves the fewest blanks.
"""

from dataclasses import dataclass
from itertools import pairwise

from ...text.scripts import UNSPACED
from .. import thresholds as limit
from .. import wording
from ..phrases import Chunk, Line
from .grid import Sheet

NEVER = -100.0


@dataclass(slots=True)
class Link:
    #: The line of the upper chunk.
    line: int
    step: float
    score: float
    #: Whether the file draws the lower chunk right after the upper one.
    in_turn: bool
    #: Whether it would do so too if it drew the table line by line.
    at_line_end: bool


def continuation(sheet: Sheet, above: Chunk, chunk: Chunk, capitalised: bool = True, spare: float = 0) -> float:
    """What wording and type say of a link.

    `capitalised` is whether the column's cells open with capitals, and `spare` how much wider it is than its text.
    """
    em, columns, opening = sheet.em, sheet.columns, chunk.text[0]
    if above.number and chunk.number and not wording.OPEN_NUMBER.search(above.text):
        return NEVER
    score = 0.0
    if above.bold != chunk.bold or abs(above.size - chunk.size) > 0.2 * em:
        score -= 2
    left = columns.lefts[above.first]
    needed = above.x1 - above.x0 + min(above.x0 - left, em) + em / 4 + sheet.text.rights[chunk.words[0]] - chunk.x0
    fits = needed < columns.rights[above.last] - left + spare  # its first word, on the line above
    if fits:
        score -= 1.5
    elif len(above.words) > 1:
        score += 0.5
    if UNSPACED.match(opening):  # no capitals, and a line may end after any character
        return score + (2 if above.x1 > columns.rights[above.last] - em and len(above.text) > 7 else -1)
    if opening.islower():
        score += (1.5 if fits else 2.5) if capitalised else 0.75 if len(above.words) > 2 else -0.5
    elif opening in "([" and above.text[0] not in "([":
        score += 2
    elif chunk.text == above.text or (opening.isdigit() and above.text[0].isdigit()):
        score -= 3
    elif chunk.number or above.number:
        score -= 1
    if wording.OPEN_END.search(above.text[-6:]):
        score += 2.5
    elif not opening.islower():
        score -= 0.5 if above.text.istitle() and " " in above.text else 1.5 if above.text[-1] in ":." else 1
    return score


def _habits(sheet: Sheet, start: int) -> list[tuple[bool, float]]:
    """For each column, the last two arguments of `continuation`."""
    columns = sheet.columns
    capitals, small = [0] * len(columns), [0] * len(columns)
    for line in sheet.lines[start:]:
        for chunk in line:
            capitals[chunk.first] += chunk.text[0].isupper()
            small[chunk.first] += chunk.text[0].islower()
    gutters = [
        left - right for right, left in zip(columns.rights, [*columns.lefts[1:], sheet.box.x1 + sheet.em], strict=True)
    ]
    return [
        (3 * upper > lower, 0 if upper and lower else max(gutter - limit.USUAL_GUTTER * sheet.em, 0))
        for upper, lower, gutter in zip(capitals, small, gutters, strict=True)
    ]


def find_links(sheet: Sheet, start: int) -> list[list[Link]]:
    """For each line, the links that end in it. None crosses a rule or line `start`."""
    lines, em = sheet.lines, sheet.em
    links: list[list[Link]] = [[] for _ in lines]
    last: dict[int, tuple[int, Chunk]] = {}
    habits = _habits(sheet, start)
    # Cells seldom wrap in step: where nearly every line is full, every line is a row.
    regular = sum(len(line) == len(habits) for line in lines[start:]) > 0.85 * (len(lines) - start)
    for n in range(start, len(lines)):
        if sheet.ruled[n]:
            last = {}
        for chunk in lines[n]:
            line, above = last.get(chunk.first, (n, chunk))
            if line < n:
                score = continuation(sheet, above, chunk, *habits[chunk.first])
                score -= (above.last != chunk.last) + (regular and len(lines[n]) == len(habits))
                if chunk.first == 0:
                    score += _indentation(sheet, above, chunk, n)
                    score -= 1.5 * (chunk.text[0].isupper() and _has_a_value(lines[line]) and _has_a_value(lines[n]))
                in_turn = above.words[-1] + 1 == chunk.words[0]
                at_line_end = above is lines[line][-1] and chunk is lines[n][0] and line == n - 1
                links[n].append(Link(line, chunk.y - above.y, score, in_turn, at_line_end))
            last[chunk.first] = n, chunk
    _weigh_spacing(links, [b[0].y - a[0].y for a, b in pairwise(lines[start:])], em)
    if sheet.text.page.fonts is not None:  # only a text layer has an order of drawing
        _weigh_drawing_order(links, lines[start:])
    return links


def _weigh_drawing_order(links: list[list[Link]], lines: list[Line]) -> None:
    """Most programs draw a table cell by cell, which tells where each cell ends. Some go by lines or by columns."""
    every = [link for ending in links for link in ending]
    wraps = [link for link in every if link.in_turn and not link.at_line_end]
    if not wraps or any(link.score < NEVER / 2 for link in wraps):
        return
    # Between two rows that are drawn one after the other, the file returns from the last column to the first.
    ends = {chunk.words[-1] for line in lines for chunk in line if chunk.first > 0}
    if not any(line[0].first == 0 and line[0].words[0] - 1 in ends for line in lines):
        return
    for link in every:
        link.score += -3 if not link.in_turn else 0 if link.at_line_end else 4


def _has_a_value(line: Line) -> bool:
    return len(line) > 1 and line[-1].text[0] != "(" and wording.QUANTITY.match(line[-1].text) is not None


def _indentation(sheet: Sheet, above: Chunk, chunk: Chunk, n: int) -> float:
    """The rest of a stub may hang. Rows under a heading are indented too, but there are more of them."""
    slack = sheet.em / 4
    if abs(chunk.x - above.x) < slack or abs(chunk.x1 - above.x1) < slack or abs(chunk.x0 - above.x0) < slack:
        return 0
    if chunk.x0 < above.x0:
        return -1 if chunk.text[0].islower() else -2
    if chunk.text[0].isupper() and len(sheet.lines[n]) > 1:
        alike = [
            line for line in sheet.lines[max(n - 8, 0) : n + 8] if len(line) > 1 and abs(line[0].x0 - chunk.x0) < slack
        ]
        if len(alike) > 2:
            return -1.5
    following = next((line[0] for line in sheet.lines[n + 1 : n + 4] if line[0].first == 0), None)
    return 0.75 if following is None or following.x0 < chunk.x0 - slack else 0 if chunk.text[0].islower() else -0.5


def _weigh_spacing(links: list[list[Link]], line_steps: list[float], em: float) -> None:
    """The lines of a cell are set at the table's least step, and its rows often further apart."""
    every = [link for ending in links for link in ending]
    steps = [link.step for link in every if link.step > limit.INTERLEAVED * em]
    if not steps:
        return
    wrapped = sorted([link.step for link in every if link.score > 2 and link.step > limit.INTERLEAVED * em])
    leading = min(wrapped[len(wrapped) // 3] if wrapped else min(steps), limit.LOOSEST_LEADING * em)
    widest = leading * limit.PADDING
    tight = [link.score for link in every if link.step < widest]
    padded = any(step > widest for step in line_steps) and min(tight, default=0) > NEVER / 2
    padded = padded and sum(tight) > -0.5 * len(tight)
    for link in every:
        if link.step >= widest:
            link.score -= 2.5 if link.step < 1.4 * widest else 4
        elif padded:
            link.score += 2


def divide(sheet: Sheet, links: list[list[Link]], start: int, end: int) -> list[int]:
    """The first line of each row among lines `start` to `end`."""
    lines, count = sheet.lines, len(sheet.columns)
    best = {start: (0.0, start)}
    for first in range(start, end):
        score = best[first][0]
        if first > start and lines[first][0].y - lines[first - 1][0].y < limit.INTERLEAVED * sheet.em:
            score -= 2.5
        filled: set[int] = set()
        for n in range(first, min(end, first + limit.MOST_ROW_LINES)):
            gain = sum([link.score for link in links[n] if link.line >= first])
            if n > first and lines[n][0].y - lines[n - 1][0].y > limit.LOOSEST_LEADING * sheet.em:
                gain -= 1.5
            if gain < NEVER / 10 and n > first:
                break
            score += gain
            filled.update([chunk.first for chunk in lines[n]])
            total = score - _blankness(filled, count, lines[first][0])
            if n + 1 not in best or total > best[n + 1][0]:
                best[n + 1] = total, first
    starts = [end]
    while starts[-1] > start:
        starts.append(best[starts[-1]][1])
    return starts[:0:-1]


def _blankness(filled: set[int], columns: int, opening: Chunk) -> float:
    """How unlikely a row with these columns is. A stub alone is the heading of a section."""
    if len(filled) == 1:
        return (0.2 if opening.bold or opening.text[-1] == ":" else 0.7) if 0 in filled else 2.5
    return 1.5 * (1 - len(filled) / columns) + (0 if 0 in filled else 0.4)
