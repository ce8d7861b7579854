"""Dotted and dashed rulings in a scan, whose dots an engine would read as punctuation."""

import numpy as np

from ..content import Floats
from .morphology import Pixels, closed, components

# In letter heights.
THICKEST, LONGEST_DASH, WIDEST_GAP = 0.3, 0.7, 0.6
SHORTEST = 5.0
REACH = 0.8  # between two lines that join

DARK = 180  # grey level, on white
FEWEST_DOTS = 12


def find_dotted_rulings(grey: Pixels, letter: float) -> Floats:
    """A level line counts only if it joins an upright one: the others are leaders and blanks to fill in."""
    labels, boxes, _ = components(grey < DARK)
    down = _upright_lines(labels, boxes, letter)
    if not len(down):
        return down
    across = _upright_lines(np.ascontiguousarray(labels.T), boxes[:, [1, 0, 3, 2]], letter)[:, [1, 0, 3, 2]]
    reach = REACH * letter
    joins = (across[:, None, :2] < down[:, 2:] + reach) & (across[:, None, 2:] > down[:, :2] - reach)
    return np.concatenate([across[np.any(joins.all(axis=2), axis=1)], down])


def _upright_lines(labels: Pixels, boxes: Pixels, letter: float) -> Floats:
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    is_dot = (widths <= max(THICKEST * letter, 3)) & (heights <= LONGEST_DASH * letter)
    if np.count_nonzero(is_dot) < FEWEST_DOTS:
        return np.empty((0, 4))
    _, runs, _ = components(closed(np.r_[False, is_dot].view(np.uint8)[labels], 1, WIDEST_GAP * letter))
    widths, heights = (runs[:, 2:] - runs[:, :2]).T
    return runs[(heights > SHORTEST * letter) & (widths < 2 * THICKEST * letter + heights / 100)].astype(float)
