"""The gutters in a table's text: white space that parts columns where no ruling does."""

from bisect import bisect_left
from itertools import accumulate, pairwise

import numpy as np

from ...content import Floats
from ...text.markers import MARKER
from .. import thresholds as limit
from ..phrases import Line, Phrase

Pair = tuple[Phrase, Phrase, int]


def find_gutters(lines: list[Line], walls: list[float], ruled: list[bool], em: float) -> list[float]:
    """The fewest places that lie in the gaps of the most lines, and that little text crosses.

    `walls` are where rulings already part columns, and `ruled` says for each line whether any runs through it.
    """
    pairs = [(*pair, n) for n, own in enumerate(pairwise([*lines, []])) for pair in _neighbours(*own, em)]
    gaps = [gap for gap in pairs if bisect_left(walls, gap[0].x) == bisect_left(walls, gap[1].x)]
    if not gaps:
        return []
    places, narrowness, crossings = _valleys(lines)
    # For each gap that no gutter serves yet: its number, its first place, and the place after its last.
    open_gaps = np.c_[: len(gaps), np.searchsorted(places, [(left.x1, right.x0) for left, right, _ in gaps])]
    open_gaps = open_gaps[open_gaps[:, 1] < open_gaps[:, 2]].T
    # Where each phrase that shares its line starts and ends, and its line.
    cells = np.array([(p.x0, p.x1, n) for n, line in enumerate(lines) if len(line) > 1 for p in line])
    cells = cells.reshape(-1, 3).T.copy()
    gutters: list[float] = []
    every, untried, penalties = np.arange(len(places)), np.ones(len(places), bool), 1.5 * np.array(crossings)
    while open_gaps.size:
        numbers, firsts, ends = open_gaps
        served = np.sort(firsts).searchsorted(every, "right") - np.sort(ends).searchsorted(every, "right")
        ranked = np.lexsort((narrowness, penalties - served))
        for place in ranked[(untried & (served > 0))[ranked]].tolist():
            untried[place], here = False, (firsts <= place) & (place < ends)
            own = [gaps[n] for n in numbers[here].tolist()]
            if 2 * sum([ruled[n] for _, _, n in own]) > len(own):
                wanted = _parts_a_ruled_column(own, crossings[place], walls, places[place], lines)
            else:
                wanted = _parts_columns(own, crossings[place], places[place], cells, len(lines), em)
            if wanted:
                gutters.append(places[place])
                open_gaps = open_gaps[:, ~here]
                break
        else:
            break
    return gutters


def _neighbours(line: Line, below: Line, em: float) -> list[tuple[Phrase, Phrase]]:
    """Cells that are centred on each other have no line in common, so look at the next line too."""
    pairs = list(pairwise(line))
    if below and below[0].y - line[0].y < limit.INTERLEAVED * em:
        both = sorted(line + below, key=lambda phrase: phrase.x0)
        pairs += [(a, b) for a, b in pairwise(both) if (a in line) != (b in line) and b.x0 - a.x1 > em]
    return pairs


def _valleys(lines: list[Line]) -> tuple[list[float], Floats, list[float]]:
    """The places where one phrase has ended and the next has not begun, how narrow each is, and what crosses it."""
    events = []
    for line in lines:
        weight = 1.0 if len(line) > 1 else 0.5  # a line to itself is often a heading
        for phrase in line:
            events += [(phrase.x0, weight), (phrase.x1, -weight)]
    events.sort()
    cover = accumulate([step for _, step in events])
    valleys = [(a, b, n) for ((a, down), (b, up)), n in zip(pairwise(events), cover, strict=False) if down < 0 < up]
    return [(a + b) / 2 for a, b, _ in valleys], np.array([a - b for a, b, _ in valleys]), [n for _, _, n in valleys]


def _parts_columns(gaps: list[Pair], crossing: float, x: float, cells: Floats, lines: int, em: float) -> bool:
    if len(gaps) > max(crossing, 1):
        return True
    # Headings that span may outnumber the gaps, but they lie above them.
    start = min(n for _, _, n in gaps)
    if 2 * start > lines and not any(right.is_number for _, right, _ in gaps):
        start = 0
    if len(gaps) == 1 and (crossing > 2 or gaps[0][1].x0 - gaps[0][0].x1 <= limit.LONE_GAP * em):
        return False
    return 2 * int(np.count_nonzero((cells[0] < x) & (x < cells[1]) & (cells[2] >= start))) <= len(gaps)


def _parts_a_ruled_column(gaps: list[Pair], crossing: float, walls: list[float], x: float, lines: list[Line]) -> bool:
    """Where the author drew the columns, justified text and lists leave gaps that mean nothing."""
    if len(gaps) < 2 or 2 * crossing > len(gaps) + 2:
        return False
    if 2 * sum(bool(MARKER.fullmatch(left.text)) and not right.is_number for left, right, _ in gaps) > len(gaps):
        return False
    column = bisect_left(walls, x)
    inside = sum(any(bisect_left(walls, phrase.x) == column for phrase in line) for line in lines)
    if 2 * sum(right.is_number for _, right, _ in gaps) >= len(gaps):
        headed = any(not right.is_number or not left.is_number for left, right, _ in gaps)
        bracketed = all(right.text[0] in "([" for _, right, _ in gaps)
        return 2 * len(gaps) >= inside and (headed or len(gaps) > 2) and not bracketed
    return len(gaps) > 2 and 3 * crossing <= len(gaps) and 2 * len(gaps) >= inside
