"""Figures: pictures and clusters of drawings, with the labels in and around them."""

import numpy as np

from ..content import Floats
from ..lines.spans import Fragment
from ..lines.upright import Sheet
from ..text import markers as cues
from .block import Draft, rows_of, x_overlap, y_overlap

# In body sizes.
APART = 0.9  # shapes further apart are different figures
SMALLEST = 3.0  # anything narrower or lower is an icon, a bullet or an ornament
LABEL_REACH = 1.3

BACKDROP = 0.8  # share of the page; a larger picture lies behind the text
SENTENCE = 7  # words in a fragment that is prose rather than a label
SHORT_LINE = 3  # the same, in the type of the body
TEXT_COVER = 0.25  # an area that text covers so densely is a panel


def find_figures(sheet: Sheet, tables: list[Draft]) -> list[Draft]:
    """Takes the figures' text out of the sheet's fragments."""
    figures = []
    for x0, y0, x1, y1 in _areas(sheet):
        figure = Draft(x0, y0, x1, y1, [], "figure", sheet.size, left=x0, right=x1)
        if any(_share_inside(figure, table) > 0.3 or _share_inside(table, figure) > 0.8 for table in tables):
            continue
        inside = [fragment for fragment in sheet.fragments if _share_inside(fragment, figure) > 0.6]
        if _is_panel(figure, inside, sheet):
            continue
        labels = _with_labels_around(figure, [f for f in inside if not cues.CAPTION.match(f.text)], sheet)
        figure.lines = [line for row in rows_of([f for f in sheet.fragments if f in labels]) for line in row]
        sheet.fragments = [fragment for fragment in sheet.fragments if fragment not in labels]
        figures.append(figure)
    return figures


def _areas(sheet: Sheet) -> list[list[float]]:
    page, size = sheet.content, sheet.size
    detected = [region.box for region in page.regions if region.kind == "figure"]
    if not (len(page.pictures) or len(page.drawings) or len(page.fills) > 3 or detected):
        return []
    pictures = np.concatenate([page.pictures, np.reshape(detected, (-1, 4))])
    shapes = np.concatenate([pictures, page.drawings, page.fills if len(page.fills) > 3 else page.fills[:0]])
    kinds = np.repeat([0, 1, 2], [len(pictures), len(page.drawings), len(shapes) - len(pictures) - len(page.drawings)])
    wanted = ~_holds_text(shapes, kinds == 2, sheet)
    if sheet.fragments:
        wanted &= (shapes[:, 2:] - shapes[:, :2]).prod(axis=1) < BACKDROP * page.width * page.height
    shapes, kinds = shapes[wanted], kinds[wanted]
    areas = []
    for members in _clusters(shapes, np.arange(len(shapes)), APART * size):
        box = np.concatenate([shapes[members, :2].min(axis=0), shapes[members, 2:].max(axis=0)])
        has_substance = (kinds[members] == 0).any() or (kinds[members] == 1).sum() >= 2 or len(members) >= 4
        if has_substance and (box[2:] - box[:2]).min() >= SMALLEST * size:
            areas.append(box if (kinds[members] == 0).all() else _with_axes(box, page.rulings, size))
    merged = np.reshape(areas, (-1, 4))
    groups = _clusters(merged, np.arange(len(merged)), 0)
    return [[*merged[group, :2].min(axis=0).tolist(), *merged[group, 2:].max(axis=0).tolist()] for group in groups]


def _holds_text(shapes: Floats, is_fill: np.ndarray, sheet: Sheet) -> np.ndarray:
    """Which shapes are backgrounds: those behind sentences, and rectangles behind any text."""
    holds = np.zeros(len(shapes), bool)
    large = ((shapes[:, 2:] - shapes[:, :2]).min(axis=1) > 0.8 * sheet.size).nonzero()[0][:2000]
    if len(large) and sheet.fragments:
        x, y, words = np.array([((f.x0 + f.x1) / 2, (f.y0 + f.y1) / 2, len(f.words)) for f in sheet.fragments]).T
        x0, y0, x1, y1 = shapes[large].T[:, :, None]
        within = (x > x0) & (x < x1) & (y > y0) & (y < y1)
        sentences = within @ (words * (words >= SENTENCE))
        holds[large] = np.where(is_fill[large], within.any(axis=1), (sentences > 15) & (2 * sentences > within @ words))
    return holds


