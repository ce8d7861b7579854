"""Dates, amounts and other typed values: finding them in text, and telling whether two spellings mean the same."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from .codes import SIGNS, currency_spans, iban_spans, identifier
from .dates import date_readings, date_spans, same_day

Kind = Literal["date", "amount", "duration", "text", "iban", "currency", "percent", "integer", "identifier"]
#: Any run of words may be one of these, so they are checked and not searched for.
WORDED: tuple[Kind, ...] = "text", "identifier"
#: What a spelling means under each convention that it fits: 01/02/2024 has two meanings, and so has 1.234.
Readings = Mapping[str, Hashable]

_SEPARATORS = " ,;:"
_LONG_ABBREVIATIONS = ("corp", "bros", "dept", "assn", "intl", "blvd", "ltda")
#: "No:A-17" is one word on the page.
_GLUED_KEY = re.compile(r"^[^\W\d][^\d\s:]*:(?=\w)")
_SMALL_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: n for n, word in enumerate(_SMALL_NUMBERS.split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}

_AMOUNT = re.compile(
    r"(?:(?<![\w.,])[-−][$€£¥₹]?)?(?<!\d)(?<!\d[.,/:-])"
    r"(?:\d{1,3}(?: \d{3})+,\d{2}|\d+(?:[.,'’\u00a0\u202f]\d+)*)(?![.,/:-]?\d)"
    r"(?:(?<=[.,]\d\d)-(?!\S))?"  # accounting software prints the minus last
)
#: A text, whose decimal mark and last zeros do not count.
PERCENTAGE = re.compile(r"(?<![\d.,])(-?\d+(?:[.,]\d+)?) ?%")
_PERCENT = re.compile(r"(?<![\d.,])-?\d+(?:[.,]\d+)? ?(?:%|per ?cent\b|Prozent\b)", re.IGNORECASE)
_CURRENCY = re.compile(r"[\s$€£¥₹]*(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SGD|MYR|IDR|RM|Rp|Rs|US|kr|zł)?[\s$€£¥₹.]*")
_NUMBER_WORD = f"(?:{'|'.join(_NUMBERS)})"
_DURATION = re.compile(
    rf"\b(?:\d+|{_NUMBER_WORD}(?:[\s-]{_NUMBER_WORD})?)(?:\s*\(\w+\))?\)?[\s-]*(?P<unit>day|week|month|year)s?\b",
    re.IGNORECASE,
)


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


def _integer_readings(spelling: str) -> Readings:
    """1.234 has three decimals in one reading only."""
    whole = (n for n in _amount_readings(spelling).values() if isinstance(n, Decimal) and n.as_tuple().exponent == 0)
    return {"": number} if (number := next(whole, None)) is not None else {}


def _percent_readings(spelling: str) -> Readings:
    return {"": Decimal(re.sub(r"[^\d.-]", "", spelling.replace(",", ".")))}


def _duration_readings(spelling: str) -> Readings:
    words = re.findall(r"\d+|[a-z]+", spelling.lower())
    count = next((int(w) for w in words if w.isdecimal()), None) or sum(_NUMBERS.get(w, 0) for w in words)
    return {"": (count, words[-1].removesuffix("s"))} if words else {}


class Value(NamedTuple):
    """A typed value within a text."""

    spelling: str
    span: tuple[int, int]
    readings: Readings


def _spans_of(pattern: re.Pattern[str]) -> Callable[[str], Iterator[tuple[int, int]]]:
    return lambda text: (match.span() for match in pattern.finditer(text))


#: For each type: where a text may have one, and what it then means.
_TYPES: dict[Kind, tuple[Callable[[str], Iterator[tuple[int, int]]], Callable[[str], Readings]]] = {
    "date": (date_spans, date_readings),
    "amount": (_spans_of(_AMOUNT), _amount_readings),
    "duration": (_spans_of(_DURATION), _duration_readings),
    "integer": (_spans_of(_AMOUNT), _integer_readings),
    "percent": (_spans_of(_PERCENT), _percent_readings),
    "iban": (iban_spans, lambda spelling: {"": re.sub(r"\W", "", spelling)}),
    "currency": (currency_spans, lambda spelling: {code: code for code in SIGNS.get(spelling, [spelling])}),
}


def find_values(text: str, kind: Kind) -> Iterator[Value]:
    """Every value of a type that is not WORDED."""
    spans, read = _TYPES[kind]
    return (Value(text[a:b], (a, b), found) for a, b in spans(text) if (found := read(text[a:b])))


def readings_of(text: str, kind: Kind) -> Readings:
    """Those of the first such value. Empty if there is none."""
    return next((found.readings for found in find_values(text, kind)), {})


def interpret(value: str) -> tuple[Kind, Readings]:
    """What the whole of `value` is, a currency aside."""
    value = value.strip()
    kinds: tuple[Kind, ...] = "date", "duration", "amount"
    for kind in kinds:
        if match := next(find_values(value, kind), None):
            rest = value[: match.span[0]] + value[match.span[1] :]
            if _CURRENCY.fullmatch(rest) if kind == "amount" else not rest.strip(" .,()"):
                return kind, match.readings
    plain = "".join(unicodedata.normalize("NFKC", value).casefold().split()).strip(_SEPARATORS)
    if rate := PERCENTAGE.fullmatch(plain):
        plain = f"{Decimal(rate[1].replace(',', '.')).normalize():f}%"
    return "text", {"": plain}


def agree(first: Readings, second: Readings) -> bool:
    """Two ambiguous spellings must agree under one convention, so that 01/02/2024 is not 02/01/2024."""
    if len(first) == 1 or len(second) == 1:
        return any(_same(one, other) for one in first.values() for other in second.values())
    return any(_same(meaning, second.get(convention)) for convention, meaning in first.items())


def _same(first: Hashable, second: Hashable) -> bool:
    return same_day(first, second) if isinstance(first, date) and isinstance(second, date) else first == second


def same_value(first: str, second: str) -> bool:
    """The same date, amount or duration, or the same text but for case, spaces and a comma or colon at its ends."""
    return agree(interpret(first)[1], interpret(second)[1])


def trim(text: str, kind: Kind) -> str | None:
    """The value within whole words, as 9.00 within "TOTAL:RM9.00". None if they hold nothing of that kind."""
    if kind in WORDED:
        plain = _GLUED_KEY.sub("", text).strip(_SEPARATORS)
        return identifier(plain) if kind == "identifier" else plain or None
    return max((match.spelling for match in find_values(text, kind)), key=len, default=None)


def without_full_stop(text: str) -> str:
    """A full stop belongs to an abbreviation (Inc., B.V.), and not to the last word of a sentence."""
    last = re.search(r"([^\W\d]*)\.$", text)
    return (
        text[:-1] if last and len(last[1]) not in (1, 2, 3) and last[1].casefold() not in _LONG_ABBREVIATIONS else text
    )
