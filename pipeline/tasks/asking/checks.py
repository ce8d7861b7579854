"""What has to hold on an invoice. The same checks help to choose among values, and send a file to review."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import combinations

from ..conventions import Conventions
from ..values import Readings, readings_of
from .assignment import Check, Choices

#: The log odds that a check gives to values that pass it, and takes from those that fail.
HOLDS, FAILS = 7.0, -1.5
#: Each line and each rate is rounded by itself.
CENT = Decimal("0.01")
#: No country's rate comes near it, so a larger tax is another amount.
HIGHEST_RATE = Decimal("0.5")
#: The most charges and discounts whose combinations are tried.
ADJUSTMENTS = 5
#: Likewise the taxes at single rates, and how many of them an invoice may have.
PARTS, RATES = 6, 3
SUMS, DATES = ("net", "tax", "total"), ("date", "due_date")


class Checks:
    """Takes values as printed. Where a convention is open, a check holds if it does under one of them."""

    def __init__(
        self, conventions: Conventions, tax_parts: Sequence[str] = (), adjustments: Sequence[str] = ()
    ) -> None:
        self.conventions, self.tax_parts, self.adjustments = conventions, tax_parts, adjustments[:ADJUSTMENTS]

    def for_assignment(self) -> list[Check]:
        return [Check(SUMS, self._sum_evidence), Check(DATES, self._date_evidence)]

    def number(self, quote: str, point: str) -> Decimal:
        """Without a sign, which credit notes and discounts may print or leave out."""
        return abs(self.signed(quote, point))

    def signed(self, quote: str, point: str) -> Decimal:
        return self.conventions.number(_readings(quote) or {"": Decimal(0)}, point)

    def adjusted(self, amount: Decimal, point: str) -> set[Decimal]:
        """With any of the document's charges and discounts added or taken off."""
        sums = {amount}
        for quote in self.adjustments:
            sums |= {own + sign * self.number(quote, point) for own in sums for sign in (1, -1)}
        return sums

    def adding_up(self, quotes: Mapping[str, str], adjust: bool = True) -> list[str] | None:
        """The decimal marks under which net plus tax is the total. None where too little is known to tell."""
        if "net" not in quotes or "total" not in quotes:
            return None
        choices = [taxes := self._taxes(quotes)]
        if adjust:  # the reader may take the amount that a rate applies to for its tax
            choices += [own for count in range(1, RATES + 1) for own in combinations(taxes[:PARTS], count)]

        def holds(point: str) -> bool:
            net, total = (self.number(quotes[name], point) for name in ("net", "total"))
            sums = {sum(self.number(tax, point) for tax in own) for own in choices}
            grosses = {net + own for own in sums if "tax" in quotes or own <= HIGHEST_RATE * net}
            grosses = {own for gross in grosses for own in self.adjusted(gross, point)} if adjust else grosses
            return any(abs(gross - total) <= CENT for gross in grosses)

        return list(filter(holds, self.conventions.points))

    def multiplying(self, quotes: Mapping[str, str]) -> list[str] | None:
        """Those under which quantity times price is the amount, but for the rounding of the price."""
        if not quotes.keys() >= {"quantity", "unit_price", "amount"}:
            return None

        def holds(point: str) -> bool:
            count, price, amount = (self.number(quotes[name], point) for name in ("quantity", "unit_price", "amount"))
            return abs(count * price - amount) <= max(min(count * CENT / 2, amount / 200), CENT)

        return list(filter(holds, self.conventions.points))

    def in_order(self, quotes: Mapping[str, str]) -> list[str] | None:
        """The orders of day and month under which the due date is not before the date."""
        readings = [(quotes[name], own) for name in DATES if (own := readings_of(quotes.get(name, ""), "date"))]
        if len(readings) < len(DATES):
            return None
        days = {
            order: [self.conventions.days(*own, [order])[0] for own in readings] for order in self.conventions.orders
        }
        return [order for order, (date, due) in days.items() if date <= due]

    def settle(self, quotes: Mapping[str, str], items: Iterable[Mapping[str, str]]) -> None:
        """Narrows the conventions to those under which the checks hold."""
        for points in self.adding_up(quotes, adjust=False), *map(self.multiplying, items):
            self.conventions.points = [
                p for p in self.conventions.points if p in (points or ())
            ] or self.conventions.points
        self.conventions.orders = self.in_order(quotes) or self.conventions.orders

    def failures(self, quotes: Mapping[str, str]) -> Iterator[str]:
        if self.adding_up(quotes) == []:
            net, total = quotes["net"], quotes["total"]
            if taxes := " + ".join(self._taxes(quotes)):
                yield f"Net {net} plus tax {taxes} is not the total {total}."
            else:
                yield f"Net {net} is not the total {total}, and no tax was found."
        if self.in_order(quotes) == []:
            yield f"The due date {quotes['due_date']} is before the date {quotes['date']}."

    def _taxes(self, quotes: Mapping[str, str]) -> Sequence[str]:
        return [quotes["tax"]] if "tax" in quotes else self.tax_parts

    def _sum_evidence(self, choices: Choices) -> float:
        quotes = _quotes(choices)
        point = next(iter(self.conventions.points))
        if "tax" in quotes and any(
            self.number(quotes["tax"], point) > HIGHEST_RATE * self.number(quotes[name], point) > 0
            for name in ("net", "total")
            if name in quotes and len(_readings(quotes[name])) == len(_readings(quotes["tax"])) == 1
        ):
            return -HOLDS
        if (points := self.adding_up(quotes, adjust=False)) is None:
            return 0
        if not points:
            return 0 if self.adding_up(quotes) else FAILS
        # An amount that is merely printed twice proves little.
        return HOLDS if any(self.number(tax, points[0]) for tax in self._taxes(quotes)) else 0

    def _date_evidence(self, choices: Choices) -> float:
        return FAILS if self.in_order(_quotes(choices)) == [] else 0


def _quotes(choices: Choices) -> dict[str, str]:
    return {name: candidate.quote for name, candidate in choices.items() if candidate}


@lru_cache(maxsize=1024)
def _readings(quote: str) -> Readings:
    return readings_of(quote, "amount")
