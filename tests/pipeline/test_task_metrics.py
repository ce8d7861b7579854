import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.pipeline.tasks import bio, metrics
from ernie_layout.pipeline.tasks.examples import Entity

TYPES = ["answer", "question"]


def test_an_entity_needs_its_label_and_all_its_words():
    truth = [Entity("question", (0,)), Entity("answer", (1, 2)), Entity("answer", (5,))]
    predicted = [Entity("question", (0,)), Entity("answer", (1,)), Entity("answer", (2,)), Entity("question", (5,))]
    scores = metrics.entity_f1([truth], [predicted])
    assert (scores["precision"], scores["recall"], scores["f1"]) == pytest.approx((1 / 4, 1 / 3, 2 / 7))
    assert scores["f1/answer"] == 0


def test_an_entity_that_the_order_splits_is_missed_even_by_a_perfect_tagger():
    truth = [Entity("answer", (0, 2)), Entity("question", (1,))]
    tags = bio.encode(truth, TYPES, 3)
    assert tags == [1, 3, 1]
    assert metrics.entity_f1([truth], [bio.decode(np.eye(5)[tags], TYPES)])["recall"] == 0.5


def test_field_f1_allows_other_spellings_and_also_reports_exact_matches():
    truth = {"date": ["2018-12-25"], "total": ["9.00"], "party": ["A", "B"]}
    scores = metrics.field_f1([truth], [{"date": ["25/12/2018"], "total": ["9.10"], "party": ["A", "A"]}])
    assert (scores["f1"], scores["exact_f1"]) == (0.5, 0.25)


def test_kleister_f1_compares_in_its_notation():
    truth = {"effective_date": ["2001-04-18"], "party": ["Nike Inc.", "Eric Sprunk"], "term": ["2 years"]}
    predicted = {
        "effective_date": ["April 18, 2001"],
        "party": ["NIKE, Inc.", "Nike Inc."],
        "term": ["two (2) years"],
        "jurisdiction": ["Oregon."],
    }
    scores = metrics.kleister_f1([truth], [predicted])
    assert (scores["precision"], scores["recall"]) == (0.75, 0.75)


@pytest.mark.parametrize(
    ("printed", "label"),
    [
        ("Moss & Sons, L.P.", "Moss and Sons LP"),
        ("BIRCH PAPER, INCORPORATED", "Birch Paper Inc."),
        ("Birch Paper, Inc", "Birch Paper Inc."),
        ("Limited Editions Limited", "Limited Editions Ltd."),
        ("Ada’s Tools, L.L.C.", "Ada’S Tools LLC"),
    ],
)
def test_a_party_as_printed_is_right_in_kleisters_notation(printed, label):
    assert metrics.kleister_f1([{"party": [label]}], [{"party": [printed]}])["f1"] == 1
    assert metrics.kleister_f1([{"party": [label]}], [{"party": [printed.rsplit(maxsplit=1)[0]]}])["f1"] == 0


def test_anls_takes_the_nearest_answer_and_cuts_below_a_half():
    truths = [["Acme Tools", "Acme"], ["abcd"], ["abcd"], ["abcd"], []]
    assert metrics.anls(truths, [" ACME ", "abcx", "abxx", "axxx", ""]) == {"anls": (1 + 0.75 + 0.5 + 0 + 1) / 5}


def test_accuracy():
    assert metrics.accuracy(["memo", "form", "form"], ["memo", "memo", None]) == {"accuracy": 1 / 3}


@given(st.integers(0, 10_000), st.integers(0, 4))
def test_decoding_finds_the_best_valid_path(seed, length):
    scores = np.random.default_rng(seed).normal(size=(length, 5))
    valid = [
        path
        for path in itertools.product(range(5), repeat=length)
        if all(tag in (0, 1, 3) or before in (tag - 1, tag) for before, tag in itertools.pairwise((0, *path)))
    ]
    best = max(valid, key=lambda path: sum(scores[word, tag] for word, tag in enumerate(path)))
    assert bio.encode(bio.decode(scores, TYPES), TYPES, length) == list(best)


def test_word_f1_does_not_mind_an_entity_that_is_split():
    truth = [Entity("answer", (0, 2)), Entity("question", (1,))]
    split = [Entity("answer", (0,)), Entity("question", (1,)), Entity("answer", (2,))]
    assert metrics.entity_f1([truth], [split])["word_f1"] == 1
    assert metrics.entity_f1([truth], [[Entity("answer", (0, 1, 2))]])["word_f1"] == pytest.approx(2 / 3)
