"""Justified lines whose spaces are stretched as wide as a gutter, as happens in narrow columns."""

from functools import reduce
from itertools import pairwise

from ..content import Floats
from ..geometry.neighbours import Neighbours
from ..geometry.rows import SAME_ROW, left_edge
from ..text.markers import MARKER
from ..text.sentences import ends_sentence
from .spans import Span, joined

# In font sizes.
REACH = 12.5  # to a line that shows the column's margins
FLUSH = 0.15
DEEPEST_INDENT = 3.0
UNEVEN = 0.15  # between the widest space of a line and its narrowest


def join_stretched(spans: list[Span], boxes: Floats) -> list[Span]:
    """Evenly spaced words from margin to margin of a column are one line. Spans are sorted from the top."""
    words = [
        one
        for one, other in pairwise(spans)
        if len(one.words) == 1 == len(other.words) and abs(other.y1 - one.y1) <= FLUSH * one.size
        if one.text[0].islower() or other.text[0].islower()  # else they are more likely cells
    ]
    if not words:
        return spans
    neighbours, current = Neighbours(spans), dict[int, Span | None](enumerate(spans))
    places = {span: n for n, span in enumerate(spans)}
    for word in words:
        if current[places[word]] is word and (row := _stretched_row(word, neighbours, current, boxes)):
            whole = reduce(joined, row.values())
            current |= dict.fromkeys(row) | {next(iter(row)): whole}
    return [span for span in current.values() if span]


def _stretched_row(word: Span, spans: Neighbours[Span], now: dict[int, Span | None], boxes: Floats) -> dict[int, Span]:
    """Its parts from the left, by their places among the spans."""
    size, slack = word.size, FLUSH * word.size
    reach = REACH * size
    for line in map(now.get, spans.indices(word.x0, word.y0 - reach, word.x0 + slack, word.y1 + reach)):
        if not line or len(line.words) < 3 or abs(line.size - size) > slack:
            continue
        near = {span: n for n in spans.indices(line.x0, word.y0 - size, line.x1, word.y1 + size) if (span := now[n])}
        row = sorted((span for span in near if abs(span.y1 - word.y1) < SAME_ROW * size), key=left_edge)
        if len(row) < 2 or abs(row[-1].x1 - line.x1) > slack or abs(row[0].x0 - line.x0) > DEEPEST_INDENT * size:
            continue
        own = boxes[[index for span in row for index in span.words]]
        spaces = own[1:, 0] - own[:-1, 2]
        if len(spaces) > 1 and MARKER.match(row[0].text.partition(" ")[0]):
            spaces = spaces[1:]
        is_last = len(spaces) == 1 and ends_sentence(row[-1].text)  # which is never stretched: these are two cells
        if spaces.max() - spaces.min() < UNEVEN * size and not is_last:
            return {near[span]: span for span in row}
    return {}
