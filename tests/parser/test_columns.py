import pytest
from page_tools import BOLD, Pdf, paragraph, passages, with_role, wrap

TEXTS = [paragraph(n) for n in range(8)]


def flow(texts, width):
    return [line for text in texts for line in wrap(text, width)]


@pytest.mark.parametrize(("columns", "width"), [(2, 240), (3, 155), (5, 90)])
@pytest.mark.parametrize("justified", [True, False])
def test_paragraphs_flow_through_columns_under_a_title(columns, width, justified):
    pdf = Pdf().text(50, 70, "The winter stores of the northern lights", BOLD, 20)
    lines = flow(TEXTS, width)
    height = -(-len(lines) // columns)
    for n in range(columns):
        pdf.lines(50 + n * (width + 14), 110, lines[n * height : (n + 1) * height], width if justified else None)
    assert passages(pdf.parse()) == ["The winter stores of the northern lights", *TEXTS]


def test_columns_change_down_the_page():
    pdf = Pdf()
    pdf.prose(50, 80, TEXTS[:2], 240)
    pdf.prose(310, 80, TEXTS[2:4], 240)
    pdf.prose(50, 230, TEXTS[4:5], 500)
    for n in range(3):
        pdf.prose(50 + 172 * n, 300, [TEXTS[5 + n]], 156)
    assert passages(pdf.parse()) == TEXTS


def test_a_paragraph_goes_on_past_a_footnote_a_page_and_a_figure():
    text = paragraph(1, 260)
    lines = wrap(text, 400)
    pdf = Pdf()
    pdf.lines(100, 560, lines[:8], 400)
    pdf.rule(100, 690, 200, 690)
    pdf.text(100, 702, "1 Counted by the keeper himself.", size=8).page()
    pdf.picture(100, 90, 400, 150)
    pdf.text(100, 255, "Figure 1. The harbour at low tide.", size=9)
    pdf.lines(100, 290, lines[8:], 400)
    document = pdf.parse()
    assert passages(document) == [text, "1 Counted by the keeper himself.", "Figure 1. The harbour at low tide."]
    links = {(document.blocks[e.source].role, e.relation, document.blocks[e.target].role) for e in document.edges}
    assert {("text", "continues", "text"), ("caption", "caption_of", "figure")} <= links
    assert len(with_role(document, "footnote")) == 1


def test_a_paragraph_does_not_go_on_over_pages_that_were_left_out():
    lines = wrap(paragraph(1, 260), 400)
    pdf = Pdf()
    for part in lines[:6], lines[6:12], lines[12:]:
        pdf.lines(100, 300, part, 400)
        pdf.page()
    assert len(passages(pdf.parse(pages=[1, 3]))) == 2


def test_a_sidebar_is_read_after_the_text_beside_it():
    aside = paragraph(20, 30)
    pdf = Pdf()
    pdf.lines(40, 100, wrap(aside, 110, size=8), size=8, pitch=10)
    pdf.prose(180, 100, TEXTS[:4], 370)
    assert passages(pdf.parse()) == [*TEXTS[:4], aside]


@pytest.mark.parametrize("numbers", ["1234", "1324"])
def test_cards_are_read_by_their_numbers(numbers):
    pdf = Pdf()
    for n, number in enumerate(numbers):
        x, y = 50 + 260 * (n % 2), 100 + 160 * (n // 2)
        pdf.text(x, y, f"{number}. Winter stores", BOLD, 13).prose(x, y + 20, [TEXTS[int(number)]], 240)
    assert passages(pdf.parse()) == [own for n in range(1, 5) for own in (f"{n}. Winter stores", TEXTS[n])]


def test_an_equation_number_stays_in_its_column():
    pdf = Pdf()
    y = pdf.prose(50, 100, TEXTS[:2], 240) + 12
    pdf.text(140, y, "a = b + 2c").text(278.3, y, "(1)")
    pdf.prose(50, y + 24, TEXTS[2:3], 240)
    pdf.prose(302, 100, TEXTS[3:7], 240)
    document = pdf.parse()
    assert passages(document) == [*TEXTS[:2], r"$$a = b + 2c \tag{1}$$", *TEXTS[2:7]]
    assert with_role(document, "formula") == ["a = b + 2c (1)"]


def test_a_label_is_followed_by_its_value_and_a_wrapped_value_stays_whole():
    pdf = Pdf().text(60, 100, "Name:").text(130, 100, "Birch Paper Mill").text(340, 100, "Date:")
    pdf.text(400, 100, "18 April 2001").text(60, 130, "Address:").text(130, 130, "12 Harbour Road,")
    pdf.text(130, 142, "North Quay").text(340, 130, "Total:").text(400, 130, "9.00")
    text = " ".join(word.text for word in pdf.parse().pages[0].words)
    for field in "Name: Birch Paper Mill", "Date: 18 April 2001", "Address: 12 Harbour Road, North Quay", "Total: 9.00":
        assert field in text


def test_raster_scan_has_the_same_words_row_by_row():
    pdf = Pdf()
    pdf.prose(50, 100, TEXTS[:2], 240)
    pdf.prose(310, 100, TEXTS[2:4], 240)
    words = pdf.parse(order="raster").pages[0].words
    assert sorted(word.text for word in words) == sorted(" ".join(TEXTS[:4]).split())
    places = [(word.box.y0, word.box.x0) for word in words]
    assert places == sorted(places)
