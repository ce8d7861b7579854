"""Check boxes and minus signs that are drawn as shapes become characters."""

from dataclasses import replace

import numpy as np

from ...content import HIDDEN, Flags, Floats, PageContent
from ...geometry.arrays import centres, extents, inset, meeting
from .graphics import Paths, shows

TICKED, UNTICKED = "☑", "☐"
_TICKS = {"X", "x", "✓", "✔", "✗", "✘", "✕", "✖", "×", "√", "●", "•", "■"}

# In font sizes of the word beside the shape.
BOX_SIDES = (0.55, 2.0)
MINUS_LENGTHS, MINUS_GAP = (0.25, 1.0), 0.4

SIDES = (4.5, 30.0)  # points
SQUARE = 0.8  # the least ratio of a box's sides
SLACK = 1.2  # points, at the corners of a box that is four rules
MOST_BOXES = 400


def with_drawn_signs(content: PageContent, paths: Paths) -> PageContent:
    return _with_minus_signs(_with_check_boxes(content, paths))


def _with_check_boxes(page: PageContent, paths: Paths) -> PageContent:
    assert page.sizes is not None and page.styles is not None
    is_hollow = (
        paths.is_stroked
        & shows(paths.stroke_colours)
        & ~(paths.is_filled & (paths.fill_colours[:, :3].min(axis=1) < 200))
    )
    outlines = is_hollow & _is_square(paths.boxes) & (paths.segments >= 4) & (paths.segments <= 20)
    ruled = _ruled_squares(page.rulings)
    squares = np.vstack(
        [ruled, [box for box in paths.boxes[outlines][:MOST_BOXES] if _is_rounded(box, ruled, page)] or ruled[:0]]
    )
    if not 0 < len(squares) <= MOST_BOXES:
        return page
    shapes, visible, found = (
        np.vstack([paths.boxes[paths.is_filled & shows(paths.fill_colours) | paths.is_stroked], page.pictures]),
        page.styles & HIDDEN == 0,
        [],
    )
    for n, box in enumerate(squares):
        side, others = box[2] - box[0], np.delete(squares, n, axis=0)
        inside = (_is_within(inset(page.boxes, 0.45), box) & visible).nonzero()[0].tolist()
        label = _label(box, page, visible)
        if label is None or meeting(others, box, 0.15 * side).any() or any(page.texts[m] not in _TICKS for m in inside):
            continue  # a comb of boxes holds letters, and a box with a number in it is a key
        near = shapes[_is_within(inset(shapes, 0.25), box) & (extents(shapes).max(axis=1) < 1.8 * side)]
        is_side = (abs(near - box) < SLACK).sum(axis=1) >= 3
        is_colour = page.fills.shape[0] and ((abs(page.fills - box) < SLACK).all(axis=1) & _is_dark(page)).any()
        marks = near[~is_side | ((abs(near - box) < SLACK).all(axis=1).sum() > 2)]
        if not is_colour:  # the key of a chart
            found.append((box, label, bool(inside) or len(marks) > 0, inside, n >= len(ruled)))
    # A ring or a rounded square may be a bullet or an ornament, unless one of them is ticked.
    if not any(is_ticked for _, _, is_ticked, _, is_round in found if is_round):
        found = [entry for entry in found if not entry[4]]
    if not found:
        return page
    boxes, labels = np.array([entry[0] for entry in found]), [entry[1] for entry in found]
    words = np.c_[boxes[:, 0], page.boxes[labels, 1], boxes[:, 2], page.boxes[labels, 3]]
    more = page.extended([TICKED if entry[2] else UNTICKED for entry in found], boxes=words, sizes=page.sizes[labels])
    ticks = [m for entry in found for m in entry[3]]
    return _without_shapes(more.select(np.delete(np.arange(len(more.texts)), ticks)), inset(boxes, -0.4))


def _is_square(boxes: Floats) -> Flags:
    short, long = np.sort(extents(boxes), axis=1).T
    return (short > SIDES[0]) & (long < SIDES[1]) & (short > SQUARE * long)


def _is_within(boxes: Floats, outer: Floats) -> Flags:
    return ((boxes[:, :2] >= outer[:2]) & (boxes[:, 2:] <= outer[2:])).min(axis=1, initial=True)


