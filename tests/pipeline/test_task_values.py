from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ernie_layout.pipeline.tasks.locate import Locator
from ernie_layout.pipeline.tasks.values import same_value, trim


def found(value, text):
    words = text.split()
    return [" ".join(words[place.start : place.stop]) for place in Locator(words).find(value)]


@pytest.mark.parametrize(
    ("value", "text", "places"),
    [
        ("2018-12-25", "on 25/12/2018 8:13 PM", ["25/12/2018"]),
        ("2018-12-25", "DATE:25-DEC-18 till 26-DEC-18", ["DATE:25-DEC-18"]),
        ("2001-04-18", "made this 18th day of April, 2001, by", ["18th day of April, 2001,"]),
        ("25.12.2018", "as of December 25, 2018 (the", ["December 25, 2018"]),
        ("2024-03-05", "vom 5. März 2024 an", ["5. März 2024"]),
        ("2024-03-05", "于 2024年3月5日 签", ["2024年3月5日"]),
        ("2018-12-25", "on 25/12/2O18", ["25/12/2O18"]),
        ("2018-12-25", "on 26/12/2018", []),
        ("1234.5", "Summe 1.234,50 € or $1,234.50 or 1 234,50", ["1.234,50", "$1,234.50", "1 234,50"]),
        ("9.00", "19.00 9.001 900 -9.00 TOTAL:RM9.00", ["TOTAL:RM9.00"]),
        ("9", "on 9/12/2018 at 9:30 pay 9.00", ["9.00"]),
        ("10.50", "Total 1O.5O", ["1O.5O"]),
        ("9.00", "8.00 and 900", []),
        ("2 years", "for two (2) years from", ["two (2) years"]),
        ("24 months", "a twenty-four month term", ["twenty-four month"]),
        ("Nike Inc.", "and NIKE, Inc., divisions of Nike", ["NIKE, Inc.,"]),
        ("Cafe Muller", "bei Café Müller", ["Café Müller"]),
        ("A-17", "No:A-17 not A-170", ["No:A-17"]),
        ("Ore", "in Oregon", []),
        ("Birch Paper Mill", "from Blrch Papcr Mill Ltd", ["Blrch Papcr Mill"]),
        ("Birch Paper Mill", "to Bir ch PaperMill for", ["Bir ch PaperMill"]),
        ("Birch Paper Mill", "from Delta Freight", []),
        ("Birch Paper Mill", "", []),
    ],
)
def test_values_are_found_however_they_are_spelled(value, text, places):
    assert found(value, text) == places


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("01/02/2024", "02/01/2024", False),
        ("01/02/2024", "1.2.24", True),
        ("01/02/2024", "2024-02-01", True),
        ("$9.00", "9", True),
        ("9.00", "-9.00", False),
        ("9.00", "9.01", False),
        ("A9", "B9", False),
        ("ACME  Tools,", "acme tools", True),
        ("Acme Tools", "Acme Tool", False),
    ],
)
def test_same_value(first, second, same):
    assert same_value(first, second) is same


def test_a_value_is_cut_out_of_its_words():
    assert trim("TOTAL:RM9.00", "amount") == "9.00"
    assert trim("April 18, 2001, by", "date") == "April 18, 2001"
    assert trim("TOTAL", "amount") is None


@given(st.dates(date(1970, 1, 1), date(2060, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m-%d-%y", "%B %d, %Y", "%d %b %y"]))
def test_any_date_is_found_from_its_iso_form(day, spelling):
    assert found(day.isoformat(), f"paid on {day:{spelling}} in full") == [f"{day:{spelling}}"]


@pytest.mark.slow
@given(st.lists(st.text(min_size=1), max_size=8), st.text(min_size=1))
def test_places_lie_within_the_words(words, value):
    for sought in value, *words:
        assert all(0 <= place.start < place.stop <= len(words) for place in Locator(words).find(sought))
