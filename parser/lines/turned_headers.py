"""A table's column headings that stand on end are laid flat, so that they fall into its header row."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..content import Flags, Floats, Indices, PageContent
from ..geometry.arrays import bounds, centres, meeting
from ..geometry.gutters import clusters

# In font sizes.
RULE_REACH = 6.0  # from a heading's foot down to the rule under it
BODY_REACH = 12.0  # from that rule to a cell in its column
MOST_WORDS = 300


def with_flat_headers(page: PageContent) -> PageContent:
    """Only the layout stages see these boxes; the records get the true ones."""
    if page.angles is None or not len(page.rulings):
        return page
    assert page.sizes is not None
    turned, is_level = (abs(page.angles % 180 - 90) < 1).nonzero()[0], page.angles == 0
    if not 1 < len(turned) <= min(MOST_WORDS, is_level.sum()):
        return page
    size, by_rule = float(np.median(page.sizes[turned])), dict[float, list[Indices]]()
    for words in [turned[own] for own in clusters(page.boxes[turned], 0.45 * size)]:
        if (rule := _rule_under(bounds(page.boxes[words]), page.rulings, size)) is not None:
            by_rule.setdefault(round(rule), []).append(words)
    boxes, angles = page.boxes.copy(), page.angles.copy()
    for rule, headings in by_rule.items():
        areas = [bounds(page.boxes[words]) for words in headings]
        if 2 * sum(_heads_cells(area, rule, page.boxes, is_level, size) for area in areas) > max(len(areas), 2):
            bottom = _header_line(areas, rule, page.boxes[is_level], size)
            for words, area in zip(headings, areas, strict=True):
                x, y = centres(page.boxes[words]).T * (1 if page.angles[words[0]] > 180 else -1)
                ordered, edges = (
                    words[np.lexsort((-y, (x / size * 2).round()))],
                    np.linspace(area[0], area[2], len(words) + 1),
                )
                boxes[ordered] = [(x0, bottom - size, x1, bottom) for x0, x1 in pairwise(edges)]
                angles[ordered] = 0
    return replace(page, boxes=boxes, angles=angles)


def _rule_under(box: Floats, rulings: Floats, size: float) -> float | None:
    x0, y0, x1, _ = rulings.T
    under = y0[(x0 < box[0] + 1) & (x1 > box[2] - 1) & (y0 > box[3] - 1) & (y0 < box[3] + RULE_REACH * size)]
    return float(under.min()) if len(under) else None


def _heads_cells(area: Floats, rule: float, boxes: Floats, is_level: Flags, size: float) -> bool:
    """Running text would fill the column and reach out of it."""
    below = boxes[is_level & meeting(boxes, np.array([area[0], rule, area[2], rule + BODY_REACH * size]))]
    return len(below) > 0 and bool(abs(centres(below[:2])[:, 0] - area[::2].mean()).max() < 1.5 * size)


def _header_line(areas: list[Floats], rule: float, level: Floats, size: float) -> float:
    """The foot of the heading that stands upright beside them, if there is one."""
    beside = level[(level[:, 1] > min(area[1] for area in areas) - size) & (level[:, 3] < rule + 1), 3]
    return float(beside.max()) if len(beside) else rule - size / 3