def _clusters(boxes: Floats, members: np.ndarray, gap: float) -> list[np.ndarray]:
    """Split along white bands until none is left."""
    done, pending = [], [members] if len(members) else []
    while pending:
        members = pending.pop()
        for axis in (1, 0) if len(members) > 1 else ():
            members = members[np.argsort(boxes[members, axis], kind="stable")]
            reach = np.maximum.accumulate(boxes[members, axis + 2])
            cuts = (boxes[members[1:], axis] - reach[:-1] > gap).nonzero()[0]
            if len(cuts):
                pending += np.split(members, cuts + 1)
                break
        else:
            done.append(members)
    return done


def _with_axes(box: Floats, rulings: Floats, size: float) -> Floats:
    """A plot's axes and grid are rulings that touch its curves and are not much longer than they."""
    touching = ((rulings[:, :2] < box[2:] + size / 2) & (rulings[:, 2:] > box[:2] - size / 2)).all(axis=1)
    modest = (rulings[:, 2:] - rulings[:, :2] < 1.6 * (box[2:] - box[:2]) + size).all(axis=1)
    parts = np.vstack([box, rulings[touching & modest]])
    return np.concatenate([parts[:, :2].min(axis=0), parts[:, 2:].max(axis=0)])


def _share_inside(inner: Fragment | Draft, outer: Draft) -> float:
    area = (inner.x1 - inner.x0) * (inner.y1 - inner.y0)
    return max(x_overlap(inner, outer), 0) * max(y_overlap(inner, outer), 0) / max(area, 1e-9)


def _is_panel(figure: Draft, inside: list[Fragment], sheet: Sheet) -> bool:
    size, area = sheet.size, (figure.x1 - figure.x0) * (figure.y1 - figure.y0)
    if 0 < len(inside) < 6 and area > BACKDROP * sheet.content.width * sheet.content.height:
        return True  # a cover or a title slide
    words = sum(len(fragment.words) for fragment in inside)
    prose = sum(len(f.words) for f in inside if len(f.words) >= SENTENCE or (f.size > 1.25 * size and len(f.words) > 2))
    covered = sum((f.x1 - f.x0) * (f.y1 - f.y0) for f in inside) / area
    return covered > TEXT_COVER or (prose > 12 and 2 * prose > words)


def _with_labels_around(figure: Draft, inside: list[Fragment], sheet: Sheet) -> set[Fragment]:
    """Tick labels, axis titles and legends lie just outside the drawing. The figure's box grows to hold them."""
    labels, reach = set(inside), LABEL_REACH * sheet.size
    prose = [
        f
        for f in sheet.fragments
        if len(f.words) >= (SENTENCE if f.size < 0.97 * sheet.size else SHORT_LINE) or cues.CAPTION.match(f.text)
    ]
    for _ in range(3):
        near = [
            fragment
            for fragment in sheet.fragments
            if y_overlap(fragment, figure) > -reach
            and x_overlap(fragment, figure) > -reach
            and fragment not in labels
            and _is_label(fragment, prose, sheet.size)
        ]
        if not near:
            break
        labels.update(near)
        figure.x0, figure.x1 = min(figure.x0, *(f.x0 for f in near)), max(figure.x1, *(f.x1 for f in near))
        figure.y0, figure.y1 = min(figure.y0, *(f.y0 for f in near)), max(figure.y1, *(f.y1 for f in near))
    return labels


def _is_label(fragment: Fragment, prose: list[Fragment], size: float) -> bool:
    is_slight = fragment.size < 0.93 * size or (fragment.size < 1.1 * size and sum(map(str.isalpha, fragment.text)) < 3)
    return is_slight and not any(
        y_overlap(fragment, line) > -0.6 * line.size
        and x_overlap(fragment, line) > -2 * line.size
        and abs(line.size - fragment.size) < 0.1 * line.size
        for line in prose
    )
