"""Rules that strike text out, as opposed to underlines, borders and a chart's grid."""

import numpy as np

from ...content import Flags, Floats
from ...geometry.arrays import centres, extents

#: Where a strike crosses a word's box, from its top. The baseline is at 0.78.
HIGHEST, LOWEST = 0.32, 0.66
# In font sizes.
THICKEST = 0.25
OVERHANG = 1.0  # beyond the text
FILLED = 0.6  # share of a strike's length that has text under it
MOST_RULINGS = 3000


class Strikes:
    def __init__(self, rulings: Floats) -> None:
        sides = extents(rulings)
        self._rules = rulings[sides[:, 0] > 1.5 * sides[:, 1]][:MOST_RULINGS]
        self._strikes = self._rules[:0]

    def touch(self, words: Floats) -> Flags:
        """Which words are struck, wholly or in part. The rules that do so are remembered for `through`."""
        if not len(self._rules):
            return np.zeros(len(words), bool)
        crossed, heights = _crossing(self._rules, words), extents(words)[:, 1]
        is_strike = crossed.max(axis=1)
        for n in is_strike.nonzero()[0].tolist():
            (x0, y0, x1, y1), own, size = self._rules[n], words[crossed[n]], heights[crossed[n]].max()
            under = (np.minimum(own[:, 2], x1) - np.maximum(own[:, 0], x0)).sum()
            overhang = max(own[:, 0].min() - x0, x1 - own[:, 2].max())
            is_strike[n] = y1 - y0 < THICKEST * size + 0.5 and overhang < OVERHANG * size and under > FILLED * (x1 - x0)
        self._strikes = self._rules[is_strike]
        return crossed[is_strike].max(axis=0, initial=False)

    def through(self, characters: Floats) -> Flags:
        x, (x0, _, x1, _) = centres(characters)[:, 0], self._strikes.T[:, :, None]
        return (_crossing(self._strikes, characters) & (x0 < x) & (x < x1)).max(axis=0, initial=False)


def _crossing(rules: Floats, boxes: Floats) -> Flags:
    x0, y0, x1, y1 = boxes.T
    y, height = (rules[:, 1:2] + rules[:, 3:]) / 2, y1 - y0
    return (y > y0 + HIGHEST * height) & (y < y0 + LOWEST * height) & (rules[:, :1] < x1) & (rules[:, 2:3] > x0)
