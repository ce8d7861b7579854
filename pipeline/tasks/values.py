"""Dates, amounts and durations: finding them in text, and telling whether two spellings mean the same."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

Kind = Literal["date", "amount", "duration", "text"]
#: What a spelling means under each convention that it fits: 01/02/2024 has two meanings, and so has 1.234.
Readings = Mapping[str, Hashable]

_SEPARATORS = " ,;:"
_MONTH_NAMES = (
    "january januar janvier enero jan", "february februar février febrero feb", "march märz mars marzo mar",
    "april avril abril apr", "may mai mayo", "june juni juin junio jun", "july juli juillet julio jul",
    "august août agosto aug", "september septembre septiembre sept sep", "october oktober octobre octubre oct okt",
    "november novembre noviembre nov", "december dezember décembre diciembre dec dez",
)  # fmt: skip
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL_NUMBERS.split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}

_MONTH = f"(?:{'|'.join(_MONTHS)})"
_DAY = r"\d{1,2}(?:\s?(?:st|nd|rd|th|er))?"
_YEAR = r"(?:\d{4}|\d{2})"
_GAP = r"[\s,./-]*(?:(?:day\s+)?of\s+|de\s+)?"
_DATE = re.compile(
    rf"(?<!\d)(?:\d{{1,4}}\s?(?P<mark>[./-])\s?\d{{1,2}}\s?(?P=mark)\s?(?:\d{{4}}|\d{{1,2}})"
    rf"|{_DAY}{_GAP}{_MONTH}{_GAP}{_YEAR}|\b{_MONTH}{_GAP}{_DAY}[\s,./-]+{_YEAR}"
    r"|\d{4}\s?年\s?\d{1,2}\s?月\s?\d{1,2}\s?日)(?!\d)",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"(?:(?<![\w.,])[-−][$€£¥₹]?)?(?<!\d)(?<!\d[.,/:-])"
    r"(?:\d{1,3}(?: \d{3})+,\d{2}|\d+(?:[.,'’\u00a0\u202f]\d+)*)(?![.,/:-]?\d)"
)
_CURRENCY = re.compile(r"[\s$€£¥₹]*(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SGD|MYR|IDR|RM|Rp|Rs|US|kr|zł)?[\s$€£¥₹.]*")
_NUMBER_WORD = f"(?:{'|'.join(_NUMBERS)})"
_DURATION = re.compile(
    rf"\b(?:\d+|{_NUMBER_WORD}(?:[\s-]{_NUMBER_WORD})?)(?:\s*\(\w+\))?\)?[\s-]*(?P<unit>day|week|month|year)s?\b",
    re.IGNORECASE,
)


def _date_readings(spelling: str) -> Readings:
    numbers = re.findall(r"\d+", spelling)
    if month := re.search(_MONTH, spelling.lower()):
        orders = {"dmy": (numbers[-1], str(_MONTHS[month[0]]), numbers[0])}
    else:
        a, b, c = numbers
        orders = {"mdy": (c, a, b), "dmy": (c, b, a), "ymd": (a, b, c)}
    readings = {}
    for convention, (year, month_number, day) in orders.items():
        if len(year) in (2, 4) and len(day) <= 2:
            century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900  # as strptime does
            try:
                readings[convention] = date(century + int(year), int(month_number), int(day))
            except ValueError:
                continue
    return readings


def _amount_readings(spelling: str) -> Readings:
    sign = -1 if spelling[0] in "-−" else 1
    digits = re.sub(r"[^\d.,]", "", spelling)
    readings = {}
    for point, group in ((".", ","), (",", ".")):
        # Groups of two before the last are the Indian lakh and crore.
        if re.fullmatch(rf"(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})(?:[{point}]\d+)?", digits):
            readings[point] = sign * Decimal(digits.replace(group, "").replace(point, "."))
    return readings


def _duration_readings(spelling: str) -> Readings:
    words = re.findall(r"\d+|[a-z]+", spelling.lower())
    count = next((int(w) for w in words if w.isdecimal()), None) or sum(_NUMBERS.get(w, 0) for w in words)
    return {"": (count, words[-1].removesuffix("s"))} if words else {}


class Notation(NamedTuple):
    pattern: re.Pattern[str]
    read: Callable[[str], Readings]


NOTATIONS: dict[Kind, Notation] = {
    "date": Notation(_DATE, _date_readings),
    "duration": Notation(_DURATION, _duration_readings),
    "amount": Notation(_AMOUNT, _amount_readings),
}


def interpret(value: str) -> tuple[Kind, Readings]:
    """What the whole of `value` is, a currency aside."""
    value = value.strip()
    for kind, notation in NOTATIONS.items():
        if match := notation.pattern.search(value):
            rest = value[: match.start()] + value[match.end() :]
            whole = _CURRENCY.fullmatch(rest) if kind == "amount" else not rest.strip(" .,()")
            if whole and (readings := notation.read(match[0])):
                return kind, readings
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
        return text.strip(_SEPARATORS) or None
    pattern, read = NOTATIONS[kind]
    return max((match[0] for match in pattern.finditer(text) if read(match[0])), key=len, default=None)
