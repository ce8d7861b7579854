"""From the reader's findings to fields, items and reasons for review. The test dictates what the reader finds."""

import pytest
from invoice_tools import drawn, item_values, read_as, values
from msgspec.structs import replace

from ernie_layout.pipeline.tasks.asking.reader.facts import fact_for, is_spoken_of

HEAD = "Alder Tools Ltd\nInvoice no. A-17\nDate 14/03/2024\n\n"
TABLE = "|Item\tQty\tPrice\tAmount\n|Hammer\t2\t30.00\t60.00\n|Box of nails\t4\t10.00\t40.00\n"
SUMS = "\nNet\t\t\t100.00\nVAT\t\t\t20.00\nTotal\t\t\t£120.00\nPaid\t\t\t50.00"
FOUND = {
    "seller": {"Alder Tools Ltd": 6},
    "number": {"A-17": 6},
    "date": {"14/03/2024": 6},
    "net": {"100.00": 6},
    "tax": {"20.00": 6},
    "total": {"£120.00": 6},
    "description": {"Hammer": 6, "Box of": 6},
    "quantity": {"2": 6, "4": 6},
    "unit_price": {"30.00": 6, "10.00": 6},
    "amount": {"60.00": 6, "40.00": 6},
}
ITEMS = [["Hammer", "2", "30.00", "60.00"], ["Box of nails", "4", "10.00", "40.00"]]
PAGE = HEAD + TABLE + SUMS


def test_an_invoice_that_adds_up_needs_no_review():
    result = read_as(drawn(PAGE), FOUND)
    assert values(result) == {
        "number": "A-17",
        "date": "2024-03-14",
        "seller": "Alder Tools Ltd",
        "net": "100.00",
        "tax": "20.00",
        "total": "120.00",
        "currency": "GBP",
    }
    assert (item_values(result.items), result.review) == (ITEMS, ())
    assert result.unanswered == ("due_date", "buyer", "iban", "order_number")


def test_two_fields_do_not_take_one_place():
    tempted = {"due_date": {"14/03/2024": 3}, "order_number": {"A-17": 3}, "iban": {"A-17": 9}}
    assert read_as(drawn(PAGE), FOUND | tempted).unanswered == ("due_date", "buyer", "iban", "order_number")


def test_two_questions_for_one_fact_have_one_answer():
    result = read_as(drawn(PAGE), FOUND, ["What is the total?", "Wie hoch ist der Gesamtbetrag?"])
    assert list(values(result).values()) == ["120.00", "120.00"]


def test_a_sum_that_holds_outweighs_the_readers_first_choice():
    result = read_as(drawn(PAGE), FOUND | {"total": {"50.00": 2, "£120.00": -1}, "tax": {"20.00": -1}})
    assert (values(result)["total"], values(result)["tax"], result.review) == ("120.00", "20.00", ())


def test_a_total_to_which_the_tax_is_then_added_is_the_net():
    result = read_as(drawn(PAGE), FOUND | {"net": {}, "total": {"100.00": 4, "£120.00": 1}})
    assert (values(result)["net"], values(result)["total"]) == ("100.00", "120.00")


def test_a_name_that_is_printed_twice_in_a_row_is_given_once():
    found = {"buyer": {"Ann Lee Ann Lee": 5, "Ann Lee": 2}}
    assert values(read_as(drawn("Ann Lee\nAnn Lee"), found, {"buyer": {}})) == {"buyer": "Ann Lee"}


