"""The page model on numpy: a small graph network over spans. benchmarks/fit.py fits its twin in torch."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ..content import Indices
from .graph import Features, SpanGraph
from .neighbours import BEFORE, DOWN, LEFT, RIGHT, UP


class SpanRole(IntEnum):
    TEXT = 0
    HEADING = 1
    CAPTION = 2
    FOOTNOTE = 3
    FURNITURE = 4
    FIGURE = 5
    FORMULA = 6
    CODE = 7
    CONTENTS = 8
    CELL = 9
    HEADER_CELL = 10


class Relation(IntEnum):
    """Of a span to its neighbour."""

    #: One paragraph, heading or cell.
    SAME_BLOCK = 0
    SAME_TABLE = 1
    SAME_ROW = 2
    SAME_COLUMN = 3
    #: Two header cells under one that spans them.
    SAME_GROUP = 4
    #: The reader goes across to the neighbour, and not down a column first.
    ACROSS = 5
    #: The neighbour's block is read directly after the span's.
    NEXT = 6


#: Which layers hear from the nearest spans. The others hear from distant ones, from those alike, and from the page.
IS_NEAR = (True, True, False, True, False, True)
#: Relations are scored on the sides before this one.
SCORED_SIDES = BEFORE
_NO_RELATIONS = 0, SCORED_SIDES, len(Relation)
Weights = dict[str, Features]


class Scores(NamedTuple):
    #: By span and role, the logarithm of a probability.
    roles: Features
    #: By span, side and relation, log odds.
    relations: Features


@cache
def shipped_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as file, np.load(file) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}


def distant_spans(neighbours: Indices) -> Indices:
    """Two, four and eight steps up and down, and two and four to each side, or as far as there are spans."""
    steps = neighbours[:, (UP, DOWN, LEFT, RIGHT)]
    steps = np.where(steps < 0, np.arange(len(steps))[:, None], steps)
    found = [steps := steps[steps, (0, 1, 2, 3)] for _ in range(3)]
    return np.concatenate(found, axis=1)[:, :10]


def score_graphs(graphs: Sequence[SpanGraph], weights: Weights) -> list[Scores]:
    """Several at once take much less time than each alone, as the weights are fetched once."""
    sizes = [len(graph.spans) for graph in graphs]
    if not (count := sum(sizes)):
        return [Scores(np.empty((0, len(SpanRole)), np.float32), np.empty(_NO_RELATIONS, np.float32))] * len(graphs)
    spans, pairs, near, looks, pages = _joined([graph for graph in graphs if len(graph.spans)])

    def dense(name: str, values: Features) -> Features:
        result = values @ weights[f"{name}.weight"]
        result += weights[f"{name}.bias"]
        return result

    state = dense("embed", _relu(dense("read", np.concatenate([spans, pairs.reshape(count, -1)], axis=1))))
    groups = np.append(looks, looks.max() + 1 + pages)
    members, group_sizes = groups.argsort(kind="stable") % count, np.bincount(groups)
    far = np.concatenate([distant_spans(near), count + groups.reshape(2, -1).T], axis=1)
    said = np.zeros((count + len(group_sizes) + 1, len(weights["say.0.bias"])), np.float32)  # the last stays silent
    for layer, is_near in enumerate(IS_NEAR):
        own = _normalised(state)
        said[:count] = dense(f"say.{layer}", own)
        if not is_near:
            sums = np.add.reduceat(said.take(members, axis=0), group_sizes.cumsum() - group_sizes)
            said[count:-1] = sums / group_sizes[:, None]
        heard = said.take(near if is_near else far, axis=0).reshape(count, -1)
        state += dense(f"update.{layer}", _relu(dense(f"hear.{layer}", np.concatenate([own, heard], axis=1))))
    state = _normalised(state)
    roles = dense("roles", state)
    roles -= roles.max(axis=1, keepdims=True)
    roles -= np.log(np.exp(roles).sum(axis=1, keepdims=True))
    hidden = dense("pair", pairs[:, :SCORED_SIDES].reshape(count * SCORED_SIDES, -1))
    hidden += dense("first", state).reshape(hidden.shape)
    others = near[:, :SCORED_SIDES] * SCORED_SIDES + np.arange(SCORED_SIDES)
    hidden += dense("second", state).reshape(hidden.shape).take(others.ravel(), axis=0)
    relations = dense("relations", _relu(hidden)).reshape(count, SCORED_SIDES, -1)
    return [Scores(roles[start:end], relations[start:end]) for start, end in pairwise([0, *accumulate(sizes)])]


def _joined(graphs: Sequence[SpanGraph]) -> tuple[Features, Features, Indices, Indices, Indices]:
    """As one graph: the measurements of spans and of pairs, and each span's neighbours, look and page."""
    parts = zip(*[(graph.spans, graph.pairs, graph.neighbours, graph.looks) for graph in graphs], strict=True)
    spans, pairs, near, looks = map(np.concatenate, parts)
    counts = np.array([(len(graph.spans), graph.looks.max() + 1) for graph in graphs])
    pages = np.arange(len(graphs)).repeat(counts[:, 0])
    starts = (counts.cumsum(axis=0) - counts)[pages]
    return spans, pairs, np.where(near < 0, -1, near + starts[:, :1]), looks + starts[:, 1], pages


def _relu(values: Features) -> Features:
    return np.maximum(values, 0, out=values)


def _normalised(state: Features) -> Features:
    return state / np.sqrt(np.einsum("ij,ij->i", state, state) / state.shape[1] + 1e-5)[:, None]
