"""Words as the text layer gives them, before they become a page's content."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from numpy.typing import NDArray

from ...content import ASCENT, DESCENT, Floats, Indices


class Words(Struct, eq=False):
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
    #: As PageContent has them.
    glyphs: NDArray[Any]

    def take(self, order: Indices) -> "Words":
        texts, *arrays = astuple(self)
        return Words([texts[n] for n in order.tolist()], *[own.take(order, axis=0) for own in arrays])

    @staticmethod
    def chain(parts: Sequence["Words"]) -> "Words":
        texts, *arrays = zip(*map(astuple, parts), strict=True)
        return Words([text for own in texts for text in own], *map(np.concatenate, arrays))

    def boxes(self) -> Floats:
        return _boxes(self.origins, self.directions, self.lengths, self.sizes, ASCENT, DESCENT)

    def steps(self) -> tuple[Floats, Floats]:
        """From each word's origin to the next one's: how far along its baseline, and how far above it."""
        (x, y), (dx, dy) = (self.origins[1:] - self.origins[:-1]).T, self.directions[:-1].T
        return x * dx + y * dy, y * dx - x * dy


def _boxes(origins: Floats, directions: Floats, lengths: Floats, sizes: Floats, above: float, below: float) -> Floats:
    boxes = result = np.empty((len(origins), 4))
    for n in range(len(origins)):
        dx, dy, half = directions[n, 0], directions[n, 1], lengths[n] / 2
        lift, height = sizes[n] * ((above - below) / 2), sizes[n] * ((above + below) / 2)
        x, y = origins[n, 0] + dx * half - dy * lift, origins[n, 1] + dy * half + dx * lift
        across, up = abs(dx) * half + abs(dy) * height, abs(dy) * half + abs(dx) * height
        boxes[n, 0], boxes[n, 1], boxes[n, 2], boxes[n, 3] = x - across, y - up, x + across, y + up
    return result
