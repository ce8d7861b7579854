import csv
import io
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from page_tools import BOLD, ITALIC, Pdf, paragraph
from score import words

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


def count_words(text):
    """Not a sum over the parts of a text, as a real tokenizer's count is not."""
    return len(text.split()) + 2


@settings(max_examples=15)
@given(st.integers(8, 300), st.booleans(), st.floats(0, 0.9))
def test_no_chunk_is_over_a_budget_in_tokens_and_no_word_is_lost(article, report, most, markdown, share):
    for document in article, report:
        options = {"max_tokens": most, "tokenizer": count_words, "overlap": int(share * most), "markdown": markdown}
        found = chunks(document, **options)
        assert max(count_words(chunk.text) for chunk in found) <= most
        given = iter(words(" ".join(chunk.text for chunk in found)))
        assert all(word in given for word in words(document.to_text()))


def test_an_overlap_is_whole_sentences_of_the_same_section(article):
    found, repeats = chunks(article, max_chars=500, overlap=200), []
    for before, chunk in pairwise(found):
        shared = max(n for n in range(len(chunk.text)) if before.text.endswith(chunk.text[:n]))
        repeats += [chunk.text[:shared]] * (shared > 1)
        assert shared <= 1 or chunk.headings == before.headings
    assert len(repeats) > 3 and all(len(text) <= 200 and text[0].isupper() for text in repeats)


def test_small_sections_share_a_chunk_under_the_headings_that_they_share():
    pdf = Pdf().text(60, 90, "Stores", BOLD, 20)
    for n, title in enumerate(["Oil", "Coal", "Wicks"]):
        pdf.text(60, 130 + 50 * n, title, BOLD, 14).text(60, 148 + 50 * n, paragraph(n, 12))
    (chunk,) = chunks(pdf.parse(), markdown=True)
    assert chunk.headings == ("Stores",)
    assert chunk.text + "\n" == parse(pdf.file.getvalue()).to_markdown()
    assert (chunk.blocks, chunk.roles) == (tuple(range(7)), ("heading", *("heading", "text") * 3))


@pytest.mark.parametrize("markdown", [False, True])
def test_each_part_of_a_table_keeps_its_caption_and_units(markdown):
    pdf = Pdf()
    pdf.prose(60, 90, [paragraph(1)], 480)
    pdf.text(60, 170, "Table 2. Stores by year.").text(60, 192, "(in thousands of litres)", ITALIC, 8)
    rows = [("Year", "Oil", "Water"), *((str(1900 + n), f"{n}.5", f"{n}1.25") for n in range(20))]
    for n, row in enumerate(rows):
        pdf.rule(60, 200 + 20 * n, 360, 200 + 20 * n)
        for x, text in zip((70, 170, 270), row, strict=True):
            pdf.text(x, 214 + 20 * n, text)
    for x in (60, 160, 260, 360):
        pdf.rule(x, 200, x, 620)
    pdf.rule(60, 620, 360, 620)
    parts = [chunk.text for chunk in chunks(pdf.parse(), max_chars=330, markdown=markdown) if "table" in chunk.roles]
    assert len(parts) > 1
    assert all(text in part for part in parts for text in ("Table 2.", "thousands of litres", "Year | Oil | Water"))
    assert all(sum(" | ".join(row) in part for part in parts) == 1 for row in rows[1:])


def test_a_word_longer_than_the_budget_is_cut():
    texts = [chunk.text for chunk in chunks(from_words(["倉庫" * 25], [(0, 0, 500, 10)]), max_chars=20)]
    assert (max(map(len, texts)), "".join(texts)) == (20, "倉庫" * 25)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_tokens": 100}, "go together"),
        ({"max_tokens": 100, "tokenizer": str.split}, "a count"),
        ({"max_tokens": 2, "tokenizer": count_words}, "too small"),
        ({"max_chars": 100, "overlap": 100}, "less than max_chars"),
    ],
)
def test_a_budget_that_cannot_be_kept_is_refused(report, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        chunks(report, **options)
