"""The parser's reading order for anyone's words and boxes."""

from collections.abc import Sequence

import numpy as np

from .assemble import assemble
from .content import PageContent
from .errors import ParseError

# Boxes are scaled to this median height and rounded, so that a shifted or scaled page gives the very same numbers.
# It is no round figure, lest whole-number boxes fall exactly between two roundings.
_HEIGHT = 10.0137149
_MARGIN = 60.0


def order_words(words: Sequence[str], boxes: Sequence[Sequence[float]]) -> list[int]:
    if len(words) != len(boxes):
        raise ValueError(f"{len(words)} words but {len(boxes)} boxes")
    if len(words) == 0:
        return []
    corners = np.array(boxes, np.float64)
    if corners.shape != (len(words), 4) or not np.isfinite(corners).all():
        raise ValueError("each box must be four finite numbers: x0, y0, x1, y1")
    corners = np.hstack([np.minimum(corners[:, :2], corners[:, 2:]), np.maximum(corners[:, :2], corners[:, 2:])])
    corners -= np.tile(corners[:, :2].min(axis=0), 2)
    unit = max(np.median(corners[:, 3] - corners[:, 1]), corners.max() / 5000) or 1.0
    corners = (corners * (_HEIGHT / unit) + _MARGIN).round(3)
    texts = [" ".join(word.split()) or "\ufffd" for word in words]
    rows = corners.tolist()
    order = sorted(range(len(texts)), key=lambda n: (rows[n][1], rows[n], texts[n], words[n]))
    width, height = (corners[:, 2:].max(axis=0) + _MARGIN).tolist()
    page = PageContent(number=1, width=width, height=height, texts=[texts[n] for n in order], boxes=corners[order])
    (laid_out,) = assemble({1: page}).pages
    if laid_out.error:
        raise ParseError(laid_out.error)
    return [order[word.index] for word in laid_out.words]
