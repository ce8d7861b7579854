"""Parts a straightened scan into its text, for the OCR engine, and its graphics, for the layout and table stages."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..content import Floats
from ..geometry.arrays import covered_share
from .dotted import find_dotted_rulings
from .morphology import Pixels, components, halved
from .reversed_type import reverse_panels
from .rulings import erase_rulings, find_rulings
from .shading import find_shading, on_white

INK = 190  # grey level, on a page that has been put on white
SMALLEST_DRAWING = 2.5  # letter heights, both ways
WORDY = 0.12  # share of an area that words cover, above which it is text on a tint and not a picture


@dataclass(slots=True)
class Graphics:
    #: The page as dark text on white, without its rulings.
    text: Pixels
    rulings: Floats
    fills: Floats
    pictures: Floats

    def true_pictures(self, words: Floats) -> Floats:
        return self.pictures[covered_share(self.pictures, words) < WORDY]

    def settle(self, words: Floats, letter: float) -> tuple[Floats, Floats, Floats]:
        """Rulings, pictures and drawings, now that the boxes of the well-read words are known."""
        pictures = self.true_pictures(words)
        # A picture's frame stays, but the straight edges in a photograph are not rulings.
        inner = pictures + np.array([1, 1, -1, -1]) * letter / 2
        rulings = self.rulings[covered_share(self.rulings, inner) < 0.5]
        _, marks, _ = components(halved(self.text) < INK)
        marks = marks[(marks[:, 2:] - marks[:, :2]).min(axis=1) > SMALLEST_DRAWING * letter / 2] * 2.0
        clear = (np.hstack([marks[:, :2], self.text.shape[::-1] - marks[:, 2:]]) > letter).all(axis=1)
        drawings = marks[clear & (covered_share(marks, words) < WORDY) & (covered_share(marks, pictures) < 0.5)]
        return rulings, pictures, drawings


def separate(grey: Pixels, letter: float, threads: int) -> Graphics:
    cv2.setNumThreads(threads)
    paper = float(np.percentile(grey[::8, ::8], 80))
    if paper < 100 and np.percentile(grey[::2, ::2], 99.9) > paper + 60:  # a negative, or a dark slide
        grey = 255 - grey
        paper = float(np.percentile(grey[::8, ::8], 80))
    page, wiped = reverse_panels(grey, paper, letter)
    fills, pictures = find_shading(wiped, paper, letter)
    rulings = find_rulings(page, letter)
    text = on_white(page, fills, paper, letter)
    erase_rulings(text, rulings)
    dotted = find_dotted_rulings(text, letter)
    for x0, y0, x1, y1 in dotted.astype(int).tolist():
        text[max(y0 - 2, 0) : y1 + 2, max(x0 - 2, 0) : x1 + 2] = 255
    return Graphics(text, np.concatenate([rulings, dotted]), fills, pictures)
