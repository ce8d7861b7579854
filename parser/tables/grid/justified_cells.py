"""Mending the lines of justified cells, whose stretched spaces look like gutters."""

from functools import reduce
from itertools import pairwise

from ...text.sentences import OPEN_END
from .. import thresholds as limit
from ..phrases import Line, Phrase


def close_stretched_spaces(lines: list[Line], walls: list[float], em: float) -> list[Line]:
    """Join the pieces of each line that is known to wrap within one cell."""
    by_first_word = {phrase.words[0]: phrase for line in lines for phrase in line}
    closed = [list(line) for line in lines]
    for line in closed:
        end = len(line) - 1
        while end > 0:
            sequel = by_first_word.get(line[end].words[-1] + 1)
            start = end
            if sequel and limit.INTERLEAVED * em < sequel.y - line[end].y < limit.LOOSEST_LEADING * em:
                start = _start_of_cell(line, end, sequel, walls, em)
                line[start : end + 1] = [reduce(Phrase.followed_by, line[start : end + 1])]
            end = start - 1
    return closed


def _start_of_cell(line: Line, end: int, sequel: Phrase, walls: list[float], em: float) -> int:
    """`sequel` is drawn right after phrase `end`, on the next line: the cell begins above it, or the row does."""
    start = end
    while start > 0 and line[start].x0 > sequel.x0 + em / 4 and line[start - 1].words[-1] + 1 == line[start].words[0]:
        start -= 1
    pieces = line[start : end + 1]
    if start == end or abs(pieces[0].x0 - sequel.x0) > 1.5 * em or sequel.x1 > pieces[-1].x1 + em / 4:
        return end
    if any(piece.is_number for piece in pieces) or any(pieces[0].x < x < pieces[-1].x for x in walls):
        return end
    gaps = [right.x0 - left.x1 for left, right in pairwise(pieces)]
    if max(gaps) - min(gaps) > em / 4:
        return end
    row_goes_on = end + 1 < len(line) and line[end + 1].words[0] > sequel.words[0]
    sentence_goes_on = start > 0 and (OPEN_END.search(pieces[-1].text) or _is_lower_case(pieces, sequel))
    return start if row_goes_on or sentence_goes_on else end


def _is_lower_case(pieces: Line, sequel: Phrase) -> bool:
    return sequel.text[0].islower() and pieces[0].text[0].isupper() and pieces[1].text[0].islower()
