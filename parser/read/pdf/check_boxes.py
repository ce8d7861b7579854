"""Check boxes and radio buttons that are drawn as shapes become characters."""

from typing import NamedTuple

import numpy as np

from ...content import HIDDEN, Flags, Floats, Indices, PageContent
from ...geometry.arrays import as_array, centres, extents, inset, is_within, meeting
from ...geometry.neighbours import lie_within, meeting_each, meeting_pairs
from .graphics import Paths, shows

TICKED, UNTICKED = "☑", "☐"
_TICKS = set("Xx✓✔✗✘✕✖×√●•■")

BOX_SIDES, LABEL_REACH = (0.55, 2.0), 2.5  # font sizes of the word beside it
SIDES, SLACK = (4.5, 30.0), 1.2  # points; the second is at the corners of a box that is four rules
SQUARE = 0.8  # the least ratio of a box's sides
PALE = 200  # in the darkest channel of a box's tint
ROW_REACH = 120  # sides of a box; a landscape page is about as wide


class _CheckBox(NamedTuple):
    box: Floats
    #: The word that it stands beside, and the words inside it.
    label: int
    ticks: list[int]
    is_ticked: bool


def with_check_boxes(page: PageContent, paths: Paths) -> PageContent:
    squares = _ruled_squares(page.rulings)
    rounded = paths.boxes[
        _is_square(paths.boxes) & paths.is_stroked & shows(paths.stroke_colours) & (paths.segments > 8)
    ]
    if not len(squares) + len(rounded):
        return page
    found = _check_boxes(squares, page, paths)
    # A ring or a rounded square may be a bullet or an icon, unless some of its kind are ticked and some are not.
    others = _check_boxes(rounded[~lie_within(inset(rounded, 0.3), squares)], page, paths)
    found += others if len({own.is_ticked for own in others}) == 2 else []
    if not found:
        return page
    assert page.sizes is not None
    boxes, labels = as_array(own.box for own in found), [own.label for own in found]
    words = np.c_[boxes[:, 0], page.boxes[labels, 1], boxes[:, 2], page.boxes[labels, 3]]
    page = page.extended(
        [TICKED if own.is_ticked else UNTICKED for own in found], boxes=words, sizes=page.sizes[labels]
    )
    page = page.select(np.delete(np.arange(len(page.texts)), [n for own in found for n in own.ticks]))
    return page.with_shapes(lambda shapes: ~lie_within(shapes, inset(boxes, -0.4)))


def _check_boxes(squares: Floats, page: PageContent, paths: Paths) -> list[_CheckBox]:
    assert page.styles is not None
    if not len(squares):
        return []
    is_dark = paths.is_filled & (paths.fill_colours[:, :3].min(axis=1) < PALE)
    is_inked = is_dark | (paths.is_stroked & shows(paths.stroke_colours))
    keys = np.vstack([paths.boxes[is_dark & _is_square(paths.boxes)], page.pictures])
    shapes, visible = np.vstack([paths.boxes[is_inked], page.pictures]), (page.styles & HIDDEN == 0).nonzero()[0]
    sides, outward, lefts = extents(squares)[:, :1], np.array([-1, -1, 1, 1]), np.sort(squares[:, 0])
    in_column = (
        lefts.searchsorted(squares[:, 0] + SLACK / 2) - lefts.searchsorted(squares[:, 0] - SLACK / 2, "right") > 2
    )
    row = squares + np.maximum(ROW_REACH * in_column[:, None], LABEL_REACH / BOX_SIDES[0]) * sides * (-1, 0, 1, 0)
    beside = zip(
        meeting_each(squares + 20 * sides * outward, keys),
        meeting_each(squares + 0.15 * sides * outward, squares),
        meeting_each(row, page.boxes[visible]),
        meeting_each(squares + SLACK * outward, shapes),
        meeting_each(squares, page.drawings),
        strict=True,
    )
    found = []
    for box, is_in_column, (own_keys, touching, words, marks, drawings) in zip(squares, in_column, beside, strict=True):
        if len(touching) > 1 or (len(own_keys) and _is_a_key(box, keys[own_keys])):  # the first is a comb
            continue
        words = visible[words]
        ticks = words[is_within(inset(page.boxes[words], 0.45), box[None])].tolist()
        if (
            all(page.texts[n] in _TICKS for n in ticks)
            and (label := _label(box, page, words, is_in_column)) is not None
        ):
            is_ticked = bool(ticks) or _is_marked(box, shapes[marks], page.drawings[drawings], page.rulings)
            found.append(_CheckBox(box, label, ticks, is_ticked))
    return found


