"""Shapes into rows."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from .boxes import Shape

S = TypeVar("S", bound=Shape)
T = TypeVar("T")

SAME_ROW = 0.4  # between the middles of a row's first shape and another, in heights of the first

left_edge = attrgetter("x0")


def from_the_top(shapes: Iterable[S]) -> list[S]:
    return sorted(shapes, key=lambda shape: (shape.y0 + shape.y1, shape.x0))


def is_level_with(a: Shape, b: Shape) -> bool:
    """Whether the middle of the second is within the height of the first."""
    return a.y0 <= (b.y0 + b.y1) / 2 <= a.y1


def group_rows(shapes: Iterable[S], tolerance: float = SAME_ROW) -> list[list[S]]:
    """Shapes that come from the top, in rows that are sorted from the left."""
    rows: list[list[S]] = []
    reach = float("-inf")
    for shape in shapes:
        if (shape.y0 + shape.y1) / 2 > reach:
            rows.append([shape])
            reach = shape.y1 - (0.5 - tolerance) * (shape.y1 - shape.y0)
        else:
            rows[-1].append(shape)
    for row in rows:
        if len(row) > 1:
            row.sort(key=left_edge)
    return rows


def runs(items: Iterable[T], goes_on: Callable[[T, T], object]) -> list[list[T]]:
    """Cut wherever an item does not go on from the one before it."""
    found: list[list[T]] = []
    for item in items:
        if found and goes_on(found[-1][-1], item):
            found[-1].append(item)
        else:
            found.append([item])
    return found


def sweeps(shapes: Sequence[Shape]) -> list[range]:
    """Shapes that are already in order, cut wherever the eye goes back or to another row."""
    steps = enumerate(pairwise(shapes), 1)
    starts = [n for n, (last, shape) in steps if shape.x0 < last.x0 or not is_level_with(last, shape)]
    return [range(start, stop) for start, stop in pairwise([0, *starts, len(shapes)]) if stop]
