"""Where a page's tables are: groups of spans that the evidence calls one table, fitted to closed grids of rulings."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from ..content import MONOSPACE, Floats
from ..document import Box
from ..evidence.clusters import clusters_of
from ..evidence.neighbours import AFTER
from ..evidence.network import Relation, SpanRole
from ..evidence.scores import Evidence
from ..geometry.arrays import bounds, centres, meeting
from ..geometry.boxes import area, share_inside, shared_part, union
from ..geometry.rulings import Rulings
from . import thresholds as limit

CANDIDATE = 0.1  # probability from which a span is tried as a cell
IN_A_LATTICE = 0.25  # that makes a table of a closed grid
OVERLAPPING = 0.3  # share of an area, from which two are one


class Area(NamedTuple):
    box: Box
    #: The probability that it is a table.
    score: float
    is_lattice: bool = False

    @property
    def is_table(self) -> bool:
        return self.score > (IN_A_LATTICE if self.is_lattice else 0.5)


def find_areas(evidence: Evidence) -> list[Area]:
    """A table within another comes before it. Those that are less likely than not are listed too."""
    shares = evidence.shares[:, SpanRole.CELL] + evidence.shares[:, SpanRole.HEADER_CELL]
    if len(likely := (shares > CANDIDATE).nonzero()[0].tolist()) < 2 and len(evidence.rulings.vertical) < 3:
        return []
    groups = clusters_of(likely, evidence.links(Relation.SAME_TABLE, range(AFTER), likely))
    boxes = _merged([Box(*bounds(evidence.boxes[group]).tolist()) for group in groups if len(group) > 1])
    middles, em = centres(evidence.boxes), evidence.upright.size
    areas = [Area(box, float(shares[_inside(middles, box)].mean())) for box in boxes]
    areas = [own for own in areas if not _is_in_a_listing(_inside(middles, own.box), evidence)]
    headers, lattices = evidence.shares[:, SpanRole.HEADER_CELL], list[Area]()
    for lattice in find_lattices(evidence.rulings, em):
        inside = _inside(middles, lattice)
        own = np.maximum(shares[inside], _as_ruled(lattice, inside, evidence))
        if inside.sum() > 1 and (fitted := _fitted(lattice, evidence.boxes[inside], own, em)).is_table:
            lattices.append(fitted)
    headed = [own.box for own in lattices if headers[_inside(middles, own.box)][:2].mean() > 0.5]
    # A group that takes in two grids, each with a header, is two tables.
    areas = [own for own in areas if sum(share_inside(box, own.box) > 0.5 for box in headed) < 2]
    for fitted in lattices:
        parts = [own for own in areas if _is_part_of(own, fitted.box, em)]
        wider = [own for own in parts if own.is_table and not _lies_within(fitted.box, own.box, em)]
        areas = [own for own in areas if own not in parts or (own.is_table and own not in wider)]
        areas.append(fitted._replace(box=union([fitted.box, *(own.box for own in wider)])))
    return sorted(areas, key=lambda own: area(own.box))


def _inside(middles: Floats, box: Box) -> np.ndarray:
    return ((middles >= box[:2]) & (middles <= box[2:])).min(axis=1, initial=True)


def _is_in_a_listing(inside: np.ndarray, evidence: Evidence) -> bool:
    """Code is often aligned in part. These spans are typewritten, and the line just above or below them is code."""
    if not all(evidence.spans[n].style & MONOSPACE for n in inside.nonzero()[0].tolist()):
        return False
    near = meeting(evidence.boxes, bounds(evidence.boxes[inside]), evidence.upright.size / 2) & ~inside
    return not evidence.body.style & MONOSPACE and bool((evidence.shares[near, SpanRole.CODE] > 0.5).any())


def _as_ruled(lattice: Box, inside: np.ndarray, evidence: Evidence) -> Floats:
    """Plain text in a full grid is in cells, whatever the evidence. A form's boxes differ from row to row."""
    touch, (_, y) = limit.TOUCH * evidence.upright.size, centres(evidence.boxes[inside]).T
    horizontal, vertical = evidence.rulings.within(lattice, touch)
    walls = [wall for wall in vertical if lattice.x0 + touch < wall.at < lattice.x1 - touch]
    if not walls or not len(y):
        return np.zeros(len(y))
    top, bottom = min([wall.start for wall in walls]), max([wall.end for wall in walls])
    rules = [rule for rule in horizontal if top + touch < rule.at < bottom - touch]
    is_full = all(wall.end - wall.start > bottom - top - 2 * touch for wall in walls) and all(
        rule.end - rule.start > lattice.x1 - lattice.x0 - 2 * touch for rule in rules
    )
    shares, is_walled = evidence.shares[inside], (top < y) & (y < bottom)
    is_plain = shares[:, [SpanRole.HEADING, SpanRole.FIGURE]].sum(axis=1).mean() < CANDIDATE
    is_filled = is_walled.sum() > (len(walls) + 1) * (len(rules) + 1) / 2
    return is_walled * 0.5 * (is_full and len(rules) > 1 and is_plain and is_filled)


