"""Rules that strike text out, as opposed to underlines, borders, tints and a chart's grid."""

import numpy as np

from ...content import Flags, Floats
from ...geometry.arrays import centres, extents, inset, is_within_outline, meeting
from .graphics import Paths
from .objects import PageObjects

#: Where a strike crosses a word's box, from its top. The baseline is at 0.78.
HIGHEST, LOWEST = 0.32, 0.66
# In font sizes.
THICKEST = 0.35
OVERHANG = 1.0  # beyond the text

FILLED = 0.6  # share of a strike's length that has text under it
PALEST = 170  # in its darkest channel
MOST_RULINGS = 3000


class Strikes:
    def __init__(self, rulings: Floats, paths: Paths | None, annotated: Floats, objects: PageObjects) -> None:
        """`annotated` are the lines of strike-out annotations."""
        sides = extents(rulings)
        self._rules = np.concatenate([annotated, rulings[sides[:, 0] > 1.5 * sides[:, 1]][:MOST_RULINGS]])
        self._paths, self._annotated, self._strikes = paths, len(annotated), annotated
        self._objects = objects

    def touch(self, words: Floats) -> Flags:
        """Which words are struck, wholly or in part. The rules that do so are remembered for `through`."""
        if not len(self._rules):
            return np.zeros(len(words), bool)
        crossed = _crossing(self._rules, words)
        is_strike = crossed.max(axis=1)
        for n in is_strike.nonzero()[0].tolist():
            is_strike[n] = n < self._annotated or self._strikes_out(self._rules[n], words[crossed[n]])
        self._strikes = self._rules[is_strike]
        return crossed[is_strike].max(axis=0, initial=False)

    def through(self, characters: Floats) -> Flags:
        if not len(self._strikes):
            return np.zeros(len(characters), bool)
        x, (x0, _, x1, _) = centres(characters)[:, 0], self._strikes.T[:, :, None]
        return (_crossing(self._strikes, characters) & (x0 < x) & (x < x1)).max(axis=0, initial=False)

    def _strikes_out(self, rule: Floats, words: Floats) -> bool:
        size, x0, x1, paths = extents(words)[:, 1].max(), rule[0], rule[2], self._paths
        under = (np.minimum(words[:, 2], x1) - np.maximum(words[:, 0], x0)).sum()
        if (
            not paths
            or max(words[:, 0].min() - x0, x1 - words[:, 2].max()) > OVERHANG * size
            or under < FILLED * (x1 - x0)
        ):
            return False
        # A highlight may be one thick line, and a tint many thin ones.
        own = meeting(paths.boxes, rule, 0.1) & (paths.boxes[:, 0] < x0 + 1) & (paths.boxes[:, 2] > x1 - 1)
        heights = extents(paths.boxes[own])[:, 1] / size
        is_thin = (heights < THICKEST) | ((paths.segments[own] > 3) & (heights > 1))  # or it strikes several lines
        colours = np.where(paths.is_stroked[own, None], paths.stroke_colours[own], paths.fill_colours[own])
        is_stacked = (abs(self._rules - rule) < (1, THICKEST * size, 1, THICKEST * size)).all(axis=1).sum() > 4
        ranks = paths.ranks[own][is_thin & (colours[:, :3].min(axis=1) < PALEST)].tolist()
        return not is_stacked and any(self._is_unclipped(rank, inset(rule[None], 0.4)) for rank in ranks)

    def _is_unclipped(self, rank: int, place: Floats) -> bool:
        return all(is_within_outline(place, corners)[0] for corners in self._objects.clips(rank))


def _crossing(rules: Floats, boxes: Floats) -> Flags:
    x0, y0, x1, y1 = boxes.T
    y, height = (rules[:, 1:2] + rules[:, 3:]) / 2, y1 - y0
    return (y > y0 + HIGHEST * height) & (y < y0 + LOWEST * height) & (rules[:, :1] < x1) & (rules[:, 2:3] > x0)
