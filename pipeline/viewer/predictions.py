"""A model's predictions, placed on the pages."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle, groupby

from msgspec import Struct

from ernie_layout.parser import Document, Page
from ernie_layout.parser.drawing.marks import Frame, Mark, Tag, pen_width

from ..tasks.prediction import Prediction, Span
from .spots import Spot, spot_under

COLOURS = ("#7c3aed", "#0f766e", "#be123c", "#a16207", "#0369a1", "#15803d", "#a21caf", "#c2410c")
CLASSES_SHOWN = 3
TAG_LENGTH = 32


class Finding(Struct, frozen=True):
    """A predicted span, a class of the whole document, or a question that has no answer and so no `text`."""

    label: str
    colour: str
    text: str | None = None
    confidence: float | None = None
    value: str | None = None
    #: Where it starts, which may be a page that is not shown.
    page: int | None = None
    #: Its part on each page that is shown.
    spots: tuple[Spot, ...] = ()


def place(prediction: Prediction, document: Document) -> list[Finding]:
    """Words are found by their boxes, so the prediction may come from a parse with other options."""
    pages = {page.number: page for page in document.pages}
    colours = dict(zip(sorted({span.label for span in prediction.spans}), cycle(COLOURS)))
    findings = [Finding("Class", "inherit", c.label, c.confidence) for c in prediction.classes[:CLASSES_SHOWN]]
    for span in prediction.spans:
        colour, spots = colours[span.label], tuple(_spots(span, pages))
        findings.append(Finding(span.label, colour, span.text, span.confidence, span.value, span.page, spots))
    return findings + [Finding(label, "inherit") for label in prediction.unanswered]


def finding_marks(page: Page, findings: Iterable[Finding]) -> Iterator[Mark]:
    for finding in findings:
        label = finding.label if len(finding.label) <= TAG_LENGTH else finding.label[: TAG_LENGTH - 3] + "..."
        for spot in finding.spots:
            if spot.page == page.number:
                yield from (Frame("predictions", finding.colour, box, 0.25) for box in spot.boxes)
                first = spot.boxes[0]
                yield Tag("predictions", finding.colour, (first.x1, first.y0 - 10 * pen_width(page)), label)


def _spots(span: Span, pages: Mapping[int, Page]) -> Iterator[Spot]:
    located = zip(span.box_pages or [span.page] * len(span.boxes), span.boxes, strict=False)
    for number, part in groupby(located, key=lambda pair: pair[0]):
        if number in pages:
            yield spot_under(pages[number], tuple(box for _, box in part))
