"""Whether a picture holds text, judged from its ink in a few milliseconds and with no engine."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..content import Flags

PLAIN = 0.45  # share of a picture of text that is one tone
SAME_TONE, INK = 12, 60  # grey levels from that tone
STRIP = 220  # pixels; text in columns and cells is level only within a strip
LINE_HEIGHTS = (4, 110)  # pixels
# In heights of a line.
LETTER = 0.6
WORD_GAP = 1.0
COVER = (0.1, 0.75)  # share of a word's box that is ink
STROKES = 1.3  # that its densest row crosses, for each letter


def ground_share(grey: NDArray[np.uint8]) -> float:
    """The share of a picture that has its most common tone."""
    return np.convolve(np.bincount(grey.ravel(), minlength=256), np.ones(2 * SAME_TONE + 1), "same").max() / grey.size


def has_plain_ground(grey: NDArray[np.uint8]) -> bool:
    """A photograph has not. A thumbnail will do."""
    return bool(ground_share(grey) > PLAIN and np.ptp(grey) > SAME_TONE)


def count_letters(grey: NDArray[np.uint8]) -> tuple[int, float]:
    """About how many letters stand in rows, dark on light or light on dark, and their share of all the ink."""
    letters = in_letters = in_all = 0
    for left in range(0, grey.shape[1], STRIP):
        strip = grey[:, left : left + STRIP].astype(np.int16)
        ink = abs(strip - np.median(strip[:, ::4], axis=1)[:, None]) > INK  # each row has its own ground
        ink &= ~_in_long_runs(ink, LINE_HEIGHTS[1])
        in_all += int(np.count_nonzero(ink))
        crossings = (ink[:, 1:] & ~ink[:, :-1]).sum(axis=1)
        for top, bottom in _runs(crossings >= 2):
            if LINE_HEIGHTS[0] <= bottom - top <= LINE_HEIGHTS[1]:
                for count, pixels in _words_in_line(ink[top:bottom]):
                    letters, in_letters = letters + count, in_letters + pixels
    return letters, in_letters / max(in_all, 1)


def _words_in_line(ink: Flags) -> Iterator[tuple[int, int]]:
    """The letters and the inked pixels of each."""
    height, blobs = len(ink), _runs(ink.max(axis=0))
    for word in np.split(blobs, (blobs[1:, 0] - blobs[:-1, 1] > WORD_GAP * height).nonzero()[0] + 1):
        own = ink[:, word[0, 0] : word[-1, 1]]
        count, crossings = own.shape[1] / (LETTER * height), (own[:, 1:] & ~own[:, :-1]).sum(axis=1)
        # Bars, dashes and stripes cross every row alike.
        is_shaped = len(set(crossings.tolist())) > 2 and crossings.max() > STROKES * count / 2
        if count >= 2 and is_shaped and COVER[0] < own.mean() < COVER[1] and crossings.max() < 4 * count:
            yield round(count), int(np.count_nonzero(own))


def _runs(flags: Flags) -> NDArray[np.intp]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _in_long_runs(ink: Flags, length: int) -> Flags:
    """The columns that hold a ruling."""
    totals = ink.cumsum(axis=0, dtype=np.int16)
    return (totals[length:] - totals[: max(len(ink) - length, 0)] >= 0.95 * length).any(axis=0)
