"""Filled-in forms. Many labels are random words, so that a value can only be found by where it stands."""

import random
import re

from .author import Author
from .sheet import LABELLED, Pair, Sheet, fact

#: Labels by the kind of their value.
LABELS = {
    "person": "Name|To|From|cc|Attention|Submitted by|Approved by|Requested by|Signature|Prepared by|Applicant|"
    "Manager|Contact|Author|Investigator|Received by|Sender|Recipient|Supervisor|Patient|Employee name",
    "company": "Company|Supplier|Firm|Agency|Client|Organization|Employer|Manufacturer|Vendor|Publication|"
    "Division name",
    "date": "Date|Date|Date received|Start date|Completion date|Date of birth|Due date|Effective date|"
    "Date sent|Issue date",
    "phone": "Phone|Fax|Fax No.|Telephone|Fax number|Phone number|Tel. No.|Ext.",
    "code": "No.|Code|Project No.|Reference|Account #|File No.|Sample No.|Case number|Lot #|Policy number|Job no|Room",
    "count": "Pages|Number of pages including cover sheet|Quantity|Age|No. of stores|Total pages|"
    "Sample size|Copies|Volume",
    "amount": "Cost|Amount|Total cost|Budget|Fee|Estimated cost|Balance|Rate|Salary|Current year",
    "measure": "Weight|Length|Width|Temperature|Moisture|Pressure drop|Dose|Concentration|Size|Density|Share",
    "place": "Address|Location|Mailing address|Ship to|Place of business",
    "town": "City|State|Region|Country|Market|Area|Place of birth",
    "words": "Subject|Re|Title|Brand|Product|Department|Type|Project name|Color|Method|Status|Position|Material|Source",
    "text": "Comments|Description|Purpose|Remarks|Objective|Message|Special instructions|Reason for request|"
    "Results|Notes",
}


def form(rng: random.Random) -> Sheet:
    language = rng.choices(["en", "de", "fr", "nl", "es"], [88, 3, 3, 3, 3])[0]
    author, sheet = Author(rng, language), Sheet(rng, 612, 792)
    sheet.leading, left, sheet.colons_apart = rng.uniform(1.15, 2.2), rng.uniform(40, 90), False
    width, labels = 612 - left - rng.uniform(40, 80), _Labels(author)
    y, airiness = rng.uniform(30, 160), rng.choice([3, 6, 12])
    if author.chance(0.5):
        y = sheet.write(author.company(), left, y, width, rng.choice([0, 0.5]), 1.3)
    y = sheet.write(f"{author.phrase()} {author.pick('form|report|request|sheet')}".upper(), left, y, width, 0.5, 1.2)
    while len(sheet.words) < rng.randint(80, 260) and y < 680:
        y += sheet.gap(airiness)
        if author.chance(0.2):
            y = sheet.write(author.phrase().upper(), left, y, width, rng.choice([0, 0.5])) + sheet.gap(1)
        section = rng.choices(
            [_pairs, _columns, _long_answer, _table, _choices, _captions, _note], [34, 18, 14, 14, 8, 5, 7]
        )
        y = section[0](sheet, labels, left, y, width)
    if author.chance(0.4):
        sheet.write(author.code("%#######|%#########"), left, max(y, rng.uniform(680, 760)), width, 1)
    sheet.height = max(sheet.height, y + 30)
    if author.chance(0.8):
        sheet.scan()
    return sheet


class _Labels:
    """Labels in one form's style, each used once, with values to suit."""

    def __init__(self, author: Author) -> None:
        self.author, self.capitals = author, author.chance(0.5)
        self.spaced, self.shouts = author.chance(0.3), author.chance(0.15)
        self._used: set[str] = set()

    def label(self, kind: str, colon: bool = True) -> str:
        author = self.author
        text = author.pick(LABELS[kind]) if author.language == "en" and author.chance(0.5) else author.phrase()
        if author.chance(0.12):
            text += f" {author.pick('of|for|of the|to be|/|&')} {author.phrase(2).lower()}"
        if author.chance(0.04):
            text = f"{author.code('%.|?.|(%)')} {text}"
        while text.lower() in self._used:
            text = author.phrase(4)
        self._used.add(text.lower())
        return (text.upper() if self.capitals else text) + (author.colon if colon and author.chance(0.9) else "")

    def value(self, kind: str) -> str:
        author, fake = self.author, self.author.fake
        makers = {
            "person": lambda: author.rng.choice(
                [author.person(), fake.name(), f"{author.code('?. ?.')} {fake.last_name()}"]
            ),
            "company": author.company,
            "date": lambda: author.day(author.rng.randint(-90, 90)),
            "phone": lambda: author.code("(%##) ###-####|%##- ###- ####|%##/###-####"),
            "code": author.code,
            "count": lambda: author.code("%|%|%#|%##|%,###"),
            "amount": lambda: author.money(author.number(author.price(90000))),
            "measure": lambda: f"{author.code('%#|%.#|%#.#|0.##')} {author.pick('mm|mg|%|g|kg|ml|in.|mg/ cc|lbs.|')}",
            "place": lambda: author.pick("\n|, ").join(author.address()),
            "town": fake.city,
            "words": lambda: author.rng.choice(
                [
                    author.phrase(5),
                    author.prose(4),
                    f"{author.phrase(2)} ({author.code()})",
                    author.phrase(3).upper(),
                    author.pick("N/A|None|Yes|No"),
                ]
            ),
            "text": lambda: " ".join(author.prose(12) for _ in range(author.rng.randint(1, 2))),
        }
        return makers[kind]().strip()

    def kind(self, short: bool = False) -> str:
        kinds = [kind for kind in LABELS if kind != "text" and not (short and kind in ("place", "company"))]
        return self.author.rng.choice([*kinds, "person", "words"])

    def pairs(self, count: int, short: bool = False) -> list[Pair]:
        kinds = [self.kind(short) for _ in range(count)]
        return [(self.label(kind), self._typed(self.value(kind)) * self.author.chance(0.9)) for kind in kinds]

    def _typed(self, value: str) -> str:
        """Some typists use capitals, and some OCR puts a space after each mark."""
        return (
            re.sub(r"(?<=\d)([/,.-])(?=\d)", r"\1 ", value) if self.spaced else value.upper() if self.shouts else value
        )


