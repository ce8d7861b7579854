"""The gutters in a table's text: white space that parts columns where no ruling does."""

from bisect import bisect_left
from itertools import accumulate, pairwise

import numpy as np

from ..content import Floats
from ..evidence.neighbours import AFTER
from ..evidence.network import Relation, SpanRole
from ..evidence.scores import Evidence
from . import thresholds as limit
from .phrases import Line, Phrase

# Log odds.
LOUDEST = 4.0  # that one line adds to a gutter
CROSSING = 3.0  # that a cell takes from a gutter which it lies across
DRAWN = 0.4  # of a crossing, for each line of a column that is ruled
NUMBERS, WORDS = 3.0, 1.0  # for two phrases that were cut from one span


def find_gutters(lines: list[Line], walls: list[float], is_ruled: bool, evidence: Evidence, em: float) -> list[float]:
    """The fewest places that part the phrases which the evidence puts in different columns, and that little crosses.

    `walls` are where rulings already part columns.
    """
    pairs = [pair for own in pairwise([*lines, []]) for pair in _neighbours(*own, em)]
    gaps = [gap for gap in pairs if bisect_left(walls, gap[0].x) == bisect_left(walls, gap[1].x)]
    if not gaps:
        return []
    places, narrowness, crossings = _valleys(lines, evidence)
    same = {
        (a, b): score for a, b, score in evidence.links(Relation.SAME_COLUMN, range(AFTER), {a.span for a, _ in gaps})
    }
    votes = np.array(
        [-same.get((a.span, b.span), -NUMBERS if a.is_number and b.is_number else -WORDS) for a, b in gaps]
    )
    votes = votes.clip(-LOUDEST, LOUDEST)
    firsts, ends = np.searchsorted(places, [(left.x1, right.x0) for left, right in gaps]).T
    gutters, is_open = [], firsts < ends
    if is_ruled:  # where the author drew the columns, a few gaps mean nothing
        filled = np.bincount(
            [n for line in lines for n in {bisect_left(walls, p.x) for p in line}], minlength=len(walls) + 1
        )
        crossings += DRAWN * filled[np.searchsorted(walls, places)].clip(3)
    while is_open.any():
        steps = [np.bincount(own[is_open], votes[is_open], len(places) + 1) for own in (firsts, ends)]
        scores = ((steps[0] - steps[1]).cumsum()[:-1] - CROSSING * crossings).round(3)
        if scores[best := np.lexsort((narrowness, -scores))[0]] <= WORDS:
            break
        gutters.append(places[best])
        is_open &= (best < firsts) | (best >= ends)
    return gutters


def _neighbours(line: Line, below: Line, em: float) -> list[tuple[Phrase, Phrase]]:
    """Cells that are centred on each other have no line in common, so look at the next line too."""
    pairs = list(pairwise(line))
    if below and below[0].y - line[0].y < limit.INTERLEAVED * em:
        both = sorted(line + below, key=lambda phrase: phrase.x0)
        pairs += [(a, b) for a, b in pairwise(both) if (a in line) != (b in line) and b.x0 - a.x1 > em]
    return pairs


def _valleys(lines: list[Line], evidence: Evidence) -> tuple[list[float], Floats, Floats]:
    """The places where one phrase has ended and the next has not begun, how narrow each is, and what crosses it."""
    events, headers = [], evidence.shares[:, SpanRole.HEADER_CELL]
    for line in lines:
        for phrase in line:  # a heading may span columns, and so may a line to itself
            weight = (1.0 if len(line) > 1 else 0.4) * (1 - 0.8 * headers.item(phrase.span))
            events += [(phrase.x0, weight), (phrase.x1, -weight)]
    events.sort()
    cover = accumulate([step for _, step in events])
    valleys = [(a, b, n) for ((a, down), (b, up)), n in zip(pairwise(events), cover, strict=False) if down < 0 < up]
    return (
        [(a + b) / 2 for a, b, _ in valleys],
        np.array([a - b for a, b, _ in valleys]),
        np.array([n for *_, n in valleys]),
    )
