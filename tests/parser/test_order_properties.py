from graphlib import TopologicalSorter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.parser import Box, Document, Page, reading_order
from ernie_layout.parser.api import build
from ernie_layout.parser.content import PageContent

TOKENS = ["the", "harbour", "Total:", "9.00", "1.", "•", "Figure", "3", "end.", "count-", "(2)", "שלום", "港", "=", "-"]


@st.composite
def pages(draw):
    """Blocks of words, which may overlap or leave the page, and stray boxes of any shape."""
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    words, boxes = [], []
    shape = st.tuples(*(st.integers(*span) for span in [(-20, 500), (-20, 700), (1, 9), (1, 9), (6, 24), (2, 30)]))
    for left, top, columns, rows, size, space in draw(st.lists(shape, max_size=6)):
        for row in range(rows):
            x, y = left, top + row * (size + 2)
            for word in chance.choice(TOKENS, columns).tolist():
                words.append(word)
                boxes.append((x, y, x + len(word) * size // 2, y + size))
                x = boxes[-1][2] + space
    for x, y, width, height in draw(st.lists(st.tuples(*[st.integers(0, 600)] * 4), max_size=3)):
        words.append(str(chance.choice(TOKENS)))
        boxes.append((x, y, x + width, y + height))
    return words, boxes


@st.composite
def contents(draw):
    """The same, with the type and the graphics that a PDF gives."""
    result = []
    for number, (words, boxes) in enumerate(draw(st.lists(pages(), min_size=1, max_size=3)), 1):
        chance = np.random.default_rng(draw(st.integers(0, 2**32)))
        corners = np.reshape(boxes, (-1, 4)).astype(float)
        starts = chance.uniform(0, 400, (3, draw(st.integers(0, 5)), 2))
        result.append(
            PageContent(
                number=number,
                width=600,
                height=800,
                texts=words,
                boxes=corners,
                sizes=np.maximum(corners[:, 3] - corners[:, 1], 1),
                styles=chance.choice([0, 1, 4, 16], len(words), p=[0.7, 0.2, 0.05, 0.05]).astype(np.uint8),
                fonts=np.ones(len(words), np.int64),
                angles=chance.choice([0.0, 90.0, 40.0], len(words), p=[0.9, 0.07, 0.03]),
                rulings=np.hstack([starts[0], starts[0] + (200, 1)]),
                drawings=np.hstack([starts[1], starts[1] + 60]),
                pictures=np.hstack([starts[2], starts[2] + 120])[:1],
            )
        )
    return result


def read(words, boxes):
    return [(words[n], boxes[n]) for n in reading_order(words, boxes)]


@given(pages())
def test_the_order_is_a_permutation(page):
    assert sorted(reading_order(*page)) == list(range(len(page[0])))


@pytest.mark.slow
@given(pages(), st.randoms())
def test_shuffling_the_input_changes_nothing(page, chance):
    order = chance.sample(range(len(page[0])), len(page[0]))
    assert read(*([values[n] for n in order] for values in page)) == read(*page)


@pytest.mark.slow
@given(pages(), st.floats(-1e4, 1e4), st.floats(-1e4, 1e4), st.floats(0.001, 100))
def test_shifting_and_scaling_change_nothing(page, dx, dy, scale):
    words, boxes = page
    moved = [((x0 + dx) * scale, (y0 + dy) * scale, (x1 + dx) * scale, (y1 + dy) * scale) for x0, y0, x1, y1 in boxes]
    assert reading_order(words, moved) == reading_order(words, boxes)


@pytest.mark.slow
@given(contents(), st.sampled_from(["parser", "raster"]))
def test_every_word_appears_once_and_knows_its_place(given_pages, order):
    document = build(given_pages, order)
    for page, content in zip(document.pages, given_pages, strict=True):
        assert sorted((word.index, word.text) for word in page.words) == list(enumerate(content.texts))
        for block in page.blocks:
            assert document.blocks[block.id] is block
            for line in block.lines:
                assert {(word.page, word.block, word.line) for word in line.words} == {(page.number, block.id, line.id)}


@pytest.mark.slow
@given(contents(), st.sampled_from(["parser", "raster"]))
def test_the_graph_has_no_cycle_and_the_order_respects_it(given_pages, order):
    document = build(given_pages, order)
    graph = TopologicalSorter()
    for edge in document.edges:
        assert 0 <= edge.source < edge.target < len(document.blocks)
        graph.add(edge.target, edge.source)
    graph.prepare()


@pytest.mark.slow
@given(contents())
def test_any_document_is_written_and_read_back(given_pages):
    document = build(given_pages)
    assert Document.from_json(document.to_json()) == document
    assert bool(document.to_markdown()) == bool(document.to_text())


@given(st.tuples(*[st.floats(-1e6, 1e6)] * 4), st.floats(0.01, 1e5), st.floats(0.01, 1e5))
def test_model_boxes_stay_in_range(box, width, height):
    x0, y0, x1, y1 = Page(1, width, height, "none", "", ()).model_box(Box(*box))
    assert 0 <= x0 <= x1 <= 1000 and 0 <= y0 <= y1 <= 1000


@pytest.mark.parametrize("boxes", [[], [(0, 0, 1)], [(0, 0, float("nan"), 1)]])
def test_wrong_boxes_are_refused(boxes):
    with pytest.raises(ValueError, match="box"):
        reading_order(["word"], boxes)
