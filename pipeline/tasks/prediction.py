"""What `predict` writes for a document, and the CSV that sums up a folder."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ernie_layout.parser.document import Box
from ernie_layout.parser.interop.table_csv import inert

from .conventions import Conventions
from .examples import TaskName
from .spec import Field
from .text import Text

SUFFIX = ".prediction.json"
SUMMARY = "predictions.csv"
CAPTION_WORDS = 4


class Span(Struct, frozen=True, omit_defaults=True):
    """A field, an entity or an answer. `label` is the field's name, the entity's type or the question."""

    label: str
    text: str
    #: Where it starts.
    page: int
    #: One for each word, in the page's unit.
    boxes: tuple[Box, ...]
    confidence: float
    #: The page of each box, when they are not all on `page`.
    box_pages: tuple[int, ...] | None = None
    #: An amount as a decimal, a date as 2024-03-04, or a duration as P2Y.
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

    def values(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for span in self.spans:
            values.setdefault(span.label, []).append(span.text)
        return values


def with_values(spans: Iterable[Span], fields: Mapping[str, Field], text: Text) -> tuple[Span, ...]:
    """The spans, with the `value` of each that is a date, an amount or a duration."""
    conventions = Conventions(" ".join(word.text for word in text.words))
    places = {(word.page, word.box): number for number, word in enumerate(text.words)}

    def value(span: Span) -> str | None:
        own = [places[span.page, box] for box in span.boxes if (span.page, box) in places]
        field = fields.get(span.label, Field("text", many=False, expected=False))
        whole = "".join(text.words[number].text for number in own)
        descriptions = span.label, field.question or "", _caption(text, own[0], span.text) if own else ""
        return conventions.value(span.text, field.kind, whole, descriptions)

    return tuple(replace(span, value=value(span)) for span in spans)


def _caption(text: Text, start: int, answer: str) -> str:
    """The words before an answer, back to the last number: "Date of birth:"."""
    before = [word.text for word in text.words[max(start - CAPTION_WORDS, 0) : start]]
    glued = text.words[start].text.partition(answer.partition(" ")[0] or " ")[0]
    return re.split(r"\d", " ".join([*before, glued]))[-1]


def dump(prediction: Prediction) -> bytes:
    return msgspec.json.encode(prediction) + b"\n"


def load(text: str | bytes) -> Prediction:
    return msgspec.json.decode(text, type=Prediction)


def summary_csv(labels: Sequence[str], results: Iterable[tuple[str, Prediction | None, str | None]]) -> bytes:
    """A row for each file, given with its prediction and its error, and two columns for each label."""
    table = io.StringIO()
    writer = csv.writer(table)
    columns = [column for label in labels for column in (label, f"{label} confidence")]
    writer.writerow(map(inert, ["file", *columns, "error"]))
    for name, prediction, error in results:
        cells = [cell for label in labels for cell in (_cells(prediction, label) if prediction else ("", ""))]
        writer.writerow(map(inert, [name, *cells, error or ""]))
    # The byte-order mark tells Excel that this is UTF-8.
    return table.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _cells(prediction: Prediction, label: str) -> tuple[str, str]:
    """The texts found for a label, and the lowest confidence among them."""
    found = [(best.label, best.confidence) for best in prediction.classes[:1]]
    found += [(span.text, span.confidence) for span in prediction.spans if span.label == label]
    if not found:
        return "", ""
    return " | ".join(text for text, _ in found), str(min(confidence for _, confidence in found))
