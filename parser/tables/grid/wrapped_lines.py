"""Rows where no rules part them: which lines go on with the cells above, and which start anew.

Each phrase and the next one down its column make a link, which scores above 0 if they read as one cell. The rows are
the division of the lines that keeps the best links and leaves the fewest blanks.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...text.numbers import MEASURE, OPEN_NUMBER, QUANTITY, VALUE
from ...text.scripts import UNSPACED
from ...text.sentences import OPEN_END
from .. import thresholds as limit
from ..phrases import Line, Phrase
from .grid import Grid

NEVER = -100.0


@dataclass(slots=True)
class Link:
    #: The line of the upper phrase.
    line: int
    step: float
    score: float
    #: Whether the file draws the lower phrase right after the upper one.
    in_turn: bool
    #: Whether it would do so too if it drew the table line by line.
    at_line_end: bool


def continuation(grid: Grid, above: Phrase, phrase: Phrase, capitalised: bool = True, spare: float = 0) -> float:
    """What wording and type say of a link.

    `capitalised` is whether the column's cells open with capitals, and `spare` how much wider it is than its text.
    """
    em, columns, opening = grid.em, grid.columns, phrase.text[0]
    if above.is_number and phrase.is_number and not OPEN_NUMBER.search(above.text):
        return NEVER
    score = 0.0
    if above.is_bold != phrase.is_bold or abs(above.size - phrase.size) > 0.2 * em:
        score -= 2
    left = columns.lefts[above.first]
    needed = above.x1 - above.x0 + min(above.x0 - left, em) + em / 4 + grid.text.rights[phrase.words[0]] - phrase.x0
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
    elif phrase.text == above.text or (opening.isdigit() and above.text[0].isdigit()):
        score -= 3
    elif phrase.is_number or above.is_number:
        score -= 1
    if OPEN_END.search(above.text[-6:]):
        score += 2.5
    elif not opening.islower():
        score -= 0.5 if above.text.istitle() and " " in above.text else 1.5 if above.text[-1] in ":." else 1
    return score


def _habits(grid: Grid, start: int) -> list[tuple[bool, float]]:
    """For each column, the last two arguments of `continuation`."""
    columns = grid.columns
    capitals, small = [0] * len(columns), [0] * len(columns)
    for line in grid.lines[start:]:
        for phrase in line:
            capitals[phrase.first] += phrase.text[0].isupper()
            small[phrase.first] += phrase.text[0].islower()
    spare = np.subtract([*columns.lefts[1:], grid.box.x1 + grid.em], columns.rights) - limit.USUAL_GUTTER * grid.em
    habits = zip(capitals, small, spare.clip(0).tolist(), strict=True)
    return [(3 * upper > lower, 0 if upper and lower else room) for upper, lower, room in habits]


def find_links(grid: Grid, start: int) -> list[list[Link]]:
    """For each line, the links that end in it. None crosses a rule or line `start`."""
    lines, em = grid.lines, grid.em
    links: list[list[Link]] = [[] for _ in lines]
    last: dict[int, tuple[int, Phrase]] = {}
    habits = _habits(grid, start)
    # Cells seldom wrap in step: where nearly every line is full, every line is a row.
    regular = sum(len(line) == len(habits) for line in lines[start:]) > 0.85 * (len(lines) - start)
    for n in range(start, len(lines)):
        if grid.ruled[n]:
            last = {}
        for phrase in lines[n]:
            line, above = last.get(phrase.first, (n, phrase))
            if line < n:
                score = continuation(grid, above, phrase, *habits[phrase.first])
                score -= (above.last != phrase.last) + (regular and len(lines[n]) == len(habits))
                if phrase.first == 0:
                    score += _indentation(grid, above, phrase, n)
                    score -= 1.5 * (phrase.text[0].isupper() and _has_a_value(lines[line]) and _has_a_value(lines[n]))
                elif _is_own_measure(phrase, above, lines[n]):
                    score = NEVER
                in_turn = above.words[-1] + 1 == phrase.words[0]
                at_line_end = above is lines[line][-1] and phrase is lines[n][0] and line == n - 1
                links[n].append(Link(line, phrase.y - above.y, score, in_turn, at_line_end))
            last[phrase.first] = n, phrase
    _weigh_spacing(links, [b[0].y - a[0].y for a, b in pairwise(lines[start:])], em)
    if grid.text.page.fonts is not None:  # only a text layer has an order of drawing
        _weigh_drawing_order(links, lines[start:])
    return links


def _weigh_drawing_order(links: list[list[Link]], lines: list[Line]) -> None:
    """Most programs draw a table cell by cell, which tells where each cell ends. Some go by lines or by columns."""
    every = [link for ending in links for link in ending]
    wraps = [link for link in every if link.in_turn and not link.at_line_end]
    if not wraps or any(link.score < NEVER / 2 for link in wraps):
        return
    # Between two rows that are drawn one after the other, the file returns from the last column to the first.
    ends = {phrase.words[-1] for line in lines for phrase in line if phrase.first > 0}
    if not any(line[0].first == 0 and line[0].words[0] - 1 in ends for line in lines):
        return
    for link in every:
        link.score += -3 if not link.in_turn else 0 if link.at_line_end else 4


def _is_own_measure(phrase: Phrase, above: Phrase, line: Line) -> bool:
    """A bound with its unit, under another value and beside a label of its own, as on a data sheet."""
    is_labelled = line[0].first == 0 and line[0].text[0].isupper() and not phrase.is_number
    return bool(is_labelled and MEASURE.match(phrase.text) and (MEASURE.match(above.text) or VALUE.match(above.text)))


def _has_a_value(line: Line) -> bool:
    return len(line) > 1 and line[-1].text[0] != "(" and QUANTITY.match(line[-1].text) is not None


def _indentation(grid: Grid, above: Phrase, phrase: Phrase, n: int) -> float:
    """The rest of a stub may hang. Rows under a heading are indented too, but there are more of them."""
    slack = grid.em / 4
    if abs(phrase.x - above.x) < slack or abs(phrase.x1 - above.x1) < slack or abs(phrase.x0 - above.x0) < slack:
        return 0
    if phrase.x0 < above.x0:
        return -1 if phrase.text[0].islower() else -2
    if phrase.text[0].isupper() and len(grid.lines[n]) > 1:
        alike = [own for own in grid.lines[max(n - 8, 0) : n + 8] if own[1:] and abs(own[0].x0 - phrase.x0) < slack]
        if len(alike) > 2:
            return -1.5
    following = next((line[0] for line in grid.lines[n + 1 : n + 4] if line[0].first == 0), None)
    return 0.75 if following is None or following.x0 < phrase.x0 - slack else 0 if phrase.text[0].islower() else -0.5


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


def divide(grid: Grid, links: list[list[Link]], start: int, end: int) -> list[int]:
    """The first line of each row among lines `start` to `end`."""
    lines, count = grid.lines, len(grid.columns)
    best = {start: (0.0, start)}
    for first in range(start, end):
        score = best[first][0]
        if first > start and lines[first][0].y - lines[first - 1][0].y < limit.INTERLEAVED * grid.em:
            score -= 2.5
        filled: set[int] = set()
        for n in range(first, min(end, first + limit.MOST_ROW_LINES)):
            gain = sum([link.score for link in links[n] if link.line >= first])
            if n > first and lines[n][0].y - lines[n - 1][0].y > limit.LOOSEST_LEADING * grid.em:
                gain -= 1.5
            if gain < NEVER / 10 and n > first:
                break
            score += gain
            filled.update([phrase.first for phrase in lines[n]])
            total = score - _blankness(filled, count, lines[first][0])
            if n + 1 not in best or total > best[n + 1][0]:
                best[n + 1] = total, first
    starts = [end]
    while starts[-1] > start:
        starts.append(best[starts[-1]][1])
    return starts[:0:-1]


def _blankness(filled: set[int], columns: int, opening: Phrase) -> float:
    """How unlikely a row with these columns is. A stub alone is the heading of a section."""
    if len(filled) == 1:
        return (0.2 if opening.is_bold or opening.text[-1] == ":" else 0.7) if 0 in filled else 2.5
    return 1.5 * (1 - len(filled) / columns) + (0 if 0 in filled else 0.4)
