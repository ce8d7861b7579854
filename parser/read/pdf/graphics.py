"""A PDF page's rulings, fills, drawings and pictures, without rendering it."""

from typing import NamedTuple

import numpy as np
import pypdfium2.raw as raw

from ...content import Flags, Floats, Indices, no_boxes
from ...geometry.arrays import extents
from . import calls as pdfium
from .objects import PageObjects

# In points.
THIN = 3.0  # the thickest ruling
STRAIGHT = 0.6  # how far a horizontal or vertical stroke may stray
SPECK = 6.0  # shapes smaller than this are not taken apart

MOST_SEGMENTS = 4000  # a longer path is a drawing
MOST_SHAPES = 3000  # past this many on a page, they are a map or a plot and are not taken apart
NEARLY_WHITE = 250


class Paths(NamedTuple):
    ranks: Indices
    boxes: Floats
    segments: Indices
    is_filled: Flags
    is_stroked: Flags
    #: Red, green, blue and opacity, from 0 to 255.
    fill_colours: Floats
    stroke_colours: Floats


class Pictures(NamedTuple):
    ranks: Indices
    boxes: Floats


class Graphics(NamedTuple):
    """As PageContent has them. A fill's colour is its fifth column."""

    rulings: Floats
    fills: Floats
    drawings: Floats


def read_paths(objects: PageObjects) -> Paths | None:
    if not len(ranks := objects.of_kind(raw.FPDF_PAGEOBJ_PATH)):
        return None
    handles = objects.handles[ranks]
    is_filled, is_stroked = pdfium.draw_modes(handles).T > 0
    fills = pdfium.fill_colours(handles)
    strokes = pdfium.stroke_colours(handles) if is_stroked.any() else fills
    segments = pdfium.segment_counts(handles)
    return Paths(ranks, objects.bounds(ranks), segments, is_filled, is_stroked, fills, strokes)


def read_pictures(objects: PageObjects) -> Pictures:
    """Layout programs crop a picture by clipping it."""
    ranks = objects.of_kind(raw.FPDF_PAGEOBJ_IMAGE)
    boxes = objects.bounds(ranks) if len(ranks) else no_boxes()
    for box, rank in zip(boxes, ranks[:MOST_SHAPES].tolist(), strict=False):
        for corners in objects.clips(rank):
            box[:2] = np.maximum(box[:2], corners.min(axis=0))
            box[2:] = np.maximum(box[:2], np.minimum(box[2:], corners.max(axis=0)))
    return Pictures(ranks, boxes)


def sort_paths(paths: Paths, objects: PageObjects) -> Graphics:
    boxes, counts = paths.boxes, paths.segments
    filled, stroked = paths.is_filled & shows(paths.fill_colours), paths.is_stroked & shows(paths.stroke_colours)
    narrow, long = np.sort(extents(boxes), axis=1).T
    visible = (filled | stroked) & (counts > 1)
    thin = (counts > 1) & (narrow <= THIN) & ((counts <= 6) | (long > 4 * SPECK))
    white = thin & ~visible & (paths.is_filled | paths.is_stroked)
    rulings, fills, rest = [boxes[thin & visible]], np.empty((0, 5)), visible & ~thin
    if white.any():
        rulings.append(_painted_over(boxes, white, filled & ~thin))
    simple = (rest & (counts <= MOST_SEGMENTS) & (long > SPECK)).nonzero()[0]
    if 0 < len(simple) <= MOST_SHAPES:
        chosen = Paths(*(values[simple] for values in paths._replace(is_filled=filled, is_stroked=stroked)))
        is_square, strokes, fills = _take_apart(chosen, objects)
        rest[simple[is_square]] = False
        rulings.append(strokes)
    return Graphics(np.concatenate(rulings), fills, boxes[rest])


def shows(colours: Floats) -> Flags:
    """On white paper."""
    return (colours[:, :3].min(axis=1) < NEARLY_WHITE) & (colours[:, 3] > 0)


def _painted_over(boxes: Floats, white: Flags, shaded: Flags) -> Floats:
    """White rulings show where they are painted over shading."""
    rulings, panels = white.nonzero()[0][:MOST_SHAPES], shaded.nonzero()[0][:MOST_SHAPES]
    over, under = boxes[rulings, None], boxes[panels]
    meet = ((over[..., :2] < under[:, 2:]) & (over[..., 2:] > under[:, :2])).all(axis=2)
    return boxes[rulings[(meet & (rulings[:, None] > panels)).any(axis=1)]]


def trace(paths: Paths, chosen: Indices, objects: PageObjects) -> tuple[Indices, Floats, Flags, Indices]:
    """For each segment of some paths: its path, its end on the page, whether it starts a part, and its type."""
    handles = objects.handles[paths.ranks]
    owners = chosen.repeat(paths.segments[chosen])
    segments = pdfium.path_segments(handles[owners], pdfium.ranges(paths.segments[chosen]))
    kinds = pdfium.segment_types(segments)
    matrices, affines = (
        pdfium.object_matrices(handles)[owners],
        objects.affines[objects.holders[paths.ranks[owners]]],
    )
    points = pdfium.segment_points(segments)
    points = points[:, :1] * matrices[:, :2] + points[:, 1:] * matrices[:, 2:4] + matrices[:, 4:]
    points = points[:, :1] * affines[:, :, 0] + points[:, 1:] * affines[:, :, 1] + affines[:, :, 2]
    starts = kinds == raw.FPDF_SEGMENT_MOVETO
    starts[np.append(0, np.diff(owners).nonzero()[0] + 1)] = True
    return owners, points, starts, kinds


def _take_apart(paths: Paths, objects: PageObjects) -> tuple[Flags, Floats, Floats]:
    """Which paths have only level and plumb sides, and the rulings and fills that those make."""
    handles = objects.handles[paths.ranks]
    opening = pdfium.segment_types(pdfium.path_segments(handles.repeat(2), np.tile((1, 2), len(handles))))
    square = (opening != raw.FPDF_SEGMENT_BEZIERTO).reshape(-1, 2).min(axis=1)
    if not square.any():
        return square, no_boxes(), np.empty((0, 5))
    owners, points, starts, kinds = trace(paths, square.nonzero()[0], objects)
    steps = np.abs(np.diff(points, axis=0))
    crooked = ~starts[1:] & ((steps.min(axis=1) > STRAIGHT) | (kinds[1:] == raw.FPDF_SEGMENT_BEZIERTO))
    square[owners[1:][crooked]] = False
    sides = ~starts[1:] & (square & paths.is_stroked)[owners[1:]] & (steps.max(axis=1) > STRAIGHT)
    ends = points[:-1][sides], points[1:][sides]
    strokes = np.hstack([np.minimum(*ends) - 0.25, np.maximum(*ends) + 0.25])
    firsts = starts.nonzero()[0]
    outlines = np.hstack([np.minimum.reduceat(points, firsts), np.maximum.reduceat(points, firsts)])
    painted = (square & paths.is_filled)[owners[firsts]] & (np.diff(firsts, append=len(points)) > 2)
    fills = np.c_[outlines, paths.fill_colours[owners[firsts]] @ (0x10000, 0x100, 1, 0)][painted]
    thin = extents(fills[:, :4]).min(axis=1) <= THIN
    return square, np.concatenate([strokes, fills[thin, :4]]), fills[~thin]
