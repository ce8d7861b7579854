"""Parting the cells of crowded columns, which may be little more than a space apart."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from .. import thresholds as limit
from .. import wording
from ..phrases import Chunk, Line, PageText

#: The spaces between a chunk's words, each from x0 to x1.
Spaces = list[tuple[float, float]]


def cut_at_gutters(lines: list[Line], gutters: list[float], text: PageText) -> None:
    """Cut the chunks that run over a gutter, unless they span it."""
    starts = sorted([chunk.x0 for line in lines for chunk in line[1:]])
    for line, below in zip(lines, [*lines[1:], []], strict=True):
        parts = []
        for chunk in line:
            if len(chunk.words) == 1 or not (
                crossed := gutters[bisect_right(gutters, chunk.x0) : bisect_left(gutters, chunk.x1)]
            ):
                parts.append(chunk)
                continue
            spaces = [(text.rights[left], text.lefts[right]) for left, right in pairwise(chunk.words)]
            cuts = _cuts_over_numbers(chunk, spaces, below)
            if len(cuts) < max(len(crossed), 1 + (len(line) == 1)):
                cuts = _cuts_in_wide_spaces(chunk, spaces, crossed, starts, alone=len(line) == 1)
            runs = pairwise(sorted({0, *cuts, len(chunk.words)}))
            parts += [text.chunk(chunk.words[start:end], chunk.y, chunk.size, chunk.style) for start, end in runs]
        line[:] = parts


def _cuts_over_numbers(chunk: Chunk, spaces: Spaces, below: Line) -> list[int]:
    """Words that each end where a number ends below are the headings of those numbers."""
    ends = [other.x1 for other in below if other.number and chunk.x0 < other.x1 < chunk.x1 - chunk.size]
    return [n + 1 for n, (x0, _) in enumerate(spaces) if any(abs(x0 - end) < chunk.size / 8 for end in ends)]


def _cuts_in_wide_spaces(
    chunk: Chunk, spaces: Spaces, crossed: list[float], starts: list[float], alone: bool
) -> list[int]:
    """`starts` are where the table's chunks begin, in order. `alone` is whether this one has a line to itself."""
    least, slack = min(x1 - x0 for x0, x1 in spaces), chunk.size / 2
    numbers = chunk.number and not wording.THOUSANDS.fullmatch(chunk.text)
    cuts = []
    for x in crossed:
        n, (x0, x1) = min(enumerate(spaces), key=lambda space: abs(space[1][0] + space[1][1] - 2 * x))
        wide = x1 - x0 > limit.NUMBER_GAP * chunk.size
        flush = bisect_right(starts, x1 + slack / 10) - bisect_left(starts, x1 - slack / 10) > 1
        stands_out = wide and (len(spaces) == len(crossed) or x1 - x0 > 1.3 * least)
        if x0 - slack < x < x1 + slack and ((wide and flush) or (not alone and (stands_out or numbers))):
            cuts.append(n + 1)
    return cuts