def _is_dark(page: PageContent) -> Flags:
    assert page.fill_colours is not None
    return (page.fill_colours[:, None] >> (16, 8, 0) & 255).min(axis=1) < 200


def _is_rounded(box: Floats, ruled: Floats, page: PageContent) -> bool:
    return not meeting(ruled, box).any() and bool((abs(page.drawings - box) < 0.01).all(axis=1).any())


def _ruled_squares(rulings: Floats) -> Floats:
    """Whether a square was one path or four, it is four rulings by now."""
    (widths, heights), (x, y) = extents(rulings).T, centres(rulings).T
    lying = ((widths > SIDES[0]) & (widths < SIDES[1]) & (heights < widths)).nonzero()[0][: 4 * MOST_BOXES]
    standing = rulings[(heights > SIDES[0]) & (heights < SIDES[1]) & (widths < heights)][: 4 * MOST_BOXES]
    if len(lying) < 2 or len(standing) < 2:
        return rulings[:0]
    is_opposite = (abs(x[lying, None] - x[lying]) < SLACK) & (
        abs((y[lying] - y[lying, None]) / widths[lying] - 1) < 1 - SQUARE
    )
    tops, bottoms = (lying[own] for own in is_opposite.nonzero())
    squares = np.c_[rulings[tops, :2], rulings[bottoms, 2:]]
    is_as_tall = (abs(squares[:, None, 1::2] - standing[:, 1::2]) < 2 * SLACK).all(axis=2)
    has_sides = [(is_as_tall & (abs(squares[:, n, None] - standing[:, n]) < 2 * SLACK)).any(axis=1) for n in (0, 2)]
    squares = squares[has_sides[0] & has_sides[1]]
    return squares[np.unique((centres(squares) / 2).round(), axis=0, return_index=True)[1]] if len(squares) else squares


def _label(box: Floats, page: PageContent, visible: Flags) -> int | None:
    """The word that the box stands beside, or else any on its row, as in a matrix."""
    assert page.sizes is not None
    x0, y0, x1, y1 = page.boxes.T
    sides, y = (box[2] - box[0]) / page.sizes, (box[1] + box[3]) / 2
    level = (
        visible
        & (y0 < y)
        & (y < y1)
        & (sides > BOX_SIDES[0])
        & (sides < BOX_SIDES[1])
        & ((x0 > box[2] - 1) | (x1 < box[0] + 1))
    )
    return int(np.where(level, np.maximum(x0 - box[2], box[0] - x1), np.inf).argmin()) if level.any() else None


def _with_minus_signs(page: PageContent) -> PageContent:
    assert page.sizes is not None
    widths, heights = extents(page.rulings).T
    dashes = page.rulings[(widths < MINUS_LENGTHS[1] * page.sizes.max()) & (widths > 2 * heights)][:MOST_BOXES]
    if not len(dashes):
        return page
    (x0, y0, _, y1), (left, _, right, _), y = page.boxes.T, dashes.T[:, :, None], centres(dashes)[:, 1:]
    gaps, lengths, depths = (x0 - right) / page.sizes, (right - left) / page.sizes, (y - y0) / np.maximum(y1 - y0, 1e-6)
    fits = (
        (gaps > -0.1)
        & (gaps < MINUS_GAP)
        & (depths > 0.35)
        & (depths < 0.62)
        & (lengths > MINUS_LENGTHS[0])
        & (lengths < MINUS_LENGTHS[1])
    )
    texts, boxes, used = list(page.texts), page.boxes.copy(), []
    for dash, n in zip(*fits.nonzero(), strict=True):
        is_tick = meeting(page.rulings, dashes[dash], 0.5).sum() > 1  # of an axis, which it touches
        if (
            texts[n].lstrip("$€£¥.")[:1].isdigit()
            and not is_tick
            and not meeting(inset(page.boxes, 0.1), dashes[dash]).any()
        ):
            texts[n], boxes[n, 0] = "−" + texts[n], dashes[dash, 0]
            used.append(dash)
    return _without_shapes(replace(page, texts=texts, boxes=boxes), dashes[used]) if used else page


def _without_shapes(page: PageContent, areas: Floats) -> PageContent:
    return page.with_shapes(lambda shapes: ~np.any([_is_within(shapes, area) for area in areas], axis=0))
