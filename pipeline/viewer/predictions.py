"""A model's predictions, placed on the pages."""

from collections.abc import Iterable, Iterator
from itertools import cycle, groupby

from msgspec import Struct

from ernie_layout.parser import Box, Document, Page
from ernie_layout.parser.drawing.marks import Frame, Mark, Tag, pen_width

from ..tasks.prediction import Prediction

COLOURS = ("#7c3aed", "#0f766e", "#be123c", "#a16207", "#0369a1", "#15803d", "#a21caf", "#c2410c")
CLASSES_SHOWN = 3
TAG_LENGTH = 24


class Finding(Struct, frozen=True):
    """A predicted span's part on one page, or a class of the whole document."""

    label: str
    text: str
    score: float
    colour: str
    page: int | None = None
    boxes: tuple[Box, ...] = ()
    #: Indices into the page's words.
    words: tuple[int, ...] = ()


def place(prediction: Prediction, document: Document) -> list[Finding]:
    """Words are found by their boxes, so the prediction may come from a parse with other options."""
    pages = {page.number: page for page in document.pages}
    labels = sorted({item.label for items in (prediction.classes, prediction.spans) for item in items})
    colours = dict(zip(labels, cycle(COLOURS)))
    findings = [
        Finding(likely.label, f"{likely.confidence:.0%}", likely.confidence, colours[likely.label])
        for likely in prediction.classes[:CLASSES_SHOWN]
    ]
    for span in prediction.spans:
        located = zip(span.box_pages or [span.page] * len(span.boxes), span.boxes, strict=False)
        for number, part in groupby(located, key=lambda pair: pair[0]):
            if number in pages:
                boxes = tuple(box for _, box in part)
                words = tuple(_words_under(pages[number], boxes))
                colour = colours[span.label]
                findings.append(Finding(span.label, span.text, span.confidence, colour, number, boxes, words))
    return findings


def finding_marks(page: Page, findings: Iterable[Finding]) -> Iterator[Mark]:
    for finding in findings:
        if finding.page == page.number:
            yield from (Frame("predictions", finding.colour, box, 0.25) for box in finding.boxes)
            first = finding.boxes[0]
            corner = (first.x1, first.y0 - 10 * pen_width(page))
            yield Tag("predictions", finding.colour, corner, finding.label[:TAG_LENGTH])


def _words_under(page: Page, boxes: tuple[Box, ...]) -> Iterator[int]:
    for index, word in enumerate(page.words):
        x, y = (word.box.x0 + word.box.x1) / 2, (word.box.y0 + word.box.y1) / 2
        if any(box.x0 <= x <= box.x1 and box.y0 <= y <= box.y1 for box in boxes):
            yield index
