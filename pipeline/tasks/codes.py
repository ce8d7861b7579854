"""IBANs, currencies and identifiers in text."""

import re
from collections.abc import Iterator
from functools import cache

from .dates import date_readings, date_spans

_IBAN = re.compile(r"(?<![A-Z\d])[A-Z]{2} ?\d\d(?:[ -]?[A-Z\d]){10,32}")
#: The currencies that a sign may stand for.
SIGNS = {
    sign: codes.split()
    for sign, codes in {
        "€": "EUR", "Euro": "EUR", "euro": "EUR", "euros": "EUR", "EURO": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW",
        "₺": "TRY", "₽": "RUB", "₪": "ILS", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "RM": "MYR", "Rp": "IDR",
        "US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "S$": "SGD", "HK$": "HKD",
        "R$": "BRL", "$": "USD CAD AUD NZD SGD HKD MXN", "¥": "JPY CNY", "kr": "SEK DKK NOK ISK", "Rs": "INR PKR LKR",
    }.items()
}  # fmt: skip
#: These are no words or abbreviations of other things, so they count wherever they stand.
_PLAIN = re.compile(r"EUR|USD|GBP|CHF|JPY|CNY|INR|AUD|NZD|SGD|HKD|MYR|IDR|SEK|DKK|PLN|CZK|HUF|Euro|.*[^\w]")
_PRICED = re.compile(r"\d[.,]\d\d\b")
_NUMBER_SIGN = re.compile(r"^(?:(?:no|nr|n)[.:°º]+|[#№(:])\s*", re.IGNORECASE)
MAX_IDENTIFIER_WORDS = 6


def iban_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the text has an IBAN's form, whether its check digits are right or not."""
    from stdnum import numdb

    start = 0
    while match := _IBAN.search(text, start):
        parts = list(re.finditer(r"[A-Z\d]+", match[0]))
        valid = next((part for part in parts if checked_iban(match[0][: part.end()])), None)
        # The next label, such as BIC, has no digits.
        words = [part for part in parts[3:] if part[0].isalpha()] if len(parts[0][0]) < 9 else parts[1:]
        end = valid.end() if valid else len(match[0][: words[0].start()].rstrip(" -")) if words else len(match[0])
        if end >= 14 and numdb.get("iban").info(match[0][:2])[0][1]:
            yield match.start(), match.start() + end
        start = match.start() + (end if end >= 14 else 2)


def checked_iban(spelling: str) -> str | None:
    """Without spaces, if its length and check digits are right."""
    from stdnum import iban

    return iban.compact(spelling) if iban.is_valid(spelling, check_country=False) else None


def currency_spans(text: str) -> Iterator[tuple[int, int]]:
    """ALL and TRY are words too, so most codes count only beside an amount, or alone."""
    for match in _currency_pattern().finditer(text):
        before, after = text[max(match.start() - 6, 0) : match.start()], text[match.end() : match.end() + 14]
        priced = re.search(r"\d[.,]\d\d ?$", before) or (re.match(r"\.? ?-?\d", after) and _PRICED.search(after))
        signed = match[0] in SIGNS and re.match(r"\.? ?\d", after)
        if _PLAIN.fullmatch(match[0]) or priced or signed or match[0] == text.strip() or before.endswith(": "):
            yield match.span()


@cache
def _currency_pattern() -> re.Pattern[str]:
    from babel.core import get_global

    # Those with no last day, so that neither the clock nor a long-gone currency plays a part.
    territories = get_global("territory_currencies").values()
    codes = {code for own in territories for code, _, end, tender in own if tender and not end}
    names = sorted({*codes, *SIGNS}, key=lambda name: (-len(name), name))
    letter = r"[^\W\d]"
    return re.compile(
        "|".join(f"(?<!{letter})" * n[0].isalpha() + re.escape(n) + f"(?!{letter})" * n[-1].isalpha() for n in names)
    )


def identifier(text: str) -> str | None:
    """A reference without its "No.". It has a digit and no plain word, and is no date, amount or percentage."""
    code = _NUMBER_SIGN.sub("", text).strip(" .,;:)")
    words = code.split()
    if not re.search(r"\d", code) or len(words) > MAX_IDENTIFIER_WORDS:
        return None
    if any(word.isalpha() and word[2:] and not word.isupper() for word in words):
        return None
    is_date = (0, len(code)) in date_spans(code) and date_readings(code)
    return None if is_date or re.search(r"[%€$£]|^[\d.]+,\d\d$|^(\d{1,3},)*\d{1,3}\.\d\d$", code) else code
