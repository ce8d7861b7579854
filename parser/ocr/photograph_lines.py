"""Lines of text within a photograph or a screenshot: rows of shapes like letters, on a ground of any kind."""

from typing import NamedTuple

import cv2
import numpy as np

from ..content import Floats
from ..geometry.arrays import bounds, covered_share
from ..geometry.neighbours import meeting_pairs
from .morphology import Pixels, components

CONTRAST = 45  # grey levels between a letter and its ground
GROUND = 25  # pixels across, over which the ground is judged
HEIGHTS = (5, 40)  # pixels; larger letters are sought in a reduced copy
FEWEST_SHAPES, SHORTEST = 7, 6.0  # in a line, and its length in heights of a letter
ON_THE_BASELINE = 0.65  # share of a line's shapes
LETTER_HEIGHT = 24  # pixels, as a line is cut out
MOST_SHAPES = 20_000


class Line(NamedTuple):
    box: Floats
    #: Dark on white, with letters of one height.
    pixels: Pixels


def find_lines(grey: Pixels) -> list[Line]:
    lines: list[Line] = []
    for scale in (1, 3):
        if min(grey.shape) < scale * 2 * HEIGHTS[0]:
            break
        own = cv2.resize(grey, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)
        ground = cv2.medianBlur(own, GROUND)
        found = [line for ink in (cv2.subtract(ground, own), cv2.subtract(own, ground)) for line in _rows(ink)]
        for box, pixels in sorted(found, key=lambda line: line.box[0] - line.box[2]):
            if not lines or covered_share(box[None] * scale, np.array([line.box for line in lines]))[0] < 0.3:
                lines.append(Line(box * scale, pixels))
    return sorted(lines, key=lambda line: line.box[1])


def _rows(ink: Pixels) -> list[Line]:
    _, boxes, areas = components(ink > CONTRAST)
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    is_letter = (heights >= HEIGHTS[0]) & (heights <= HEIGHTS[1]) & (widths < 5 * heights)
    letters = boxes[is_letter & (areas > 0.15 * widths * heights)][:MOST_SHAPES].astype(float)
    sizes = letters[:, 3] - letters[:, 1]
    one, other = meeting_pairs(letters + sizes[:, None] * np.array([0, 0.3, 1.1, -0.3]), letters)
    is_level = abs(letters[one, 1::2] - letters[other, 1::2]).min(axis=1) < 0.15 * sizes[one] + 0.5
    is_next = is_level & (abs(np.log(sizes[one] / sizes[other])) < 0.6) & (letters[other, 0] > letters[one, 0])
    rows = {n: [n] for n in range(len(letters))}
    for first, second in zip(one[is_next].tolist(), other[is_next].tolist(), strict=True):
        if (row := rows[first]) is not (rest := rows[second]):
            row += rest
            rows |= dict.fromkeys(rest, row)
    found = [letters[row] for row in {id(row): row for row in rows.values()}.values() if len(row) >= FEWEST_SHAPES]
    return [_cut_out(ink, row) for row in found if _is_text(row)]


def _is_text(shapes: Floats) -> bool:
    """Railings and windows stand in rows too, but are all alike."""
    (widths, heights), x = (shapes[:, 2:] - shapes[:, :2]).T, shapes[:, 0]
    size, misses = np.median(heights), shapes[:, 3] - np.polyval(np.polyfit(x, shapes[:, 3], 1), x)
    is_level = (abs(misses - np.median(misses)) < 0.08 * size + 0.6).mean() > ON_THE_BASELINE
    is_varied = widths.std() > 0.12 * widths.mean() and np.median(widths) > 0.3 * size
    return bool(is_level and is_varied and SHORTEST * size < np.ptp(x) < 2.2 * widths.sum())


def _cut_out(ink: Pixels, shapes: Floats) -> Line:
    size = np.percentile(shapes[:, 3] - shapes[:, 1], 80)
    box = (bounds(shapes) + np.array([-0.8, -0.25, 0.8, 0.25]) * size).clip(0, ink.shape[::-1] * 2).round()
    x0, y0, x1, y1 = box.astype(int).tolist()
    own = cv2.resize(
        ink[y0:y1, x0:x1], None, fx=LETTER_HEIGHT / size, fy=LETTER_HEIGHT / size, interpolation=cv2.INTER_CUBIC
    )
    darkness = (own / max(float(np.percentile(own, 97)), 1.0) - 0.15) / 0.85
    return Line(box, (255 - 255 * darkness.clip(0, 1)).astype(np.uint8))
