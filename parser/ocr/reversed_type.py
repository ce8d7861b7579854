"""Light text on a dark ground, as in a table's head, turned into dark text on white."""

import cv2
import numpy as np

from .morphology import Pixels, closed, components, opened

DARK = 0.65  # share of the paper's tone

# In letter heights.
SOLID = 0.4  # a dark square this large does not fit into ordinary type
LOWEST_PANEL = 1.2
TALLEST_LETTER = 4.0


def reverse_panels(grey: Pixels, paper: float, letter: float) -> tuple[Pixels, Pixels]:
    """The page with its panels reversed, and the page with their text wiped off."""
    dark = (grey < DARK * paper).astype(np.uint8)
    solid = cv2.erode(dark, np.ones((int(SOLID * letter) + 1,) * 2, np.uint8))
    if cv2.countNonZero(solid) < letter**2 / 4:
        return grey, grey
    if len(letters := _light_letters(dark, solid, letter)) < 2:
        return grey, grey
    cv2.drawContours(dark, letters, -1, (1,), cv2.FILLED)
    labels, boxes, _ = components(opened(dark, 2 * LOWEST_PANEL * letter, LOWEST_PANEL * letter))
    counts = np.bincount([labels[y, x] for x, y in (outline[0, 0] for outline in letters)], minlength=len(boxes) + 1)
    page, wiped = grey.copy(), grey.copy()
    for n, (x0, y0, x1, y1) in enumerate(boxes.tolist(), 1):
        if counts[n] < (2 if x1 - x0 > 1.5 * (y1 - y0) else 4):  # a headline's B has two holes as well
            continue
        area = np.s_[max(y0 - 2, 0) : y1 + 2, max(x0 - 2, 0) : x1 + 2]
        panel = closed(np.pad(labels[area] == n, int(letter)).astype(np.uint8), letter, letter)
        panel = panel[int(letter) : -int(letter), int(letter) : -int(letter)]
        inside, rim = cv2.erode(panel, np.ones((3, 3))) > 0, cv2.dilate(panel, np.ones((5, 5))) > 0
        ground = _ground(grey[area], inside, letter)
        contrast = cv2.divide(cv2.absdiff(grey[area], ground), np.maximum(ground, 255 - ground), scale=280)
        page[area][rim] = 255
        page[area][inside] = 255 - contrast[inside]
        wiped[area][inside] = ground[inside]
    return page, wiped


def _light_letters(dark: Pixels, solid: Pixels, letter: float) -> list[Pixels]:
    """Outlines of the holes in dark shapes that could be letters, as the cells of a ruled table could not."""
    outlines, tree = cv2.findContours(dark, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    letters = []
    for n in np.flatnonzero(tree[0, :, 3] >= 0):
        x, y, width, height = cv2.boundingRect(outlines[n])
        if height > TALLEST_LETTER * letter or width > 12 * letter:
            continue
        boxy = min(width, height) > letter and cv2.contourArea(outlines[n]) > 0.92 * (width - 1) * (height - 1)
        reach = int(2 * letter)
        if not boxy and solid[max(y - reach, 0) : y + height + reach, max(x - reach, 0) : x + width + reach].any():
            letters.append(outlines[n])
    return letters


def _ground(grey: Pixels, inside: Pixels, letter: float) -> Pixels:
    """The panel's tone at each pixel. A median keeps the steps between cells, and ignores dark and light text alike."""
    tones = cv2.calcHist([grey], [0], inside.view(np.uint8), [256], [0, 256]).cumsum(dtype=np.int64)
    filled = np.where(inside, grey, np.uint8(tones.searchsorted(tones[-1] / 2)))
    return cv2.medianBlur(filled, min(int(2.5 * letter) | 1, 255))
