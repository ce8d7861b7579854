"""Rulings and the edges of shading, joined into long ones."""

from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..content import Floats, Indices, PageContent
from ..document import Box
from .arrays import as_array
from .rows import runs

# In ems.
SEAM = 0.03  # between two pieces of one shading
SAME_LINE = 0.2  # between the pieces of one ruling, sideways
DASH_GAP = 0.4  # between the pieces of one ruling, lengthways
SHORTEST_RULING = 0.7

MOST_FILLS = 5000  # more rectangles than this are a picture


class Ruling(NamedTuple):
    """A horizontal ruling at height `at` from x = `start` to `end`, or a vertical one likewise."""

    at: float
    start: float
    end: float


class Rulings(NamedTuple):
    """Both lists are sorted."""

    horizontal: list[Ruling]
    vertical: list[Ruling]

    def as_boxes(self) -> Floats:
        level = [(start, at, end, at) for at, start, end in self.horizontal]
        return as_array(level + [(at, start, at, end) for at, start, end in self.vertical])

    def within(self, box: Box, margin: float) -> "Rulings":
        x0, y0, x1, y1 = box
        return Rulings(_clip(self.horizontal, y0, y1, x0, x1, margin), _clip(self.vertical, x0, x1, y0, y1, margin))

    def without(self, boxes: list[Box], margin: float) -> "Rulings":
        """Without those of tables within a table."""
        inner = {ruling for box in boxes for ruling in _inside(self.horizontal, box.y0, box.y1, box.x0, box.x1, margin)}
        walls = {ruling for box in boxes for ruling in _inside(self.vertical, box.x0, box.x1, box.y0, box.y1, margin)}
        return (
            Rulings([r for r in self.horizontal if r not in inner], [r for r in self.vertical if r not in walls])
            if boxes
            else self
        )


def _inside(rulings: list[Ruling], low: float, high: float, start: float, end: float, margin: float) -> list[Ruling]:
    return [
        own
        for own in _clip(rulings, low, high, start, end, margin)
        if own.start > start - margin and own.end < end + margin
    ]


def _clip(rulings: list[Ruling], low: float, high: float, start: float, end: float, margin: float) -> list[Ruling]:
    near = rulings[bisect_left(rulings, (low - margin,)) : bisect_left(rulings, (high + margin,))]
    return [ruling for ruling in near if ruling.start < end - margin and ruling.end > start + margin]


def walls_between(vertical: list[Ruling], x0: float, x1: float, y: float) -> list[float]:
    """Where vertical rulings cross a row between two places."""
    near = vertical[bisect_left(vertical, (x0,)) : bisect_left(vertical, (x1,))]
    return [x for x, top, bottom in near if top < y < bottom]


def find_rulings(page: PageContent, em: float) -> Rulings:
    rulings = page.rulings
    if not len(rulings) and not len(page.fills):
        return Rulings([], [])
    x0, y0, x1, y1 = rulings.T
    lying = x1 - x0 >= y1 - y0
    horizontal = np.array([(y0 + y1) / 2, x0, x1]).T[lying]
    vertical = np.array([(x0 + x1) / 2, y0, y1]).T[~lying]
    if 0 < len(page.fills) <= MOST_FILLS:
        tops, sides = shading_edges(page.fills, page.fill_colours, em)
        horizontal, vertical = np.concatenate([horizontal, tops]), np.concatenate([vertical, sides])
    return Rulings(_join(horizontal, em), _join(vertical, em))


def shading_edges(fills: Floats, colours: Indices | None, em: float) -> tuple[Floats, Floats]:
    """Where the colour changes. A shaded cell is often painted in many pieces, whose seams do not show."""
    xs, columns = _snap(fills[:, 0::2], SEAM * em)
    ys, rows = _snap(fills[:, 1::2], SEAM * em)
    canvas = np.full((len(ys) + 1, len(xs) + 1), -1, np.intp)
    paints = [0] * len(fills) if colours is None else colours.tolist()
    for (left, right), (top, bottom), paint in zip((columns + 1).tolist(), (rows + 1).tolist(), paints, strict=True):
        canvas[top:bottom, left:right] = paint
    return _changes(canvas, ys, xs), _changes(canvas.T, xs, ys)


def _snap(values: Floats, tolerance: float) -> tuple[Floats, Indices]:
    """The distinct values, and which of them each value is."""
    ordered = np.sort(values, axis=None)
    distinct = ordered[np.append(True, ordered[1:] - ordered[:-1] > tolerance)]
    return distinct, np.searchsorted(distinct, values, "right") - 1


def _changes(canvas: Indices, positions: Floats, along: Floats) -> Floats:
    differs = canvas[1:] != canvas[:-1]
    lines, ends = (differs[:, 1:] != differs[:, :-1]).nonzero()
    return np.array([positions[lines[::2]], along[ends[::2]], along[ends[1::2]]]).T


def _join(pieces: Floats, em: float) -> list[Ruling]:
    """Pieces on one line that nearly touch become one ruling, and so does a double rule."""
    lines = runs(sorted(pieces.tolist()), lambda last, piece: piece[0] - last[0] <= SAME_LINE * em)
    rulings = [ruling for line in lines for ruling in _join_along(line, em)]
    return sorted([ruling for ruling in rulings if ruling.end - ruling.start > SHORTEST_RULING * em])


def _join_along(pieces: list[list[float]], em: float) -> Iterator[Ruling]:
    """A ruling lies where its pieces do, weighted by their lengths."""
    pieces.sort(key=itemgetter(1))
    gap, least = DASH_GAP * em, 1e-9 * em
    _, first, reached = pieces[0]
    moment = weight = 0.0
    for at, start, end in pieces:
        if start - reached > gap:
            yield Ruling(moment / weight, first, reached)
            first, moment, weight = start, 0.0, 0.0
        if end > reached:
            reached = end
        moment += at * (end - start + least)
        weight += end - start + least
    yield Ruling(moment / weight, first, reached)