def _merged(boxes: list[Box]) -> list[Box]:
    merged: list[Box] = []
    for box in boxes:
        while parts := [other for other in merged if shared_part(box, other) > OVERLAPPING]:
            box, merged = union([box, *parts]), [other for other in merged if other not in parts]
        merged.append(box)
    return merged


def _fitted(lattice: Box, boxes: Floats, shares: Floats, em: float) -> Area:
    """Without the title and the notes that share its frame."""
    cells = boxes[shares > min(IN_A_LATTICE, shares.max() / 2)] if shares.max() else boxes
    _, top, _, bottom = bounds(cells).tolist()
    y = centres(boxes)[:, 1]
    above, below = boxes[y < top, 3], boxes[y > bottom, 1]
    box = lattice._replace(
        y0=top - em / 4 if len(above) else lattice.y0, y1=bottom + em / 4 if len(below) else lattice.y1
    )
    return Area(box, float(shares[(y >= top) & (y <= bottom)].mean()), True)


def _is_part_of(own: Area, lattice: Box, em: float) -> bool:
    return share_inside(own.box, lattice) + share_inside(lattice, own.box) > OVERLAPPING and not (
        own.is_lattice and _lies_within(own.box, lattice, em)
    )


def _lies_within(inner: Box, outer: Box, em: float) -> bool:
    return min(inner.x0 - outer.x0, inner.y0 - outer.y0, outer.x1 - inner.x1, outer.y1 - inner.y1) > limit.TOUCH * em


def find_lattices(rulings: Rulings, em: float) -> list[Box]:
    """Networks of rulings that meet, and that part both rows and columns or box in several rows. The smallest first."""
    horizontal, touch = rulings.horizontal, limit.TOUCH * em
    parents = list(range(len(horizontal)))

    def root(n: int) -> int:
        while parents[n] != n:
            parents[n] = n = parents[parents[n]]
        return n

    anchors = []
    for wall in rulings.vertical:
        near = range(bisect_left(horizontal, (wall.start - touch,)), bisect_left(horizontal, (wall.end + touch,)))
        if met := [n for n in near if horizontal[n].start - touch < wall.at < horizontal[n].end + touch]:
            anchors.append((met[0], wall))
            for n in met[1:]:
                parents[root(n)] = root(met[0])
    networks = {root(n): Rulings([], []) for n, _ in anchors}
    for n, wall in anchors:
        networks[root(n)].vertical.append(wall)
    for n, rule in enumerate(horizontal):
        networks.get(root(n), Rulings([], [])).horizontal.append(rule)
    lattices = []
    for network in networks.values():
        box = Box(*bounds(network.as_boxes()).tolist())
        rules = sum(box.y0 + em / 2 < rule.at < box.y1 - em / 2 for rule in network.horizontal)
        if rules > (0 if any(box.x0 + em < wall.at < box.x1 - em for wall in network.vertical) else 2):
            lattices.append(box)
    return sorted(lattices, key=area)
