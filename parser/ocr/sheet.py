"""The sheet of paper in a photograph, seen squarely."""

from typing import NamedTuple

import cv2
import numpy as np

from ..content import Floats
from .morphology import Pixels, closed, opened
from .text_likeness import count_letters

WORKING_SIDE = 640  # pixels
SMALLEST, LARGEST = 0.12, 0.85  # shares of the photograph; a larger sheet is a scan with torn or dark edges
FILLED = 0.95  # share of its four corners' area that a sheet's outline fills
STEP = 14  # grey levels across the paper's edge
EDGED = 0.7  # share of a side that shows such a step
SQUARE = 0.6  # degrees; a sheet whose sides all lie this near to the image's is a scan, or a panel on a slide
STRAY_LETTERS = 0.25  # outside the sheet, for each one on it


class Sheet(NamedTuple):
    pixels: Pixels
    #: The 3×3 projective map from its pixels to the photograph's.
    to_photograph: Floats


def find_sheet(grey: Pixels) -> Sheet | None:
    """None for a scan, and where much of the text lies outside every sheet."""
    scale = min(WORKING_SIDE / max(grey.shape), 1.0)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    rim = np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]])
    if min(small.shape) < 64 or np.percentile(rim, 30) > np.percentile(small, 80) - STEP:  # paper up to the edges
        return None
    blank = cv2.medianBlur(closed(small, 7, 7), 5)
    found = [own for outline in _outlines(blank) if (own := _corners(outline, blank)) is not None]
    edges = [_edge_length(own, blank) for own in found]
    if max(edges, default=0) <= 0:
        return None
    corners = (found[int(np.argmax(edges))] + 0.5) / scale
    sides = np.roll(corners, -1, axis=0) - corners
    if abs((np.degrees(np.arctan2(sides[:, 1], sides[:, 0])) + 45) % 90 - 45).max() < SQUARE:
        return None
    sheet = _squared(grey, corners, np.linalg.norm(sides, axis=1))
    ground = cv2.fillConvexPoly(grey.copy(), corners.round().astype(np.int32), (int(np.median(sheet.pixels)),))
    return sheet if _letters(ground) <= STRAY_LETTERS * _letters(sheet.pixels) else None


def _letters(grey: Pixels) -> int:
    scale = min(1400 / max(grey.shape), 1.0)
    return count_letters(cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.uint8))[0]


def _outlines(blank: Pixels) -> list[Pixels]:
    """Of the areas that are lighter than some tone, and of those that no edge crosses, as shadows have none."""
    masks = [blank > tone for tone in np.unique(np.percentile(blank, range(15, 90, 7)))]
    edges = cv2.morphologyEx(blank, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    masks += [edges < step for step in (STEP / 2, STEP)]
    outlines = []
    for mask in masks:
        own, _ = cv2.findContours(opened(mask.astype(np.uint8), 9, 9), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        outlines += [outline for outline in own if SMALLEST < cv2.contourArea(outline) / blank.size < LARGEST]
    return outlines


def _corners(outline: Pixels, blank: Pixels) -> Floats | None:
    """Clockwise from the top left, where straight sides meet. Clutter that touches the sheet does not move those."""
    points, lines = outline[:: max(len(outline) // 400, 1), 0].astype(float), []
    chance = np.random.default_rng(0)
    for _ in range(4):
        if len(points) < 12:
            return None
        starts = chance.integers(len(points), size=120)
        a, b = points[starts], points[(starts + chance.integers(4, max(len(points) // 6, 5), 120)) % len(points)]
        normals = (b - a)[:, ::-1] * (1, -1) / np.linalg.norm(b - a, axis=1, keepdims=True).clip(1e-6)
        distances = abs(normals @ points.T - (normals * a).sum(axis=1, keepdims=True))
        best = distances[((distances < 1.5).sum(axis=1) * (a != b).any(axis=1)).argmax()]
        dx, dy, x, y = cv2.fitLine(points[best < 1.5].astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
        lines.append((np.array([dy, -dx, dx * y - dy * x]), points[best < 1.5].mean(axis=0)))
        points = points[best > 4]
    middle = np.mean([own for _, own in lines], axis=0)
    ordered = [line for line, own in sorted(lines, key=lambda pair: np.arctan2(*(pair[1] - middle)[::-1]))]
    meets = np.cross(ordered, np.roll(ordered, -1, axis=0))
    if abs(meets[:, 2]).min() < 0.5:  # its corners are nearly square
        return None
    corners = meets[:, :2] / meets[:, 2:]
    corners = np.roll(corners, -corners.sum(axis=1).argmin(), axis=0)
    inside, whole = np.zeros((2, *blank.shape), np.uint8)
    cv2.drawContours(inside, [outline], 0, (1,), cv2.FILLED)
    cv2.fillConvexPoly(whole, corners.round().astype(np.int32), (1,))
    is_filled = np.count_nonzero(inside & whole) > FILLED * np.count_nonzero(whole) > FILLED * SMALLEST * blank.size
    return corners if is_filled else None


def _edge_length(corners: Floats, blank: Pixels) -> float:
    """How much of its outline is lighter within than without. A side may be the photograph's own edge."""
    limits, shown = np.array(blank.shape[::-1]) - 1, []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        inward = (end - start)[::-1] * (-1, 1) * 5 / max(np.linalg.norm(end - start), 1)
        inner, outer = (np.linspace(start, end, 42)[1:-1] + side * inward for side in (1, -1))
        is_seen = ((outer >= 0) & (outer <= limits)).all(axis=1)
        tones = [
            blank[tuple(own[is_seen].clip(0, limits).round().astype(int).T[::-1])].astype(int) for own in (inner, outer)
        ]
        if is_seen.mean() > 0.3:
            if (share := (tones[0] - tones[1] > STEP).mean()) < EDGED:
                return 0
            shown.append(np.linalg.norm(end - start) * is_seen.mean() * (share - EDGED))
    return float(sum(shown)) if len(shown) > 1 else 0


def _squared(grey: Pixels, corners: Floats, lengths: Floats) -> Sheet:
    """No part is made smaller than the photograph shows it."""
    width, height = lengths.reshape(2, 2).max(axis=0).round().astype(int).tolist()
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height)
    back = cv2.getPerspectiveTransform(frame.astype(np.float32), corners.astype(np.float32))
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    pixels = cv2.warpPerspective(grey, back, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return Sheet(_evenly_lit(pixels), np.asarray(back, np.float64))


def _evenly_lit(grey: Pixels) -> Pixels:
    """Shadows are wide and soft, unlike a table's tints, which stay."""
    small = cv2.resize(grey, (96, 128), interpolation=cv2.INTER_AREA)
    detail = cv2.resize(closed(cv2.resize(grey, (384, 512), interpolation=cv2.INTER_AREA), 5, 5), (96, 128))
    light = cv2.GaussianBlur(closed(np.maximum(small, detail), 11, 11), (0, 0), 1.5)
    light = np.maximum(light, np.uint8(0.35 * np.percentile(light, 90)))
    return cv2.divide(grey, cv2.resize(light, grey.shape[::-1], interpolation=cv2.INTER_LINEAR), scale=245)  # type: ignore[call-overload]
