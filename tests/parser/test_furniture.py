"""Content that stands in the same place on every page is content."""

import pytest
from page_tools import Pdf, paragraph, with_role


def pages_with(y, texts, x=60):
    pdf = Pdf()
    for n, text in enumerate(texts):
        if n:
            pdf.page()
        pdf.text(x, y, text, size=9).prose(60, 150, [paragraph(n), paragraph(n + 9)], 480)
    return pdf.parse()


@pytest.mark.parametrize(
    ("y", "texts"),
    [
        (50, ["Invoice 20417", "Invoice 20452", "Invoice 20488", "Invoice 20490"]),
        (50, ["Invoice No. 1001", "Invoice No. 1002", "Invoice No. 1003", "Invoice No. 1004"]),
        (750, ["Total 1,204.00", "Total 88.10", "Total 310.75", "Total 96.00"]),
        (750, ["1 See the ledger, page 12.", "2 See the ledger, page 40.", "3 See the ledger, page 7."]),
        (750, ["4250"]),
    ],
)
def test_lines_whose_digits_do_not_count_pages_are_kept(y, texts):
    text = pages_with(y, texts, x=420).to_text()
    assert [own for own in texts if own not in text] == []


def test_lines_whose_digits_count_pages_are_furniture():
    texts = [f"Harbour Review 2019, page {n}" for n in range(41, 45)]
    assert with_role(pages_with(50, texts), "running_head") == texts


@pytest.mark.parametrize(("first", "count"), [(("Date", "Item", "Amount"), 1), (("3 May", "Fee", "12.00"), 2)])
def test_a_repeated_first_row_goes_only_if_it_is_the_header(first, count):
    pdf = Pdf()
    for page, top in enumerate((620, 70)):
        if page:
            pdf.page()
        rows = [first, *((f"{n + 4} May", f"Rope {page}{n}", f"{n + 1}{page}.50") for n in range(5))]
        for n, row in enumerate(rows):
            for x, text in zip((70, 230, 390), row, strict=True):
                pdf.text(x, top + 14 + 20 * n, text)
        for n in range(7):
            pdf.rule(60, top + 20 * n, 540, top + 20 * n)
        for x in (60, 220, 380, 540):
            pdf.rule(x, top, x, top + 120)
    assert pdf.parse().to_markdown().count(first[1]) == count
