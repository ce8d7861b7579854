"""All that is known of a page's spans before anything is decided."""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby, islice
from typing import TypeVar

import numpy as np

from ..content import Floats, Indices
from ..isolation import ByPage, EachPage
from ..lines.body import Body, body_type
from ..lines.upright import Upright
from .graph import SpanGraph, span_graph
from .hints import add_hints
from .network import Relation, Scores, score_graphs, shipped_weights

FEWEST_PAGES = 3  # whose repetition shows what is furniture
SPANS_AT_ONCE = 400
#: In log odds. The model is never surer than this, so that what the file says can outweigh it.
SURE = 8.0

#: A span, its neighbour, and the log odds of a relation between them.
Link = tuple[int, int, float]
Owner = TypeVar("Owner", bound=Hashable)


class Evidence:
    """Spans go by their places in `upright.spans`."""

    def __init__(self, upright: Upright, graph: SpanGraph, scores: Scores, body: Body, stands_alone: bool) -> None:
        self.upright, self.spans, self.body = upright, upright.spans, body
        self.rulings, self.boxes, self.neighbours = graph.rulings, graph.boxes, graph.neighbours
        #: Whether there are too few other pages to show what is furniture.
        self.stands_alone = stands_alone and upright.kind == "main"
        #: By span and role, the logarithm of a probability. By span, side and relation, log odds.
        self.roles, self.relations = np.maximum(scores.roles, -SURE), scores.relations.clip(-SURE, SURE)
        #: By span, who else has had a say in its role.
        self.sources = add_hints(upright, self.neighbours, self.roles, self.relations) if self.spans else {}

    @cached_property
    def shares(self) -> Floats:
        """By span, the probability of each role."""
        odds = np.exp(self.roles)
        return odds / odds.sum(axis=1, keepdims=True)

    @cached_property
    def owners(self) -> Indices:
        """For each word, its span."""
        owners = np.full(len(self.upright.words), -1)
        words = [word for span in self.spans for word in span.words]
        owners[words] = np.arange(len(self.spans)).repeat([len(span.words) for span in self.spans])
        return owners

    def links(self, relation: Relation, sides: Sequence[int], spans: Iterable[int] | None = None) -> Iterator[Link]:
        """From all spans, or from some, to their neighbours on these sides."""
        own = np.arange(len(self.spans)) if spans is None else np.fromiter(spans, np.intp)
        others = self.neighbours[own[:, None], sides]
        rows, columns = (others >= 0).nonzero()
        scores = self.relations[own[rows], np.array(sides)[columns], relation]
        return zip(own[rows].tolist(), others[rows, columns].tolist(), scores.tolist(), strict=True)


def mean_scores(links: Iterable[Link], owners: Mapping[int, Owner]) -> dict[tuple[Owner, Owner], float]:
    """For two owners, such as lines or blocks, the mean of the links from one's spans to the other's."""
    found: dict[tuple[Owner, Owner], list[float]] = {}
    for one, other, score in links:
        if one in owners and other in owners and owners[one] != owners[other]:
            found.setdefault((owners[one], owners[other]), []).append(score)
    return {pair: sum(scores) / len(scores) for pair, scores in found.items()}


def gather_evidence(
    pages: ByPage[list[Upright]], each: EachPage, wanted: Container[int] | None = None
) -> Iterator[ByPage[list[Evidence]]]:
    """For each direction of writing, a few pages at a time. Pages that are not wanted only show the usual type."""
    body = body_type({number: main for number, (main, *_) in pages.items()})
    stands_alone = sum(bool(main.spans) for main, *_ in pages.values()) < FEWEST_PAGES

    def combine(uprights: list[Upright], graphs: list[SpanGraph], scores: list[Scores]) -> list[Evidence]:
        return [Evidence(*own, body, stands_alone) for own in zip(uprights, graphs, scores, strict=True)]

    pages = {number: own for number, own in pages.items() if wanted is None or number in wanted}
    counts = accumulate(sum([len(upright.spans) for upright in own]) for own in pages.values())
    for _, group in groupby(zip(pages, counts, strict=True), lambda own: own[1] // SPANS_AT_ONCE):
        uprights = {number: pages[number] for number, _ in group}
        graphs = each(lambda own: [span_graph(upright, body) for upright in own], uprights)
        scores = iter(score_graphs([*chain(*graphs.values())], shipped_weights()))
        yield each(combine, uprights, graphs, {number: [*islice(scores, len(own))] for number, own in graphs.items()})
