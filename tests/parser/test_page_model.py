"""The page model: the twin that is fitted and the one that ships agree, and its pages follow from a seed."""

import pickle
from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_tools import paragraph
from pages.corpus import Corpus
from pages.examples import example_of
from pages.kinds import generate

from ernie_layout.parser.evidence.clusters import chains_of, clusters_of
from ernie_layout.parser.evidence.graph import span_graph
from ernie_layout.parser.evidence.network import score_graphs, shipped_weights
from ernie_layout.parser.lines.body import body_type
from ernie_layout.parser.lines.upright import split_by_direction

CORPUS = Corpus(
    paragraphs=[paragraph(seed) for seed in range(20)],
    items=[paragraph(seed, 8) for seed in range(20)],
    headings=[paragraph(seed, 3)[:-1] for seed in range(20)],
    listings=["for berth in quay:\n    print(berth)"],
    tables=[[["Port", "Keeper"], ["Hull", "Ann Reed"], ["Leith", "Tom Vale"], ["Cork", "Ida Marsh"]]],
)
LINKS = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.floats(-8, 8)).filter(lambda own: own[0] != own[1]))


def labelled(seeds):
    return [own for seed in seeds if (own := generate(seed, CORPUS)[2]).page.texts]


def graphs_of(pages):
    uprights = [split_by_direction(own.page)[0] for own in pages]
    return [span_graph(upright, body_type({1: upright})) for upright in uprights]


def test_the_weights_stay_under_five_megabytes():
    assert len((files("ernie_layout.parser.evidence") / "weights.npz").read_bytes()) < 5_000_000


def test_a_page_follows_from_its_seed():
    assert pickle.dumps(labelled(range(12))) == pickle.dumps(labelled(range(12)))
    assert len({tuple(own.page.texts) for own in labelled(range(12))}) > 10


def test_a_page_is_scored_the_same_alone_and_with_others():
    graphs = graphs_of(labelled(range(6)))
    for graph, together in zip(graphs, score_graphs(graphs, shipped_weights()), strict=True):
        (alone,) = score_graphs([graph], shipped_weights())
        is_linked = graph.neighbours[:, : alone.relations.shape[1]] >= 0
        assert alone.roles == pytest.approx(together.roles, abs=2e-3)
        assert alone.relations[is_linked] == pytest.approx(together.relations[is_linked], abs=2e-3)


@pytest.mark.slow
def test_fitted_weights_learn_and_give_the_same_scores_on_numpy():
    import torch
    from fit import error_rates, train
    from pages.network import PageModel, batch_of

    pages = [own for own in labelled(range(12)) if example_of(own)]
    examples = list(map(example_of, pages))
    torch.manual_seed(0)
    model = PageModel(examples[0])
    train(model, examples, examples, steps=40, seed=0, rate=0.03)
    assert error_rates(model, examples)["role"] < 0.1
    with torch.no_grad():
        roles, relations = model(batch := batch_of(examples))
    graphs = [
        graph._replace(spans=own.spans.astype(np.float32), pairs=own.pairs.astype(np.float32))
        for graph, own in zip(graphs_of(pages), examples, strict=True)
    ]
    ours = [np.concatenate(own) for own in zip(*score_graphs(graphs, model.weights()), strict=True)]
    is_linked = (batch.near[:, : relations.shape[1]] < len(roles)).numpy()
    assert ours[0] == pytest.approx(roles.numpy(), abs=2e-3)
    assert ours[1][is_linked] == pytest.approx(relations.numpy()[is_linked], abs=2e-3)


@given(LINKS)
def test_clusters_hold_each_span_once_and_join_only_what_is_linked(links):
    groups = clusters_of(range(8), links)
    assert sorted(span for group in groups for span in group) == list(range(8))
    for group in [group for group in groups if len(group) > 1]:
        assert set(group) == {span for *pair, score in links if score > 0 and set(pair) <= set(group) for span in pair}


def test_one_false_link_does_not_join_two_clusters():
    assert clusters_of(range(4), [(0, 1, 6), (2, 3, 6), (1, 2, 2), (0, 3, -5)]) == [[0, 1], [2, 3]]


@given(LINKS)
def test_chains_hold_each_item_once_and_follow_links(links):
    scores = {(one, other): score for one, other, score in links}
    chains = chains_of(range(8), scores)
    assert sorted(item for chain in chains for item in chain) == list(range(8))
    assert all(pair in scores for chain in chains for pair in pairwise(chain))
