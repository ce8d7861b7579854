"""The immutable records that the parser returns."""

from collections.abc import Iterable
from enum import StrEnum
from os import PathLike
from typing import IO, Literal, NamedTuple, TypedDict, Unpack

from msgspec import Struct

Role = Literal[
    "text", "heading", "list_item", "contents", "caption", "footnote", "formula", "code", "table", "figure",
    "running_head", "page_number", "line_number", "watermark", "hidden", "ruby",
]  # fmt: skip
WordMark = Literal["superscript", "subscript", "struck"]
Emphasis = Literal["bold", "italic"]
Join = Literal["space", "tight", "hyphen"]
Relation = Literal["before", "continues", "caption_of"]
#: "auto" is pipes, or HTML where cells span.
TableStyle = Literal["auto", "pipes", "html"]

#: Roles that stay in the JSON and are left out of prose.
FURNITURE: frozenset[Role] = frozenset({"running_head", "page_number", "line_number", "watermark", "hidden", "ruby"})
#: Roles that stand beside the running text and do not interrupt a paragraph.
FLOATS: frozenset[Role] = frozenset({"figure", "table", "caption", "footnote"})


class Box(NamedTuple):
    """A rectangle on the page as displayed, origin top left, in the unit of the page's width and height."""

    x0: float
    y0: float
    x1: float
    y1: float


class Word(Struct, frozen=True, omit_defaults=True, gc=False):
    """A word as printed. Each half of a word that is broken over two lines is a Word."""

    text: str
    box: Box
    page: int
    block: int
    line: int
    #: Position among the page's words as the file draws them, or as the OCR engine gave them.
    index: int
    #: What follows it in prose: a space, nothing, or nothing and without its last character, a hyphen.
    join: Join = "space"
    confidence: float | None = None
    #: A mark is a word of its own: 10⁶ is "10", joined tightly to "6" as a superscript.
    marks: tuple[WordMark, ...] = ()
    #: As its font says. A word read by OCR has none.
    emphasis: tuple[Emphasis, ...] = ()
    #: The target of the link that covers it: http, https or mailto.
    link: str | None = None
    #: Of a formula within a line: all of it on its first word, and "" on its others.
    latex: str | None = None


class Line(Struct, frozen=True, gc=False):
    """A run of words on one baseline, within one block or cell."""

    id: int
    box: Box
    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return join_words(self.words)


class Cell(Struct, frozen=True, omit_defaults=True, gc=False):
    """A table cell. `lines` holds the ids of its lines, which belong to the table's block."""

    row: int
    column: int
    box: Box
    text: str
    lines: tuple[int, ...]
    row_span: int = 1
    column_span: int = 1


class Table(Struct, frozen=True, gc=False):
    """The grid of a table on one page, with its cells row by row."""

    rows: int
    columns: int
    header_rows: int
    cells: tuple[Cell, ...]


class Block(Struct, frozen=True, omit_defaults=True, gc=False):
    """A node of the reading-order graph: a paragraph's part in one column, a heading, a table, a figure..."""

    id: int
    role: Role
    box: Box
    lines: tuple[Line, ...]
    #: Depth of a heading, from 1.
    level: int | None = None
    table: Table | None = None
    #: With `explain`: how likely its role is beside the next, and what joined or cut it.
    reasons: tuple[str, ...] = ()
    #: The values that a chart prints, with a row for each category and a column for each series.
    chart: Table | None = None
    #: Of a displayed formula, with its number as a tag. None if it cannot be rebuilt.
    latex: str | None = None

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple([word for line in self.lines for word in line.words])

    @property
    def text(self) -> str:
        return join_words(self.words)


class NoticeKind(StrEnum):
    WARNING = "warning"
    #: The file holds text that the page does not show.
    HIDDEN = "hidden"
    #: The page shows it, and its words lack it.
    UNREAD = "unread"
    #: The same, but the caller chose that by turning OCR off.
    LEFT_OUT = "left_out"


class Notice(Struct, frozen=True, omit_defaults=True, gc=False):
    """What a user should know about a page, and where on it."""

    kind: NoticeKind
    text: str
    box: Box | None = None

    @property
    def is_unread(self) -> bool:
        return self.kind in (NoticeKind.UNREAD, NoticeKind.LEFT_OUT)

    @property
    def sentence(self) -> str:
        return self.text + (" (at [{:.0f}, {:.0f}, {:.0f}, {:.0f}])".format(*self.box) if self.box else "")


