"""What holds of every grid, on pages of words and rulings that are made up directly."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.parser.content import PageContent, Region
from ernie_layout.parser.document import Box
from ernie_layout.parser.evidence.scores import gather_evidence
from ernie_layout.parser.isolation import EachPage
from ernie_layout.parser.lines.upright import split_by_direction
from ernie_layout.parser.tables.extract import try_areas

SIZE = 10.0
PHRASES = ["Berth", "North Quay", "open to the sea", "Table 1.", "Note:", "•", "$", "%", "12", "3.5 (0.2)", "...", "-"]
NUMBERS = st.integers(0, 99999).map(lambda n: f"{n / 10:,.1f}")


def page_of(phrases, rulings):
    """Each phrase is (x, y, text). Its odd measures keep distances off the finder's round thresholds."""
    texts, boxes = [], []
    for x, y, phrase in phrases:
        for word in phrase.split():
            texts.append(word)
            boxes.append((x, y, x + 4.937 * len(word), y + SIZE))
            x = boxes[-1][2] + 2.713
    return PageContent(
        number=1,
        width=900,
        height=900,
        texts=texts,
        boxes=np.array(boxes, float).reshape(-1, 4),
        sizes=np.full(len(texts), SIZE),
        styles=np.zeros(len(texts), np.uint8),
        fonts=np.zeros(len(texts), np.int64),
        rulings=np.array(rulings, float).reshape(-1, 4),
    )


def tables_of(page):
    (pages,) = gather_evidence({1: split_by_direction(page)}, EachPage())
    return [trial.table for trial in try_areas(pages[1][0]) if trial.table]


def cells_of(page):
    return [
        [(cell.row, cell.column, cell.row_span, cell.column_span, cell.lines) for cell in grid.cells]
        for grid in tables_of(page)
    ]


def texts_of(page):
    return [
        [" ".join(page.texts[word] for line in lines for word in line) for *_, lines in cells]
        for cells in cells_of(page)
    ]


@st.composite
def jumbles(draw):
    """Phrases and pieces of rules on a loose grid: sometimes a table, mostly not."""
    rows, columns = draw(st.integers(2, 9)), draw(st.integers(2, 5))
    width, pitch = draw(st.sampled_from([48.31, 91.73])), draw(st.sampled_from([6.13, 12.37, 19.31]))
    places = [(50 + width * column, 50 + pitch * row) for row in range(rows) for column in range(columns)]
    cell = st.one_of(NUMBERS, st.sampled_from(["", *PHRASES]))
    phrases = [(x + draw(st.sampled_from([3.17, 3.17, 14.59])), y + 1.09, draw(cell)) for x, y in places]
    share = draw(st.sampled_from([0, 5, 9, 10]))
    sides = [side for x, y in places for side in ((x, y, x + width, y + 0.4), (x, y, x + 0.4, y + pitch))]
    return page_of(phrases, [side for side in sides if draw(st.integers(0, 9)) < share])


@st.composite
def number_tables(draw):
    rows, columns = draw(st.integers(4, 12)), draw(st.integers(3, 7))
    cells = [[f"Head{chr(97 + n)}" for n in range(columns)]]
    cells += [[f"Quay {chr(65 + row)}", *(draw(NUMBERS) for _ in range(columns - 1))] for row in range(rows)]
    width, pitch = draw(st.floats(50, 110)), draw(st.floats(11.5, 24))
    xs, ys = 50 + width * np.arange(columns + 1), 50 + pitch * np.arange(rows + 2)
    phrases = [
        (x + 3, y + (pitch - SIZE) / 2, text)
        for y, row in zip(ys, cells, strict=False)
        for x, text in zip(xs, row, strict=False)
    ]
    level = draw(st.sampled_from([[], ys[1:2], ys[[0, 1, -1]], ys]))
    plumb = xs if len(level) > 1 and draw(st.booleans()) else []
    rulings = [(xs[0], y, xs[-1], y + 0.4) for y in level] + [(x, ys[0], x + 0.4, ys[-1]) for x in plumb]
    return page_of(phrases, rulings), [text for row in cells for text in row]


@pytest.mark.slow
@given(number_tables(), st.randoms(use_true_random=False))
def test_a_table_of_numbers_is_read_exactly_in_any_order_of_drawing(table, chance):
    page, texts = table
    assert texts_of(page) == [texts]
    order = np.random.default_rng(chance.getrandbits(16)).permutation(len(page.texts))
    assert texts_of(page.select(order)) == [texts]


@given(jumbles())
def test_cells_tile_every_grid(page):
    for grid in tables_of(page):
        covered = np.zeros((grid.rows, grid.columns), int)
        for cell in grid.cells:
            covered[cell.row : cell.row + cell.row_span, cell.column : cell.column + cell.column_span] += 1
            assert cell.box.x0 <= cell.box.x1 and cell.box.y0 <= cell.box.y1
        assert (covered == 1).all()
        assert sum(cell.row_span * cell.column_span for cell in grid.cells) == covered.size
        assert 0 <= grid.header_rows <= grid.rows


@given(jumbles())
def test_each_word_within_a_table_is_in_exactly_one_cell(page):
    grids = tables_of(page)
    words = [word for grid in grids for cell in grid.cells for line in cell.lines for word in line]
    assert len(words) == len(set(words))
    for grid in grids:
        within = (page.boxes[:, :2] > grid.box[:2]).all(axis=1) & (page.boxes[:, 2:] < grid.box[2:]).all(axis=1)
        assert set(within.nonzero()[0].tolist()) <= set(words)


@given(jumbles(), st.sampled_from([0.125, 0.5, 4, 16]))
def test_scaling_changes_nothing(page, scale):
    moved = replace(
        page,
        width=page.width * scale,
        height=page.height * scale,
        boxes=page.boxes * scale,
        rulings=page.rulings * scale,
        sizes=page.sizes * scale,
    )
    assert cells_of(moved) == cells_of(page)


def test_a_detector_brings_a_table_that_geometry_doubts():
    rows = [["Tide:", "high"], ["Wind:", "east"], ["Sea:", "calm"]]
    page = page_of([(60 + 90 * c, 60 + 15 * r, text) for r, row in enumerate(rows) for c, text in enumerate(row)], [])
    assert texts_of(page) == []
    assert texts_of(replace(page, regions=(Region("table", Box(55, 55, 180, 105), 0.2),))) == []
    found = replace(page, regions=(Region("table", Box(55, 55, 180, 105), 0.9),))
    assert texts_of(found) == [[text for row in rows for text in row]]
