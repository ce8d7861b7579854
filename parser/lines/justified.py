"""Justified lines whose spaces are stretched as wide as a gutter, as happens in narrow columns."""

from itertools import pairwise

from ..content import Floats
from ..text import markers as cues
from .spans import Fragment

# In font sizes.
REACH = 12.0  # to a line that shows the column's margins
FLUSH = 0.15
DEEPEST_INDENT = 3.0
UNEVEN = 0.15  # between the widest space of a line and its narrowest


def join_stretched(fragments: list[Fragment], boxes: Floats) -> list[Fragment]:
    """Evenly spaced words from margin to margin of a column are one line. Fragments are sorted from the top."""
    gone: set[Fragment] = set()
    for index, (one, other) in enumerate(pairwise(fragments)):
        if len(one.words) > 1 or len(other.words) > 1 or abs(other.y1 - one.y1) > FLUSH * one.size or one in gone:
            continue
        if not (one.text[0].islower() or other.text[0].islower()):
            continue  # more likely cells
        if row := _stretched_row(one, [f for f in _around(fragments, index) if f not in gone], boxes):
            for fragment in row[1:]:
                row[0].absorb(fragment)
            gone.update(row[1:])
    return [fragment for fragment in fragments if fragment not in gone] if gone else fragments


def _around(fragments: list[Fragment], index: int) -> list[Fragment]:
    one, first, end = fragments[index], index, index + 1
    while first and one.y0 - fragments[first - 1].y1 < REACH * one.size:
        first -= 1
    while end < len(fragments) and fragments[end].y0 - one.y1 < REACH * one.size:
        end += 1
    return fragments[first:end]


def _stretched_row(word: Fragment, nearby: list[Fragment], boxes: Floats) -> list[Fragment]:
    slack = FLUSH * word.size
    beside = [f for f in nearby if abs(f.y1 - word.y1) < 0.4 * word.size]
    for line in nearby:
        if len(line.words) < 3 or not line.x0 - slack < word.x0 < line.x1 or abs(line.size - word.size) > slack:
            continue
        row = sorted((f for f in beside if f.x1 > line.x0 and f.x0 < line.x1), key=lambda fragment: fragment.x0)
        if len(row) < 2 or abs(row[-1].x1 - line.x1) > slack or abs(row[0].x0 - line.x0) > DEEPEST_INDENT * word.size:
            continue
        own = boxes[[index for fragment in row for index in fragment.words]]
        spaces = own[1:, 0] - own[:-1, 2]
        if len(spaces) > 1 and cues.MARKER_ALONE.match(row[0].text.partition(" ")[0]):
            spaces = spaces[1:]
        if spaces.max() - spaces.min() < UNEVEN * word.size:
            return row
    return []
