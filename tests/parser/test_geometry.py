"""Properties of the geometry and text that all stages share."""

import numpy as np
import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.parser import Box
from ernie_layout.parser.geometry.arrays import as_array, as_boxes, meeting, rotation, transform_boxes
from ernie_layout.parser.geometry.gutters import clusters, gaps_between
from ernie_layout.parser.geometry.neighbours import Neighbours, meeting_pairs
from ernie_layout.parser.geometry.rows import from_the_top, group_rows
from ernie_layout.parser.geometry.skew import slope_of_words
from ernie_layout.parser.text.direction import logical_order

SEEDS = st.integers(0, 10_000)


def scatter(seed, count):
    chance = np.random.default_rng(seed)
    corners = chance.uniform(0, 2000, (count, 2))
    return [Box(*row) for row in np.c_[corners, corners + chance.uniform((5, 8), (150, 12), (count, 2))].tolist()]


@given(SEEDS, st.sampled_from([20, 700]))
def test_neighbours_are_what_a_search_of_everything_finds(seed, count):
    shapes = from_the_top(scatter(seed, count))
    near, (x0, y0, x1, _) = Neighbours(shapes), shapes[seed % count]
    beside = [n for n, shape in enumerate(shapes) if shape.x1 > x0 and shape.x0 < x1]
    assert near.indices(x0, y0, x1, y0 + 300) == [n for n in beside if y0 <= sum(shapes[n][1::2]) / 2 < y0 + 300]


@given(SEEDS)
def test_rows_come_back_from_shuffled_and_uneven_words(seed):
    chance = np.random.default_rng(seed)
    tops = 14 * np.arange(8)[:, None] + chance.uniform(0, 3, (8, 5))
    rows = [[Box(40 * n, y, 40 * n + 30, y + 10) for n, y in enumerate(row)] for row in tops.tolist()]
    words = [word for row in rows for word in row]
    assert group_rows(from_the_top(words[n] for n in chance.permutation(len(words)))) == rows


@given(SEEDS)
def test_gaps_are_white_and_clusters_lose_nothing(seed):
    shapes = scatter(seed, 12)
    for start, end in gaps_between(shapes):
        assert start in {s.x1 for s in shapes} and end in {s.x0 for s in shapes}
        assert start < end and all(shape.x1 <= start or shape.x0 >= end for shape in shapes)
    assert sorted(np.concatenate(clusters(np.array(shapes), 30)).tolist()) == list(range(12))


@given(st.floats(-0.06, 0.06), st.sampled_from([0.01, 1, 30]))
def test_the_slope_of_a_page_of_words_is_found_in_any_unit(slope, unit):
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(0, 500, 37.0), np.arange(0, 300, 15.0)))
    boxes = np.c_[x, y + slope * x, x + 30, y + slope * x + 10]
    assert slope_of_words(boxes * unit) == pytest.approx(slope, abs=0.004)


@given(st.lists(st.sampled_from(["שלום", "ספר", "PDF", "file"]), min_size=1, max_size=8), st.booleans())
def test_words_of_both_directions_come_back_in_the_order_they_were_written(words, is_right_to_left):
    shown = get_display(" ".join(words), base_dir="LR"[is_right_to_left]).split()
    shown = [word if word.isascii() else word[::-1] for word in shown]
    assert [shown[n] for n in logical_order(shown, is_right_to_left)] == words


def test_a_number_stays_after_the_latin_word_that_it_belongs_to():
    assert logical_order(["ספר", "FIPS", "140-2", "שלום"], True) == (3, 1, 2, 0)


@given(SEEDS, st.floats(0, 360))
def test_transformed_boxes_are_those_around_the_moved_corners(seed, degrees):
    boxes, turn = np.array(scatter(seed, 9)), rotation(degrees)
    corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]] @ turn.T + (5, -7)
    around = np.c_[corners.min(axis=1), corners.max(axis=1)]
    assert transform_boxes(boxes, np.c_[turn, (5, -7)]) == pytest.approx(around, abs=1e-6)


@given(st.lists(st.tuples(*[st.floats(-10, 1100) | st.sampled_from([0.0, 0.004, 999.99, 999.995, 1000.0])] * 4)))
def test_boxes_keep_their_values_though_they_share_objects(rows):
    assert as_boxes(as_array(rows)) == rows


@given(st.integers(0, 2**32 - 1), st.integers(0, 400), st.integers(0, 400))
def test_meeting_pairs_are_those_that_comparing_all_gives(seed, count, other_count):
    chance = np.random.default_rng(seed)
    corners = [chance.integers(0, 100, (n, 2)).astype(float) for n in (count, other_count)]
    boxes, others = (np.c_[own, own + chance.integers(0, 12, own.shape)] for own in corners)
    expected = [(n, int(other)) for n, box in enumerate(boxes) for other in meeting(others, box).nonzero()[0]]
    assert list(zip(*meeting_pairs(boxes, others), strict=True)) == expected
