"""How far the rows of a page are from level."""

import numpy as np

from ..content import Floats

SLOPES = np.linspace(-0.06, 0.06, 49)


def slope_of_words(boxes: Floats, size: float) -> float:
    """The skew under which the words' middles pile up most sharply into rows."""
    if len(boxes) < 12:
        return 0.0
    x, y = (boxes[:, 0] + boxes[:, 2]) / (2 * size), (boxes[:, 1] + boxes[:, 3]) / (2 * size)
    sharpness = []
    for slope in SLOPES:
        levels = np.sort(y - slope * x)
        sharpness.append(
            sum((np.searchsorted(levels, levels + near) - np.arange(len(y))).sum() for near in (0.1, 0.2, 0.3, 0.4))
        )
    best = int(np.argmax(sharpness))
    return float(SLOPES[best]) if sharpness[best] > 1.03 * sharpness[len(SLOPES) // 2] else 0.0
