"""What `ask` and `predict` write for a document."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from ernie_layout.parser.document import Box

from .examples import TaskName
from .text import Text

SUFFIX = ".prediction.json"
#: The name of the list of rows that has a key of its own.
ITEMS = "items"


class Span(Struct, frozen=True, omit_defaults=True):
    """A field, an entity or an answer. `label` is the field's name, the entity's type or the question."""

    label: str
    text: str
    #: Where it starts.
    page: int
    #: One for each word, in the page's unit. There are none for a value that only the file's XML has.
    boxes: tuple[Box, ...]
    confidence: float
    #: The page of each box, when they are not all on `page`.
    box_pages: tuple[int, ...] | None = None
    #: An amount as a decimal, a date as 2024-03-04, a duration as P2Y, and so on. None where it could be several.
    value: str | None = None

    @staticmethod
    def of(label: str, text: Text, positions: Sequence[int], confidence: float, quote: str | None = None) -> "Span":
        words = [text.words[i] for i in positions]
        pages = tuple(word.page for word in words)
        return Span(
            label=label,
            text=quote or text.quote(positions),
            page=pages[0],
            boxes=tuple(word.box for word in words),
            confidence=round(float(confidence), 4),
            box_pages=pages if pages[0] != pages[-1] else None,
        )


#: A line item, or another row of a table: a span for each of its columns that is filled.
Row = dict[str, Span]


class Class(Struct, frozen=True):
    label: str
    confidence: float


class Prediction(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    task: TaskName
    spans: tuple[Span, ...] = ()
    #: For `classify`: every class, the likeliest first.
    classes: tuple[Class, ...] = ()
    #: The fields and questions to which the model found no answer.
    unanswered: tuple[str, ...] = ()
    items: tuple[Row, ...] = ()
    #: The lists of rows that have another name than "items".
    rows: dict[str, tuple[Row, ...]] = {}
    #: Why a person should look at this file. Empty if nobody need.
    review: tuple[str, ...] = ()

    def lists(self) -> dict[str, tuple[Row, ...]]:
        return {ITEMS: self.items} | self.rows

    def values(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for span in self.spans:
            values.setdefault(span.label, []).append(span.text)
        return values


def dump(prediction: Prediction) -> bytes:
    return msgspec.json.encode(prediction) + b"\n"


def load(text: str | bytes) -> Prediction:
    return msgspec.json.decode(text, type=Prediction)
