import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.parser import parse
from ernie_layout.parser.interop import chunks, from_words, tables_as_csv
from ernie_layout.parser.interop.table_csv import inert

TITLE = "The Meadow That Stopped a Flood"


@pytest.fixture(scope="module")
def article(examples):
    return parse(examples / "article.pdf")


@pytest.fixture(scope="module")
def report(examples):
    return parse(examples / "table.pdf")


def test_each_section_is_a_chunk_under_its_headings(article):
    first, second, *_ = chunks(article)
    assert first.headings == (TITLE, "A town and its river")
    assert first.text.startswith(f"{TITLE}\n\nA town and its river\n\nFor most")
    assert second.headings == (TITLE, "Making room for the water")
    assert "would bring mosquitoes" in second.text  # a paragraph that changes column


def test_a_chunk_over_two_pages_has_boxes_on_both(article):
    [chunk] = [chunk for chunk in chunks(article) if len(chunk.pages) > 1]
    inside = [
        word.text
        for page, box in chunk.boxes
        for word in article.pages[page - 1].words
        if box.x0 <= word.box.x0 and word.box.x1 <= box.x1 and box.y0 <= word.box.y0 and word.box.y1 <= box.y1
    ]
    assert (chunk.pages, inside) == ((1, 2), chunk.text.split())


@given(st.integers(20, 2000))
def test_chunks_hold_all_prose_in_order_and_cut_no_paragraph_that_fits(article, max_chars):
    texts = [chunk.text for chunk in chunks(article, max_chars=max_chars)]
    assert max(map(len, texts)) <= max_chars
    assert " ".join(texts).split() == article.to_text().split()
    paragraphs = [paragraph for paragraph in article.to_text().splitlines() if len(paragraph) <= max_chars]
    assert all(any(paragraph in text for text in texts) for paragraph in paragraphs)


def test_long_paragraphs_are_cut_between_sentences(article):
    paragraphs = article.to_text()
    cut = [chunk.text for chunk in chunks(article, max_chars=250) if chunk.text + "\n" not in paragraphs]
    assert {text[-1] for text in cut} == {"."}


def test_a_table_has_its_own_chunk_with_its_caption(report):
    _, table, _ = chunks(report)
    assert table.text.startswith("Table 1. Care, use and crop of each variety.\n\nVariety | Care during the year")
    assert table.text.endswith("| 970")


@given(st.integers(240, 600))
def test_a_long_table_repeats_its_header(report, max_chars):
    parts = [chunk.text for chunk in chunks(report, max_chars=max_chars) if " | " in chunk.text]
    assert len(parts) > 1 and max(map(len, parts)) <= max_chars
    assert all(part.count("Variety | Care") == 1 for part in parts)
    assert sum(part.count(" | ") for part in parts) == 3 * (4 + len(parts))


def test_a_blank_page_has_no_chunks():
    assert chunks(from_words([], [])) == []


def test_csv_loads_back_to_the_cells(report):
    [text] = tables_as_csv(report)
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert cells == [cell.text for cell in report.pages[0].tables[0].cells]


def test_formulas_stay_text_in_csv_and_numbers_stay_numbers():
    assert [inert(cell) for cell in ("=1+1", "@SUM(A1)", "-1+A1")] == ["'=1+1", "'@SUM(A1)", "'-1+A1"]
    assert all(inert(cell) == cell for cell in ("-1,200.5", "+3%", "-", "-2e-3", "a=b"))
