"""Turns, straightens and scales a page image, and keeps the way back."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageStat

from ..content import Floats
from ..geometry.arrays import rotation

# Letter heights in pixels. Ten-point type at 200 dpi has 20.
SMALL, ENLARGED = 17, 24
LARGE, REDUCED = 44, 32
MOST_ENLARGED = 4.0
MOST_PIXELS = 40_000_000
LEVEL = 0.06  # degrees of skew that are not worth resampling for

_UNDO_TURN = {1: Image.Transpose.ROTATE_90, 2: Image.Transpose.ROTATE_180, 3: Image.Transpose.ROTATE_270}


class Straightened(NamedTuple):
    """A page image with upright, level text."""

    image: Image.Image
    #: A 2×3 affine map from its pixels to those of the image that it was made from.
    to_source: Floats
    #: Its pixels for one of that image's.
    scale: float


def reading_scale(image: Image.Image, letter_height: float) -> float:
    """The factor that brings the type to a size that OCR engines read well."""
    if letter_height < SMALL:
        room = (MOST_PIXELS / (image.width * image.height)) ** 0.5
        return max(min(ENLARGED / letter_height, MOST_ENLARGED, room), 1.0)
    if letter_height > LARGE:
        # Large type may only be the most common, so a page keeps enough pixels for small print.
        return min(max(REDUCED / letter_height, 2200 / max(image.size)), 1.0)
    return 1.0


def straighten(image: Image.Image, turns: int, skew: float, scale: float) -> Straightened:
    """Undoes `turns` clockwise quarter turns and `skew` clockwise degrees. No part of the image is cut off."""
    skew = skew if abs(skew) > LEVEL else 0.0
    source_size = np.array(image.size)
    size = (max(round(image.width * scale), 1), max(round(image.height * scale), 1))
    if size != image.size:
        image = image.resize(size, Image.Resampling.BICUBIC)
    if turns:
        image = image.transpose(_UNDO_TURN[turns])
    if skew:
        paper = tuple(ImageStat.Stat(image.reduce(8)).median)
        turn = rotation(skew)
        canvas = tuple(np.ceil(np.abs(turn) @ image.size).astype(int).tolist())
        back = np.column_stack([turn, (image.size - turn @ canvas) / 2]).ravel().tolist()
        image = image.transform(canvas, Image.Transform.AFFINE, back, Image.Resampling.BICUBIC, fillcolor=paper)
    linear = np.diag(source_size / size) @ rotation(90 * turns + skew)
    return Straightened(image, np.column_stack([linear, (source_size - linear @ image.size) / 2]), scale)
