"""Where things go in ppl.html's plot: an ordering's perplexity against the baseline's, on logarithmic axes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from .results import PageRow

SIDE = 300
MAX_TICKS = 7


class Axis(NamedTuple):
    low: float
    high: float

    @staticmethod
    def around(rows: Sequence[PageRow], orders: Sequence[str]) -> "Axis":
        values = [math.log10(row.orders[order].perplexity) for row in rows for order in orders]
        return Axis(min(values, default=1) - 0.15, max(values, default=1) + 0.15)

    def at(self, perplexity: float) -> float:
        return round(SIDE * (math.log10(perplexity) - self.low) / (self.high - self.low), 1)

    def ticks(self) -> list[int]:
        def inside(steps: Sequence[int]) -> list[int]:
            values = (step * 10**power for power in range(math.ceil(self.high)) for step in steps)
            return [value for value in values if 0 <= self.at(value) <= SIDE]

        choices = [inside(steps) for steps in (range(1, 10), (1, 2, 5), (1, 3), (1,))]
        return next((ticks for ticks in choices if len(ticks) <= MAX_TICKS), choices[-1])
