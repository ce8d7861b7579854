"""Each span's nearest spans and shapes on every side."""

import numpy as np

from ..content import Floats, Indices

#: The columns of an array of neighbours. A span may have several directly above or below it: UP and DOWN are the first
#: from the left. The four slanting ones lie in the nearest line, clear of it. BEFORE and AFTER follow the file.
SIDES = range(12)
LEFT, RIGHT, UP, DOWN, UP_LAST, DOWN_LAST, UP_LEFT, DOWN_LEFT, UP_RIGHT, DOWN_RIGHT, AFTER, BEFORE = SIDES

# In heights of a span.
REACH, SLANTING_REACH, SHAPE_REACH = 18.0, 4.0, 14.0
SHARED_HEIGHT = 0.45

#: For each of four sides, the distance and the two overhangs. Then whether it lies within one, the four margins to
#: that, and how many are near.
SHAPE_MEASURES = 18


def nearest_spans(boxes: Floats, drawn: Indices | None) -> Indices:
    """Boxes come from the top, and `drawn` gives their places in the file's order. -1 stands for none."""
    found = np.full((len(boxes), len(SIDES)), -1, np.intp)
    _search(boxes, found, np.empty(len(SIDES)))
    if drawn is not None:
        order = drawn.argsort(kind="stable")
        found[order[:-1], AFTER], found[order[1:], BEFORE] = order[1:], order[:-1]
    return found


def _search(boxes: Floats, found: Indices, costs: Floats) -> None:
    reach, slanting_reach, shared_height = REACH, SLANTING_REACH, SHARED_HEIGHT
    left, right, up, up_last, up_left, up_right = LEFT, RIGHT, UP, UP_LAST, UP_LEFT, UP_RIGHT
    for n in range(len(boxes)):
        x0, y0, x1, y1 = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3]
        for side in range(len(costs)):
            costs[side] = 1e18
        for down in range(2):  # each side below follows its twin above
            m, limit, row = n + 2 * down - 1, reach * (y1 - y0), 1e18
            while 0 <= m < len(boxes):
                rise = abs(boxes[m, 1] + boxes[m, 3] - y0 - y1) / 2
                if rise > limit:
                    break
                gap = max(boxes[m, 0] - x1, x0 - boxes[m, 2])
                is_left = boxes[m, 0] + boxes[m, 2] < x0 + x1
                height = min(y1 - y0, boxes[m, 3] - boxes[m, 1])
                if min(y1, boxes[m, 3]) - max(y0, boxes[m, 1]) > shared_height * height:
                    _offer(found, costs, n, left if boxes[m, 0] < x0 else right, m, max(gap, 0) + rise)
                elif gap >= 0 and rise < slanting_reach * (y1 - y0):
                    _offer(found, costs, n, (up_left if is_left else up_right) + down, m, gap + 25 * rise)
                elif gap < 0 and rise < row:
                    row = min(row, rise + 0.4 * height)
                    limit = max(row, slanting_reach * (y1 - y0))
                    _offer(found, costs, n, up + down, m, boxes[m, 0])
                    _offer(found, costs, n, up_last + down, m, -boxes[m, 2])
                m += 2 * down - 1


def _offer(found: Indices, costs: Floats, n: int, side: int, other: int, cost: float) -> None:
    if cost < costs[side]:
        found[n, side], costs[side] = other, cost


def measure_shapes(boxes: Floats, shapes: Floats) -> Floats:
    """How each box stands to the nearest shapes, in its own heights. A distance comes as a nearness, up to 1."""
    measures = np.zeros((len(boxes), SHAPE_MEASURES))
    _measure(boxes, np.asarray(shapes, np.float64), measures)
    return measures


def _measure(boxes: Floats, shapes: Floats, measures: Floats) -> None:
    shape_reach = SHAPE_REACH
    for n in range(len(boxes)):
        x0, y0, x1, y1 = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3]
        x, y, size, smallest = (x0 + x1) / 2, (y0 + y1) / 2, max(y1 - y0, 1e-6), 1e18
        for m in range(len(shapes)):
            top, bottom = shapes[m, 1], shapes[m, 3]
            if top - y > shape_reach * size or y - bottom > shape_reach * size:
                continue
            start, end = shapes[m, 0], shapes[m, 2]
            if start < x1 + 3 * size and end > x0 - 3 * size and top < y1 + 3 * size and bottom > y0 - 3 * size:
                measures[n, 17] += 1
            if start < x < end and top < y < bottom:
                if (end - start) * (bottom - top) < smallest:
                    smallest, measures[n, 12] = (end - start) * (bottom - top), 1
                    measures[n, 13], measures[n, 14] = (x0 - start) / size, (end - x1) / size
                    measures[n, 15], measures[n, 16] = (y0 - top) / size, (bottom - y1) / size
            elif top < y < bottom:
                distance = max(start - x1, x0 - end, 0) / size
                _keep_nearer(measures, n, 6 if end <= x else 9, distance / 4, (y0 - top) / size, (bottom - y1) / size)
            elif start < x1 and end > x0:
                distance = max(top - y, y - bottom) / size
                _keep_nearer(measures, n, 0 if bottom <= y else 3, distance, (x0 - start) / size, (end - x1) / size)


def _keep_nearer(measures: Floats, n: int, column: int, distance: float, before: float, after: float) -> None:
    if 1 / (1 + distance) > measures[n, column]:
        measures[n, column], measures[n, column + 1], measures[n, column + 2] = 1 / (1 + distance), before, after
