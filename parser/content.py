"""What a reader hands to the layout stages: a page's words and graphics, as arrays."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from .document import Box, Metadata, Notice, NoticeKind, Role

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[Any]  # of booleans; numpy's stubs do not follow them through `any` and `all`

# Bits of PageContent.styles.
BOLD = 1
ITALIC = 2
MONOSPACE = 4
MATH = 8
HIDDEN = 16  # a reader cannot see it, and it is no OCR layer over a scan
FIELD = 32  # the value of a form field
COLOURED = 64  # neither black nor grey
PICTURED = 128  # read by OCR from a picture on a digital page

# Bits of PageContent.marks.
SUPERSCRIPT = 1
SUBSCRIPT = 2
STRUCK = 4
ATTACHED = 8  # it goes on from the word before it with no space
INITIAL = 16  # a drop capital, which opens the line of the word after it

# A text-layer word's box reaches this many font sizes above and below its baseline.
ASCENT = 0.78
DESCENT = 0.22
USUAL_SIZE = 10.0  # points, where nothing tells
SAMPLE = 24  # pages
REACH = 12  # pages; twice as far as a running head is compared

#: The alphabets of mathematics that have fonts of their own.
ALPHABETS = ("", "mathcal", "mathbb", "mathfrak")

_PER_WORD = (
    "boxes", "sizes", "styles", "inner_styles", "marks", "fonts", "angles", "confidences", "tags", "glyphs", "formulas",
)  # fmt: skip


def context_of(numbers: Iterable[int], page_count: int) -> set[int]:
    """Some pages, with all the others that bear on their layout."""
    near = {n for own in numbers for n in range(max(own - REACH, 1), min(own + REACH, page_count) + 1)}
    return near | sample_of(page_count)


def sample_of(page_count: int) -> set[int]:
    """The pages that stand for a whole file, its first and its last among them."""
    return {1 + n * (page_count - 1) // (SAMPLE - 1) for n in range(SAMPLE)}


def no_boxes() -> Floats:
    return np.empty((0, 4))


class Glyph(NamedTuple):
    text: str
    #: Where it starts and ends on its baseline.
    start: float
    end: float
    baseline: float
    size: float
    #: Its ink.
    x0: float
    y0: float
    x1: float
    y1: float
    style: int
    #: Its font's, among ALPHABETS.
    alphabet: int


def glyphs_in(tables: Iterable[Floats]) -> list[Glyph]:
    rows = [row for table in tables for row in table.tolist()]
    return [Glyph._make([chr(int(code)), *place, int(style), int(alphabet)]) for code, *place, style, alphabet in rows]


@dataclass(frozen=True, eq=False, slots=True)
class Formula:
    """Some words of a line that plain text cannot hold."""

    #: None if it cannot be rebuilt.
    latex: str | None
    baseline: float
    size: float


class Plot(Struct, frozen=True, eq=False, gc=False):
    """A shape that may be a chart's bar, line, slice or key."""

    x0: float
    y0: float
    x1: float
    y1: float
    colour: int
    is_filled: bool
    #: Whether all its sides are level or plumb.
    is_square: bool
    points: Floats


class Region(NamedTuple):
    """A detector's opinion of an area. Rows, columns and cells describe the table that they lie in."""

    kind: Literal[
        "text", "heading", "caption", "footnote", "formula", "figure", "furniture",
        "table", "table_row", "table_column", "table_header", "table_span",
    ]  # fmt: skip
    box: Box
    score: float


class Link(NamedTuple):
    """An area of the page as displayed, and where it leads."""

    box: Box
    target: str


class TaggedCell(NamedTuple):
    table: int
    row: int
    column: int
    row_span: int
    column_span: int
    is_header: bool


class Element(NamedTuple):
    """A paragraph, heading or the like among a file's tags."""

    role: Role | None = None
    #: Of a heading, from 1, if the tag has one.
    level: int = 0
    cell: TaggedCell | None = None


#: Every page's first two elements: for words with no tag, and for those that are marked as no content.
NO_ELEMENTS, ARTIFACT = (Element(), Element()), 1


