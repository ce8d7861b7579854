"""Rulings and the edges of shading, joined into long strokes."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..content import Floats, Indices, PageContent
from ..document import Box
from . import thresholds as limit


class Stroke(NamedTuple):
    """A level stroke at height `at` from x = `start` to `end`, or a plumb one likewise."""

    at: float
    start: float
    end: float


@dataclass(slots=True)
class Strokes:
    """Both lists are sorted."""

    level: list[Stroke]
    plumb: list[Stroke]

    def within(self, box: Box, margin: float) -> "Strokes":
        x0, y0, x1, y1 = box
        return Strokes(_clip(self.level, y0, y1, x0, x1, margin), _clip(self.plumb, x0, x1, y0, y1, margin))


def _clip(strokes: list[Stroke], low: float, high: float, start: float, end: float, margin: float) -> list[Stroke]:
    near = strokes[bisect_left(strokes, (low - margin,)) : bisect_left(strokes, (high + margin,))]
    return [stroke for stroke in near if stroke.start < end - margin and stroke.end > start + margin]


def find_strokes(page: PageContent, typed: list[Box], em: float) -> Strokes:
    """`typed` are the boxes of rules made of characters."""
    rulings = np.concatenate([page.rulings, typed]) if typed else page.rulings
    if not len(rulings) and not len(page.fills):
        return Strokes([], [])
    x0, y0, x1, y1 = rulings.T
    lying = x1 - x0 >= y1 - y0
    level = np.array([(y0 + y1) / 2, x0, x1]).T[lying]
    plumb = np.array([(x0 + x1) / 2, y0, y1]).T[~lying]
    if 0 < len(page.fills) <= limit.MOST_FILLS:
        tops, sides = shading_edges(page.fills, page.fill_colours, em)
        level, plumb = np.concatenate([level, tops]), np.concatenate([plumb, sides])
    return Strokes(_join(level, em), _join(plumb, em))


def shading_edges(fills: Floats, colours: Indices | None, em: float) -> tuple[Floats, Floats]:
    """Where the colour changes. A shaded cell is often painted in many pieces, whose seams do not show."""
    xs, columns = _snap(fills[:, 0::2], limit.SEAM * em)
    ys, rows = _snap(fills[:, 1::2], limit.SEAM * em)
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


def _join(pieces: Floats, em: float) -> list[Stroke]:
    """Pieces on one line that nearly touch become one stroke, and so does a double rule."""
    lines: list[list[list[float]]] = []
    last, apart = float("-inf"), limit.SAME_LINE * em
    for piece in sorted(pieces.tolist()):
        if piece[0] - last > apart:
            lines.append([])
        lines[-1].append(piece)
        last = piece[0]
    strokes = [stroke for line in lines for stroke in _join_along(line, em)]
    return sorted([stroke for stroke in strokes if stroke.end - stroke.start > limit.SHORTEST_STROKE * em])


def _join_along(pieces: list[list[float]], em: float) -> Iterator[Stroke]:
    """A stroke lies where its pieces do, weighted by their lengths."""
    pieces.sort(key=itemgetter(1))
    gap, least = limit.DASH_GAP * em, 1e-9 * em
    _, first, reached = pieces[0]
    moment = weight = 0.0
    for at, start, end in pieces:
        if start - reached > gap:
            yield Stroke(moment / weight, first, reached)
            first, moment, weight = start, 0.0, 0.0
        if end > reached:
            reached = end
        moment += at * (end - start + least)
        weight += end - start + least
    yield Stroke(moment / weight, first, reached)
