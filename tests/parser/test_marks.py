"""Superscripts, subscripts, strikes and signs keep their meaning in every output."""

import re

import pytest
from markdown_it import MarkdownIt
from page_tools import Pdf
from stream_tools import drawn, fill, markdown, prose, show

from ernie_layout.parser import Document
from ernie_layout.parser.interop import chunks, tables_as_csv


def with_mark(before, mark, after, rise, size=8):
    return f"BT 40 200 Td /H 12 Tf ({before}) Tj /H {size} Tf {rise} Ts ({mark}) Tj /H 12 Tf 0 Ts ({after}) Tj ET"


@pytest.mark.parametrize(
    ("content", "in_markdown", "in_text"),
    [
        (with_mark("About 10", "6", " cells", 5), "About 10<sup>6</sup> cells", "About 10^6 cells"),
        (with_mark("About 10", "-3", " g", 4, 7), "About 10<sup>-3</sup> g", "About 10^-3 g"),
        (with_mark("Cost 4,250", "1", ".", 4, 12), "Cost 4,250<sup>1</sup>.", "Cost 4,250^1."),
        (with_mark("Of 40 m", "2", " each", 5), "Of 40 m<sup>2</sup> each", "Of 40 m² each"),
        (with_mark("Pure H", "2", "O here", -2), "Pure H<sub>2</sub>O here", "Pure H2O here"),
        (with_mark("Base 101", "2", " is five", -3), "Base 101<sub>2</sub> is five", "Base 101_2 is five"),
        (with_mark("On the 4", "th", " day", 5), "On the 4<sup>th</sup> day", "On the 4th day"),
    ],
)
def test_raised_and_lowered_type(content, in_markdown, in_text):
    document = Document.from_json(drawn(content).to_json())
    assert (markdown(document), prose(document)) == (in_markdown, in_text)
    assert in_text in chunks(document)[0].text


def test_a_mark_is_a_word_of_its_own_for_the_model():
    words = drawn(with_mark("4,250", "1", "", 5)).pages[0].words
    assert [(word.text, word.marks) for word in words[-2:]] == [("4,250", ()), ("1", ("superscript",))]


def test_a_note_mark_in_a_cell_does_not_fuse_in_csv():
    pdf = Pdf()
    for n, row in enumerate(
        [("Item", "Net", "Tax"), ("Rope", "4,250", "85"), ("Tar", "1,100", "22"), ("Oil", "9", "1")]
    ):
        for x, text in zip((70, 170, 270), row, strict=True):
            pdf.text(x, 214 + 20 * n, text)
    for n in range(5):
        pdf.rule(60, 200 + 20 * n, 360, 200 + 20 * n)
    for x in (60, 160, 260, 360):
        pdf.rule(x, 200, x, 280)
    document = pdf.text(192.6, 230, "1", size=6).parse()
    assert "4,250^1" in tables_as_csv(document)[0]
    assert "| 4,250<sup>1</sup> |" in document.to_markdown()


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("76 203.5 m 102 203.5 l S", "Within ~~sixty~~ days"),
        (fill(76, 203, 26, 0.6, "1 0 0 rg"), "Within ~~sixty~~ days"),
        ("76 198.5 m 102 198.5 l S", "Within sixty days"),
        ("10 203.5 m 390 203.5 l S", "Within sixty days"),
    ],
    ids=["a stroke", "a fill", "an underline", "a grid line"],
)
def test_strikes(rule, expected):
    document = drawn(show("Within sixty days") + rule)
    assert markdown(document) == prose(document) == expected


@pytest.mark.parametrize("sign", [show("–", 88), show(b"-", 88, font="S"), fill(88, 203.5, 6, 0.7, "0 g")])
def test_a_sign_stays_with_its_number(sign):
    assert re.fullmatch("Change [–−-]41.5", prose(drawn(show("Change", 30) + show("41.5", 96) + sign)))


def test_rendered_clause_numbers_are_those_of_the_page():
    pdf = Pdf()
    for n, number in enumerate((3, 4, 7, 1)):
        pdf.text(60, 200 + 24 * n, f"{number}. The keeper shall count the stores.")
    lists = re.findall(r'<ol(?: start="(\d+)")?>(.*?)</ol>', MarkdownIt().render(pdf.parse().to_markdown()), re.S)
    assert [int(start or 1) + n for start, items in lists for n in range(items.count("<li>"))] == [3, 4, 7, 1]