def _is_a_key(box: Floats, keys: Floats) -> bool:
    """Of a chart, whose other keys are filled."""
    side, (lefts, tops, rights, _) = box[2] - box[0], abs(keys - box).T
    is_alike = abs(extents(keys) - (side, box[3] - box[1])).max(axis=1) < SLACK
    return bool((is_alike & ((lefts < SLACK) | (tops < SLACK)) & (np.maximum(rights, tops) < 20 * side)).any())


def _is_marked(box: Floats, shapes: Floats, drawings: Floats, rulings: Floats) -> bool:
    near = shapes[is_within(inset(shapes, 0.25), box[None]) & (extents(shapes).max(axis=1) < 1.8 * (box[2] - box[0]))]
    # Each side agrees with the box in three coordinates, and its outline and a diagonal in all four.
    agrees = (abs(near - box) < SLACK).sum(axis=1)
    if (agrees < 3).any() or (agrees == 4).sum() > 1 + (not (agrees == 3).any()):
        return True
    # Diagonals, within a box that is made of rulings.
    return bool((abs(drawings - box) < SLACK).all(axis=1).any() and meeting(rulings, box).any())


def _is_square(boxes: Floats) -> Flags:
    short, long = np.sort(extents(boxes), axis=1).T
    return (short > SIDES[0]) & (long < SIDES[1]) & (short > SQUARE * long)


def _ruled_squares(rulings: Floats) -> Floats:
    """Whether a square was one path or four, it is four rulings by now."""
    (widths, heights), (x, y) = extents(rulings).T, centres(rulings).T
    lying = ((widths > SIDES[0]) & (widths < SIDES[1]) & (heights < widths)).nonzero()[0]
    standing = rulings[(heights > SIDES[0]) & (heights < SIDES[1]) & (widths < heights)]
    if len(lying) < 2 or len(standing) < 2:
        return rulings[:0]
    x, y, widths = x[lying], y[lying], widths[lying]
    below = np.c_[x - SLACK, y + SQUARE * widths, x + SLACK, y + (2 - SQUARE) * widths]
    tops, bottoms = meeting_pairs(below, np.c_[x, y, x, y])
    squares = np.c_[rulings[lying[tops], :2], rulings[lying[bottoms], 2:]]
    own, walls = meeting_pairs(squares + 2 * SLACK * np.array([-1, -1, 1, 1]), standing)
    is_near = abs(squares[own] - standing[walls]) < 2 * SLACK
    left, right = (own[is_near[:, [side, 1, 3]].all(axis=1)] for side in (0, 2))
    squares = squares[np.intersect1d(left, right)]
    return squares[np.unique((centres(squares) / 2).round(), axis=0, return_index=True)[1]] if len(squares) else squares


def _label(box: Floats, page: PageContent, words: Indices, in_column: bool) -> int | None:
    """The nearest of these words on its row. In a column of boxes, as in a matrix, that may be far off."""
    assert page.sizes is not None
    (x0, y0, x1, y1), sizes = page.boxes[words].T, page.sizes[words]
    sides, y, gaps = (box[2] - box[0]) / sizes, (box[1] + box[3]) / 2, np.maximum(x0 - box[2], box[0] - x1)
    fits = (y0 < y) & (y < y1) & (sides > BOX_SIDES[0]) & (sides < BOX_SIDES[1]) & (gaps > -1)
    fits &= in_column | (gaps < LABEL_REACH * sizes)
    return int(words[np.where(fits, gaps, np.inf).argmin()]) if fits.any() else None
