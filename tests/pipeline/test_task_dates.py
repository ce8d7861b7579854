"""Dates: names of months, years of two digits, and the same answer on every machine."""

import os
import subprocess
import sys
import unicodedata
from datetime import date

import pytest
from babel.dates import get_month_names
from task_tools import text_of

from ernie_layout.pipeline.tasks.asking.fields import as_fields
from ernie_layout.pipeline.tasks.locate import Locator
from ernie_layout.pipeline.tasks.normalising import Normaliser
from ernie_layout.pipeline.tasks.prediction import Span
from ernie_layout.pipeline.tasks.values import find_values, interpret

LANGUAGES = "en de de_AT fr es it nl pt pl cs sv da nb fi tr id ms ro hu ru uk el"


def unaccented(name):
    return "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))


@pytest.mark.parametrize("language", LANGUAGES.split())
def test_every_month_is_read_in_capitals_and_without_accents(language):
    for width in "wide", "abbreviated":
        for month, name in get_month_names(width, locale=language).items():
            capitals = (name.replace("i", "İ") if language == "tr" else name).upper()
            for spelling in name, capitals, unaccented(name), unaccented(capitals), unicodedata.normalize("NFD", name):
                (found,) = find_values(f"Straße é\u0301 15 {spelling} 2024 x", "date")
                assert (found.spelling, found.readings) == (f"15 {spelling} 2024", {"dmy": date(2024, month, 15)})


@pytest.mark.parametrize(
    ("name", "month"),
    [("Mrz", 3), ("MRZ.", 3), ("Maerz", 3), ("DECEMBRE", 12), ("Feber", 2), ("juill.", 7), ("sett.", 9), ("mzo", 3)],
)
def test_usual_abbreviations(name, month):
    assert interpret(f"5. {name} 2024") == ("date", {"dmy": date(2024, month, 5)})


@pytest.mark.parametrize("text", ["5 čer 2024", "5 jui 2024", "30 Feb 2024", "5 VII 20", "0 May 2024"])
def test_what_names_no_single_day_is_no_date(text):
    assert interpret(text)[0] == "text"


def test_the_time_zone_does_not_matter():
    script = "from ernie_layout.pipeline.tasks.values import interpret; print(interpret('5 May 2024')[1]['dmy'])"
    environment = os.environ | {"TZ": "CET-1CEST"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "2024-05-05\n"


@pytest.mark.parametrize(
    ("field", "page", "value"),
    [
        ("date", "15/03/55", "1955-03-15"),
        ("date", "15/03/24", "2024-03-15"),
        ("date", "15/03/98", "1998-03-15"),
        ("date", "15/03/45", None),
        ("date", "15/03/45 that is 15 March 1945", "1945-03-15"),
        ("date_of_birth", "15/03/55", "1955-03-15"),
        ("date_of_birth", "Valid until 2033-03-01 15/03/33", "1933-03-15"),
        ("date_of_birth", "15/03/05", "2005-03-15"),
        ("date_of_birth", "15/03/28", None),
        ("date", "Geburtsdatum: 15/03/33", "1933-03-15"),
        ("date", "NEE LE 15/03/33", "1933-03-15"),
        ("date", "Born 01/02/55 Issued 15/03/33", "2033-03-15"),
        ("expiry", "15/03/45", "2045-03-15"),
        ("date", "Maturity: 15/03/55", None),
        ("due_date", "15/03/98", "1998-03-15"),
    ],
)
def test_a_year_of_two_digits_gets_a_century_only_where_one_is_plausible(field, page, value):
    text = text_of(page)
    place = next(n for n, word in enumerate(text.words) if word.text.startswith("15/03/"))
    (span,) = Normaliser(text).with_values([Span.of(field, text, [place], 1)], as_fields({field: {"type": "date"}}))
    assert span.value == value


@pytest.mark.parametrize("year", [1928, 1955, 2055, 2098])
def test_a_label_finds_its_day_with_the_century_left_out(year):
    page = Locator([f"15/03/{year % 100}", f"{year - 100}-03-15"])
    assert page.find(f"{year}-03-15") == [range(1)]
