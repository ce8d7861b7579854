"""Figures: pictures and clusters of drawings, with the labels in and around them."""

import numpy as np

from ..content import Floats
from ..document import Box
from ..geometry.arrays import as_array, bounds, extents, meeting
from ..geometry.boxes import Shape, area, corners, share_inside, union, x_overlap, y_overlap
from ..geometry.gutters import clusters
from ..geometry.rows import group_rows
from ..lines.prose import PROSE_WORDS
from ..lines.spans import Span
from ..lines.upright import Upright
from ..text.labels import CAPTION
from .block import Blocks, area_block

# In body sizes.
APART = 0.9  # shapes further apart are different figures
SMALLEST = 3.0  # anything narrower or lower is an icon, a bullet or an ornament
REACH = 1.3  # to its labels
NO_SMALLER, LARGER = 0.97, 1.25

BACKDROP = 0.8  # share of the page; a larger picture lies behind the text
SHORT_LINE = 3  # words that are prose if they are in the type of the body
TEXT_COVER = 0.25  # an area that text covers so densely is a panel
FEWEST_FILLS = 4  # that may be the bars of a chart
MOST_BACKGROUNDS = 2000
PICTURE, DRAWING, FILL = range(3)


def find_figures(upright: Upright, tables: Blocks) -> Blocks:
    figures: Blocks = []
    if not (areas := _areas(upright)):
        return figures
    free = _FreeSpans(upright.spans)
    for box in areas:
        if any(share_inside(box, table) > 0.3 or share_inside(table, box) > 0.8 for table in tables):
            continue
        inside = [span for span in free.near(box, 0) if share_inside(span, box) > 0.6]
        if not _is_panel(box, inside, upright):
            grown, labels = _with_labels_around(
                box, [s for s in inside if not CAPTION.match(s.text)], free, upright.size
            )
            lines = [line for row in group_rows(free.take(labels, grown)) for line in row]
            reason = "pictures or drawings, with no more text in them than labels"
            figures.append(area_block(upright, grown, lines).as_role("figure", reason, left=box.x0, right=box.x1))
    return figures


class _FreeSpans:
    """Those that no figure has taken yet, in the page's order."""

    def __init__(self, spans: list[Span]) -> None:
        self._spans, self._boxes, self._taken = spans, as_array(map(corners, spans)), set[Span]()

    def near(self, shape: Shape, reach: float) -> list[Span]:
        found = meeting(self._boxes, Box(*corners(shape)), reach).nonzero()[0].tolist()
        return [span for span in map(self._spans.__getitem__, found) if span not in self._taken]

    def take(self, spans: set[Span], area: Box) -> list[Span]:
        ordered = [span for span in self.near(area, 0) if span in spans]
        self._taken |= spans
        return ordered


def _areas(upright: Upright) -> list[Box]:
    page, size = upright.content, upright.size
    detected = [region.box for region in page.regions if region.kind == "figure"]
    if not (len(page.pictures) or len(page.drawings) or len(page.fills) >= FEWEST_FILLS or detected):
        return []
    fills = page.fills if len(page.fills) >= FEWEST_FILLS else page.fills[:0]
    shapes = np.concatenate([page.pictures, as_array(detected), page.drawings, fills])
    kinds = np.repeat([PICTURE, DRAWING, FILL], [len(page.pictures) + len(detected), len(page.drawings), len(fills)])
    wanted = ~_holds_text(shapes, kinds == FILL, upright)
    if upright.spans:
        wanted &= extents(shapes).prod(axis=1) < BACKDROP * page.width * page.height
    shapes, kinds, areas = shapes[wanted], kinds[wanted], []
    for members in clusters(shapes, APART * size):
        box, own = bounds(shapes[members]), kinds[members]
        has_substance = (own == PICTURE).any() or (own == DRAWING).sum() >= 2 or len(own) >= FEWEST_FILLS
        if has_substance and (box[2:] - box[:2]).min() >= SMALLEST * size:
            areas.append(box if (own == PICTURE).all() else _with_axes(box, page.rulings, size))
    merged = np.reshape(areas, (-1, 4))
    return [Box(*bounds(merged[group]).tolist()) for group in clusters(merged, 0)]


def _holds_text(shapes: Floats, is_fill: np.ndarray, upright: Upright) -> np.ndarray:
    """Which shapes are backgrounds: those behind sentences, and rectangles behind any text."""
    holds = np.zeros(len(shapes), bool)
    large = (extents(shapes).min(axis=1) > 0.8 * upright.size).nonzero()[0][:MOST_BACKGROUNDS]
    if len(large) and upright.spans:
        x, y, words = np.array([((s.x0 + s.x1) / 2, (s.y0 + s.y1) / 2, len(s.words)) for s in upright.spans]).T
        x0, y0, x1, y1 = shapes[large].T[:, :, None]
        within = (x > x0) & (x < x1) & (y > y0) & (y < y1)
        prose = within @ (words * (words >= PROSE_WORDS))
        holds[large] = np.where(is_fill[large], within.any(axis=1), (prose > 15) & (2 * prose > within @ words))
    return holds


def _with_axes(box: Floats, rulings: Floats, size: float) -> Floats:
    """A plot's axes and grid are rulings that touch its curves and are not much longer than they."""
    modest = (extents(rulings) < 1.6 * (box[2:] - box[:2]) + size).all(axis=1)
    return bounds(np.vstack([box, rulings[meeting(rulings, box, size / 2) & modest]]))


def _is_panel(box: Box, inside: list[Span], upright: Upright) -> bool:
    if 0 < len(inside) < 6 and area(box) > BACKDROP * upright.content.width * upright.content.height:
        return True  # a cover or a title slide
    prose = sum(len(span.words) for span in inside if _is_sentence(span, LARGER * upright.size))
    is_wordy = prose > 12 and 2 * prose > sum(len(span.words) for span in inside)
    return is_wordy or sum(map(area, inside)) / area(box) > TEXT_COVER


def _with_labels_around(box: Box, inside: list[Span], free: _FreeSpans, size: float) -> tuple[Box, set[Span]]:
    """Tick labels, axis titles and legends lie just outside the drawing. The box grows to hold them."""
    labels = set(inside)
    for _ in range(3):
        near = [s for s in free.near(box, REACH * size) if s not in labels and _is_label(s, free, size)]
        if not near:
            break
        box, labels = union([box, *near]), labels.union(near)
    return box, labels


def _is_label(span: Span, free: _FreeSpans, size: float) -> bool:
    is_slight = span.size < 0.93 * size or (span.size < 1.1 * size and sum(map(str.isalpha, span.text)) <= 2)
    prose = (s for s in free.near(span, 2.5 * span.size) if _is_sentence(s, NO_SMALLER * size) or CAPTION.match(s.text))
    alike = (line for line in prose if abs(line.size - span.size) < 0.1 * line.size)
    return is_slight and not any(y_overlap(span, s) > -0.6 * s.size and x_overlap(span, s) > -2 * s.size for s in alike)


def _is_sentence(span: Span, large: float) -> bool:
    return len(span.words) >= (PROSE_WORDS if span.size < large else SHORT_LINE)
