"""Words as the text layer gives them, before they become a page's content."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from ...content import ASCENT, DESCENT, Floats, Indices


@dataclass(slots=True)
class Words:
    """In the PDF's own frame, whose y axis points up."""

    texts: list[str]
    origins: Floats
    #: Length along the baseline.
    lengths: Floats
    directions: Floats
    sizes: Floats
    styles: NDArray[np.uint8]
    inner_styles: NDArray[np.uint8]
    marks: NDArray[np.uint8]
    fonts: NDArray[np.int64]
    unmapped: NDArray[np.bool_]
    #: Of the text objects that they start in.
    ranks: Indices

    def take(self, order: Indices) -> "Words":
        arrays = [getattr(self, field.name)[order] for field in fields(self)[1:]]
        return Words(list(map(self.texts.__getitem__, order.tolist())), *arrays)

    @staticmethod
    def chain(parts: Sequence["Words"]) -> "Words":
        arrays = [np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Words)[1:]]
        return Words([text for part in parts for text in part.texts], *arrays)

    def boxes(self) -> Floats:
        (dx, dy), (x, y), sizes, half = self.directions.T, self.origins.T, self.sizes, self.lengths / 2
        lift, height = sizes * ((ASCENT - DESCENT) / 2), sizes * ((ASCENT + DESCENT) / 2)
        x, y = x + dx * half - dy * lift, y + dy * half + dx * lift
        across, up = abs(dx) * half + abs(dy) * height, abs(dy) * half + abs(dx) * height
        return np.array([x - across, y - up, x + across, y + up]).T

    def steps(self) -> tuple[Floats, Floats]:
        """From each word's origin to the next one's: how far along its baseline, and how far above it."""
        (x, y), (dx, dy) = (self.origins[1:] - self.origins[:-1]).T, self.directions[:-1].T
        return x * dx + y * dy, y * dx - x * dy
