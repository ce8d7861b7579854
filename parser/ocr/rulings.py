"""Horizontal and vertical lines in a straightened scan, found with OpenCV."""

import cv2
import numpy as np

from ..content import Floats
from .morphology import Pixels, closed, rectangle

# In letter heights.
THICKEST = 0.4
SHORTEST_ACROSS = 2.5  # longer than a dash
SHORTEST_DOWN = 1.4  # the side of a cell; so short a line must also join two others, or it is a letter or a bracket
FREE_DOWN = 4.0
REACH = 0.3  # between two lines that join

FAINTEST = 22  # grey levels below what lies on either side
# Serifs that run together look like a line, but a short one with ink beside it.
LONG = 8.0  # letter heights
CLEAR_SHORT, CLEAR_LONG = 0.2, 0.45  # the most ink beside a line, as a share of its own


def find_rulings(grey: Pixels, letter: float) -> Floats:
    """Thin boxes around the lines."""
    across = _horizontal(grey, letter, SHORTEST_ACROSS)
    down = _horizontal(cv2.transpose(grey), letter, SHORTEST_DOWN)[:, [1, 0, 3, 2]]
    reach = REACH * letter
    free = down[:, 3] - down[:, 1] > FREE_DOWN * letter
    for n in np.flatnonzero(~free):
        joins = (across[:, :2] < down[n, 2:] + reach) & (across[:, 2:] > down[n, :2] - reach)
        free[n] = np.count_nonzero(joins.all(axis=1)) >= 2
    return np.concatenate([across, down[free]])


def erase_rulings(clean: Pixels, rulings: Floats) -> None:
    """Whitens the lines in place, except where a letter crosses them: engines read them as "|" and "_"."""
    for x0, y0, x1, y1 in rulings.round().astype(int).tolist():
        page = clean
        if y1 - y0 > x1 - x0:
            page, x0, y0, x1, y1 = clean.T, y0, x0, y1, x1
        top, bottom, along = max(y0 - 2, 1), min(y1 + 2, len(page) - 1), slice(max(x0 - 2, 0), x1 + 2)
        if top < bottom:
            above, below = page[top - 1, along], page[bottom, along]
            # A descender that only touches the line keeps its part in the blurred rim.
            page[top:y0, along] = np.maximum(page[top:y0, along], above)
            page[y1:bottom, along] = np.maximum(page[y1:bottom, along], below)
            page[y0:y1, along] = np.maximum(above, below)


def _horizontal(grey: Pixels, letter: float, shortest: float) -> Floats:
    # A line that wavers by a pixel still has a row that is dark all along.
    lasting = closed(cv2.erode(grey, rectangle(1, 3)), shortest * letter, 1)
    thickest = max(THICKEST * letter, 4) + 2
    ridges = cv2.morphologyEx(lasting, cv2.MORPH_BLACKHAT, rectangle(1, thickest))
    outlines, _ = cv2.findContours((ridges > FAINTEST).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    lines = []
    for x, y, width, height in sorted(map(cv2.boundingRect, outlines), key=lambda box: (box[1], box[0])):
        if width < shortest * letter or height > thickest + width / 50:
            continue
        top = max(y - 2, 0)
        band = grey[top : y + height + 2, x : x + width]
        own, flanks = band.min(axis=0).mean(), band[[0, -1]].mean(axis=1)
        paper = np.percentile(band[[0, -1]], 90, axis=1)
        if ((paper - flanks) < (CLEAR_LONG if width > LONG * letter else CLEAR_SHORT) * (paper - own)).all():
            rows = np.flatnonzero(band.mean(axis=1) < (band.mean(axis=1).min() + flanks.min()) / 2 + 1)
            lines.append((x, top + rows[0], x + width, top + rows[-1] + 1))
    return np.array(lines, float).reshape(-1, 4)
