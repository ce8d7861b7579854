"""The marks of a page's charts, with their colours and their points."""

import numpy as np

from ...content import Plot
from ...geometry.arrays import bounds_of_runs, extents
from .graphics import STRAIGHT, THIN, Paths, shows, trace
from .objects import PageObjects

MOST_PATHS, MOST_SEGMENTS = 1500, 400  # past these, they are a map or a dense plot
SMALLEST_MARK, LONGEST_KEY = 12.0, 45.0  # points
FEWEST_MARKS = 2


def read_plots(paths: Paths, objects: PageObjects) -> tuple[Plot, ...]:
    """One path may hold all the bars of a series."""
    sides = extents(paths.boxes)
    is_large = (sides.min(axis=1) > THIN) & (sides.max(axis=1) > SMALLEST_MARK)
    if len(sides) > MOST_PATHS or not is_large.any():
        return ()
    filled, stroked = paths.is_filled, paths.is_stroked & shows(paths.stroke_colours)  # a series may be white
    if not (is_large & ((filled & shows(paths.fill_colours)) | (stroked & (paths.segments > 2)))).any():
        return ()
    is_ruling = (sides.min(axis=1) <= THIN) & (sides.max(axis=1) > LONGEST_KEY) & (paths.segments < 6)
    chosen = ((filled | stroked) & ~is_ruling & (paths.segments > 1) & (paths.segments < MOST_SEGMENTS)).nonzero()[0]
    if len(chosen) < FEWEST_MARKS:
        return ()
    owners, points, starts, _ = trace(paths, chosen, objects)
    colours = (np.where(filled[:, None], paths.fill_colours, paths.stroke_colours) @ (0x10000, 0x100, 1, 0)).tolist()
    firsts = starts.nonzero()[0]
    is_slanted = np.append(False, abs(np.diff(points, axis=0)).min(axis=1) > STRAIGHT) & ~starts
    are_square, boxes = ~np.logical_or.reduceat(is_slanted, firsts), bounds_of_runs(np.tile(points, 2), firsts).tolist()
    parts = zip(boxes, owners[firsts].tolist(), are_square.tolist(), np.split(points, firsts[1:]), strict=True)
    return tuple(
        [
            Plot(x0, y0, x1, y1, int(colours[n]), bool(filled[n]), is_square, own)
            for (x0, y0, x1, y1), n, is_square, own in parts
        ]
    )
