"""Dates in text, and the days that each may stand for. Neither the clock nor the time zone plays a part."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from datetime import date
from functools import cache, lru_cache

#: Those whose names of months are known.
_LANGUAGES = "en de fr es it nl pt pl cs sv da nb fi tr id ms ro hu ru uk el"
_MONTHS = "january february march april may june july august september october november december"
#: Usual spellings that dateparser's lists lack.
_MORE_NAMES = {"genn": 1, "jaenner": 1, "febbr": 2, "maerz": 3, "mzo": 3, "magg": 5, "juill": 7}
_MORE_NAMES |= {"agto": 8, "ags": 8, "sett": 9}
#: In its lists, but Czech for June or July; and Roman numerals, which mostly count other things.
_NO_NAMES = ("cer", "crv", "iii", "vii", "viii", "xii")
#: A year of two digits is kept as one of the hundred from here.
FIRST_YEAR = 1950

_DAY = r"\d{1,2}(?:\s?(?:st|nd|rd|th|er))?"
_YEAR = r"(?:\d{4}|\d{2})"
_GAP = r"[\s,./-]*(?:(?:day\s+)?of\s+|de\s+)?"


class ShortDate(date):
    """Written with a year of two digits, so that its century is a guess."""


def same_day(first: date, second: date) -> bool:
    if isinstance(first, ShortDate) or isinstance(second, ShortDate):
        return (first.day, first.month, first.year % 100) == (second.day, second.month, second.year % 100)
    return first == second


def folded(text: str) -> str:
    """Without case or accents. Each character gives one, but for an accent that stands alone, which gives none."""
    return text.lower() if text.isascii() else "".join(map(_folded_character, text))


def date_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the text looks like a date."""
    plain = folded(text)
    places = range(len(text) + 1)
    kept = places if len(plain) == len(text) else [n for n in places if n == len(text) or _folded_character(text[n])]
    return ((kept[match.start()], kept[match.end()]) for match in _pattern().finditer(plain))


@lru_cache(maxsize=4096)
def date_readings(spelling: str) -> Mapping[str, date]:
    """The day under each order of day, month and year that fits."""
    numbers, names = re.findall(r"\d+", spelling), _month_numbers()
    if name := next((word for word in re.findall(r"[^\W\d]+", folded(spelling)) if word in names), None):
        parts = {"dmy": (numbers[0], str(names[name]), numbers[-1])}
    elif len(numbers) == 3:
        a, b, c = numbers
        parts = {"mdy": (b, a, c), "dmy": (a, b, c), "ymd": (c, b, a)}
    else:
        return {}
    return {order: found for order, part in parts.items() if (found := _day(*part))}


def _day(day: str, month: str, year: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2 or len(month) > 2:
        return None
    try:
        if len(year) == 2:
            return ShortDate(FIRST_YEAR + (int(year) - FIRST_YEAR) % 100, int(month), int(day))
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


@cache
def _folded_character(character: str) -> str:
    if unicodedata.combining(character):
        return ""
    # By way of the capital, so that Turkish ı is i and Greek ς is σ.
    return unicodedata.normalize("NFD", character).upper()[0].lower()[0]


@cache
def _month_numbers() -> dict[str, int]:
    """Only the names are dateparser's. Its parser asks for the time zone, and swaps the parts of an impossible date."""
    from dateparser.languages import default_loader

    numbers = {
        folded(name): number
        for language in _LANGUAGES.split()
        for number, month in enumerate(_MONTHS.split(), 1)
        for name in default_loader.get_locale(language).info[month]
    }
    return {
        name: n for name, n in numbers.items() if name.isalpha() and name[2:] and name not in _NO_NAMES
    } | _MORE_NAMES


@cache
def _pattern() -> re.Pattern[str]:
    month = f"(?:{'|'.join(sorted(_month_numbers(), key=len, reverse=True))})"
    return re.compile(
        rf"(?<!\d)(?:\d{{1,4}}\s?(?P<mark>[./-])\s?\d{{1,2}}\s?(?P=mark)\s?(?:\d{{4}}|\d{{1,2}})"
        rf"|{_DAY}{_GAP}{month}{_GAP}{_YEAR}|\b(?=[^\W\d]+[\s,./-]*\d){month}{_GAP}{_DAY}[\s,./-]+{_YEAR}"
        r"|\d{4}\s?年\s?\d{1,2}\s?月\s?\d{1,2}\s?日)(?!\d)"
    )
