"""Sums on arrays of boxes, whose rows are (x0, y0, x1, y1), and on the 2×3 affine maps between frames."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..content import Flags, Floats, Indices, PageContent
from ..document import Box

_COORDINATES = [-1.0] * 100_000  # by hundredths


def as_array(boxes: Iterable[Sequence[float] | Floats]) -> Floats:
    return np.array(list(boxes), np.float64).reshape(-1, 4)


def as_boxes(boxes: Floats) -> list[Box]:
    made, new, known = [], tuple.__new__, _COORDINATES
    for n in range(len(boxes)):
        x0, y0, x1, y1 = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3]
        made.append(new(Box, (_shared(x0, known), _shared(y0, known), _shared(x1, known), _shared(y1, known))))
    return made


def _shared(value: float, known: list[float]) -> float:
    """One object for each value. A long file has millions of coordinates, and few that differ."""
    if not 0 <= 100 * value < len(known) - 1:
        return float(value)
    place = int(100 * value + 0.5)
    shared = known[place]  # read once, as another thread may replace it
    if shared != value:
        shared = known[place] = float(value)
    return shared


def extents(boxes: Floats) -> Floats:
    """Widths and heights."""
    return boxes[:, 2:] - boxes[:, :2]


def centres(boxes: Floats) -> Floats:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def bounds(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def bounds_of_runs(boxes: Floats, starts: Sequence[int] | Indices) -> Floats:
    """A box around the boxes from each start to the next."""
    return _bounds_of_runs(np.asarray(boxes, np.float64), np.array([*starts, len(boxes)], np.intp))


def _bounds_of_runs(boxes: Floats, limits: Indices) -> Floats:
    around = result = np.empty((len(limits) - 1, 4))
    for run in range(len(around)):
        for axis in range(2):
            low, high = boxes[limits[run], axis], boxes[limits[run], axis + 2]
            for n in range(limits[run] + 1, limits[run + 1]):
                low, high = min(low, boxes[n, axis]), max(high, boxes[n, axis + 2])
            around[run, axis], around[run, axis + 2] = low, high
    return result


def inset(boxes: Floats, share: float) -> Floats:
    """Each side moved inward by this share of the box."""
    reach = extents(boxes) * share
    return boxes + np.hstack([reach, -reach])


def is_within(boxes: Floats, areas: Floats) -> Flags:
    """Which boxes lie inside one of the areas."""
    inside = (boxes[:, None, :2] >= areas[:, :2]) & (boxes[:, None, 2:] <= areas[:, 2:])
    return inside.min(axis=2, initial=True).max(axis=1, initial=False)


def is_within_outline(boxes: Floats, corners: Floats) -> Flags:
    """Which boxes have all their corners inside a polygon, by the even-odd rule."""
    xs, ys = map(set, corners.round(2).T.tolist())
    if len(xs) <= 2 and len(ys) <= 2 and len(set(map(tuple, corners.round(2).tolist()))) != 3:  # a rectangle
        return (boxes[:, 0] >= min(xs)) & (boxes[:, 1] >= min(ys)) & (boxes[:, 2] <= max(xs)) & (boxes[:, 3] <= max(ys))
    x, y = boxes[:, [0, 2, 2, 0], None], boxes[:, [1, 1, 3, 3], None]
    (x0, y0), (x1, y1) = corners.T, np.roll(corners, -1, axis=0).T
    crosses = ((y0 > y) != (y1 > y)) & (((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0))
    return (crosses.sum(axis=2) % 2 == 1).all(axis=1)


def meeting(boxes: Floats, box: Floats | Box, reach: float = 0) -> NDArray[np.bool_]:
    """Which of the boxes come within reach of the box."""
    return _meeting(np.asarray(boxes, np.float64), box[0] - reach, box[1] - reach, box[2] + reach, box[3] + reach)


def _meeting(boxes: Floats, x0: float, y0: float, x1: float, y1: float) -> NDArray[np.bool_]:
    meets = result = np.empty(len(boxes), bool)
    for n in range(len(boxes)):
        meets[n] = boxes[n, 0] < x1 and boxes[n, 1] < y1 and boxes[n, 2] > x0 and boxes[n, 3] > y0
    return result


def common_extents(boxes: Floats, box: Floats | Box) -> Floats:
    """The width and height that each of the boxes shares with the box."""
    return (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).clip(0)


def covered_share(boxes: Floats, covers: Floats) -> Floats:
    """How much of each box lies under the covers, which are taken not to overlap each other."""
    covered = np.array([common_extents(covers, box).prod(axis=1).sum() for box in boxes])
    return covered / np.maximum(extents(boxes).prod(axis=1), 1e-9)


def picture_share(page: PageContent) -> float:
    """How much of the page its pictures cover."""
    return extents(page.pictures).prod(axis=1).sum() / (page.width * page.height)


def rotation(degrees: float) -> Floats:
    """Clockwise, as y points down."""
    cos, sin = np.cos(np.radians(degrees)).round(12), np.sin(np.radians(degrees)).round(12)
    return np.array([[cos, -sin], [sin, cos]])


def transform_boxes(boxes: Floats, affine: Floats) -> Floats:
    """The upright boxes around `boxes` after the map."""
    return _transformed(np.asarray(boxes, np.float64), affine.tolist())


def _transformed(boxes: Floats, affine: list[list[float]]) -> Floats:
    moved = result = np.empty((len(boxes), 4))
    for axis in range(2):
        a, b, shift = affine[axis]
        for n in range(len(boxes)):
            x0, y0, x1, y1 = boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3]
            middle = a * ((x0 + x1) / 2) + b * ((y0 + y1) / 2) + shift
            reach = abs(a) * (abs(x1 - x0) / 2) + abs(b) * (abs(y1 - y0) / 2)
            moved[n, axis], moved[n, axis + 2] = middle - reach, middle + reach
    return result


def projective(transform: Floats | None) -> Floats:
    """An affine map, or none, as a 3×3 one."""
    return np.eye(3) if transform is None else np.vstack([transform, (0, 0, 1)])[:3]


def project_boxes(boxes: Floats, transform: Floats) -> Floats:
    """The upright boxes around `boxes` after an affine map or a 3×3 projective one."""
    if len(transform) == 2:
        return transform_boxes(boxes, transform)
    corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ transform[:, :2].T + transform[:, 2]
    corners = corners[..., :2] / corners[..., 2:]
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def moved_page(page: PageContent, move: Callable[[Floats], Floats]) -> PageContent:
    """The page with all its boxes in another frame."""
    moved = {name: move(getattr(page, name)) for name in ("boxes", "rulings", "fills", "drawings", "pictures")}
    areas = move(as_array(region.box for region in page.regions)).tolist()
    regions = tuple(region._replace(box=Box(*area)) for region, area in zip(page.regions, areas, strict=True))
    return replace(page, regions=regions, **moved)  # type: ignore[arg-type]
