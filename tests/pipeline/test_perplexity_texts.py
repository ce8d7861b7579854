"""Other tools' texts: reading them, finding the pages' words in them, and the verdict."""

import pytest

from ernie_layout.parser import Block, Box, Line, Page, Word, parse
from ernie_layout.pipeline.perplexity.alignment import align, spelling
from ernie_layout.pipeline.perplexity.orderings import load_order
from ernie_layout.pipeline.perplexity.results import Comparison, Coverage, PageRow, Score
from ernie_layout.pipeline.perplexity.texts import TextError, read_text
from ernie_layout.pipeline.perplexity.totals import totals
from ernie_layout.pipeline.perplexity.verdict import verdict

BOX = Box(0, 0, 1, 1)


def pages_of(*texts):
    def page(number, text):
        words = tuple(Word(word, BOX, number, 0, 0, index) for index, word in enumerate(text.split()))
        return Page(number, 1, 1, "none", "", (Block(0, "text", BOX, (Line(0, BOX, words),)),))

    return [page(number, text) for number, text in enumerate(texts, 1)]


def found(pages, text):
    return [(" ".join(word.text for word in kept.words), kept.added) for kept in align(pages, text)]


@pytest.fixture(scope="module")
def pages(examples):
    return [*parse(examples / "article.pdf").pages, *parse(examples / "table.pdf").pages]


@pytest.mark.parametrize("order", ["parser", "raster", "xycut"])
def test_an_order_that_is_written_out_comes_back(pages, order):
    written = [" ".join(word.text for word in load_order(order)(page) if spelling(word.text)) for page in pages]
    assert found(pages, "\n".join(written)) == [(text, 0) for text in written]


def test_of_equal_words_the_ones_that_were_left_out_are_dropped(pages):
    kept = [[word for block in page.blocks[1::2] for word in block.words if spelling(word.text)] for page in pages]
    text = " ".join(word.text for words in kept for word in words)
    assert [own.words for own in align(pages, text)] == kept


@pytest.mark.parametrize(
    ("printed", "text", "expected"),
    [
        (["the infor- mation age"], "age the information", [("age the infor- mation", 0)]),
        (["a “well-known” ofﬁce café"], 'A "WELL KNOWN" office cafe\u0301', [("a “well-known” ofﬁce café", 0)]),
        (["• 10 6 — m"], "- 10⁶ m", [("10 6 m", 0)]),
        (["今天 天气 很好"], "很好今天天气", [("很好 今天 天气", 0)]),
        (["a an art"], "another artist an", [("an", 2)]),
        (["The end of the day"], "the day of The end", [("the day of The end", 0)]),
        (["1.5 1 5 15"], "15 5 1 1.5", [("15 5 1 1.5", 0)]),
        (["north 1 2 0", "south 0 2 1"], "north 0 1 2 south 1 0 2", [("north 0 1 2", 0), ("south 1 0 2", 0)]),
        (["same page twice"] * 2, "same page twice " * 2, [("same page twice", 0)] * 2),
        (["once", ""], "once once", [("once", 1), ("", 0)]),
        ([""], "read by OCR", [("", 3)]),
        (["nothing kept"], "", [("", 0)]),
    ],
)
def test_words_are_found_however_they_are_written(printed, text, expected):
    assert found(pages_of(*printed), text) == expected


def test_markdown_loses_its_markup_and_keeps_its_words(tmp_path):
    markdown = (
        "# **Title**\r\n\r\n1. See [this](https://example.org/page) &amp; `<that>`\r\n\r\n![](images/one.png)\r\n\r\n"
        '<!-- image -->\r\n\r\n<table><tr><td colspan="2">a</td><td>b<br>c</td></tr></table>\r\n\r\n'
        "[1]: Smith \\<jo\\>\r\n\r\n```python\r\nx = 1\r\n```\r\n"
    )
    (tmp_path / "a.md").write_text(markdown, "utf-8-sig")
    assert spelling(read_text(tmp_path, "a.pdf")) == spelling("Title 1 See this that a b c 1 Smith jo x 1")


def test_a_text_is_found_under_four_names_and_a_bad_one_is_named(tmp_path):
    (tmp_path / "sub").mkdir()
    with pytest.raises(TextError, match=r"none of sub/a\.1\.pdf\.md"):
        read_text(tmp_path, "sub/a.1.pdf")
    for name in ("a.1.txt", "a.1.md", "a.1.pdf.txt", "a.1.pdf.md"):
        (tmp_path / "sub" / name).write_text(f"{name} <tag>")
        assert read_text(tmp_path, "sub/a.1.pdf").split() == [name, *["<tag>"] * name.endswith("txt")]
    (tmp_path / "b.txt").write_text("café", "latin-1")
    with pytest.raises(TextError, match=r"b\.txt is not UTF-8"):
        read_text(tmp_path, "b.pdf")


@pytest.mark.parametrize(
    ("scores", "texts", "expected"),
    [
        (
            {"parser": [30, 30], "xycut": [15, 15], "raster": [20, 20]},
            {},
            "The best order on 2 pages is xycut, with a perplexity 25.0% below that of raster.",
        ),
        (
            {"parser": [10, 40], "raster": [40, 22.5]},
            {},
            "is parser, with a perplexity 33.3% below that of raster, a margin that may be chance.",
        ),
        ({"parser": [20], "raster": [20]}, {}, "The best orders on 1 page are parser and raster, which tie."),
        (
            {"parser": [20], "tool": [10], "raster": [40]},
            {"tool": Coverage(words=100, dropped=30)},
            "50.0% below that of raster; tool is not ranked, as it dropped 30% of the words.",
        ),
        (
            {"tool": [10], "raster": [40]},
            {"tool": Coverage(words=100, dropped=30, dropped_furniture=25)},
            "on the shared words of 1 page is tool, with a perplexity 75.0% below that of raster.",
        ),
    ],
)
def test_the_verdict(scores, texts, expected):
    rows = [
        PageRow("a.pdf", n + 1, "simple", 9, {order: Score(own[n], 9) for order, own in scores.items()})
        for n in range(len(scores["raster"]))
    ]
    about = {"model": "m", "precision": "fp32", "window": 9, "baseline": "raster", "layouts": {}, "skipped": []}
    assert verdict(Comparison(orders=totals(rows, "raster"), texts=texts, pages=rows, **about)).endswith(expected)
