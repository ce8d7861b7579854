"""Forms, cards, résumés, notes in the margin and single pages, drawn in an order that gives nothing away."""

import pytest
from lxml import html
from markdown_it import MarkdownIt
from page_tools import BODY, BOLD, HEIGHT, Pdf, paragraph, passages, with_role, wrap

from ernie_layout.parser import parse


def in_order(document, *phrases):
    text = " ".join(document.to_text().split())
    places = [text.index(phrase) for phrase in phrases]
    return places == sorted(places)


def drawn_in_turn(*items):
    pdf = Pdf()
    for x, y, text, *font in items:
        pdf.canvas.setFont(*(font or (BODY, 10)))
        pdf.canvas.drawString(x, HEIGHT - y, text)
    return pdf.parse()


def test_addresses_side_by_side_follow_the_order_of_drawing():
    blocks = [["Bill To", "Ada Marsh", "12 Pier Road", "Northport"], ["Ship To", "Tom Reed", "7 Mill Lane", "Eastvale"]]
    document = drawn_in_turn(
        *((60 + 220 * n, 200 + 13 * m, t) for n, own in enumerate(blocks) for m, t in enumerate(own))
    )
    assert in_order(document, *blocks[0], *blocks[1])


def test_labels_that_are_drawn_before_all_values_keep_their_values():
    fields = [("Vessel:", "Northern Star"), ("Master:", "Ada Marsh"), ("Berth:", "Pier 4"), ("Cargo:", "Lamp oil")]
    document = drawn_in_turn(*((60 + 110 * n, 200 + 15 * m, own[n]) for n in (0, 1) for m, own in enumerate(fields)))
    assert in_order(document, *(text for own in fields for text in own))


def test_small_labels_above_values_stay_with_them():
    fields, pdf = [("Vessel", "Northern Star"), ("Master", "Ada Marsh"), ("Berth", "Pier Four")], Pdf()
    for n, (label, value) in enumerate(fields):
        pdf.text(60 + 160 * n, 200, label, size=7).text(60 + 160 * n, 213, value)
    assert in_order(pdf.parse(), *(text for own in fields for text in own))


def test_dates_at_the_right_margin_stay_with_their_entries():
    items, expected = [], []
    for n, (post, years) in enumerate(
        [("Keeper", "2019 – 2024"), ("Pilot", "2012 – 2019"), ("Deckhand", "2008 – 2012")]
    ):
        y, deed = 200 + 60 * n, paragraph(n, 8)
        items += [
            (60, y, post, BOLD, 10),
            (480, y, years),
            (60, y + 13, f"Harbour Board {n}"),
            (488, y + 13, "Northport"),
        ]
        items.append((70, y + 26, f"• {deed}"))
        expected += [post, years, f"Harbour Board {n}", deed]
    document = drawn_in_turn(*items)
    assert in_order(document, *expected)
    assert not document.pages[0].tables


def test_a_note_in_the_margin_is_read_after_the_paragraph_beside_it():
    pdf, texts, note = Pdf(), [paragraph(n, 110) for n in range(4)], paragraph(9, 14)
    for n, text in enumerate(texts):
        pdf.prose(190, 120 + 140 * n, [text], 350)
    pdf.lines(50, 272, [line.strip() for line in wrap(note, 110, size=8)], size=8, pitch=10)
    assert passages(pdf.parse()) == [*texts[:2], note, *texts[2:]]


def test_a_bold_lead_stays_in_its_paragraph():
    pdf, expected = Pdf(), []
    for n, lead in enumerate(["Lamp oil.", "Spare wicks.", "Ropes."]):
        first, *rest = [line.strip() for line in wrap(paragraph(n, 70), 420)]
        pdf.text(60, 150 + 80 * n, lead, BOLD).text(63 + pdf.canvas.stringWidth(lead, BOLD, 10), 150 + 80 * n, first)
        pdf.lines(60, 162 + 80 * n, rest)
        expected.append(f"{lead} {paragraph(n, 70)}")
    assert passages(pdf.parse()) == expected


def test_a_number_in_brackets_at_a_lines_start_opens_no_item():
    lines = [
        "The keeper shall count the winter stores and shall send the harbour board one",
        "(1) copy of the list before the last supply boat of the year leaves the north",
        "pier, and shall keep another in the lantern room.",
    ]
    pdf = Pdf()
    pdf.lines(60, 200, lines)
    assert passages(pdf.parse()) == [" ".join(lines)]


def test_nested_lists_keep_their_depth():
    pdf = Pdf()
    for n, (depth, text) in enumerate([(0, "Stores"), (1, "Lamp oil"), (2, "In drums"), (1, "Wicks"), (0, "Boats")]):
        pdf.text(60 + 20 * depth, 200 + 14 * n, f"• {text}")
    items = html.fromstring(MarkdownIt().render(pdf.parse().to_markdown())).iter("li")
    assert [len(item.xpath("ancestor::li")) for item in items] == [0, 1, 2, 1, 0]


def one_page(*items):
    pdf = Pdf()
    pdf.prose(60, 110, [paragraph(n, 120) for n in range(6)], 480)
    for x, y, text in items:
        pdf.text(x, y, text, size=8)
    return pdf.parse()


@pytest.mark.parametrize(
    "items",
    [
        [(60, 40, "Journal of Harbour Works 12 (2014) 31–48"), (528, 40, "33")],
        [(150, 12, "Downloaded from https://journals.example.org on 3 May 2021")],
        [(60, 745, "Edition 2.4"), (275, 745, "Part 119-036"), (492, 745, "10 June 2019")],
    ],
)
def test_one_page_shows_its_own_furniture(items):
    assert one_page(*items).to_text() == one_page().to_text()


@pytest.mark.parametrize(
    "items",
    [
        [(60, 770, "Harbour Stores Ltd, 12 Pier Road, Northport, Tel. +44 20 7946 0000")],
        [(440, 40, "Invoice No. 20417")],
        [(60, 745, "Total"), (290, 745, "14"), (508, 745, "1,204.00")],
    ],
)
def test_a_letterhead_a_number_and_a_total_are_content(items):
    document = one_page(*items)
    assert [text for *_, text in items if text not in document.to_text()] == []
    assert with_role(document, "running_head") == []


def test_a_value_with_a_box_for_each_letter_is_one_word():
    pdf = Pdf().text(60, 200, "Surname:")
    for n, letter in enumerate("MARSH"):
        pdf.canvas.rect(130 + 18 * n, HEIGHT - 205, 18, 18)
        pdf.text(135 + 18 * n, 200, letter)
    assert parse(pdf.bytes(), ocr="off").to_text().split() == ["Surname:", "MARSH"]
