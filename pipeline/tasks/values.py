"""Dates, amounts and durations: finding them in text, and telling whether two spellings mean the same."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Mapping
from datetime import date
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

Kind = Literal["date", "amount", "duration", "text"]
#: What a spelling means under each convention that it fits: 01/02/2024 has two meanings, and so has 1.234.
Readings = Mapping[str, Hashable]

_SEPARATORS = " ,;:"
_LONG_ABBREVIATIONS = ("corp", "bros", "dept", "assn", "intl", "blvd", "ltda")
#: "No:A-17" is one word on the page.
_GLUED_KEY = re.compile(r"^[^\W\d][^\d\s:]*:(?=\w)")
#: Those whose names of months are known. Where two share a name, the earlier one decides.
_LANGUAGES = "en de fr es it nl pt pl cs sv da nb fi tr id ms ro hu ru uk el"
_MONTHS = "january february march april may june july august september october november december"
_SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL_NUMBERS.split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}

_DAY = r"\d{1,2}(?:\s?(?:st|nd|rd|th|er))?"
_YEAR = r"(?:\d{4}|\d{2})"
_GAP = r"[\s,./-]*(?:(?:day\s+)?of\s+|de\s+)?"
_AMOUNT = re.compile(
    r"(?:(?<![\w.,])[-−][$€£¥₹]?)?(?<!\d)(?<!\d[.,/:-])"
    r"(?:\d{1,3}(?: \d{3})+,\d{2}|\d+(?:[.,'’\u00a0\u202f]\d+)*)(?![.,/:-]?\d)"
    r"(?:(?<=[.,]\d\d)-(?!\S))?"  # accounting software prints the minus last
)
_CURRENCY = re.compile(r"[\s$€£¥₹]*(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SGD|MYR|IDR|RM|Rp|Rs|US|kr|zł)?[\s$€£¥₹.]*")
_NUMBER_WORD = f"(?:{'|'.join(_NUMBERS)})"
_DURATION = re.compile(
    rf"\b(?:\d+|{_NUMBER_WORD}(?:[\s-]{_NUMBER_WORD})?)(?:\s*\(\w+\))?\)?[\s-]*(?P<unit>day|week|month|year)s?\b",
    re.IGNORECASE,
)


@cache
def _month_languages() -> dict[str, str]:
    """The language of each name of a month."""
    from dateparser.languages import default_loader

    names: dict[str, str] = {}
    for language in reversed(_LANGUAGES.split()):
        words = default_loader.get_locale(language).info
        names |= {name: language for month in _MONTHS.split() for name in words[month] if name.isalpha() and name[2:]}
    return names


@cache
def _date_pattern() -> re.Pattern[str]:
    month = f"(?:{'|'.join(sorted(_month_languages(), key=len, reverse=True))})"
    return re.compile(
        rf"(?<!\d)(?:\d{{1,4}}\s?(?P<mark>[./-])\s?\d{{1,2}}\s?(?P=mark)\s?(?:\d{{4}}|\d{{1,2}})"
        rf"|{_DAY}{_GAP}{month}{_GAP}{_YEAR}|\b(?=[^\W\d]+[\s,./-]*\d){month}{_GAP}{_DAY}[\s,./-]+{_YEAR}"
        r"|\d{4}\s?年\s?\d{1,2}\s?月\s?\d{1,2}\s?日)(?!\d)",
        re.IGNORECASE,
    )


@lru_cache(maxsize=4096)
def _date_readings(spelling: str) -> Readings:
    numbers = re.findall(r"\d+", spelling)
    months = (word for word in re.findall(r"[^\W\d]+", spelling.lower()) if word in _month_languages())
    if month := next(months, None):
        found = _parse_date(numbers[0], month, numbers[-1], _month_languages()[month])
        return {"dmy": found} if found else {}
    if len(numbers) != 3:
        return {}
    a, b, c = numbers
    parts = {"mdy": (b, a, c), "dmy": (a, b, c), "ymd": (c, b, a)}
    return {convention: found for convention, part in parts.items() if (found := _parse_date(*part, "en"))}


def _parse_date(day: str, month: str, year: str, language: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    found = _date_parser(language).get_date_data(f"{day} {month} {year}").date_obj
    # dateparser swaps the parts of a date that does not exist.
    if found and found.day == int(day) and (not month.isdecimal() or found.month == int(month)):
        return found.date() if found.year % 10 ** len(year) == int(year) else None
    return None


@cache
def _date_parser(language: str) -> Any:
    from dateparser import DateDataParser

    settings = {"DATE_ORDER": "DMY", "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(languages=[language], settings=settings)


def _amount_readings(spelling: str) -> Readings:
    from price_parser.parser import parse_number

    sign = -1 if spelling[0] in "-−" or spelling[-1] == "-" else 1
    digits = re.sub(r"[^\d.,]", "", spelling)
    readings = {}
    for point, group in ((".", ","), (",", ".")):
        # Groups of two before the last are the Indian lakh and crore.
        whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})"
        if re.fullmatch(rf"{whole}(?:[{point}]\d+)?", digits) and (number := parse_number(digits, point)) is not None:
            readings[point] = sign * number
    return readings


def _duration_readings(spelling: str) -> Readings:
    words = re.findall(r"\d+|[a-z]+", spelling.lower())
    count = next((int(w) for w in words if w.isdecimal()), None) or sum(_NUMBERS.get(w, 0) for w in words)
    return {"": (count, words[-1].removesuffix("s"))} if words else {}


class Value(NamedTuple):
    """A date, amount or duration within a text."""

    spelling: str
    span: tuple[int, int]
    readings: Readings


def find_values(text: str, kind: Kind) -> Iterator[Value]:
    """Every date, amount or duration in the text."""
    pattern = _date_pattern() if kind == "date" else _AMOUNT if kind == "amount" else _DURATION
    read = _date_readings if kind == "date" else _amount_readings if kind == "amount" else _duration_readings
    return (Value(match[0], match.span(), found) for match in pattern.finditer(text) if (found := read(match[0])))


def interpret(value: str) -> tuple[Kind, Readings]:
    """What the whole of `value` is, a currency aside."""
    value = value.strip()
    kinds: tuple[Kind, ...] = "date", "duration", "amount"
    for kind in kinds:
        if match := next(find_values(value, kind), None):
            rest = value[: match.span[0]] + value[match.span[1] :]
            if _CURRENCY.fullmatch(rest) if kind == "amount" else not rest.strip(" .,()"):
                return kind, match.readings
    return "text", {"": "".join(unicodedata.normalize("NFKC", value).casefold().split()).strip(_SEPARATORS)}


def agree(first: Readings, second: Readings) -> bool:
    """Two ambiguous spellings must agree under one convention, so that 01/02/2024 is not 02/01/2024."""
    if len(first) == 1 or len(second) == 1:
        return not set(first.values()).isdisjoint(second.values())
    return any(second.get(convention) == meaning for convention, meaning in first.items())


def same_value(first: str, second: str) -> bool:
    """The same date, amount or duration, or the same text but for case, spaces and a comma or colon at its ends."""
    return agree(interpret(first)[1], interpret(second)[1])


def trim(text: str, kind: Kind) -> str | None:
    """The value within whole words, as 9.00 within "TOTAL:RM9.00". None if they hold nothing of that kind."""
    if kind == "text":
        return _GLUED_KEY.sub("", text).strip(_SEPARATORS) or None
    return max((match.spelling for match in find_values(text, kind)), key=len, default=None)


def without_full_stop(text: str) -> str:
    """A full stop belongs to an abbreviation (Inc., B.V.), and not to the last word of a sentence."""
    last = re.search(r"([^\W\d]*)\.$", text)
    return (
        text[:-1] if last and len(last[1]) not in (1, 2, 3) and last[1].casefold() not in _LONG_ABBREVIATIONS else text
    )
