"""An e-invoice's XML beside its pages: each value is looked for on the page, and where the two differ it says so."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property

from msgspec.structs import replace

from ..dates import same_day
from ..einvoice import EInvoice
from ..locate import Locator
from ..normalising import Normaliser
from ..prediction import Row, Span
from ..review import SURE
from ..spec import Field
from ..values import WORDED, readings_of, same_value
from .candidates import Candidate
from .offers import Typer
from .reader.facts import KINDS

#: A payment rests on these, so the page has to show them.
MUST_SHOW = ("number", "date", "total", "iban")


class Reconciler:
    def __init__(self, invoice: EInvoice, typer: Typer, normaliser: Normaliser) -> None:
        self.invoice, self.typer, self.normaliser, self.text = invoice, typer, normaliser, normaliser.text

    def field(self, label: str, fact: str, read: Span | None, offered: Sequence[Candidate]) -> tuple[Span, list[str]]:
        """`read` is what the reader chose. Where the page plainly says something else, the page's value is given."""
        stated = self.invoice.facts[fact]
        likeliest = {own.words: -own.odds for own in offered}
        places = sorted(self._places(fact, stated), key=lambda place: likeliest.get(place[1], 0))
        agrees = read is not None and self._means(fact, read.text, stated)
        differs = [f"{label}: the page says “{read.text}”, and the XML “{stated}”."] if read and not agrees else []
        if read and differs and not places:
            return read, differs
        if read and agrees and not places:
            return Span(label, read.text, read.page, read.boxes, 1.0, read.box_pages, self._value(fact, stated)), []
        span = self._span(label, fact, stated, places[0] if places else None)
        if not places:
            return span, [f"{label}: the XML says “{stated}”, which the page does not show."] * (fact in MUST_SHOW)
        return span, differs * bool(read and (read.confidence >= SURE or fact in MUST_SHOW))

    def items(self, columns: Mapping[str, str], read: Sequence[Row]) -> tuple[list[Row], list[str]]:
        """`columns` gives each fact its label, and `read` has the page's own items by their facts."""
        rows, doubts, start = [], [], 0
        for number, item in enumerate(self.invoice.items, 1):
            own = read[number - 1] if len(read) == len(self.invoice.items) else {}
            named = [
                place for place in self._places("description", item.get("description", "")) if place[1].start >= start
            ]
            near = self.normaliser.positions(own["amount"])[0] if own else named[0][1].start if named else start
            found = {fact: self._nearest(fact, stated, near) for fact, stated in item.items()}
            if amount := found["amount"]:
                start = min(amount[1].stop, named[0][1].stop) if named else amount[1].stop
            if own and not self._means("amount", own["amount"].text, item["amount"]):
                doubts.append(f"Item {number}: the page says “{own['amount'].text}”, and the XML “{item['amount']}”.")
            elif not amount:
                doubts.append(f"Item {number}: the XML says “{item['amount']}”, which the page does not show.")
            rows.append(
                {
                    name: self._span(name, fact, item[fact], found[fact])
                    for fact, name in columns.items()
                    if fact in item
                }
            )
        if len(read) > len(rows):
            doubts.append(f"The page has {len(read)} items, and the XML {len(rows)}.")
        return rows, doubts

    def _nearest(self, fact: str, stated: str, near: int) -> tuple[str, range] | None:
        """Of equal numbers in a row, the amount is the last."""
        words, anchor = (
            self.text.words,
            self.text.words[min(near, len(self.text.words) - 1)] if self.text.words else None,
        )

        def distance(place: tuple[str, range]) -> tuple[int, int, float]:
            word = words[place[1].start]
            assert anchor
            lines = abs(word.box.y0 - anchor.box.y0) / (anchor.box.y1 - anchor.box.y0 or 1)
            return abs(word.page - anchor.page), round(lines), word.box.x0 * (-1 if fact == "amount" else 1)

        best = min(self._places(fact, stated), key=distance, default=None)
        return best if best and (fact == "amount" or distance(best) < (0, 8, 0)) else None

    def _places(self, fact: str, stated: str) -> Iterator[tuple[str, range]]:
        if KINDS[fact] in WORDED:
            return ((stated, place) for place in self._locator.verbatim(stated) if stated)
        values = dict.fromkeys(value for own in self.typer.values(KINDS[fact]).values() for value in own)
        return (value for value in values if self._means(fact, value[0], stated))

    def _means(self, fact: str, printed: str, stated: str) -> bool:
        kind, conventions = KINDS[fact], self.normaliser.conventions
        if kind in WORDED:  # a name may be printed with or without a title or a second line
            shorter, longer = sorted(
                ("".join(filter(str.isalnum, text.casefold())) for text in (printed, stated)), key=len
            )
            return shorter == longer or (kind == "text" and len(shorter) > 3 and shorter in longer)
        if kind == "iban":
            return same_value(printed.replace("-", ""), stated)
        readings = readings_of(printed, kind)
        if kind == "amount":  # a credit note may print either sign
            return any(abs(conventions.number(readings, point)) == abs(Decimal(stated)) for point in conventions.points)
        if kind == "date":
            return any(same_day(day, date.fromisoformat(stated)) for day in conventions.days(printed, readings))
        return stated in readings

    def _span(self, label: str, fact: str, stated: str, place: tuple[str, range] | None) -> Span:
        value = self._value(fact, stated)
        if place is None:
            return Span(label, stated, min(self.text.pages, default=1), (), 1.0, value=value)
        span = Span.of(label, self.text, place[1], 1.0, place[0])
        if KINDS[fact] == "amount":  # with the page's sign
            value = self.normaliser.with_value(span, Field("amount", many=False)).value or value
        return replace(span, value=value)

    def _value(self, fact: str, stated: str) -> str | None:
        if KINDS[fact] == "amount":
            return f"{Decimal(stated):f}"
        return stated if KINDS[fact] in ("date", "currency") else self.normaliser.conventions.value(stated, KINDS[fact])

    @cached_property
    def _locator(self) -> Locator:
        return Locator([word.text for word in self.text.words])
