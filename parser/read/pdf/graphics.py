"""A PDF page's rulings, fills, drawings and pictures, without rendering it."""

from collections import defaultdict
from itertools import repeat

import numpy as np
import pypdfium2.raw as raw

from ...content import Floats
from ...geometry.arrays import extents, transform_boxes
from . import calls as pdfium

# In points.
THIN = 3.0  # the thickest ruling
STRAIGHT = 0.6  # how far a horizontal or vertical stroke may stray
SPECK = 6.0  # shapes smaller than this are not taken apart

MOST_SEGMENTS = 4000  # a longer path is a drawing
MOST_SHAPES = 3000  # past this many on a page, they are a map or a plot and are not taken apart
DEEPEST_FORM = 12
NEARLY_WHITE = 250

#: Arrays of boxes under the names that PageContent has for them. A fill's colour is its fifth column.
Graphics = defaultdict[str, list[Floats]]


def read_graphics(page: int, to_display: Floats) -> Graphics:
    graphics = Graphics(list)
    objects = list(map(pdfium.page_object, repeat(page), range(pdfium.page_object_count(page))))
    _collect(objects, to_display, graphics, 0)
    return graphics


def _collect(objects: list[int], affine: Floats, graphics: Graphics, depth: int) -> None:
    kinds = list(map(pdfium.object_type, objects))
    present = set(kinds)

    def of_kind(wanted: int) -> list[int]:
        return [item for item, kind in zip(objects, kinds, strict=True) if kind == wanted] if wanted in present else []

    if paths := of_kind(raw.FPDF_PAGEOBJ_PATH):
        _collect_paths(paths, affine, graphics)
    if images := of_kind(raw.FPDF_PAGEOBJ_IMAGE):
        boxes = transform_boxes(_clipped_bounds(images), affine)
        thin = extents(boxes).min(axis=1) <= THIN
        graphics["rulings"].append(boxes[thin])
        graphics["pictures"].append(boxes[~thin])
    for form in of_kind(raw.FPDF_PAGEOBJ_FORM) if depth < DEEPEST_FORM else ():
        inner = list(map(pdfium.form_object, repeat(form), range(pdfium.form_object_count(form))))
        matrix = pdfium.object_matrices.of([form]).reshape(3, 2).T
        _collect(inner, affine @ np.vstack([matrix, (0, 0, 1)]), graphics, depth + 1)


def _clipped_bounds(images: list[int]) -> Floats:
    """Layout programs crop a picture by clipping it."""
    bounds = pdfium.object_bounds.of(images)
    for box, clip in zip(bounds, map(pdfium.object_clip, images[:MOST_SHAPES]), strict=False):
        for path in range(pdfium.clip_path_count(clip) if clip else 0):
            count = pdfium.clip_segment_count(clip, path)
            if 0 < count < MOST_SEGMENTS:
                points = pdfium.segment_points.of([pdfium.clip_segment(clip, path, n) for n in range(count)])
                box[:2] = np.maximum(box[:2], points.min(axis=0))
                box[2:] = np.maximum(box[:2], np.minimum(box[2:], points.max(axis=0)))
    return bounds


def _collect_paths(paths: list[int], affine: Floats, graphics: Graphics) -> None:
    boxes = transform_boxes(pdfium.object_bounds.of(paths), affine)
    modes = pdfium.draw_modes.of(paths) > 0
    filled = modes[:, 0] & _shows(pdfium.fill_colours.of(paths))
    stroked = modes[:, 1] & _shows(pdfium.stroke_colours.of(paths)) if modes[:, 1].any() else modes[:, 1]
    narrow, long = np.sort(extents(boxes), axis=1).T
    counts = np.array(list(map(pdfium.segment_count, paths)))
    visible = (filled | stroked) & (counts > 1)
    thin = (counts > 1) & (narrow <= THIN) & ((counts <= 6) | (long > 4 * SPECK))
    graphics["rulings"].append(boxes[thin & visible])
    graphics["rulings"].append(_painted_over(boxes, thin & ~visible & modes.any(axis=1), filled & ~thin))
    rest = visible & ~thin
    simple = rest & (counts <= MOST_SEGMENTS) & (long > SPECK)
    if 0 < simple.sum() <= MOST_SHAPES:
        chosen = simple.nonzero()[0]
        handles = [paths[n] for n in chosen.tolist()]
        rest[chosen[_take_apart(handles, counts[chosen], stroked[chosen], filled[chosen], affine, graphics)]] = False
    graphics["drawings"].append(boxes[rest])