def _pairs(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    style = labels.author.pick("inline|aligned|aligned|aligned|above|header|two|two")
    return sheet.pairs(labels.pairs(sheet.rng.randint(2, 6), short=style == "header"), x, y, width, style)


def _columns(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    style, half = labels.author.pick("inline|aligned|aligned|aligned|above"), width / 2
    tops = [y + sheet.rng.choice([0, 0, sheet.gap(1)]) for _ in range(2)]
    return max(
        sheet.pairs(labels.pairs(sheet.rng.randint(1, 7)), x + n * half, top, half - 12, style)
        for n, top in enumerate(tops)
    )


def _long_answer(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    value = labels.value("text")
    if labels.author.chance(0.2):
        value = "\n".join(labels.value("person") for _ in range(sheet.rng.randint(2, 3)))
    label = labels.label("text")
    if labels.author.chance(0.3):
        below = sheet.write(sheet.caption(label), x, y, width) + sheet.gap(1.5)
        return sheet.write(sheet.value_of(label, value), x + sheet.rng.uniform(0, 50), below, width - 50)
    return sheet.pairs([(label, value)], x, y, width, labels.author.pick("inline|aligned|aligned|above|above"))


def _table(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    """Any cell under a header answers it, and so does any cell beside a row's label."""
    rng, stub = sheet.rng, labels.author.chance(0.4)
    kinds = [
        rng.choice(["count", "amount", "measure", "code", "date", "town", "person"]) for _ in range(rng.randint(2, 4))
    ]
    header = [labels.label(kind, colon=False) for kind in kinds]
    rows = [[""] * stub + [sheet.caption(head) for head in header]]
    for _ in range(rng.randint(1, 3)):
        cells = [fact(LABELLED + head, labels.value(kind)) for head, kind in zip(header, kinds, strict=True)]
        label = labels.label("words", colon=False)
        rows.append([sheet.caption(label), *(fact(LABELLED + label, cell) for cell in cells)] if stub else cells)
    return sheet.table(rows, x, y, [width / len(rows[0])] * len(rows[0]), left=rng.choice([1, 9, 9]))


def _choices(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    """A box answers the option beside it."""
    author = labels.author
    options = (
        ["Yes", "No"] if author.chance(0.3) else [labels.label("words", False) for _ in range(sheet.rng.randint(2, 4))]
    )
    ticked, box_first, across = author.rng.choice(options), author.chance(0.6), author.chance(0.6)
    on, off = author.rng.choice([("☑", "☐"), ("☒", "☐"), ("X", ""), ("x", "")])
    y = bottom = sheet.write(labels.label("words"), x, y, width)
    for number, option in enumerate(options):
        both = [fact(LABELLED + option, on if option == ticked else off), sheet.caption(option)]
        step = width / len(options)
        place = (x + number * step, y) if across else (x + 20, bottom)
        bottom = max(bottom, sheet.write(" ".join(both if box_first else both[::-1]), *place, step - 8))
    return bottom


def _captions(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    """Labels under the line that is written on, as for signatures."""
    bottom = y
    for number, kind in enumerate(("person", "date")):
        label, left = labels.label(kind, colon=False), x + number * width * 0.6
        under = sheet.write(fact(LABELLED + label, labels.value(kind)), left, y, width * 0.4)
        bottom = max(bottom, sheet.write(sheet.caption(label), left, under, width * 0.4, scale=0.8))
    return bottom


def _note(sheet: Sheet, labels: _Labels, x: float, y: float, width: float) -> float:
    return sheet.write(labels.value("text"), x, y, width, scale=0.85)
