"""Check boxes and radio buttons that are drawn as shapes become characters."""

from typing import NamedTuple

import numpy as np

from ...content import HIDDEN, Flags, Floats, PageContent
from ...geometry.arrays import as_array, centres, extents, inset, is_within, meeting
from .graphics import Paths, shows

TICKED, UNTICKED = "☑", "☐"
_TICKS = set("Xx✓✔✗✘✕✖×√●•■")

BOX_SIDES, LABEL_REACH = (0.55, 2.0), 2.5  # font sizes of the word beside it
SIDES, SLACK = (4.5, 30.0), 1.2  # points; the second is at the corners of a box that is four rules
SQUARE = 0.8  # the least ratio of a box's sides
PALE = 200  # in the darkest channel of a box's tint
MOST_BOXES = 400


class _CheckBox(NamedTuple):
    box: Floats
    #: The word that it stands beside, and the words inside it.
    label: int
    ticks: list[int]
    is_ticked: bool


def with_check_boxes(page: PageContent, paths: Paths) -> PageContent:
    is_square = _is_square(paths.boxes)
    squares = _ruled_squares(page.rulings)
    rounded = paths.boxes[is_square & paths.is_stroked & shows(paths.stroke_colours) & (paths.segments > 8)][
        :MOST_BOXES
    ]
    if not 0 < len(squares) + len(rounded) <= MOST_BOXES:
        return page
    found = _check_boxes(squares, page, paths)
    # A ring or a rounded square may be a bullet or an icon, unless some of its kind are ticked and some are not.
    others = _check_boxes(rounded[~is_within(inset(rounded, 0.3), squares)], page, paths)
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
    return page.with_shapes(lambda shapes: ~is_within(shapes, inset(boxes, -0.4)))


def _check_boxes(squares: Floats, page: PageContent, paths: Paths) -> list[_CheckBox]:
    assert page.styles is not None
    is_dark = paths.is_filled & (paths.fill_colours[:, :3].min(axis=1) < PALE)
    is_inked = is_dark | (paths.is_stroked & shows(paths.stroke_colours))
    keys = np.vstack([paths.boxes[is_dark & _is_square(paths.boxes)], page.pictures])
    found, shapes, visible = [], np.vstack([paths.boxes[is_inked], page.pictures]), page.styles & HIDDEN == 0
    for box in squares:
        side, (lefts, tops, rights, _) = box[2] - box[0], abs(keys - box).T
        is_alike = abs(extents(keys) - (side, box[3] - box[1])).max(axis=1) < SLACK
        if (is_alike & ((lefts < SLACK) | (tops < SLACK)) & (np.maximum(rights, tops) < 20 * side)).any():
            continue  # the key of a chart
        ticks = (is_within(inset(page.boxes, 0.45), box[None]) & visible).nonzero()[0].tolist()
        is_comb = meeting(squares, box, 0.15 * side).sum() > 1
        label = _label(box, page, visible, in_column=(abs(squares[:, 0] - box[0]) < SLACK / 2).sum() > 2)
        if label is not None and not is_comb and all(page.texts[n] in _TICKS for n in ticks):
            near = shapes[is_within(inset(shapes, 0.25), box[None]) & (extents(shapes).max(axis=1) < 1.8 * side)]
            agrees = (abs(near - box) < SLACK).sum(axis=1)
            # Each side agrees with the box in three coordinates, and its outline and a diagonal in all four.
            is_crossed = (agrees == 4).sum() > 1 + (not (agrees == 3).any()) or _has_diagonals(box, page)
            found.append(_CheckBox(box, label, ticks, bool(ticks or (agrees < 3).any() or is_crossed)))
    return found


def _has_diagonals(box: Floats, page: PageContent) -> bool:
    """Within a box that is made of rulings."""
    return bool(meeting(page.rulings, box).any() and (abs(page.drawings - box) < SLACK).all(axis=1).any())


def _is_square(boxes: Floats) -> Flags:
    short, long = np.sort(extents(boxes), axis=1).T
    return (short > SIDES[0]) & (long < SIDES[1]) & (short > SQUARE * long)


def _ruled_squares(rulings: Floats) -> Floats:
    """Whether a square was one path or four, it is four rulings by now."""
    (widths, heights), (x, y) = extents(rulings).T, centres(rulings).T
    lying = ((widths > SIDES[0]) & (widths < SIDES[1]) & (heights < widths)).nonzero()[0][: 4 * MOST_BOXES]
    standing = rulings[(heights > SIDES[0]) & (heights < SIDES[1]) & (widths < heights)][: 4 * MOST_BOXES]
    if len(lying) < 2 or len(standing) < 2:
        return rulings[:0]
    drops = (y[lying] - y[lying, None]) / widths[lying]
    tops, bottoms = (
        lying[own] for own in ((abs(x[lying, None] - x[lying]) < SLACK) & (abs(drops - 1) < 1 - SQUARE)).nonzero()
    )
    squares = np.c_[rulings[tops, :2], rulings[bottoms, 2:]][: 4 * MOST_BOXES]
    is_as_tall = (abs(squares[:, None, 1::2] - standing[:, 1::2]) < 2 * SLACK).all(axis=2)
    left, right = ((is_as_tall & (abs(squares[:, n, None] - standing[:, n]) < 2 * SLACK)).any(axis=1) for n in (0, 2))
    squares = squares[left & right]
    return squares[np.unique((centres(squares) / 2).round(), axis=0, return_index=True)[1]] if len(squares) else squares


def _label(box: Floats, page: PageContent, visible: Flags, in_column: bool) -> int | None:
    """The nearest word on its row. In a column of boxes, as in a matrix, that may be far off."""
    assert page.sizes is not None
    x0, y0, x1, y1 = page.boxes.T
    sides, y, gaps = (box[2] - box[0]) / page.sizes, (box[1] + box[3]) / 2, np.maximum(x0 - box[2], box[0] - x1)
    fits = visible & (y0 < y) & (y < y1) & (sides > BOX_SIDES[0]) & (sides < BOX_SIDES[1]) & (gaps > -1)
    fits &= in_column | (gaps < LABEL_REACH * page.sizes)
    return int(np.where(fits, gaps, np.inf).argmin()) if fits.any() else None
