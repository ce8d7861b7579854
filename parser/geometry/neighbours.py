"""Finding the shapes near a place, in a time that does not grow with the page."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Generic

import numpy as np

from ..content import Flags, Floats, Indices
from .arrays import as_array, bounds, centres, meeting
from .boxes import Shape, corners
from .rows import S

FEW = 300  # shapes, among which a whole band of the page is searched as quickly
FEW_PAIRS = 20_000
STRIP = 18  # usual heights of a shape


def meeting_pairs(boxes: Floats, others: Floats) -> tuple[Indices, Indices]:
    """Each box and other box that overlap, as two arrays of indices, sorted by the first and then the second."""
    pending, found = [(np.arange(len(boxes)), np.arange(len(others)))], []
    while pending:
        own, near = pending.pop()
        if len(own) * len(near) <= FEW_PAIRS or len(own) < 2:
            (x0, y0, x1, y1), (left, top, right, bottom) = boxes[own].T[:, :, None], others[near].T
            rows, columns = ((left < x1) & (top < y1) & (right > x0) & (bottom > y0)).nonzero()
            found.append((own[rows], near[columns]))
            continue
        middles = centres(boxes[own])
        for half in np.array_split(own[middles[:, np.ptp(middles, axis=0).argmax()].argsort()], 2):
            pending.append((half, near[meeting(others[near], bounds(boxes[half]))]))
    first, second = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((second, first))
    return first[order], second[order]


def meeting_each(boxes: Floats, others: Floats) -> list[Indices]:
    """For each box, the other boxes that overlap it."""
    first, second = meeting_pairs(boxes, others)
    return [second[start:end] for start, end in pairwise(first.searchsorted(np.arange(len(boxes) + 1)).tolist())]


def lie_within(boxes: Floats, areas: Floats) -> Flags:
    """Which boxes lie inside one of many areas."""
    own, near = meeting_pairs(boxes + np.array([-1, -1, 1, 1]), areas)
    is_inside = ((boxes[own, :2] >= areas[near, :2]) & (boxes[own, 2:] <= areas[near, 2:])).all(axis=1)
    return np.isin(np.arange(len(boxes)), own[is_inside])


def shapes_near(shapes: Sequence[Shape], others: Sequence[S], reach: float) -> list[list[S]]:
    """For each shape, the others that come within reach of it, in their order."""
    if not shapes:
        return []
    areas = as_array(map(corners, shapes)) + np.array([-reach, -reach, reach, reach])
    return [[others[n] for n in near.tolist()] for near in meeting_each(areas, as_array(map(corners, others)))]


class Neighbours(Generic[S]):
    """Shapes that come from the top, filed under each upright strip of the page that they reach into."""

    def __init__(self, shapes: Sequence[S], middles: list[float] | None = None) -> None:
        """`middles` are the heights by which the shapes are sorted, if not those of their own middles."""
        self.shapes = shapes
        self.middles = middles or [(shape.y0 + shape.y1) / 2 for shape in shapes]
        self._strips: list[list[int]] = []
        if len(shapes) > FEW:
            self._left, right = min([shape.x0 for shape in shapes]), max([shape.x1 for shape in shapes])
            height = sorted([shape.y1 - shape.y0 for shape in shapes])[len(shapes) // 2]
            self._width = max(STRIP * height, (right - self._left) / FEW) or 1.0
            self._strips = [[] for _ in range(int((right - self._left) / self._width) + 1)]
            for n, shape in enumerate(shapes):
                for strip in self._strips_at(shape.x0, shape.x1):
                    strip.append(n)

    def indices(self, x0: float, y0: float, x1: float, y1: float) -> list[int]:
        """Those that reach between x0 and x1 and have their middle between y0 and y1, from the top."""
        first, end, shapes = bisect_left(self.middles, y0), bisect_left(self.middles, y1), self.shapes
        near: Sequence[int] = range(first, end)
        if self._strips and len(near) > STRIP:
            parts = [strip[bisect_left(strip, first) : bisect_left(strip, end)] for strip in self._strips_at(x0, x1)]
            near = parts[0] if len(parts) == 1 else sorted(set().union(*parts))
        return [n for n in near if shapes[n].x1 > x0 and shapes[n].x0 < x1]

    def within(self, x0: float, y0: float, x1: float, y1: float) -> list[S]:
        return [self.shapes[n] for n in self.indices(x0, y0, x1, y1)]

    def _strips_at(self, x0: float, x1: float) -> list[list[int]]:
        return self._strips[max(int((x0 - self._left) / self._width), 0) : int((x1 - self._left) / self._width) + 1]
