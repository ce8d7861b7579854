"""What to distrust on a page: errors, unread content, warnings, hidden text and doubtful words."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from ernie_layout.parser import Box, Page
from ernie_layout.parser.document import NoticeKind
from ernie_layout.parser.drawing.marks import Frame, Tag

from .spots import Spot
from .tags import Marked
from .wording import counted, sentence

Kind = Literal["error", "unread", "warning", "hidden", "doubtful", "review"]

#: Each kind's name and colour, the gravest first.
KINDS: dict[Kind, tuple[str, str]] = {
    "error": ("Failed", "#b91c1c"),
    "unread": ("Not read", "#b91c1c"),
    "warning": ("Warning", "#b45309"),
    "hidden": ("Hidden text", "#6d28d9"),
    "doubtful": ("Doubtful words", "#b45309"),
    "review": ("Needs review", "#b91c1c"),
}
#: The confidence of OCR below which a word is marked.
DOUBTFUL = 0.6


class Notice(Struct, frozen=True):
    kind: Kind
    text: str
    spot: Spot


def notices_of(page: Page) -> list[Notice]:
    nowhere = Spot(page.number)
    notices = [Notice("error", sentence(page.error), nowhere)] if page.error else []
    whole = () if page.words else (Box(0, 0, page.width, page.height),)
    for own in [own for own in page.notices if own.is_unread]:
        notices.append(Notice("unread", sentence(own.text), Spot(page.number, (own.box,) if own.box else whole)))
    notices += [
        Notice("warning", sentence(own.text), nowhere) for own in page.notices if own.kind is NoticeKind.WARNING
    ]
    notices += [Notice("warning", sentence(text), nowhere) for text in page.warnings if not page.notices]
    if page.hidden:
        blocks = {block.id for block in page.blocks if block.role == "hidden"}
        kept = tuple(n for n, word in enumerate(page.words) if word.block in blocks)
        text = f"The file holds {counted(len(kept), 'word') if kept else 'text'} that the page does not show"
        notices.append(Notice("hidden", text, Spot(page.number, page.hidden, kept)))
    if doubtful := {n: w.box for n, w in enumerate(page.words) if w.confidence is not None and w.confidence < DOUBTFUL}:
        text = f"OCR is less than {DOUBTFUL:.0%} sure of {counted(len(doubtful), 'word')}"
        notices.append(Notice("doubtful", text, Spot(page.number, tuple(doubtful.values()), tuple(doubtful))))
    return notices


def notice_marks(notices: Iterable[Notice]) -> Iterator[Marked]:
    for notice in notices:
        name, colour = KINDS[notice.kind]
        tag = None if notice.kind == "doubtful" else Tag("notices", colour, (0, 0), name)  # those are all over the page
        yield [Frame("notices", colour, box, 0.2) for box in notice.spot.boxes], tag
