"""Small OpenCV helpers that the image stages share."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]


def rectangle(width: float, height: float) -> Pixels:
    """A structuring element with odd sides, which shifts nothing."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def closed(image: Pixels, width: float, height: float) -> Pixels:
    """Without the dark marks, or a mask's gaps, into which such a rectangle does not fit."""
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, rectangle(width, height))


def opened(image: Pixels, width: float, height: float) -> Pixels:
    """Without the light marks, or a mask's parts, into which such a rectangle does not fit."""
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, rectangle(width, height))


def halved(grey: Pixels) -> Pixels:
    height, width = max(grey.shape[0] // 2, 1), max(grey.shape[1] // 2, 1)
    return cv2.resize(grey[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)


def components(mask: Pixels) -> tuple[Pixels, NDArray[np.int32], NDArray[np.int32]]:
    """The labels (from 1), boxes and areas of a mask's connected parts."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8, copy=False), connectivity=8)
    boxes = stats[1:, :4].astype(np.int32)
    boxes[:, 2:] += boxes[:, :2]
    return labels, boxes, stats[1:, 4].astype(np.int32)