@pytest.mark.parametrize(
    ("old", "new", "found", "reason"),
    [
        ("£120.00", "£210.00", {"total": {"£210.00": 9}}, "Net 100.00 plus tax 20.00 is not the total £210.00"),
        ("\t2\t", "\t3\t", {"quantity": {"3": 6, "4": 6}}, "Item 1: 3 times 30.00 is not 60.00."),
        (
            "4\t10.00\t40.00",
            "4\t11.00\t44.00",
            {"unit_price": {}, "amount": {"60.00": 6, "44.00": 6}},
            "add up to 104.00",
        ),
        ("2024\n", "2024\nDue 13/03/2024", {"due_date": {"13/03/2024": 9}}, "is before the date 14/03/2024"),
        ("2024\n", "2024\nGB00 WEST 1234 5698 7654 32", {"iban": {"GB00 WEST": 9}}, "no valid IBAN"),
        ("A-17", "A-17 B-18", {"number": {"A-17": 6, "B-18": 5.5}}, "number: “A-17” is not certain."),
        ("A-17", "", {"number": {}}, "number: none was found."),
    ],
)
def test_what_fails_goes_to_review_in_words(old, new, found, reason):
    (given,) = read_as(drawn(PAGE.replace(old, new)), FOUND | found).review
    assert reason.replace("£", "") in given


def test_doubtful_ocr_and_an_unread_page_go_to_review():
    def scanned(text):
        words = tuple(replace(word, confidence=0.4 if word.text == "A-17" else 0.99) for word in text.words)
        return text._replace(words=words, pages={1: replace(text.pages[1], unread=("a picture holds text",))})

    assert read_as(drawn(PAGE), FOUND, change=scanned).review == (
        "Page 1 was not read in full: a picture holds text.",
        "number: “A-17” was read by OCR, with doubt.",
    )


def test_another_kind_of_document_goes_to_review():
    assert read_as(drawn(PAGE), FOUND, kind="other").review == ("It does not look like an invoice or a receipt.",)


def test_an_open_date_has_no_value_until_the_due_date_or_a_locale_settles_it():
    fields, found = {"date": {}}, {"date": {"03/04/2024": 6}}
    result = read_as(drawn("Date 03/04/2024"), found, fields)
    assert (result.spans[0].value, "--locale" in result.review[0]) == (None, True)
    named = read_as(drawn("Date 03/04/2024"), found, fields, change=lambda text: text._replace(locale="en_US"))
    due = read_as(drawn("Date 03/04/2024\nDue 02/05/2024"), found | {"due_date": {"02/05/2024": 6}}, fields)
    assert [(values(own), own.review) for own in (named, due)] == [
        ({"date": f"2024-{d}"}, ()) for d in ("03-04", "04-03")
    ]


def test_a_sum_settles_the_decimal_mark():
    found = {"net": {"1.000": 6}, "tax": {"190": 6}, "total": {"1.190": 6}}
    assert values(read_as(drawn("Net 1.000\nTax 190\nTotal 1.190"), found, {"total": {}})) == {"total": "1190"}


def test_net_is_the_total_only_where_the_page_says_that_no_tax_is_charged():
    page, found, fields = drawn("Total 80.00\nExempt from VAT"), {"total": {"80.00": 6}}, {"net": {}, "tax": {}}
    assert values(read_as(page, found, fields)) == {}
    assert values(read_as(page, found | {"exempt": {"Exempt from VAT": 4}}, fields)) == {"net": "80.00"}


def test_taxes_at_two_rates_are_checked_and_not_added_up():
    found = {"net": {"100.00": 6}, "tax_part": {"3.50": 6, "9.50": 6}, "total": {"113.00": 6}}
    result = read_as(drawn("Net 100.00\nLow 3.50\nHigh 9.50\nTotal 113.00"), found, {"tax": {}, "total": {}})
    assert (values(result), result.review) == ({"total": "113.00"}, ())


def test_the_amounts_that_rates_apply_to_do_not_pass_for_taxes():
    page = "Net 100.00\nLow 50.00 3.50\nHigh 50.00 9.50\nTotal 113.00"
    found = {"net": {"100.00": 3, "9.50": -2}, "total": {"113.00": 6}}
    for parts in {"50.00": 2, "3.50": 3, "9.50": 3}, {"100.00": 1, "3.50": 3}:
        result = read_as(drawn(page), found | {"tax_part": parts}, {"net": {}})
        assert (values(result), bool(result.review)) == ({"net": "100.00"}, "9.50" not in parts)


