"""A document as every typesetter is given it. Lengths are in points."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

Colour = tuple[int, int, int]
Ruling = Literal["none", "grid", "rows", "booktabs", "header", "stripes", "columns"]

BLACK, WHITE = (0, 0, 0), (240, 240, 240)
MOST_UNITS = 4096


@dataclass(frozen=True)
class Style:
    font: str
    size: float
    leading: float = 1.2
    bold: bool = False
    italic: bool = False
    colour: Colour = BLACK
    align: Literal["start", "justify", "center", "end"] = "start"
    before: float = 0
    after: float = 0
    #: Of all lines, and of the first beyond that. A marker hangs in `hang`.
    margin: float = 0
    indent: float = 0
    hang: float = 0


@dataclass
class Text:
    """One paragraph, heading, item or cell: a unit. Units are numbered in reading order."""

    number: int
    role: str
    text: str
    style: Style
    marker: str = ""
    #: Bold words that open it.
    lead: str = ""
    level: int = 0
    #: For a cell: its table, and its first and last row and column.
    cell: tuple[int, int, int, int, int] | None = None
    #: What a tagged file calls it, if that is false.
    false_tag: str = ""

    @property
    def colour(self) -> str:
        """The low half of each channel holds the unit's number, which no eye sees and every typesetter keeps."""
        parts = (self.number >> 8, self.number >> 4, self.number)
        return "".join(f"{base & 0xF0 | part & 0xF:02x}" for base, part in zip(self.style.colour, parts, strict=True))

    @property
    def tag(self) -> str:
        return self.false_tag or self.role


def unit_of(red: int, green: int, blue: int) -> int:
    return (red & 0xF) << 8 | (green & 0xF) << 4 | blue & 0xF


@dataclass
class Columns:
    """Text that flows from one column into the next."""

    count: int
    gap: float
    body: "list[Node]"


@dataclass
class Row:
    """Boxes side by side, with their tops level."""

    widths: list[float]
    gap: float
    boxes: "list[list[Node]]"
    fills: list[str | None]
    is_framed: bool = False


@dataclass
class Table:
    widths: list[float]
    rows: list[list[Text]]
    header_rows: int
    ruling: Ruling
    padding: tuple[float, float]

    def fill(self, row: int) -> str | None:
        return "e4e8ee" if self.ruling == "stripes" and row % 2 == 0 else None

    def is_ruled_above(self, row: int) -> bool:
        edges = {"booktabs": (0, self.header_rows, len(self.rows)), "header": (self.header_rows,)}
        return self.ruling in ("grid", "rows") or row in edges.get(self.ruling, ())

    @property
    def has_walls(self) -> bool:
        return self.ruling in ("grid", "columns")


@dataclass
class Picture:
    width: float
    height: float


@dataclass
class Space:
    """None starts a page."""

    height: float | None


Node = Text | Columns | Row | Table | Picture | Space


@dataclass
class Source:
    width: float
    height: float
    margins: tuple[float, float]
    language: str
    is_backward: bool
    body: list[Node] = field(default_factory=list)
    #: Left, middle and right. "#" in their text stands for the page's number.
    head: list[Text] = field(default_factory=list)
    foot: list[Text] = field(default_factory=list)


def units(nodes: list[Node]) -> Iterator[Text]:
    for node in nodes:
        match node:
            case Text():
                yield node
            case Columns():
                yield from units(node.body)
            case Row():
                yield from units([child for box in node.boxes for child in box])
            case Table():
                yield from (cell for row in node.rows for cell in row)
