"""Why a person should look at a file, for any model: what was not read, is not settled, or rests on doubtful OCR."""

from collections.abc import Iterable, Iterator, Mapping

from .conventions import typed
from .normalising import UNTYPED, Normaliser
from .prediction import Span
from .spec import Field
from .text import Text

#: Below these confidences, the model's and the OCR engine's, a value is for a person to check.
SURE, SURE_WORD = 0.8, 0.8
_UNSETTLED = {
    "iban": "is no valid IBAN: its length or its check digits are wrong",
    "currency": "may be one of several currencies; --locale says which",
    "date": "may be more than one day; --locale says whether the day or the month comes first",
    "amount": "may have decimals or thousands; --locale says which",
}


def unread_pages(text: Text) -> Iterator[str]:
    for page in text.pages.values():
        if causes := [*filter(None, [page.error]), *page.unread]:
            yield f"Page {page.number} was not read in full: {causes[0]}."


def doubts(
    spans: Iterable[Span], fields: Mapping[str, Field], normaliser: Normaliser, where: str = ""
) -> Iterator[str]:
    """`where` goes before each span's label, to name its row."""
    for span in spans:
        named = f"{where}{span.label}: “{span.text}”"
        kind, readings = (
            typed(span.text, kind) if (kind := fields.get(span.label, UNTYPED).kind) != "identifier" else (kind, {})
        )
        if span.value is None and kind in _UNSETTLED:
            one_day = kind == "date" and len(normaliser.conventions.days(span.text, readings)) == 1
            yield f"{named} {'may be in either of two centuries' if one_day else _UNSETTLED[kind]}."
        words = (normaliser.text.words[position] for position in normaliser.positions(span))
        if any(word.confidence is not None and word.confidence < SURE_WORD for word in words):
            yield f"{named} was read by OCR, with doubt."
        if span.confidence < SURE:
            yield f"{named} is not certain."
