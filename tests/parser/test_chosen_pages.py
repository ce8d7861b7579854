"""Some pages of a file come out as they do in a run over all of it."""

import pytest
from page_tools import BOLD, Pdf, paragraph

from ernie_layout.parser import parse


def report(page_count):
    """Page 2 is all in small print, and the head is in body type and close to the text."""
    pdf = Pdf()
    for n in range(1, page_count + 1):
        if n > 1:
            pdf.page()
        pdf.text(60, 96, "Stores of the northern light")
        if n == 2:
            pdf.text(60, 120, "The lists follow")
            pdf.lines(60, 140, [paragraph(m, 14) for m in range(20)], size=7, pitch=9)
        else:
            pdf.text(60, 120, f"Winter {'I' * (n % 3 + 1)} {paragraph(n, 2)[:-1]}", BOLD, 12)
            pdf.prose(60, 140, [paragraph(n, 90), paragraph(-n, 90)], 480)
    return pdf.bytes()


def outline(page):
    return [(block.role, block.level, block.text) for block in page.blocks]


@pytest.mark.slow
@pytest.mark.parametrize(("count", "chosen"), [(5, [1, 2]), (5, [2]), (70, [2, 41]), (70, [70])])
def test_chosen_pages_have_the_blocks_of_the_whole_run(count, chosen):
    data = report(count)
    whole, part = parse(data, ocr="off"), parse(data, ocr="off", pages=chosen)
    assert [page.number for page in part.pages] == chosen
    assert [outline(page) for page in part.pages] == [outline(whole.pages[n - 1]) for n in chosen]
    assert [page.blocks[0].role for page in part.pages] == ["running_head"] * len(chosen)
    assert [block.id for block in part.blocks] == list(range(len(part.blocks)))


def test_a_word_that_goes_on_in_a_page_left_out_keeps_its_hyphen():
    pdf = Pdf()
    pdf.lines(60, 700, [paragraph(0, 17)[:-1], paragraph(1, 16)[:-1].lower() + " light-"], 480)
    pdf.page().prose(48, 100, ["house " + paragraph(2).lower()], 480)
    assert parse(pdf.bytes(), ocr="off", pages=[1]).to_text().strip().endswith("light-")
