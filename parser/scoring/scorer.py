"""Gradient-boosted trees on numpy. benchmarks/fit.py fits them on generated pages."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.resources import files
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..content import Floats, Indices

Subject = TypeVar("Subject")
CUES = 3  # that a reason names


class Trees(NamedTuple):
    """Full binary trees of one depth, one in each row. The children of node n are 2n + 1 and 2n + 2."""

    names: Any
    #: A case goes to the second child if this measurement of it is above the threshold.
    measurements: Indices
    thresholds: Floats
    #: What each node adds to the log odds, if a case ends there.
    values: Floats


class Verdict(NamedTuple):
    #: The log odds of a yes.
    score: float
    #: The measurements that did most for it, if they were asked for.
    cues: str = ""

    def given(self, evidence: float, source: str) -> "Verdict":
        """With what the file itself or a detector says, in log odds."""
        return Verdict(self.score + evidence, f"{self.cues}; {source} {evidence:+.1f}") if evidence else self

    def __str__(self) -> str:
        return f"it scores {self.score:+.1f}{self.cues}"


class Scorer(Generic[Subject]):
    def __init__(self, name: str, measure: Callable[[Subject], tuple[float, ...]]) -> None:
        """`measure` returns a named tuple."""
        self.name, self.measure = name, measure

    @cached_property
    def trees(self) -> Trees:
        with (files(__package__) / "weights" / f"{self.name}.npz").open("rb") as file, np.load(file) as stored:
            names, measurements, thresholds, values = (stored[field] for field in Trees._fields)
        return Trees(names.tolist(), measurements.astype(np.intp), thresholds, values.astype(np.float64))

    def __call__(self, subjects: Sequence[Subject], explain: bool = False) -> list[Verdict]:
        if not subjects:
            return []
        trees, cases = self.trees, np.array(list(map(self.measure, subjects)), np.float32)
        count, size = trees.values.shape
        roots, rows = np.arange(0, count * size, size), np.arange(0, cases.size, cases.shape[1])[:, None]
        path, turn = [roots], 1 - roots
        for _ in range(size.bit_length() - 1):
            nodes = path[-1]
            is_above = cases.take(trees.measurements.take(nodes) + rows) > trees.thresholds.take(nodes)
            children = nodes + turn + is_above
            children += nodes
            path.append(children)
        scores = trees.values.take(path[-1]).sum(axis=1).tolist()
        return list(map(Verdict, scores, self._cues(cases, path, scores))) if explain else list(map(Verdict, scores))

    def _cues(self, cases: NDArray[np.float32], path: list[Indices], scores: list[float]) -> list[str]:
        """Each step down a tree credits the measurement that decided it."""
        trees, shares = self.trees, np.zeros(cases.shape)
        for parents, children in pairwise(path):
            gains = trees.values.take(children) - trees.values.take(parents)
            np.add.at(shares, (np.arange(len(cases))[:, None], trees.measurements.take(parents)), gains)
        best = np.argsort(-shares * np.sign(scores)[:, None], axis=1, kind="stable")[:, :CUES]
        return [
            ", most by " + ", ".join(f"{trees.names[n]} = {case[n]:.2g}" for n in own)
            for case, own in zip(cases, best.tolist(), strict=True)
        ]
