"""How a document writes dates and amounts, and so what one of them means."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import cached_property

from .centuries import with_century
from .dates import ShortDate
from .values import Kind, Readings, find_values, interpret

_AMERICAN = re.compile(r"(?<![A-Z])(?:US)?\$|\bUSD\b|\bUSA\b|United States|\b[A-Z]{2},? \d{5}(?:-\d{4})?\b(?! \w+,)")
_OTHER_DOLLARS = re.compile(r"\b(?:AUD|NZD|SGD|HKD|ABN|GST|VAT)\b")
_BRACKETED = re.compile(r"\(\W{0,2}[\d.,]+[.,]\d\d\W{0,2}\)")


class Conventions:
    """Learns them from the document's values that can be read in one way only."""

    def __init__(self, text: str) -> None:
        self._text = text

    def value(self, answer: str, kind: Kind, words: str = "", descriptions: Iterable[str] = ()) -> str | None:
        """A decimal, an ISO date or an ISO duration.

        `words` are the whole words that the answer was taken from, and `descriptions` say what it is.
        """
        found, readings = interpret(answer)
        # Without a type, digits alone are as likely a reference number.
        if found == "text" or kind not in (found, "text") or (kind == "text" and answer.isdecimal()):
            return None
        if found == "date":
            day = readings[min(readings, key=self._date_orders(answer).index)]
            if isinstance(day, ShortDate):
                day = with_century(day, descriptions, self._days)
            return str(day) if day else None
        if found == "amount":
            amount = f"{readings[self._point(readings)]:f}"
            return f"-{amount.lstrip('-')}" if _BRACKETED.fullmatch(words) else amount
        count, unit = readings[""]  # type: ignore[misc]
        return f"P{count}{unit[0].upper()}"  # type: ignore[has-type]

    def _point(self, readings: Readings) -> str:
        """With no other amount to go by, 1.234 and 1,234 are thousands."""
        return max(readings, key=lambda point: (self._points[point], abs(readings[point])))  # type: ignore[arg-type]

    def _date_orders(self, spelling: str) -> list[str]:
        """The likeliest first. A year of two digits comes first only when nothing else fits."""
        lead = self._orders["mdy"] - self._orders["dmy"]
        month_first = lead > 0 or (lead == 0 and "." not in spelling and self._american)
        return ["mdy", "dmy", "ymd"] if month_first else ["dmy", "mdy", "ymd"]

    @cached_property
    def _points(self) -> Counter[str]:
        amounts = find_values(self._text, "amount")
        return Counter(point for amount in amounts if len(amount.readings) == 1 for point in amount.readings)

    @cached_property
    def _days(self) -> list[date]:
        readings = (day for found in find_values(self._text, "date") for day in found.readings.values())
        return [day for day in readings if isinstance(day, date)]

    @cached_property
    def _orders(self) -> Counter[str]:
        numeric = (day for day in find_values(self._text, "date") if not re.search(r"[^\W\d]", day.spelling))
        fitting = (day.readings.keys() - {"ymd"} for day in numeric)
        return Counter(order for orders in fitting if len(orders) == 1 for order in orders)

    @cached_property
    def _american(self) -> bool:
        hinted = _AMERICAN.search(self._text) and not _OTHER_DOLLARS.search(self._text)
        return bool(hinted) and self._points["."] >= self._points[","]
