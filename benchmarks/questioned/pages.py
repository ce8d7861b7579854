"""A page with the places of all its facts and labels, from a seed: what the one-pass reader learns from."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

from ernie_layout.parser.document import Box
from ernie_layout.pipeline.tasks.asking.reader.facts import FACTS
from ernie_layout.pipeline.tasks.examples import Example
from ernie_layout.pipeline.tasks.text import Text
from ernie_layout.pipeline.tasks.values import find_values

from .agreements import agreement
from .forms import form
from .invoices import invoice, invoice_head, letter_bill
from .prose import report
from .receipts import receipt, statement
from .sheet import CAPTION, LABELLED, Sheet

#: Each source's share, and the kind of its documents.
SOURCES = {
    invoice: (42, "bill"),
    invoice_head: (12, "bill"),
    letter_bill: (10, "bill"),
    receipt: (16, "bill"),
    "cord": (2, "bill"),
    form: (9, "other"),
    agreement: (12, "agreement"),
    "real": (2, "other"),
    statement: (0.5, "other"),
    report: (0.5, "other"),
}
_CORD_FACTS = {
    "total.total_price": "total",
    "sub_total.subtotal_price": "subtotal",
    "sub_total.tax_price": "tax",
    "total.changeprice": "change",
    "menu.nm": "description",
    "menu.cnt": "quantity",
    "menu.unitprice": "unit_price",
    "menu.price": "amount",
}
_ABSENT_FROM_CORD = ("due_date", "iban", "order_number", "buyer", "party")


class LabelledPage(NamedTuple):
    kind: str
    text: Text
    #: The facts that are known, each with its places, which may be none.
    facts: dict[str, list[range]]
    #: Printed labels, each with the places of its values.
    labels: list[tuple[range, list[range]]]


def labelled_page(seed: str, cord: Sequence[Example], real: Sequence[Text]) -> LabelledPage:
    rng = random.Random(seed)
    source: Any = rng.choices(list(SOURCES), [share for share, _ in SOURCES.values()])[0]
    kind = SOURCES[source][1]
    if source == "real":
        return LabelledPage(kind, rng.choice(real), {name: [] for name in FACTS}, [])
    if source == "cord":
        return _from_cord(rng.choice(cord))
    while not (sheet := source(rng)).words:
        pass
    text = _in_some_order(sheet, rng)
    positions = {word.index: position for position, word in enumerate(text.words)}

    def places(key: str) -> list[range]:
        """What the reading order tore apart cannot be pointed at."""
        found = (sorted(positions[index] for index in place) for place in sheet.facts.get(key, ()) if place)
        return [range(place[0], place[-1] + 1) for place in found if place[-1] - place[0] < len(place)]

    # A form has dates and amounts too, and the facts are not asked of it.
    facts = {name: places(name) for name in FACTS} if source not in (form, statement) else {}
    printed = [(key.removeprefix(CAPTION), places(key)) for key in list(sheet.facts) if key.startswith(CAPTION)]
    labels = [(own[0], places(LABELLED + label)) for label, own in printed if len(own) == 1]
    first = 1 if sheet.is_first else 2
    return LabelledPage(kind, Text(text.words, {first: text.pages[1]}), facts, labels)


def _in_some_order(sheet: Sheet, rng: random.Random) -> Text:
    """A text layer's boxes are as high as the font, and OCR's as the letters."""
    grow, tight = rng.uniform(0, 0.2), rng.random() < 0.15
    for number, (word, (x0, y0, x1, y1)) in enumerate(sheet.words):
        low = tight and not any(letter in word for letter in "gjpqy,()")
        sheet.words[number] = word, Box(x0, y0, x1, y1 + (y1 - y0) * (grow - 0.22 * low))
    order: Any = rng.choices(["parser", "raster", "file"], [65, 15, 20])[0]
    return Text.of_page(sheet.words, sheet.width, sheet.height, order)


def _from_cord(example: Example) -> LabelledPage:
    text = example.text("parser")
    positions = {word.index: position for position, word in enumerate(text.words)}
    facts: dict[str, list[range]] = {name: [] for name in (*_CORD_FACTS.values(), *_ABSENT_FROM_CORD)}
    for label, indices in example.mentions:
        own = sorted(positions[index] for index in indices)
        if label != "menu.nm":  # an entity holds its label too: "TOTAL 45,000"
            own = [position for position in own if any(find_values(text.words[position].text, "amount"))][-1:]
        if label in _CORD_FACTS and own and own[-1] - own[0] < len(own):
            facts[_CORD_FACTS[label]].append(range(own[0], own[-1] + 1))
    return LabelledPage("bill", text, facts, [])
