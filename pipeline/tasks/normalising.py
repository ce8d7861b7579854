"""Giving each span its `value`."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise

from msgspec.structs import replace

from ernie_layout.parser.document import Box

from .conventions import Conventions
from .prediction import Span
from .spec import Field
from .text import Text

CAPTION_WORDS = 4
UNTYPED = Field("text", many=False)


class Normaliser:
    """For the spans of one document."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.conventions = Conventions(" ".join(word.text for word in text.words), text.locale)

    def with_values(self, spans: Iterable[Span], fields: Mapping[str, Field]) -> tuple[Span, ...]:
        return tuple(self.with_value(span, fields.get(span.label, UNTYPED)) for span in spans)

    def with_value(self, span: Span, field: Field) -> Span:
        own = self.positions(span)
        whole = "".join(self.text.words[number].text for number in own)
        descriptions = span.label, field.question or "", self._caption(own[0], span.text) if own else ""
        value = self.conventions.value(span.text, field.kind, whole, descriptions)
        if value and field.kind == "amount" and own and self._follows_minus(own[0]):
            value = f"-{value.lstrip('-')}"
        return replace(span, value=value)

    def positions(self, span: Span) -> list[int]:
        places = zip(span.box_pages or [span.page] * len(span.boxes), span.boxes, strict=True)
        return [self._places[place] for place in places if place in self._places]

    @cached_property
    def _places(self) -> dict[tuple[int, Box], int]:
        return {(word.page, word.box): number for number, word in enumerate(self.text.words)}

    def _caption(self, start: int, answer: str) -> str:
        """The words before an answer, back to the last number: "Date of birth:"."""
        before = [word.text for word in self.text.words[max(start - CAPTION_WORDS, 0) : start]]
        glued = self.text.words[start].text.partition(answer.partition(" ")[0] or " ")[0]
        return re.split(r"\d", " ".join([*before, glued]))[-1]

    def _follows_minus(self, position: int) -> bool:
        """As in "- 9.00" and "-€ 9.00". A dash just after a word or a number is no sign: "Total - 9.00"."""
        words = self.text.words[max(position - 3, 0) : position + 1][::-1]
        near = [
            abs(a.box.y1 - b.box.y1) < (height := a.box.y1 - a.box.y0) / 2 and 0 <= a.box.x0 - b.box.x1 < height
            for a, b in pairwise(words)
        ]
        run = " ".join(word.text for word in words[1 : [*near, False].index(False) + 1][::-1])
        return bool(re.fullmatch(r"(?:(?:[^\w\s]|[A-Z]{3}) )?[-−–]|[-−–] ?(?:[^\w\s]|[A-Z]{3})|.+: [-−–]", run))
