"""Typed values, and what settles one that can be read in two ways."""

from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st
from stdnum.iban import calc_check_digits
from task_tools import text_of

from ernie_layout.pipeline.tasks.conventions import Conventions
from ernie_layout.pipeline.tasks.locales import named_locale
from ernie_layout.pipeline.tasks.normalising import Normaliser
from ernie_layout.pipeline.tasks.prediction import Span
from ernie_layout.pipeline.tasks.spec import Field
from ernie_layout.pipeline.tasks.values import find_values, trim


@pytest.mark.parametrize(
    ("document", "answer", "kind", "value"),
    [
        ("Summe 12,50", "1.256", "amount", "1256"),
        ("Total 12.50", "1.256", "amount", "1.256"),
        ("Total 12.50", "1,256", "amount", "1256"),
        ("Rechnung vom Mai", "1.256", "amount", "1256"),
        ("Total £", "1,256", "amount", "1256"),
        ("Rp", "45.000", "amount", "45000"),
        ("", "45.000", "amount", None),
        ("Invoice total EUR", "1.234", "amount", None),
        ("Rechnung vom Mai CHF", "1.234", "amount", None),
        ("12,50 12.50", "1.234", "amount", None),
        ("Version 1.2", "1.234", "amount", None),
        ("", "1 256,70", "amount", "1256.70"),
        ("", "1'256.70", "amount", "1256.70"),
        ("", "1,23,456.00", "amount", "123456.00"),
        ("", "12,50-", "amount", "-12.50"),
        ("", "€ 12,50", "text", "12.50"),
        ("", "471102", "text", None),
        ("due 11/25/2013", "06/10/2013", "date", "2013-06-10"),
        ("due 25/11/2013, $5.00", "06/10/2013", "date", "2013-10-06"),
        ("Austin, TX 78701 $5.00", "06/10/2013", "date", "2013-06-10"),
        ("ABN 51 824 753 556 $5.00", "06/10/2013", "date", "2013-10-06"),
        ("Facture pour vous", "06/10/2013", "date", "2013-10-06"),
        ("", "06/10/2013", "date", None),
        ("$5.00", "06/10/2013", "date", None),
        ("Austin, TX 78701 $5.00 €4.00", "06/10/2013", "date", None),
        ("11/25/2013 25/11/2013", "06/10/2013", "date", None),
        ("", "06/06/2013", "date", "2013-06-06"),
        ("$5.00", "06.10.13", "date", "2013-10-06"),
        ("", "2013-10-06", "text", "2013-10-06"),
        ("", "29 maart 2014", "date", "2014-03-29"),
        ("", "1er août 2021", "date", "2021-08-01"),
        ("", "3 de mayo de 2020", "date", "2020-05-03"),
        ("", "31.02.2020", "date", None),
        ("", "two (2) years", "duration", "P2Y"),
        ("", "7,5 %", "percent", "7.5"),
        ("", "1.200", "integer", "1200"),
        ("", "12.50", "integer", None),
        ("", "€", "currency", "EUR"),
        ("", "$", "currency", None),
        ("All amounts in CAD 5.00", "$", "currency", "CAD"),
        ("Austin, TX 78701", "$", "currency", "USD"),
        ("", "GB82 WEST 1234 5698 7654 32", "iban", "GB82WEST12345698765432"),
        ("", "GB83 WEST 1234 5698 7654 32", "iban", None),
    ],
)
def test_a_value_is_read_by_the_documents_conventions_or_not_at_all(document, answer, kind, value):
    assert Conventions(f"{document} {answer}").value(answer, kind) == value


@pytest.mark.parametrize(
    ("locale", "document", "answer", "kind", "value"),
    [
        ("en_US", "", "03/04/2024", "date", "2024-03-04"),
        ("en-GB", "", "03/04/2024", "date", "2024-04-03"),
        ("en_US", "due 25/04/2024", "03/04/2024", "date", "2024-04-03"),
        ("en_US", "Rechnung vom", "03.04.2024", "date", "2024-04-03"),
        ("ja_JP", "", "24/03/04", "date", "2024-03-04"),
        ("de_DE.UTF-8", "", "1.234", "amount", "1234"),
        ("de_CH", "", "1.234", "amount", "1.234"),
        ("en_AU", "", "$", "currency", "AUD"),
    ],
)
def test_a_locale_settles_only_what_the_document_leaves_open(locale, document, answer, kind, value):
    assert Conventions(f"{document} {answer}", locale).value(answer, kind) == value


@pytest.mark.parametrize("name", ["xx_YY", "en", "", "12"])
def test_a_locale_that_settles_nothing_is_refused(name):
    with pytest.raises(ValueError, match="en_GB"):
        named_locale(name)


@pytest.mark.parametrize(
    ("text", "kind", "found"),
    [
        ("IBAN: NL91 ABNA 0417 1643 00 BIC ABNANL2A", "iban", ["NL91 ABNA 0417 1643 00"]),
        ("DE89370400440532013000 20095 Hamburg", "iban", ["DE89370400440532013000"]),
        ("DE12 1234 5678 9012 3456 78 BIC", "iban", ["DE12 1234 5678 9012 3456 78"]),
        ("booking ZZ1234567890123456 VAT DE123456789", "iban", []),
        ("TRY OUR TOP 10 for ALL", "currency", []),
        ("9.00 TRY or US$4 or 3 €", "currency", ["TRY", "US$", "€"]),
        ("VAT 19% of 100", "percent", ["19%"]),
    ],
)
def test_types_find_only_their_own(text, kind, found):
    assert [value.spelling for value in find_values(text, kind)] == found


@pytest.mark.parametrize(
    ("text", "code"),
    [("No:A-17,", "A-17"), ("#1042", "1042"), ("RE 2024 001", "RE 2024 001"), ("2024.0317", "2024.0317")]
    + [(text, None) for text in ("Invoice", "03/04/2024", "1.256,70", "19%", "within 30 days")],
)
def test_an_identifier_is_no_word_date_or_amount(text, code):
    assert trim(text, "identifier") == code


@pytest.mark.parametrize(
    ("page", "value"),
    [
        ("- 9.00", "-9.00"),
        ("-€ 9.00", "-9.00"),
        ("€ - 9.00", "-9.00"),
        ("Paid: - 9.00", "-9.00"),
        ("Tea - 9.00", "9.00"),
    ],
)
def test_a_minus_counts_also_where_it_stands_apart(page, value):
    text = text_of(page)
    span = Span.of("it", text, [len(text.words) - 1], 1)
    assert Normaliser(text).with_value(span, Field("amount", many=False)).value == value


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.decimals(-(10**7), 10**7, places=3),
    st.integers(0, 3),
    st.sampled_from(["en_US", "de_DE", "de_CH", "fr_FR", "en_IN"]),
    st.booleans(),
)
def test_an_amount_is_read_right_or_has_no_value(number, places, locale, named):
    number = round(number, places) + 0
    printed = format_decimal(number, "#,##0" + ("." + "0" * places) * bool(places), locale)
    value = Conventions(printed, locale if named else None).value(printed, "amount")
    assert Decimal(value) == number if named else value is None or Decimal(value) == number


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("0123456789", min_size=18, max_size=18), st.integers(4, 21), st.integers(1, 9))
def test_an_iban_with_one_wrong_digit_has_no_value(account, place, change):
    iban = f"DE{calc_check_digits('DE00' + account)}{account}"
    wrong = f"{iban[:place]}{(int(iban[place]) + change) % 10}{iban[place + 1 :]}"
    assert [Conventions(own).value(own, "iban") for own in (iban, wrong)] == [iban, None]