def _painted_over(boxes: Floats, white: np.ndarray, shaded: np.ndarray) -> Floats:
    """White rulings show where they are painted over shading."""
    rulings, panels = white.nonzero()[0][:MOST_SHAPES], shaded.nonzero()[0][:MOST_SHAPES]
    over, under = boxes[rulings, None], boxes[panels]
    meet = ((over[..., :2] < under[:, 2:]) & (over[..., 2:] > under[:, :2])).all(axis=2)
    return boxes[rulings[(meet & (rulings[:, None] > panels)).any(axis=1)]]


def _shows(colours: Floats) -> np.ndarray:
    return (colours[:, :3].min(axis=1) < NEARLY_WHITE) & (colours[:, 3] > 0)


def _take_apart(
    paths: list[int], counts: np.ndarray, stroked: np.ndarray, filled: np.ndarray, affine: Floats, graphics: Graphics
) -> np.ndarray:
    """Collect the strokes and rectangles of the paths that have only level and plumb sides, and say which do."""
    square = np.zeros(len(paths), bool)
    segments: list[int] = []
    for n, (path, count) in enumerate(zip(paths, counts.tolist(), strict=True)):
        opening = [pdfium.segment_type(pdfium.path_segment(path, k)) for k in range(1, min(count, 3))]
        if raw.FPDF_SEGMENT_BEZIERTO not in opening:
            square[n] = True
            segments += map(pdfium.path_segment, repeat(path), range(count))
    if not segments:
        return square
    owners = np.repeat(square.nonzero()[0], counts[square])
    kinds = np.array(list(map(pdfium.segment_type, segments)))
    matrices = pdfium.object_matrices.of(paths)[owners]
    points = pdfium.segment_points.of(segments)
    points = points[:, :1] * matrices[:, :2] + points[:, 1:] * matrices[:, 2:4] + matrices[:, 4:]
    points = points @ affine[:, :2].T + affine[:, 2]
    starts = kinds == raw.FPDF_SEGMENT_MOVETO
    starts[np.append(0, np.diff(owners).nonzero()[0] + 1)] = True
    steps = np.abs(np.diff(points, axis=0))
    crooked = ~starts[1:] & ((steps.min(axis=1) > STRAIGHT) | (kinds[1:] == raw.FPDF_SEGMENT_BEZIERTO))
    square[owners[1:][crooked]] = False
    sides = ~starts[1:] & (square & stroked)[owners[1:]] & (steps.max(axis=1) > STRAIGHT)
    ends = points[:-1][sides], points[1:][sides]
    graphics["rulings"].append(np.hstack([np.minimum(*ends) - 0.25, np.maximum(*ends) + 0.25]))
    firsts = starts.nonzero()[0]
    outlines = np.hstack([np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)])
    painted = (square & filled)[owners[firsts]] & (np.diff(firsts, append=len(points)) > 2)
    outlines = outlines[painted]
    thin = extents(outlines).min(axis=1) <= THIN
    graphics["rulings"].append(outlines[thin])
    colours = pdfium.fill_colours.of([paths[n] for n in owners[firsts][painted][~thin].tolist()])
    graphics["fills"].append(np.c_[outlines[~thin], colours @ (0x10000, 0x100, 1, 0)])
    return square
