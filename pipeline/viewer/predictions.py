"""A model's predictions, placed on the pages."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle, groupby

from msgspec import Struct

from ernie_layout.parser import Document, Page
from ernie_layout.parser.drawing.marks import Frame, Tag

from ..tasks.prediction import Prediction, Span
from .spots import Spot, spot_under
from .tags import Marked

COLOURS = ("#7c3aed", "#0f766e", "#be123c", "#a16207", "#0369a1", "#15803d", "#a21caf", "#c2410c")
ROW_COLOUR = "#475569"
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
    #: For a cell: the name of its list, and the number of its row.
    row: tuple[str, int] | None = None


def place(prediction: Prediction, document: Document) -> list[Finding]:
    """Words are found by their boxes, so the prediction may come from a parse with other options."""
    pages = {page.number: page for page in document.pages}

    def found(span: Span, colour: str, row: tuple[str, int] | None = None) -> Finding:
        page = span.page if span.boxes else None
        return Finding(
            span.label, colour, span.text, span.confidence, span.value, page, tuple(_spots(span, pages)), row
        )

    colours = dict(zip(sorted({span.label for span in prediction.spans}), cycle(COLOURS)))
    findings = [Finding("Class", "inherit", c.label, c.confidence) for c in prediction.classes[:CLASSES_SHOWN]]
    for span in prediction.spans:
        findings.append(found(span, colours[span.label]))
    findings += [Finding(label, "inherit") for label in prediction.unanswered]
    for name, rows in prediction.lists().items():
        findings += [found(span, ROW_COLOUR, (name, n)) for n, row in enumerate(rows, 1) for span in row.values()]
    return findings


def finding_marks(page: Page, findings: Iterable[Finding]) -> Iterator[Marked]:
    for finding in findings:
        label = finding.label if len(finding.label) <= TAG_LENGTH else finding.label[: TAG_LENGTH - 3] + "..."
        tag = None if finding.row else Tag("predictions", finding.colour, (0, 0), label)  # cells lie too close for tags
        for spot in finding.spots:
            if spot.page == page.number:
                yield [Frame("predictions", finding.colour, box, 0.25) for box in spot.boxes], tag


def _spots(span: Span, pages: Mapping[int, Page]) -> Iterator[Spot]:
    located = zip(span.box_pages or [span.page] * len(span.boxes), span.boxes, strict=False)
    for number, part in groupby(located, key=lambda pair: pair[0]):
        if number in pages:
            yield spot_under(pages[number], tuple(box for _, box in part))
