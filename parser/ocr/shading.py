"""What lies behind a scan's text: shaded rectangles, pictures and shadows."""

import cv2
import numpy as np

from ..content import Floats
from .morphology import Pixels, closed, components, halved, rectangle

# In letter heights.
WIDEST_STROKE = 0.7
WIDEST_HEADLINE_STROKE = 2.0
SMALLEST_FILL = 1.0
SMALLEST_PICTURE = 3.0

# In grey levels.
STEP = 9  # between two tones of shading
EVEN = 40  # within one fill; a soft photograph has no steps either, but ranges further
PICTURE_TONE = 24  # below the paper

RECTANGULAR = 0.94  # share of its box that a fill's convex hull covers
DEEPEST_SHADOW = 0.35  # share of the paper's tone


def find_shading(grey: Pixels, paper: float, letter: float) -> tuple[Floats, Floats]:
    """Fills, and areas of uneven tone. Of those, the ones that turn out to be full of words are not pictures."""
    # Smoothing first turns a halftone or a grainy tint into one tone.
    ground = halved(_without_text(cv2.blur(grey, (3, 3)), letter))
    letter /= 2
    flat = (cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, rectangle(3, 3)) < STEP) & (ground < paper - STEP / 2)
    uneven = ground < paper - PICTURE_TONE
    labels, boxes, areas = components(flat)
    sides = boxes[:, 2:] - boxes[:, :2]
    large = (sides.min(axis=1) > max(SMALLEST_FILL * letter - 2, 2)) & (sides.max(axis=1) > 2 * letter)
    fills = []
    for n in np.flatnonzero(large & (areas > 0.6 * sides.prod(axis=1)) & _clear_of_edges(boxes, ground, 2, 2)):
        x0, y0, x1, y1 = boxes[n].tolist()
        inside = labels[y0:y1, x0:x1] == n + 1
        darkest, usual, lightest = np.percentile(ground[y0:y1, x0:x1][inside], (5, 50, 95))
        if usual < paper - STEP and lightest - darkest < EVEN and _is_rectangle(inside):
            fills.append((max(x0 - 1, 0), max(y0 - 1, 0), x1 + 1, y1 + 1))
            uneven[max(y0 - 4, 0) : y1 + 4, max(x0 - 4, 0) : x1 + 4] = False
    return np.array(fills, float).reshape(-1, 4) * 2, _pictures(uneven, letter) * 2


def on_white(grey: Pixels, fills: Floats, paper: float, letter: float) -> Pixels:
    """The page without shadows and tints."""
    stroke = WIDEST_HEADLINE_STROKE * letter / 4
    ground = np.maximum(closed(halved(halved(grey)), stroke, stroke), np.uint8(DEEPEST_SHADOW * paper))
    ground = cv2.resize(ground, grey.shape[::-1], interpolation=cv2.INTER_LINEAR)
    for x0, y0, x1, y1 in fills.astype(int):  # too narrow, or with edges too sharp, for the coarse estimate
        area = np.s_[max(y0 - 8, 0) : y1 + 8, max(x0 - 8, 0) : x1 + 8]
        ground[area] = _without_text(grey[area], letter)
    return cv2.divide(cv2.max(grey, 1), cv2.max(ground, 1), scale=255)  # type: ignore[call-overload]


def _without_text(grey: Pixels, letter: float) -> Pixels:
    stroke = max(WIDEST_STROKE * letter, 5)
    return closed(grey, stroke, stroke)


def _is_rectangle(mask: Pixels) -> bool:
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.contourArea(cv2.convexHull(np.concatenate(outlines)))
    return hull > RECTANGULAR * (mask.shape[0] - 1) * (mask.shape[1] - 1)


def _clear_of_edges(boxes: Pixels, page: Pixels, margin: float, most: int) -> Pixels:
    """Darkness that reaches the edges of the image is the scanner's lid, a desk or a shadow."""
    return (np.hstack([boxes[:, :2], page.shape[::-1] - boxes[:, 2:]]) < margin).sum(axis=1) <= most


def _pictures(uneven: Pixels, letter: float) -> Floats:
    _, boxes, areas = components(closed(uneven.astype(np.uint8), letter, letter))
    sides = boxes[:, 2:] - boxes[:, :2]
    solid = (sides.min(axis=1) > SMALLEST_PICTURE * letter) & (areas > 0.25 * sides.prod(axis=1))
    return boxes[solid & _clear_of_edges(boxes, uneven, letter, 0)].astype(float)