def test_a_firm_that_only_a_later_page_names_is_not_the_seller():
    pdf = drawn(PAGE, "Made by Birch Forge Ltd")
    assert values(read_as(pdf, FOUND | {"seller": {"Alder Tools Ltd": 3, "Birch Forge Ltd": 5}}))["seller"] == (
        "Alder Tools Ltd"
    )


def test_items_go_on_over_a_page_and_the_sum_leaves_out_what_is_carried_over():
    first, second = TABLE.split("|Box")
    pdf = drawn(HEAD + first + "|Carried over\t\t\t60.00", "|Box" + second + SUMS)
    result = read_as(pdf, FOUND | {"amount": {"60.00": 6, "60.00@1": 1, "40.00": -1}, "description": {"Hammer": 6}})
    assert [(row["amount"].value, row["amount"].page) for row in result.items] == [("60.00", 1), ("40.00", 2)]
    assert result.review == ()


def test_a_discount_in_the_row_explains_its_amount():
    page = PAGE.replace("Hammer\t2\t30.00", "Hammer, 25% off\t2\t40.00")
    found = {"unit_price": {"40.00": 6, "10.00": 6}, "amount": {"60.00": 6, "40.00@1": 6}, "description": {}}
    assert read_as(drawn(page), FOUND | found).review == ()


def test_a_list_of_rows_is_read_by_its_headers_also_over_pages():
    first = "|Room\tGuests\tArrival\tNote\n|Garden\t2\t14/03/2024\tlate\n|Attic\tmany\t15/03/2024\t"
    columns = {"room": {}, "people": {"question": "Guests", "type": "integer"}, "arrival": {"type": "date"}}
    pdf = drawn(first, "|Cellar\t1\t16/03/2024\tnone\n|Shed\t3\t17/03/2024\tdog")
    result = read_as(pdf, {}, {"stays": {"type": "rows", "columns": columns}}, kind="other")
    assert [{name: span.value or span.text for name, span in row.items()} for row in result.rows["stays"]] == [
        {"room": "Garden", "people": "2", "arrival": "2024-03-14"},
        {"room": "Attic", "arrival": "2024-03-15"},
        {"room": "Cellar", "people": "1", "arrival": "2024-03-16"},
        {"room": "Shed", "people": "3", "arrival": "2024-03-17"},
    ]
    assert result.review == ("stays: “many” under people is no integer.",)


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("What is the total amount of this invoice?", "total"),
        ("Wie lautet die Rechnungsnummer?", "number"),
        ("Quel est le montant TTC ?", "total"),
        ("Wie is de verkoper?", "seller"),
        ("When is the invoice due?", "due_date"),
        ("Who issued the invoice?", "seller"),
        ("When was the invoice issued?", "date"),
        ("What is the invoice address?", "buyer_address"),
        ("What is the VAT number?", "tax_id"),
        ("What is the VAT?", "tax"),
        ("What is the delivery note number?", None),
        ("What is the contract date?", None),
        ("When was the order?", None),
        ("What is the total weight?", None),
    ],
)
def test_a_question_names_a_fact_only_by_one_of_its_names(question, fact):
    assert fact_for(question, "bill") == fact


@pytest.mark.parametrize(
    ("question", "spoken_of"),
    [
        ("What is the total weight?", False),
        ("What is the customer's date of birth?", False),
        ("How many hammers were ordered?", True),
        ("Wie lautet die Nummer des Vertrags?", True),
        ("What is the vendor's number?", True),
        ("What is the number?", True),
    ],
)
def test_a_document_speaks_of_a_question_by_its_telling_words(question, spoken_of):
    assert is_spoken_of(question, "Supplier no. 4 Customer Hammer Mietvertrag Total 9.00") == spoken_of
