"""White space that runs down or across a page, and what it divides."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ..content import Floats, Indices
from .boxes import Shape
from .rows import S, left_edge

#: White from one x to another.
Gap = tuple[float, float]


def group_columns(shapes: Iterable[S]) -> list[list[S]]:
    """From the left, parted wherever white runs down past all of them."""
    columns: list[list[S]] = []
    reach = float("-inf")
    for shape in sorted(shapes, key=left_edge):
        if shape.x0 > reach:
            columns.append([])
        columns[-1].append(shape)
        reach = max(reach, shape.x1)
    return columns


def gaps_between(shapes: Iterable[Shape]) -> list[Gap]:
    return [(max([shape.x1 for shape in left]), right[0].x0) for left, right in pairwise(group_columns(shapes))]


def narrowed(gap: Gap, shapes: Iterable[Shape]) -> Gap:
    """What is left of a gap that is followed past these shapes. It passes each on the side with more room."""
    start, end = gap
    for shape in shapes:
        if shape.x1 > start and shape.x0 < end:
            if shape.x0 - start > end - shape.x1:
                end = shape.x0
            else:
                start = shape.x1
    return start, end


def white_bands(boxes: Floats, members: Indices, axis: int) -> tuple[Indices, Floats]:
    """The members in order along an axis, and the white between each and all before it, negative where none is."""
    ranked = members[np.argsort(boxes[members, axis], kind="stable")]
    return ranked, boxes[ranked[1:], axis] - np.maximum.accumulate(boxes[ranked[:-1], axis + 2])


def clusters(boxes: Floats, gap: float) -> list[Indices]:
    """Split along white bands that are wider than the gap, until none is left."""
    done, pending = [], [np.arange(len(boxes))] if len(boxes) else []
    while pending:
        members = pending.pop()
        for axis in (1, 0) if len(members) > 1 else ():
            members, white = white_bands(boxes, members, axis)
            if len(cuts := (white > gap).nonzero()[0]):
                pending += np.split(members, cuts + 1)
                break
        else:
            done.append(members)
    return done
