"""A labelled page as the network takes it, with the right answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ernie_layout.parser.evidence.graph import span_graph
from ernie_layout.parser.evidence.neighbours import AFTER, RIGHT
from ernie_layout.parser.evidence.network import SCORED_SIDES, Relation, distant_spans
from ernie_layout.parser.lines.body import Body, body_type
from ernie_layout.parser.lines.upright import split_by_direction

from .units import ANY, FIGURE, FORMULA, HEADER_CELL, TABULAR, Labelled, Place, Unit

UNKNOWN = -1
MOST_SPANS = 700
_NO_PLACE = Place(-1, -1, -1, -1, -1)


class Example(NamedTuple):
    spans: NDArray[np.float16]
    pairs: NDArray[np.float16]
    near: NDArray[np.int16]
    far: NDArray[np.int16]
    looks: NDArray[np.int16]
    #: A bit for each role that is right.
    roles: NDArray[np.int16]
    #: By span, side and relation: 1, 0 or UNKNOWN.
    relations: NDArray[np.int8]


def example_of(labelled: Labelled, body: Body | None = None) -> Example | None:
    """With no body type given, the page is a file of its own."""
    upright = split_by_direction(labelled.page)[0]
    if not 0 < len(upright.spans) <= MOST_SPANS:
        return None
    graph = span_graph(upright, body or body_type({1: upright}))
    tags = np.asarray(upright.content.tags)
    owners = tags[[span.words[len(span.words) // 2] for span in upright.spans]]
    ends = tags[np.array([(span.words[0], span.words[-1]) for span in upright.spans])]
    roles = np.array([unit.roles for unit in labelled.units])
    relations = _relations(labelled.units, owners, ends, graph.boxes, graph.neighbours[:, :SCORED_SIDES])
    numbers = graph.neighbours, distant_spans(graph.neighbours), graph.looks, roles[owners] | roles[ends[:, 1]]
    near, far, looks, right = (own.astype(np.int16) for own in numbers)
    return Example(graph.spans.astype(np.float16), graph.pairs.astype(np.float16), near, far, looks, right, relations)


def padding(like: Example, count: int) -> Example:
    """A page that has no wrong answer."""
    fills = 0, 0, -1, 0, 0, ANY, UNKNOWN
    return Example(*(np.full((count, *own.shape[1:]), fill, own.dtype) for own, fill in zip(like, fills, strict=True)))


def _relations(
    units: list[Unit], owners: np.ndarray, ends: np.ndarray, boxes: np.ndarray, near: np.ndarray
) -> NDArray[np.int8]:
    table, top, bottom, first, last = np.array([unit.place or _NO_PLACE for unit in units]).T
    roles, is_whole, is_ordered = np.array([(unit.roles, unit.is_whole, unit.is_ordered) for unit in units]).T
    a, b = np.broadcast_to(owners[:, None], near.shape), owners[near]
    in_table, is_sure = table >= 0, (roles & TABULAR == 0) | (roles & ~TABULAR == 0)
    one_table = in_table[a] & (table[a] == table[b])
    one_cell = one_table & (top[a] == top[b]) & (first[a] == first[b])
    is_tall, is_mixed = bottom > top, (ends[:, 0] != ends[:, 1])
    is_clean = ~(is_mixed[:, None] | is_mixed[near])
    # Two units that each could run on into the other have no sure border.
    has_border = (is_whole[a] | is_whole[b] > 0) & ((a != b) | (is_whole[a] > 0))
    group = _groups(units)
    has_order = (is_ordered[a] & is_ordered[b] > 0) & (a != b)
    follows, across = _order(owners, boxes, a, b, is_ordered > 0)
    answers = {
        Relation.SAME_BLOCK: (
            (a == b) | one_cell,
            has_border & (is_clean | ~one_table) & ((roles[a] & roles[b]) != FORMULA),
        ),
        Relation.SAME_TABLE: (one_table, (is_sure[a] & is_sure[b]) | one_table),
        Relation.SAME_ROW: (
            (top[a] == top[b]) & ~is_tall[a] & ~is_tall[b],
            one_table & ((is_tall[a] == is_tall[b]) | (top[a] != top[b])),
        ),
        Relation.SAME_COLUMN: ((first[a] <= last[b]) & (first[b] <= last[a]), one_table & is_clean),
        Relation.SAME_GROUP: (
            (group[a] == group[b]) & (group[a] >= 0),
            one_table & ~one_cell & (roles[a] == HEADER_CELL) & (roles[b] == HEADER_CELL),
        ),
        Relation.ACROSS: (across, has_order & ~one_cell & (np.arange(near.shape[1]) == RIGHT)),
        Relation.NEXT: (follows, has_order & ~one_cell & ((roles[a] & roles[b]) != FIGURE)),
    }
    found = np.stack([np.where(answers[own][1], answers[own][0], UNKNOWN) for own in Relation], axis=2).astype(np.int8)
    found[near < 0] = UNKNOWN
    found[:, AFTER, : Relation.ACROSS] = UNKNOWN
    return found


def _groups(units: list[Unit]) -> np.ndarray:
    """For each header cell, the cell directly above it, if that spans columns."""
    wide = [
        (n, u.place) for n, u in enumerate(units) if u.place and u.place.last > u.place.first and u.roles == HEADER_CELL
    ]
    above = {(p.table, p.bottom + 1, column): n for n, p in wide for column in range(p.first, p.last + 1)}
    return np.array([above.get((u.place.table, u.place.top, u.place.first), -1) if u.place else -1 for u in units])


def _order(
    owners: np.ndarray, boxes: np.ndarray, a: np.ndarray, b: np.ndarray, is_ordered: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether b is next after a; and whether it comes later, with nothing between that lies above or below both."""
    tops, bottoms = np.full(len(is_ordered), np.inf), np.full(len(is_ordered), -np.inf)
    np.minimum.at(tops, owners, boxes[:, 1])
    np.maximum.at(bottoms, owners, boxes[:, 3])
    is_shown = np.isfinite(tops) & is_ordered
    ranks, across = is_shown.cumsum(), b > a
    for n in (across[:, RIGHT] & (ranks[b] > ranks[a] + 1)[:, RIGHT]).nonzero()[0].tolist():
        between = slice(a[n, RIGHT] + 1, b[n, RIGHT])
        is_off = (tops[between] > boxes[n, 3] - 1) | (bottoms[between] < tops[a[n, RIGHT]] + 1)
        across[n, RIGHT] = not (is_off & is_shown[between]).any()
    return ranks[b] == ranks[a] + 1, across
