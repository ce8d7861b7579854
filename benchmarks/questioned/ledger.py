"""The numbers of an invoice, before any of them is printed."""

from collections import defaultdict
from typing import NamedTuple

from .author import Author


class Item(NamedTuple):
    quantity: float
    price: float
    #: In percent, as is `rate`.
    discount: int
    rate: float

    @property
    def amount(self) -> float:
        return round(self.quantity * self.price * (1 - self.discount / 100), 2)


class Ledger:
    def __init__(self, author: Author) -> None:
        rng = author.rng
        self.is_credit = author.chance(0.08)
        sign = -1 if self.is_credit and author.chance(0.6) else 1
        self.taxed, self.discounts = author.chance(0.86), author.chance(0.18)
        #: The items' prices include the tax.
        self.gross_prices = self.taxed and author.chance(0.14)
        rates = rng.sample([5, 5.5, 7, 7, 8.25, 10, 19, 19, 20, 21], rng.choice([1, 1, 2])) if self.taxed else [0]
        self.items = [
            Item(
                sign * rng.choice([1, 1, 1, 1, 2, 3, 5, 12, 20, 50, 100, 2.5]),
                author.price(2500) * (-1 if number and author.chance(0.04) else 1),
                rng.choice([0, 3, 10]) * self.discounts,
                rng.choice(rates),
            )
            for number in range(rng.choice([1, 1, 2, 2, 2, 3, 3, 4, 5, 7, 12]))
        ]
        self.subtotal = round(sum(item.amount for item in self.items), 2)
        #: Shipping, charges and discounts on the whole, by their phrase.
        self.adjustments = [
            (phrase, round(way * self.subtotal * rng.choice([0, 0.02, 0.05, 0.1]), 2) + 0)
            for phrase, way, share in (("shipping", 1, 0.16), ("charge", 1, 0.12), ("discount", -1, 0.18))
            if author.chance(share)
        ]
        sums: dict[float, float] = defaultdict(float)
        for item in self.items:
            sums[item.rate] += item.amount
        sums[self.items[0].rate] += sum(amount for _, amount in self.adjustments)
        #: The net amount and the tax at each rate.
        self.taxes = {}
        for rate, amount in sorted(sums.items()):
            tax = round(amount * rate / (100 + rate * self.gross_prices), 2) + 0
            self.taxes[rate] = amount - tax * self.gross_prices, tax
        self.net, self.tax = (sum(part) for part in zip(*self.taxes.values(), strict=True))
        self.total = self.net + self.tax
        self.paid = rng.choice([0, 0, round(self.total * 0.3, 2), self.total]) if author.chance(0.3) else None