class Page(Struct, frozen=True, omit_defaults=True):
    """A page, measured in points (PDF) or pixels (image), with its blocks in reading order."""

    number: int
    width: float
    height: float
    #: Where the words came from: "text-layer", an OCR engine's name, or "none".
    source: str
    #: Why they came from there.
    reason: str
    blocks: tuple[Block, ...]
    warnings: tuple[str, ...] = ()
    #: Why the page could not be read, or could not be laid out and has its words in raster order.
    error: str | None = None
    #: Those of the warnings that name something which the page shows and its words lack.
    unread: tuple[str, ...] = ()
    #: What the file calls the page, such as "iv" or "A-2".
    label: str | None = None
    #: Where the file has lines of text that the page does not show. Their words are kept only on request.
    hidden: tuple[Box, ...] = ()
    #: The warnings for programs: each with its kind and its place.
    notices: tuple[Notice, ...] = ()

    @property
    def words(self) -> tuple[Word, ...]:
        """Every word of the page in reading order, furniture included."""
        return tuple([word for block in self.blocks for line in block.lines for word in line.words])

    @property
    def tables(self) -> tuple[Table, ...]:
        return tuple(block.table for block in self.blocks if block.table)

    def model_box(self, box: Box) -> tuple[int, int, int, int]:
        """The box as ordered integers in 0..1000, the form that layout models take."""
        x0, x1 = sorted(min(max(int(1000 * x / self.width), 0), 1000) for x in (box[0], box[2]))
        y0, y1 = sorted(min(max(int(1000 * y / self.height), 0), 1000) for y in (box[1], box[3]))
        return x0, y0, x1, y1

    def _repr_svg_(self) -> str:
        from .drawing.svg import page_svg

        return page_svg(self)


class Edge(Struct, frozen=True, gc=False):
    """Block `source` is read "before", "continues" in, or is the "caption_of" block `target`."""

    source: int
    relation: Relation
    target: int


class Bookmark(Struct, frozen=True, gc=False):
    """An entry of the file's outline. `level` counts from 1, and `page` is None if it leads to no page."""

    title: str
    level: int
    page: int | None


class Metadata(Struct, frozen=True, omit_defaults=True):
    """What the file says about itself. Dates are in ISO 8601."""

    title: str | None = None
    author: str | None = None
    subject: str | None = None
    keywords: str | None = None
    created: str | None = None
    modified: str | None = None
    language: str | None = None
    outline: tuple[Bookmark, ...] = ()


class MarkdownArguments(TypedDict, total=False):
    #: Open each page with a comment that holds its number. Paragraphs and tables are then cut where pages end.
    page_markers: bool
    #: Keep running heads, page numbers and the like. Hidden text is never written.
    furniture: bool
    tables: TableStyle
    #: "embed", or a folder to save them in. They are cut from `source`, the file that was parsed.
    figures: str | PathLike[str] | None
    source: str | PathLike[str] | bytes | IO[bytes] | None
    password: str | None


class Document(Struct, frozen=True):
    """A parsed file. Block and line ids count from 0 through the whole document, in reading order."""

    pages: tuple[Page, ...]
    edges: tuple[Edge, ...]
    metadata: Metadata = Metadata()

    @property
    def blocks(self) -> tuple[Block, ...]:
        """All blocks in reading order, so that `blocks[n].id == n`."""
        return tuple([block for page in self.pages for block in page.blocks])

    def to_json(self) -> str:
        from .export.json_format import dump

        return dump(self).decode()

    @staticmethod
    def from_json(text: str | bytes) -> "Document":
        from .export.json_format import load

        return load(text)

    def to_markdown(self, **options: Unpack[MarkdownArguments]) -> str:
        """Options: `page_markers`, `furniture`, `tables`, and `figures` with `source` and `password`."""
        from .export.markdown import prepared, to_markdown

        return to_markdown(self, *prepared(self, **options))

    def to_markdown_pages(self, **options: Unpack[MarkdownArguments]) -> list[str]:
        """The Markdown of each of `pages`, with the options of `to_markdown`."""
        from .export.markdown import prepared, to_markdown_pages

        return to_markdown_pages(self, *prepared(self, **options))

    def to_text(self) -> str:
        from .export.text import to_text

        return to_text(self)


def join_words(words: Iterable[Word]) -> str:
    """Running text, with broken words made whole, and with marks written so that they keep their meaning."""
    words = list(words)
    if [word for word in words if word.marks or word.latex]:
        from .export.marks import write_marked

        return write_marked(words)
    pieces = [w.text + " " if w.join == "space" else w.text if w.join == "tight" else w.text[:-1] for w in words]
    return "".join(pieces).rstrip(" ")
