"""The classic recursive XY-cut, as a baseline."""

from collections.abc import Sequence

import numpy as np

from ernie_layout.parser.content import Floats, Indices
from ernie_layout.parser.geometry.gutters import white_bands
from ernie_layout.parser.order.raster import raster_scan

#: The narrowest white band worth a cut, in median word heights: wider than a space, and than the gap between lines.
MIN_GUTTER = 1.0
MIN_LEADING = 0.5


def xy_cut(words: Sequence[str], boxes: Sequence[Sequence[float]]) -> list[int]:
    """Cut at the widest white band, again and again; read what cannot be cut in raster order."""
    if not len(words):
        return []
    frames = np.asarray(boxes, dtype=float)
    height = float(np.median(frames[:, 3] - frames[:, 1]))
    order: list[int] = []
    pending = [np.arange(len(frames))]
    while pending:
        region = pending.pop()
        cuts = [
            cut
            for axis, least in enumerate((MIN_GUTTER, MIN_LEADING))
            if (cut := _widest_band(frames, region, axis))[0] > least * height
        ]
        if cuts:
            _, first, second = max(cuts, key=lambda cut: cut[0])
            pending += [second, first]
        else:
            order += region[raster_scan([words[i] for i in region], frames[region].tolist())].tolist()
    return order


def _widest_band(frames: Floats, region: Indices, axis: int) -> tuple[float, Indices, Indices]:
    """The widest gap in the region's projection on an axis, and the words on either side of it."""
    ranked, gaps = white_bands(frames, region, axis)
    if not len(gaps):
        return -np.inf, ranked, ranked[:0]
    widest = int(gaps.argmax())
    return float(gaps[widest]), ranked[: widest + 1], ranked[widest + 1 :]
