"""All fields of one document: who is asked for each, the choice among their offers, and what needs a person."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec.structs import replace

from ..locate import Locator
from ..normalising import Normaliser
from ..prediction import ITEMS, Prediction, Row, Span
from ..predictor import Predictor
from ..review import doubts, unread_pages
from ..spec import Field, Spec
from ..text import Text
from ..values import WORDED, trim
from ..windows import Pictures
from .answers import answers, calibrated
from .assignment import Chosen, assign
from .candidates import Candidate
from .checks import DATES, SUMS, Checks
from .items import COLUMNS, Items
from .offers import Offer, Typer, pooled
from .reader.facts import KINDS, fact_for, is_akin, is_spoken_of, key_words, without_opening
from .reader.reading import Reading
from .reconciling import Reconciler
from .tables import Cell, listed_rows

#: From this probability, a value that was not given is worth a person's look.
RIVAL = 0.2
#: Odds from which the reader's word for a place stands against a question's, and a label's value is taken.
READ, POINTED = 4.0, 0.3
#: The share of its odds that an unlikely value keeps, and the most: too few to be given without more evidence.
UNLIKELY, MOST_UNLIKELY = 0.02, 0.5
#: A bill without one of these cannot be paid.
ESSENTIAL = ("number", "date", "seller", "total")
#: Nearly every bill or contract has these, while many of the single pages that the reader learns from do not.
_USUAL, USUAL_ODDS = (*ESSENTIAL, "buyer", "seller_address", "effective_date", "law"), 6
#: The reader sees one page at a time. Once a page has named one of these, later pages count for a share of capped odds.
_IN_THE_HEAD, LATER_PAGE, MOST_LATER = ("seller", "buyer", "seller_address", "party"), 0.01, 1000.0
#: The facts that a question-answering model likes to take for others.
_TEMPTING = (*ESSENTIAL, "due_date", "net", "tax", "iban", "order_number", "customer_number", "tax_id", "phone")


class Inquiry:
    """A field that is one of the reader's facts goes by that fact's name here, and any other by "?" and its own."""

    def __init__(
        self,
        predictor: Predictor,
        text: Text,
        pictures: Pictures | None,
        fields: Mapping[str, Field],
        spec: Spec,
    ) -> None:
        self.predictor, self.text, self.pictures, self.spec = predictor, text, pictures, spec
        self.fields = {label: field for label, field in fields.items() if not field.columns}
        self.lists = {label: field.columns for label, field in fields.items() if field.columns}
        self.normaliser, self.typer = Normaliser(text), Typer(text)
        self.reading = predictor.reader.read(text, self._printed()) if predictor.reader else Reading("", {}, {})
        einvoice = text.einvoice
        self.built_in = any(field.fact for field in fields.values())
        self.is_bill = self.reading.kind == "bill" or self.built_in or bool(einvoice and einvoice.facts)
        self.xml = Reconciler(einvoice, self.typer, self.normaliser) if einvoice else None
        parts, adjustments = ([own.quote for own in self._likely(fact)] for fact in ("tax_part", "adjustment"))
        self.checks = Checks(self.normaliser.conventions, list(dict.fromkeys(parts)), list(dict.fromkeys(adjustments)))
        self.review = list(unread_pages(text))

    def prediction(self) -> Prediction:
        chosen, spans = self._chosen, list[Span]()
        quotes = {key: own.values[0][0].quote for key, own in chosen.items() if own.values}
        wanted = self.is_bill and any(self._item_columns(columns) for columns in self.lists.values())
        items, item_doubts = self._items() if wanted else ([], [])
        self.checks.settle(quotes, ({name: cell.quote for name, cell in item.items()} for item in items))
        for label in self.fields:
            spans += self._spans(label)
        lists = {label: tuple(self._rows(label, items, item_doubts)) for label in self.lists}
        self.review += self._bill_doubts(quotes)
        return Prediction(
            task=self.spec.task,
            spans=tuple(spans),
            unanswered=tuple(
                [label for label in self.fields if all(span.label != label for span in spans)]
                + [label for label, rows in lists.items() if not rows]
            ),
            items=lists.pop(ITEMS, ()),
            rows=lists,
            review=tuple(dict.fromkeys(self.review)),
        )

    def _printed(self) -> dict[str, list[range]]:
        """Where the document prints each field's question, as a form prints a label."""
        free = {label: field.question or label for label, field in self.fields.items() if not field.fact}
        locator = Locator([word.text for word in self.text.words] if free else [])
        wordings = {label: (asked, without_opening(asked)) for label, asked in free.items()}
        return {label: next(filter(None, map(locator.verbatim, own)), []) for label, own in wordings.items()}

    @cached_property
    def _keys(self) -> dict[str, str]:
        keys: dict[str, str] = {}
        for label, field in self.fields.items():
            topic = "bill" if self.is_bill or not self.predictor.reader else self.reading.kind
            fact = field.fact or fact_for(field.question or label, topic)
            fits = fact and (field.kind in ("text", KINDS[fact]) or KINDS[fact] in WORDED)
            # Another model's fields are named only for the checks, and each is asked by itself.
            keys[label] = (
                fact if fact and fits and (self.predictor.reader or fact not in keys.values()) else f"?{label}"
            )
        return keys

    @cached_property
    def _chosen(self) -> dict[str, Chosen]:
        chosen = assign(self._offers, self.checks.for_assignment())
        if (
            self.is_bill
            and self._likely("exempt")
            and "net" in chosen
            and not chosen["net"].values
            and not chosen["tax"].values
        ):
            chosen["net"] = chosen["total"]  # the page says that no tax is charged
        return chosen

    @cached_property
    def _offers(self) -> dict[str, Offer]:
        checked = (*SUMS, *DATES) if self.is_bill and self.predictor.reader else ()
        offers = {fact: self._read(fact, many=False) for fact in checked}
        for label, key in self._keys.items():
            field = self.fields[label]
            is_known = self.predictor.reader and key in KINDS
            offers[key] = self._read(key, field.many) if is_known else self._asked(label, field)
        return offers

    def _read(self, fact: str, many: bool) -> Offer:
        if fact == "currency":
            return Offer(self.typer.currencies(self._places("total"), self.normaliser.conventions), many, is_read=True)
        prior, places = USUAL_ODDS if fact in _USUAL else 1, self._places(fact)
        if fact == "net":  # the sum before tax is often called a total too, which only the check can tell
            places = [*places, *map(_unlikely, pooled(self._likely("total")))]
        return Offer([own._replace(odds=own.odds * prior) for own in pooled(places)], many, is_read=True)

    def _asked(self, label: str, field: Field) -> Offer:
        """The value beside the field's label, or else what the question-answering model finds."""
        pointed = pooled(self.typer.candidates(self.reading.values.get(label, ()), field.kind))
        if sum(own.odds for own in pointed) >= POINTED:
            return Offer([own._replace(odds=own.odds / min(pointed[0].odds, 1) * 1.01) for own in pointed], field.many)
        offered, whole = answers(self.predictor, self.text, self.pictures, field, self.spec.max_windows)
        if not whole:
            self.review.append(f"{label}: only {self.spec.max_windows} windows were read; --max-windows reads more.")
        question = field.question or label
        others = [fact for fact in _TEMPTING if self.is_bill and not is_akin(question, fact)]
        taken = {position for fact in others for own in self._likely(fact, READ) for position in own.words}
        offered = [own for own in offered if own.words.start not in taken]
        # Outside running text, only a label says what a value is.
        needs_label = self.predictor.reader and (self.is_bill or "number" in key_words(question))
        if needs_label and not is_spoken_of(question, " ".join(word.text for word in self.text.words)):
            offered = list(map(_unlikely, offered))
        return Offer(offered, field.many)

    def _places(self, fact: str) -> list[Candidate]:
        places = self.typer.candidates(self.reading.facts.get(fact, ()), KINDS[fact])
        if fact not in _IN_THE_HEAD or not places:
            return places
        pages = [self.text.words[own.words.start].page for own in places]
        first = min((page for page, own in zip(pages, places, strict=True) if own.odds > 1), default=max(pages))
        return [
            own._replace(odds=min(own.odds, MOST_LATER) * LATER_PAGE) if page > first else own
            for page, own in zip(pages, places, strict=True)
        ]

    def _likely(self, fact: str, odds: float = 1) -> list[Candidate]:
        return [own for own in self._places(fact) if own.odds > odds]

    def _spans(self, label: str) -> Iterator[Span]:
        key, field = self._keys[label], self.fields[label]
        (values, rival), offer = self._chosen[key], self._offers[key]
        if rival and not values and not self.spec.abstains:  # it never saw a question without an answer
            values, rival = [rival], None
        field = replace(field, kind=KINDS[key]) if field.kind == "text" and offer.is_read else field
        calibration = (1.0, 0.0) if offer.is_read else self.spec.calibration
        spans = [
            self.normaliser.with_value(
                Span.of(label, self.text, own.words, calibrated(share, *calibration), quote), field
            )
            for own, share in values
            if (quote := own.quote if field.kind == "text" else trim(own.quote, field.kind))
        ]
        if self.xml and key in self.xml.invoice.facts and not field.many:
            span, differences = self.xml.field(label, key, next(iter(spans), None), offer.candidates)
            spans = [span]
            self.review += differences
        elif rival and rival[1] >= RIVAL and not (spans and not field.many):
            self.review.append(f"{label}: “{rival[0].quote}” may be it, and was not given.")
        elif not spans and offer.is_read and key in ESSENTIAL and not field.optional:
            self.review.append(f"{label}: none was found.")
        self.review += doubts(spans, {label: field}, self.normaliser)
        yield from spans

    def _item_columns(self, columns: Mapping[str, Field]) -> dict[str, str]:
        """The label of each of the line items' facts, where the columns are all among those."""
        facts = {field.fact or fact_for(field.question or name, "items") or "": name for name, field in columns.items()}
        return facts if self.predictor.reader and "" not in facts and len(facts) == len(columns) else {}

    def _items(self) -> tuple[list[dict[str, Cell]], list[str]]:
        sums = [own for fact in ("net", "total") for own, _ in self._chosen[fact].values] + self._likely("subtotal")
        return Items(self.text, {name: self._places(name) for name in COLUMNS}, self.checks).find(sums)

    def _rows(self, label: str, items: list[dict[str, Cell]], item_doubts: list[str]) -> list[Row]:
        columns = self.lists[label]
        if not (self.is_bill and (names := self._item_columns(columns))):
            cells, reasons = listed_rows(self.text, columns)
            rows, reasons = [self._row(row, columns) for row in cells], [f"{label}: {reason}." for reason in reasons]
        elif self.xml and self.xml.invoice.items:
            rows, reasons = self.xml.items(names, [self._row(item, {}) for item in items])
        else:
            rows = [
                self._row({names[fact]: cell for fact, cell in item.items() if fact in names}, columns)
                for item in items
            ]
            reasons = item_doubts
        self.review += reasons if rows else [f"{label}: no rows were found."]
        for number, row in enumerate(rows, 1):
            figures = [span for name, span in row.items() if columns[name].kind != "text"]
            self.review += doubts(figures, columns, self.normaliser, f"{label}, row {number}, ")
        return [row for row in rows if row]

    def _row(self, cells: Mapping[str, Cell], columns: Mapping[str, Field]) -> Row:
        spans = (Span.of(name, self.text, cell.words, cell.confidence, cell.quote) for name, cell in cells.items())
        return {span.label: span for span in self.normaliser.with_values(spans, columns)}

    def _bill_doubts(self, quotes: Mapping[str, str]) -> Iterator[str]:
        stated = self.xml.invoice.facts if self.xml else {}
        if self.xml and self.xml.invoice.error:
            yield self.xml.invoice.error
        if self.built_in and self.reading.kind not in ("bill", "") and not stated:
            yield "It does not look like an invoice or a receipt."
        if not {*SUMS, *DATES}.isdisjoint(self._keys.values()):
            yield from self.checks.failures({**quotes, **{n: stated[n] for n in (*SUMS, *DATES) if n in stated}})


def _unlikely(value: Candidate) -> Candidate:
    return value._replace(odds=min(value.odds * UNLIKELY, MOST_UNLIKELY))
