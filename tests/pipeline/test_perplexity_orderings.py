import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.parser import Document, parse
from ernie_layout.parser.interop import from_words
from ernie_layout.parser.settings import Settings
from ernie_layout.pipeline.batch import Parsed
from ernie_layout.pipeline.perplexity.complexity import layout_of
from ernie_layout.pipeline.perplexity.orderings import BASELINES, OrderingError, load_order
from ernie_layout.pipeline.perplexity.pages import sample, single_pages
from ernie_layout.pipeline.perplexity.xy_cut import xy_cut

sides = st.integers(0, 60)
boxes = st.builds(lambda x, y, width, height: (x, y, x + width, y + height), sides, sides, sides, sides)


def texts(words):
    return " ".join(word.text for word in words)


@pytest.mark.parametrize("name", BASELINES)
@given(st.lists(boxes, max_size=30))
def test_baselines_are_repeatable_permutations(name, frames):
    order = list(BASELINES[name](["word"] * len(frames), frames))
    assert sorted(order) == list(range(len(frames)))
    assert order == list(BASELINES[name](["word"] * len(frames), frames))


def test_xy_cut_reads_a_title_then_each_column():
    title = [(0, 0, 230, 10)]
    columns = [(x + 52 * n, y, x + 52 * n + 48, y + 10) for x in (0, 130) for y in (30, 42, 54) for n in (0, 1)]
    frames = (title + columns)[::-1]
    assert [frames[i] for i in xy_cut(["word"] * len(frames), frames)] == title + columns


def test_file_order_is_the_order_supplied():
    page = from_words(["last", "first", "middle"], [(0, 80, 40, 90), (0, 0, 40, 10), (0, 40, 40, 50)]).pages[0]
    assert texts(load_order("file")(page)) == "last first middle"
    assert texts(load_order("raster")(page)) == texts(load_order("parser")(page)) == "first middle last"


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    (tmp_path / "own_orders.py").write_text(
        "import numpy\n"
        "def alphabetical(words, boxes): return numpy.argsort(words)\n"
        "def short(words, boxes): return [0]\n"
        "def doubled(words, boxes): return [0, 0]\n"
        "def words(words, boxes): return words\n"
        "def broken(words, boxes): return 1 / 0\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield from_words(["b", "a"], [(0, 0, 10, 10), (14, 0, 24, 10)]).pages[0]
    sys.modules.pop("own_orders", None)


def test_own_function_is_found_in_the_working_folder(own_module):
    assert texts(load_order("own_orders:alphabetical")(own_module)) == "a b"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("own_orders:short", "each of the indices"),
        ("own_orders:doubled", "each of the indices"),
        ("own_orders:words", "each of the indices"),
        ("own_orders:broken", "raised ZeroDivisionError"),
        ("own_orders:absent", "cannot load own_orders:absent"),
        ("own_orders:numpy", "not a function"),
        ("zigzag", "none of parser, raster"),
    ],
)
def test_bad_orderings_are_named(own_module, name, message):
    with pytest.raises(OrderingError, match=message):
        load_order(name)(own_module)


def test_columns_and_tables_are_complex_and_a_letter_is_simple(examples):
    lines = ["Dear reader, this letter has only the one column of text"] * 6
    letter = from_words(lines, [(50, 50 + 13 * n, 350, 60 + 13 * n) for n in range(6)])
    assert layout_of(letter.pages[0]) == "simple"
    assert layout_of(parse(examples / "article.pdf").pages[0]) == "complex"
    assert layout_of(parse(examples / "table.pdf").pages[0]) == "complex"


def test_a_larger_sample_holds_a_smaller_one():
    document = Document(from_words(["a"], [(0, 0, 9, 9)]).pages + from_words([], []).pages, ())
    pages = list(single_pages((Parsed(f"{n}.pdf", b"", document, Settings()) for n in range(50)), {}))
    small, large = ({page.parsed.name for page in sample(iter(pages), count)} for count in (5, 20))
    assert (len(pages), len(small), len(large)) == (50, 5, 20)
    assert small < large
