"""Parting the cells of crowded columns, which may be little more than a space apart."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from ..evidence.scores import Evidence
from ..geometry.gutters import Gap
from ..text.numbers import SPACED_THOUSANDS
from . import thresholds as limit
from .phrases import Line, Phrase, phrase_of

#: The words of a phrase that each start a new one.
Cuts = list[int]


def cut_under_headings(lines: list[Line], evidence: Evidence) -> list[Line]:
    """Where every line has a word that starts exactly under a heading, a column starts, however slight the gap."""
    for heading in lines[0][1:] if len(lines) > 3 else ():
        x, slack = heading.x0, heading.size / 10
        crossing = [phrase for line in lines[1:] for phrase in line if phrase.x0 + slack < x < phrase.x1]
        if len(crossing) < max(3, 0.6 * (len(lines) - 1)):
            continue
        cuts = {
            p: next(
                (n for n, word in enumerate(p.words) if abs(evidence.upright.content.boxes.item(word, 0) - x) < slack),
                0,
            )
            for p in crossing
        }
        if all(cuts.values()):
            lines = [
                [part for phrase in line for part in _cut(phrase, cuts.get(phrase, 0), evidence)] for line in lines
            ]
    return lines


def _cut(phrase: Phrase, at: int, evidence: Evidence) -> Line:
    return [phrase_of(words, phrase, evidence) for words in (phrase.words[:at], phrase.words[at:])] if at else [phrase]


def cut_at_gutters(lines: list[Line], gutters: list[float], evidence: Evidence) -> list[Line]:
    """Cut the phrases that run over a gutter, unless they span it."""
    starts = sorted([phrase.x0 for line in lines for phrase in line[1:]])
    cut: list[Line] = [[] for _ in lines]
    boxes = evidence.upright.content.boxes
    for line, below, parts in zip(lines, [*lines[1:], []], cut, strict=True):
        for phrase in line:
            crossed = phrase.words[1:] and gutters[bisect_right(gutters, phrase.x0) : bisect_left(gutters, phrase.x1)]
            if not crossed:
                parts.append(phrase)
                continue
            spaces = [(boxes.item(left, 2), boxes.item(right, 0)) for left, right in pairwise(phrase.words)]
            cuts = _cuts_over_cells(phrase, spaces, below)
            if len(cuts) < max(len(crossed), 1 + (len(line) == 1)):
                cuts = _cuts_in_wide_spaces(phrase, spaces, crossed, starts, alone=len(line) == 1)
            ends = sorted({0, *cuts, len(phrase.words)})
            parts += [phrase_of(phrase.words[start:end], phrase, evidence) for start, end in pairwise(ends)]
    return cut


def _cuts_over_cells(phrase: Phrase, spaces: list[Gap], below: Line) -> Cuts:
    """Words that each end where a number ends below, or start just where a cell starts, are the headings of those."""
    ends = [other.x1 for other in below if other.is_number and phrase.x0 < other.x1 < phrase.x1 - phrase.size]
    over_ends = [n + 1 for n, (x0, _) in enumerate(spaces) if any(abs(x0 - end) < phrase.size / 8 for end in ends)]
    over_starts = [n + 1 for n, (_, x1) in enumerate(spaces) if any(abs(x1 - p.x0) < phrase.size / 30 for p in below)]
    return max(over_ends, over_starts, key=len)


def _cuts_in_wide_spaces(phrase: Phrase, spaces: list[Gap], xs: list[float], starts: list[float], alone: bool) -> Cuts:
    """`xs` are the gutters that it crosses, `starts` where phrases begin, and `alone` if it has a line to itself."""
    least, slack = min(x1 - x0 for x0, x1 in spaces), phrase.size / 2
    numbers = phrase.is_number and not SPACED_THOUSANDS.fullmatch(phrase.text)
    cuts = []
    for x in xs:
        n, (x0, x1) = min(enumerate(spaces), key=lambda space: abs(space[1][0] + space[1][1] - 2 * x))
        wide = x1 - x0 > limit.NUMBER_GAP * phrase.size
        flush = bisect_right(starts, x1 + slack / 10) - bisect_left(starts, x1 - slack / 10) > 1
        stands_out = wide and (len(spaces) == len(xs) or x1 - x0 > 1.3 * least)
        if x0 - slack < x < x1 + slack and ((wide and flush) or (not alone and (stands_out or numbers))):
            cuts.append(n + 1)
    return cuts
