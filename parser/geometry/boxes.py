"""Sums on single boxes. `arrays` has those on many at once."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Protocol

from ..document import Box


class Shape(Protocol):
    """Anything with a box: a Box, a span, a block."""

    @property
    def x0(self) -> float: ...
    @property
    def y0(self) -> float: ...
    @property
    def x1(self) -> float: ...
    @property
    def y1(self) -> float: ...


corners = attrgetter("x0", "y0", "x1", "y1")


def union(shapes: Iterable[Shape]) -> Box:
    first, *others = shapes
    x0, y0, x1, y1 = first.x0, first.y0, first.x1, first.y1
    for shape in others:  # much quicker than min and max
        x0, y0 = shape.x0 if shape.x0 < x0 else x0, shape.y0 if shape.y0 < y0 else y0
        x1, y1 = shape.x1 if shape.x1 > x1 else x1, shape.y1 if shape.y1 > y1 else y1
    return Box(x0, y0, x1, y1)


def area(shape: Shape) -> float:
    return (shape.x1 - shape.x0) * (shape.y1 - shape.y0)


def x_overlap(a: Shape, b: Shape) -> float:
    """Negative for a gap."""
    return (a.x1 if a.x1 < b.x1 else b.x1) - (a.x0 if a.x0 > b.x0 else b.x0)


def y_overlap(a: Shape, b: Shape) -> float:
    return (a.y1 if a.y1 < b.y1 else b.y1) - (a.y0 if a.y0 > b.y0 else b.y0)


def overlap(a: Shape, b: Shape) -> float:
    """The area that they share."""
    width, height = x_overlap(a, b), y_overlap(a, b)
    return width * height if width > 0 and height > 0 else 0.0


def share_inside(inner: Shape, outer: Shape) -> float:
    return overlap(inner, outer) / max(area(inner), 1e-9)


def shared_part(a: Shape, b: Shape) -> float:
    """Of the smaller."""
    return overlap(a, b) / max(min(area(a), area(b)), 1e-9)


def is_near(a: Shape, b: Shape, reach: float) -> bool:
    return y_overlap(a, b) > -reach and x_overlap(a, b) > -reach


def holds(shape: Shape, x: float, y: float) -> bool:
    return shape.x0 <= x <= shape.x1 and shape.y0 <= y <= shape.y1
