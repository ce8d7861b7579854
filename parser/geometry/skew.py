"""How far the rows of a page are from level."""

import numpy as np

from ..content import Floats
from .arrays import centres, extents

FEWEST_WORDS = 12
BLUR = 0.15  # heights of a word, within which the middles of a row lie
LARGEST_FOR_WORDS, GAIN_FOR_WORDS = 5.0, 1.15


def find_skew(xs: Floats, ys: Floats, largest: float, gain: float) -> float:
    """The clockwise angle, up to `largest` degrees, at which points fall into the sharpest rows about one unit high.

    It is 0 unless they are `gain` times sharper there than when level. No point may fall above y = 0 as they turn.
    """

    def sharpness(angle: float, bins_per_unit: float, stride: int = 1) -> float:
        heights = (ys[::stride] - xs[::stride] * np.tan(np.radians(angle))) * bins_per_unit
        reach = max(round(2 * bins_per_unit), 1)
        counts = np.convolve(np.bincount(heights.astype(np.intp)), np.bartlett(reach + 2))
        return float(np.square(counts[reach:] - counts[:-reach]).sum())

    stride = 3 if len(xs) > 10_000 else 1
    best = max(np.arange(-largest, largest + 0.1, 0.5).tolist(), key=lambda angle: sharpness(angle, 0.4, stride))
    for reach, spacing in ((0.6, 0.1), (0.08, 0.02)):
        best = max(np.arange(best - reach, best + reach + 0.01, spacing).tolist(), key=lambda a: sharpness(a, 2))
    return round(best, 2) if sharpness(best, 2) > gain * sharpness(0, 2) else 0.0


def slope_of_words(boxes: Floats) -> float:
    """How far their rows fall for each unit that they advance."""
    if len(boxes) < FEWEST_WORDS:
        return 0.0
    height = max(float(np.median(extents(boxes)[:, 1])), np.ptp(boxes) / 5000, 1e-9)
    xs, ys = centres(boxes).T / (BLUR * height)
    return float(
        np.tan(np.radians(find_skew(xs - xs.mean(), ys - ys.min() + np.ptp(xs), LARGEST_FOR_WORDS, GAIN_FOR_WORDS)))
    )
