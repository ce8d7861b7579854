"""Boxes in 0..1000 on a page image."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

#: Boxes are truncated to integers, and ink strays a little beyond them.
MARGIN = np.array([-1, -1, 2, 2])


def pixel_box(box: np.ndarray, size: tuple[int, int]) -> tuple[int, int, int, int]:
    """Every pixel that the box touches."""
    scaled = box.clip(0, 1000) * np.tile(size, 2)
    x0, y0, x1, y1 = ((scaled + np.array([0, 0, 999, 999])) // 1000).tolist()
    return x0, y0, x1, y1


def paint(image: Image.Image, boxes: Iterable[np.ndarray], colour: str) -> None:
    for box in boxes:
        image.paste(colour, pixel_box(box + MARGIN, image.size))


def touching(boxes: np.ndarray, regions: np.ndarray) -> np.ndarray:
    """Whether each box meets any of the regions."""
    overlaps = (boxes[:, None, :2] <= regions[:, 2:]) & (boxes[:, None, 2:] >= regions[:, :2])
    return np.asarray(overlaps.all(-1).any(-1))