@dataclass(slots=True, kw_only=True)
class PageContent:
    """One page. Boxes are rows of (x0, y0, x1, y1), origin top left, in the working frame.

    The working frame is the page as displayed, unless `to_display` says otherwise (a scan that was turned or
    straightened). Words are in the order in which the file or the OCR engine gave them.
    """

    number: int
    #: Size of the page as displayed.
    width: float
    height: float
    texts: list[str] = field(default_factory=list)
    boxes: Floats = field(default_factory=no_boxes)
    #: Font sizes in the frame's unit. None when only boxes are known, which may then hug the ink.
    sizes: Floats | None = None
    styles: NDArray[np.uint8] | None = None
    #: The style within a word that opens with a quotation mark or a bracket. None when no word has any.
    inner_styles: NDArray[np.uint8] | None = None
    #: None when no word has any.
    marks: NDArray[np.uint8] | None = None
    #: Equal for words in the same font, throughout a document.
    fonts: NDArray[np.int64] | None = None
    #: Direction of writing in degrees, clockwise in 0..360. None when all is upright.
    angles: Floats | None = None
    #: Not a number for a word of the text layer.
    confidences: Floats | None = None
    #: Each word's element. None when no word has a tag.
    tags: Indices | None = None
    #: Each word's table with a row for each Glyph, or None. None for all on a page with no sign of mathematics.
    glyphs: NDArray[Any] | None = None
    #: Each word's Formula, or None. The words of one come together.
    formulas: NDArray[Any] | None = None
    #: In the order of the tags.
    elements: tuple[Element, ...] = NO_ELEMENTS
    #: The tags were made of a word processor's own styles and tables, so none is missing.
    has_all_tags: bool = False
    #: The titles in the file's outline that lead to this page, each with its depth from 1.
    outline: tuple[tuple[str, int], ...] = ()
    links: tuple[Link, ...] = ()
    label: str | None = None
    #: That of the whole file.
    metadata: Metadata = field(default_factory=Metadata)
    #: Share of the words whose font does not say which characters its glyphs are.
    unmapped: float = 0.0
    #: Horizontal and vertical strokes, as thin boxes.
    rulings: Floats = field(default_factory=no_boxes)
    #: Filled rectangles: shaded cells, panels, the bars of a chart.
    fills: Floats = field(default_factory=no_boxes)
    #: 0xRRGGBB for each fill, if known.
    fill_colours: NDArray[np.int64] | None = None
    #: Curves and slanted strokes.
    drawings: Floats = field(default_factory=no_boxes)
    pictures: Floats = field(default_factory=no_boxes)
    #: The same shapes with their colours and points, on a digital page that may have a chart.
    plots: tuple[Plot, ...] = ()
    regions: tuple[Region, ...] = ()
    #: From the working frame to the page as displayed: a 2×3 affine map, or a 3×3 projective one for a photograph.
    to_display: Floats | None = None
    source: str = "text-layer"
    reason: str = "the page has a text layer"
    notices: tuple[Notice, ...] = ()
    #: The lines of text that the page does not show, on the page as displayed.
    hidden: tuple[Box, ...] = ()
    error: str | None = None
    #: It was not asked for, and only shows what the pages that were have in common with the rest.
    is_context: bool = False

    def with_notice(self, kind: NoticeKind, text: str, box: Floats | None = None) -> "PageContent":
        """The box is on the page as displayed."""
        place = None if box is None else Box(*(box.round(2) + 0.0).tolist())
        return replace(self, notices=(*self.notices, Notice(kind, text, place)))

    def select(self, words: Indices) -> "PageContent":
        """The same page with only these words."""
        per_word = {name: getattr(self, name) for name in _PER_WORD}
        chosen = {name: values[words] for name, values in per_word.items() if values is not None}
        return replace(self, texts=[self.texts[i] for i in words.tolist()], **chosen)

    def extended(self, texts: list[str], **more: NDArray[Any]) -> "PageContent":
        """The same page with more words. Those on one side that lack an array of the other's get blanks."""
        for name in [name for name in _PER_WORD if name in more or getattr(self, name) is not None]:
            old, new = getattr(self, name), more.get(name)
            old = np.zeros(len(self.texts), more[name].dtype) if old is None else old
            blank = None if old.dtype == object else 0
            more[name] = np.concatenate([old, np.full(len(texts), blank, old.dtype) if new is None else new])
        return replace(self, texts=self.texts + texts, **more)  # type: ignore[arg-type]

    def with_shapes(self, keep: Callable[[Floats], Flags]) -> "PageContent":
        """The same page with only some of its rulings, drawings and fills."""
        fills, rulings, drawings = (
            keep(self.fills),
            self.rulings[keep(self.rulings)],
            self.drawings[keep(self.drawings)],
        )
        colours = None if self.fill_colours is None else self.fill_colours[fills]
        return replace(self, rulings=rulings, drawings=drawings, fills=self.fills[fills], fill_colours=colours)
