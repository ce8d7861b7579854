"""A block while the layout stages work on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..document import Role
from ..lines.spans import Fragment
from ..tables.table import Grid

#: Roles that stand beside the running text and do not interrupt a paragraph.
FLOATS: frozenset[Role] = frozenset({"figure", "table", "caption", "footnote"})


@dataclass(slots=True, eq=False)
class Draft:
    """Coordinates are those of its sheet, and so are the word indices in its lines."""

    x0: float
    y0: float
    x1: float
    y1: float
    lines: list[Fragment]
    role: Role = "text"
    size: float = 0.0
    #: The style bits that all its lines share.
    style: int = 0
    font: int = 0
    #: The margins of the text around it.
    left: float = 0.0
    right: float = 0.0
    #: Whether it is running text, as opposed to labels, values and other short items.
    is_prose: bool = False
    level: int | None = None
    grid: Grid | None = None
    caption_of: "Draft | None" = None
    continues: "Draft | None" = None
    #: For a form's field, the label and values that it stands for while the page is cut.
    parts: "list[Draft] | None" = None
    text: str = field(default="", repr=False)

    @classmethod
    def of(cls, lines: list[Fragment], role: Role = "text") -> "Draft":
        main = lines[0]
        x0, y0, x1, y1, style = main.x0, main.y0, main.x1, main.y1, main.style
        for line in lines[1:]:
            x0, x1, style = min(x0, line.x0), max(x1, line.x1), style & line.style
            y0, y1 = min(y0, line.y0), max(y1, line.y1)
            if len(line.text) > len(main.text):
                main = line
        text = " ".join([line.text for line in lines])
        return cls(x0, y0, x1, y1, lines, role, main.size, style, main.font, x0, x1, text=text)


Shape = Draft | Fragment


def x_overlap(a: Shape, b: Shape) -> float:
    """Negative for a gap."""
    return (a.x1 if a.x1 < b.x1 else b.x1) - (a.x0 if a.x0 > b.x0 else b.x0)


def y_overlap(a: Shape, b: Shape) -> float:
    return (a.y1 if a.y1 < b.y1 else b.y1) - (a.y0 if a.y0 > b.y0 else b.y0)


def on_one_row(a: Shape, b: Shape) -> bool:
    return y_overlap(a, b) > 0.45 * min(a.y1 - a.y0, b.y1 - b.y0)


def rows_of(fragments: Sequence[Fragment]) -> list[list[Fragment]]:
    """Fragments that are sorted from the top, in rows that are sorted from the left."""
    rows: list[list[Fragment]] = []
    for fragment in fragments:
        if rows and on_one_row(rows[-1][0], fragment):
            rows[-1].append(fragment)
        else:
            rows.append([fragment])
    for row in rows:
        if len(row) > 1:
            row.sort(key=lambda fragment: fragment.x0)
    return rows


def usual_size(fragments: Sequence[Fragment]) -> float:
    """The size of the median character."""
    weighted = sorted([(fragment.size, len(fragment.text)) for fragment in fragments])
    remaining = sum([letters for _, letters in weighted]) / 2
    for size, letters in weighted:
        remaining -= letters
        if remaining <= 0:
            return size
    return 10.0
