"""How a document writes dates and amounts, and so what one of them means. What it leaves open is not guessed."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from datetime import date
from decimal import Decimal
from functools import cached_property

from .centuries import with_century
from .codes import checked_iban
from .dates import ShortDate
from .locales import Locale, has_whole_currency, hinted_locale, named_locale
from .values import Kind, Readings, find_values, interpret, readings_of

POINTS, ORDERS = (".", ","), ("dmy", "mdy")
#: The document's own values settle a convention when this many times as many are for it as against it.
LEAD = 3
_BRACKETED = re.compile(r"\(\W{0,2}[\d.,]+[.,]\d\d\W{0,2}\)")
_MONEY = re.compile(r"[.,]\d\d-?$|[.,]\d{3}[.,]")


class Conventions:
    """Goes by the document's values that can be read in one way only, then by the locale, then by its other hints."""

    def __init__(self, text: str, locale: str | None = None) -> None:
        self._text, self._named = text, named_locale(locale) if locale else Locale()

    @cached_property
    def points(self) -> Collection[str]:
        """The decimal marks that are still possible. Sums that hold under only one may narrow them."""
        amounts = (amount for amount in find_values(self._text, "amount") if _MONEY.search(amount.spelling))
        votes = Counter(point for amount in amounts if len(amount.readings) == 1 for point in amount.readings)
        return _settled(POINTS, votes, self._named.point or self._hinted.point)

    @cached_property
    def orders(self) -> Collection[str]:
        """Likewise the orders of day and month."""
        hint = self._named.order or self._hinted.order
        return _settled(ORDERS, self._order_votes, hint if hint in ORDERS else None)

    def value(self, answer: str, kind: Kind, words: str = "", descriptions: Iterable[str] = ()) -> str | None:
        """The answer in a standard form, or None where it has none or several.

        `words` are the whole words that the answer was taken from, and `descriptions` say what it is.
        """
        if kind == "identifier":
            return answer
        if kind == "iban":
            return checked_iban(answer)
        found, readings = typed(answer, kind)
        if not readings or found == "text":
            return None
        if found == "date":
            day, *rivals = self.days(answer, readings)
            whole = with_century(day, descriptions, self._days) if isinstance(day, ShortDate) else day
            return str(whole) if whole and not rivals else None
        if found == "currency":
            return self._currency(readings)
        if found == "duration":
            count, unit = readings[""]  # type: ignore[misc]
            return f"P{count}{unit[0].upper()}"  # type: ignore[has-type]
        number, *others = {f"{self.number(readings, point):f}" for point in self.points}
        return None if others else f"-{number.lstrip('-')}" if _BRACKETED.fullmatch(words) else number

    def number(self, readings: Readings, point: str) -> Decimal:
        numbers: list[Decimal] = list(readings.values())  # type: ignore[arg-type]
        if len(numbers) > 1 and len(self.points) > 1 and has_whole_currency(self._text):
            return max(numbers, key=abs)
        return readings.get(point, numbers[0])  # type: ignore[return-value]

    def days(self, spelling: str, readings: Readings, orders: Collection[str] = ()) -> list[date]:
        """What a date may mean. A year of two digits comes first only by the locale, or if nothing else fits."""
        orders = orders or self.orders
        if self._named.order == "ymd" and "ymd" in readings:
            orders = ["ymd"]
        elif "." in spelling and not self._order_votes["mdy"]:  # dots are the day-first way of writing
            orders = ["dmy"]
        fitting = [order for order in orders if order in readings] or [o for o in ORDERS if o in readings] or ["ymd"]
        return list(dict.fromkeys(readings[order] for order in fitting))  # type: ignore[misc]

    def _currency(self, readings: Readings) -> str | None:
        """A dollar is the one that the document names."""
        named = {found.spelling for found in find_values(self._text, "currency")} if len(readings) > 1 else ()
        for known in readings, named, [self._named.currency], [self._hinted.currency]:
            if len(codes := [code for code in readings if code in known]) == 1:
                return codes[0]
        return None

    @cached_property
    def _order_votes(self) -> Counter[str]:
        numeric = (day for day in find_values(self._text, "date") if not re.search(r"[^\W\d]", day.spelling))
        fitting = (day.readings.keys() - {"ymd"} for day in numeric)
        return Counter(order for orders in fitting if len(orders) == 1 for order in orders)

    @cached_property
    def _hinted(self) -> Locale:
        return hinted_locale(self._text)

    @cached_property
    def _days(self) -> list[date]:
        readings = (day for found in find_values(self._text, "date") for day in found.readings.values())
        return [day for day in readings if isinstance(day, date)]


def typed(answer: str, kind: Kind) -> tuple[Kind, Readings]:
    """What an answer is, and its readings. Without a type, digits alone are as likely a reference number."""
    if kind != "text":
        return kind, readings_of(answer, kind)
    return ("text", {}) if answer.isdecimal() else interpret(answer)


def _settled(choices: tuple[str, str], votes: Counter[str], hint: str | None) -> Collection[str]:
    if not votes:
        return [hint] if hint else choices
    return [choice for choice in choices if LEAD * votes[choice] > max(votes.values())]
