"""Measures the ink of each word that an engine has read."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..content import Floats

EDGE = 0.5  # share of a word's darkest tone at which its ink ends


class Ink(NamedTuple):
    """One value for each word, in pixels."""

    tops: Floats
    bottoms: Floats
    #: Mean width of the strokes.
    strokes: Floats
    #: How far the stems lean to the right, for each pixel of height.
    slants: Floats


def measure_ink(page: NDArray[np.uint8], boxes: Floats) -> Ink:
    """`page` is dark text on white. A box may be loose, and may hold the tips of the lines above and below."""
    whole = np.hstack([np.floor(boxes[:, :2]) - 1, np.ceil(boxes[:, 2:]) + 1]).clip(0).astype(int)
    rows = []
    for (x0, y0, x1, y1), box in zip(whole.tolist(), boxes.tolist(), strict=True):
        area = page[y0:y1, x0:x1]
        if min(area.shape) < 3 or area.max() - area.min() < 16:
            rows.append((box[1], box[3], np.nan, 0.0))
            continue
        darkness = (area.max() - area).astype(np.float32)
        top, bottom = _extent(darkness)
        rows.append((y0 + top, y0 + bottom, *_strokes(darkness[max(int(top) - 1, 0) : int(bottom) + 2])))
    return Ink(*np.array(rows).reshape(-1, 4).T)


def _extent(darkness: NDArray[np.float32]) -> tuple[float, float]:
    """The unbroken run of inked rows around the fullest one, to a fraction of a pixel."""
    peaks = [0.0, *darkness.max(axis=1).tolist(), 0.0]
    margin = len(darkness) // 5
    core = int(darkness[margin : len(darkness) - margin].sum(axis=1).argmax()) + margin + 1
    level = max(EDGE * min(max(peaks), 1.5 * peaks[core]), 1e-3)
    first = last = core
    while peaks[first - 1] >= level:
        first -= 1
    while peaks[last + 1] >= level:
        last += 1
    above = (peaks[first] - level) / max(peaks[first] - peaks[first - 1], 1)
    below = (peaks[last] - level) / max(peaks[last] - peaks[last + 1], 1)
    return first - 0.5 - above, last - 0.5 + below


def _strokes(darkness: NDArray[np.float32]) -> tuple[float, float]:
    """The amount of ink for each length of outline, which blur does not change; and the lean of the edges."""
    darkest = darkness.max()
    inked = darkness > EDGE * darkest
    outline = np.count_nonzero(inked[1:] != inked[:-1]) + np.count_nonzero(inked[:, 1:] != inked[:, :-1])
    falling, rising = (darkness[1:, 1:] - darkness[:-1, :-1]).ravel(), (darkness[:-1, 1:] - darkness[1:, :-1]).ravel()
    across = falling + rising
    lean = (falling @ falling - rising @ rising) / max(across @ across, 1)
    return float(2 * darkness.sum() / max(darkest * outline, 1)), float(lean)
