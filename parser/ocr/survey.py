"""How the text lies in a page image, judged from its ink alone: its axis, its skew and its size."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ..geometry.skew import find_skew

Mask = NDArray[np.bool_]

WORKING_SIDE = 1700  # pixels; larger images are surveyed at a fraction of their size
MOST_REDUCED = 3  # times; past that, small type is surveyed in a part of the image
INK_CONTRAST = 0.12  # how much darker than its surroundings ink is
LEAST_INK = 12  # pixels; a page with fewer is blank
LARGEST_SKEW = 20.0  # degrees
GAIN = 1.15  # how much sharper than level an angle must make the baselines
MOST_POINTS = 30_000
TILES = 20  # along the longer side
SMALLEST_LETTER = 4  # pixels


class Survey(NamedTuple):
    #: Whether the lines seem to run up or down the page. Only reading them can settle it.
    sideways: bool
    #: Degrees by which the page is turned clockwise from the nearest quarter turn.
    skew: float
    #: Height in pixels of a capital letter in the most common type.
    letter_height: float
    #: The middle of the densest text, as shares of the width and the height.
    densest: tuple[float, float]


def survey(image: Image.Image) -> Survey | None:
    """None for a blank page."""
    ink, factor, window = _sampled_ink(image)
    if np.count_nonzero(ink) < LEAST_INK or min(ink.shape) < SMALLEST_LETTER:
        return None
    sideways, (x, y) = _axis(ink)
    x0, y0, x1, y1 = window
    return _measure(ink, factor, sideways, ((x0 + x * (x1 - x0)) / image.width, (y0 + y * (y1 - y0)) / image.height))


def crosswise(image: Image.Image, seen: Survey) -> Survey:
    """The measures if the lines run the other way after all. A table's columns of figures look like lines."""
    ink, factor, _ = _sampled_ink(image)
    return _measure(ink, factor, not seen.sideways, seen.densest)


def _measure(ink: Mask, factor: int, sideways: bool, densest: tuple[float, float]) -> Survey:
    if sideways:
        ink = np.ascontiguousarray(np.rot90(ink))
    skew = _skew(ink)
    return Survey(sideways, skew, _letter_height(ink, skew) * factor, densest)


def letter_height(image: Image.Image) -> float:
    """The same measure as in a survey, for a page that is already straight."""
    ink, factor, _ = _sampled_ink(image)
    return _letter_height(ink, 0) * factor


def _sampled_ink(image: Image.Image) -> tuple[Mask, int, tuple[int, int, int, int]]:
    """The ink of a window, and by how much it is reduced. Reducing all of a large sheet would blur its small type."""
    ink, factor = _ink(image)
    whole = ink, factor, (0, 0, *image.size)
    if factor <= MOST_REDUCED or not ink.any():
        return whole
    middle, side = np.multiply(_axis(ink)[1], image.size), np.minimum(2 * WORKING_SIDE, image.size)
    corner = np.clip(middle - side / 2, 0, image.size - side).astype(int)
    x0, y0, x1, y1 = np.append(corner, corner + side).tolist()
    fine, less = _ink(image.crop((x0, y0, x1, y1)))
    is_small = _measure(fine, less, *_axis(fine)).letter_height < 1.5 * SMALLEST_LETTER * factor
    return (fine, less, (x0, y0, x1, y1)) if is_small else whole


def _ink(image: Image.Image) -> tuple[Mask, int]:
    factor = -(-max(image.size) // WORKING_SIDE)
    image = image.reduce(factor)
    surroundings = image.filter(ImageFilter.BoxBlur(12)).point(lambda tone: tone * (1 - INK_CONTRAST) - 4)
    return np.asarray(image) < np.asarray(surroundings), factor


def _axis(ink: Mask) -> tuple[bool, tuple[float, float]]:
    """Within a tile, lines of text make stripes. Tiles vote, so that a few rulings or a picture cannot decide."""
    side = min(max(max(ink.shape) // TILES, 32), *ink.shape)
    rows, columns = ink.shape[0] // side, ink.shape[1] // side
    outline = np.zeros_like(ink)
    outline[1:, 1:] = (ink[1:, 1:] ^ ink[:-1, 1:]) ^ (ink[1:, :-1] ^ ink[:-1, :-1])  # corners: none along a ruling
    tiles = outline[: rows * side, : columns * side].reshape(rows, side, columns, side)
    across, down = tiles.sum(axis=3).transpose(0, 2, 1), tiles.sum(axis=1)
    amounts = down.sum(axis=2)
    # Between lines there are wider empty bands than between letters or words.
    bands = [(profile[..., 1:] + profile[..., :-1] == 0).sum(axis=2) for profile in (across, down)]
    votes = np.sign(bands[0] - bands[1]) * amounts
    sideways = bool(votes.sum() < 0)
    scores = np.pad(-votes if sideways else votes, 1).clip(0) + np.pad(amounts, 1) / 100
    near = sum(scores[y : y + rows, x : x + columns] for y in range(3) for x in range(3)) + scores[1:-1, 1:-1]
    row, column = np.unravel_index(near.argmax(), near.shape)
    return sideways, (float((column + 0.5) * side / ink.shape[1]), float((row + 0.5) * side / ink.shape[0]))


def _skew(ink: Mask) -> float:
    """The angle at which the lower edges of the ink fall into the fewest, sharpest rows."""
    y, x = np.divmod(np.flatnonzero(ink[:-1] & ~ink[1:]), ink.shape[1])
    if len(x) < 100:
        return 0.0
    step = -(-len(x) // MOST_POINTS)
    # Without a little noise, the pixel grid itself would make level look sharpest.
    ys = y[::step] + np.random.default_rng(0).random(len(y[::step])) + ink.shape[1]
    return find_skew(x[::step] - x.mean(), ys, LARGEST_SKEW, GAIN)


def _letter_height(ink: Mask, skew: float) -> float:
    """In a narrow upright strip, a line of text is a run of rows that each cross several strokes."""
    height, width = ink.shape
    y, x = np.divmod(np.flatnonzero(ink[:, 1:] & ~ink[:, :-1]), max(width - 1, 1))
    strip = max(max(height, width) // TILES, 96)
    rows = (y - (x % strip) * np.tan(np.radians(skew)) + strip + 0.5).astype(np.intp)
    crossings = np.bincount(x // strip * (height + 2 * strip) + rows, minlength=1)
    crossings -= _lasting(crossings, strip)  # a table's upright rulings cross every row
    ends = np.flatnonzero(np.diff(crossings >= 2, prepend=False, append=False))
    lengths = ends[1::2] - ends[::2]
    totals = np.append(0, crossings.cumsum())
    weights = (totals[ends[1::2]] - totals[ends[::2]]) / np.maximum(lengths, 1)
    weights *= np.minimum(lengths, 2 * SMALLEST_LETTER) ** 2  # or rows of dots would outvote the text
    letters = lengths >= SMALLEST_LETTER
    if not letters.any():
        return max(height, width) / 110  # that of 10-point type on a letter page
    below = np.bincount(lengths[letters], weights[letters]).cumsum()
    return float(np.searchsorted(below, below[-1] / 2))


def _lasting(counts: NDArray[np.intp], length: int) -> NDArray[np.intp]:
    """The part of each count that holds for `length` rows on end."""

    def around(values: NDArray[np.intp]) -> NDArray[np.intp]:
        return sliding_window_view(np.pad(values, length // 2), length | 1)

    return around(around(counts).min(axis=1)).max(axis=1)
