"""Figures: pictures and clusters of drawings, with the spans that the evidence takes for their labels."""

import numpy as np

from ..content import Floats
from ..document import Box
from ..evidence.network import SpanRole
from ..evidence.scores import Evidence
from ..geometry.arrays import as_array, bounds, centres, extents
from ..geometry.boxes import corners
from ..geometry.gutters import clusters
from ..geometry.neighbours import lie_within, meeting_pairs
from ..geometry.rows import group_rows
from ..lines.spans import Span
from .block import Blocks, area_block

# In body sizes.
APART = 0.9  # shapes further apart are different figures
SMALLEST = 3.0  # anything narrower or lower is an icon, a bullet or an ornament
REACH = 3.0  # to its labels

BACKDROP = 0.8  # share of the page; a larger picture lies behind the text
BEHIND_TEXT = 60  # characters; a picture with more text on it than labels is a background
FEWEST_FILLS = 4  # that may be the bars of a chart
PICTURE, DRAWING, FILL, AXIS, LABEL = range(5)


def find_figures(evidence: Evidence, free: dict[int, Span], tables: Blocks) -> Blocks:
    page, size = evidence.upright.content, evidence.upright.size
    detected = [region.box for region in page.regions if region.kind == "figure" and region.score > 0.5]
    labels = [n for n in (evidence.shares[:, SpanRole.FIGURE] > 0.5).nonzero()[0].tolist() if n in free]
    if not (len(page.pictures) or len(page.drawings) or len(page.fills) >= FEWEST_FILLS or detected or labels):
        return []
    places = evidence.boxes[labels]
    axes = page.rulings[np.unique(meeting_pairs(places + np.array([-1.5, -1.5, 1.5, 1.5]) * size, page.rulings)[1])]
    parts = [np.vstack([page.pictures, as_array(detected)]), page.drawings, page.fills, axes]
    shapes, kinds = np.concatenate(parts), np.arange(LABEL).repeat(list(map(len, parts)))
    others = sorted(free.keys() - set(labels))
    wanted = ~_hold_text(shapes, kinds, evidence, others, labels)
    wanted &= ~lie_within(np.tile(centres(shapes), 2), as_array(map(corners, tables)) + np.array([-1, -1, 1, 1]) * size)
    if free:
        wanted &= extents(shapes).prod(axis=1) < BACKDROP * page.width * page.height
    shapes, kinds = np.vstack([shapes[wanted], places]), np.append(kinds[wanted], [LABEL] * len(labels))
    groups = [own for own in clusters(shapes, APART * size) if _is_figure(shapes[own], kinds[own], size)]
    merged = as_array(bounds(shapes[own]) for own in groups)
    reach = np.array([_is_legend(shapes[own], kinds[own], size) for own in groups]).reshape(-1, 1) * REACH * size
    is_kept = ~_hold_text(merged, np.full(len(merged), PICTURE), evidence, others, labels)
    merged, reach = merged[is_kept], reach[is_kept] * (-1, -1, 1, 1)
    merged = as_array(bounds(merged[group]) for group in clusters(merged + reach, 0))
    return _with_labels(merged, labels, evidence, free)


def _hold_text(
    shapes: Floats, kinds: np.ndarray, evidence: Evidence, texts: list[int], labels: list[int]
) -> np.ndarray:
    """Which shapes are backgrounds."""
    own, spans = meeting_pairs(shapes, np.tile(centres(evidence.boxes[texts + labels]), 2))
    letters = np.array([len(evidence.spans[n].text) for n in texts + labels])[spans] * np.where(
        spans < len(texts), 1, -1
    )
    return np.bincount(own, letters, len(shapes)) > np.where(kinds == PICTURE, BEHIND_TEXT, 0)


def _is_figure(shapes: Floats, kinds: np.ndarray, size: float) -> bool:
    pictures, drawings, fills, axes, labels = np.bincount(kinds.astype(np.intp), minlength=LABEL + 1).tolist()
    has_substance = (
        pictures or drawings > 1 or drawings + fills >= FEWEST_FILLS or (labels > 1 and drawings + fills + axes)
    )
    return bool(has_substance) and extents(bounds(shapes)[None]).min() >= SMALLEST * size


def _is_legend(shapes: Floats, kinds: np.ndarray, size: float) -> bool:
    """Small keys with their names, perhaps in a frame. It belongs to the figure beside it."""
    pictures, drawings, fills, _, labels = np.bincount(kinds.astype(np.intp), minlength=LABEL + 1).tolist()
    return not pictures and drawings < 2 <= fills <= labels and extents(shapes[kinds == FILL]).max() < SMALLEST * size


def _with_labels(areas: Floats, labels: list[int], evidence: Evidence, free: dict[int, Span]) -> Blocks:
    """Tick labels, axis titles and legends lie outside the drawing. Its box grows to hold them."""
    owners, grown, reach = dict[int, int](), areas.copy(), REACH * evidence.upright.size
    for _ in range(3):
        waiting = [n for n in labels if n not in owners]
        boxes = evidence.boxes[waiting]
        own, near = meeting_pairs(boxes + np.array([-reach, -reach, reach, reach]), grown)
        gaps = np.maximum(boxes[own, :2] - areas[near, 2:], areas[near, :2] - boxes[own, 2:]).clip(0).sum(axis=1)
        for n in gaps.argsort(kind="stable").tolist():
            if owners.setdefault(waiting[own[n]], near.item(n)) == near[n]:
                grown[near[n]] = bounds(np.array([grown[near[n]], boxes[own[n]]]))
    members: list[list[int]] = [[] for _ in areas]
    for n in sorted(owners):
        members[owners[n]].append(n)
    figures = []
    for box, (left, _, right, _), spans in zip(grown.tolist(), areas.tolist(), members, strict=True):
        block = area_block(
            evidence.upright, Box(*box), [line for row in group_rows([free[n] for n in spans]) for line in row]
        )
        figures.append(
            block.as_role(
                "figure", "pictures or drawings, with their labels", left=left, right=right, spans=tuple(spans)
            )
        )
    return figures
