"""What a picture of a page shows, as shapes in the page's own frame."""

import colorsys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..document import FURNITURE, Block, Box, Edge, Page, Relation, Role
from ..geometry.rows import sweeps

Point = tuple[float, float]

ROLE_COLOURS: dict[Role, str] = {
    "text": "#2563eb",
    "heading": "#dc2626",
    "list_item": "#0891b2",
    "contents": "#4d7c0f",
    "caption": "#c2410c",
    "footnote": "#92400e",
    "formula": "#9333ea",
    "code": "#4338ca",
    "table": "#059669",
    "figure": "#db2777",
    **dict.fromkeys(sorted(FURNITURE), "#6b7280"),
}
EDGE_COLOURS: dict[Relation, str] = {"before": "#111827", "continues": "#c026d3", "caption_of": "#ea580c"}


class Frame(NamedTuple):
    """An outlined box, tinted with `tint` (0 to 1) of its colour."""

    layer: str
    colour: str
    box: Box
    tint: float = 0


class Stroke(NamedTuple):
    layer: str
    colour: str
    points: tuple[Point, ...]
    width: float
    opacity: float


class Tag(NamedTuple):
    """White text on a coloured plate, whose top right corner is at `corner`."""

    layer: str
    colour: str
    corner: Point
    text: str


Mark = Frame | Stroke | Tag


def pen_width(page: Page) -> float:
    """The width of a thin line: about a point on a letter page, whatever the page's unit."""
    return max(page.width, page.height) / 800


def tag_plate(tag: Tag, pen: float) -> Box:
    """Where the tag's plate lies, kept on the page at its left edge. Its text is 8 pens high."""
    width = (len(tag.text) * 4.8 + 4) * pen
    x, y = max(tag.corner[0] - width, 0), tag.corner[1]
    return Box(x, y, x + width, y + 10 * pen)


def layout_marks(page: Page, edges: Iterable[Edge] = ()) -> list[Mark]:
    """Blocks by role, table grids, those of `edges` that touch the page, and each block's place in the order."""
    marks: list[Mark] = []
    for block in page.blocks:
        colour = ROLE_COLOURS[block.role]
        marks.append(Frame("blocks", colour, block.box, 0.09))
        if block.table:
            marks += [Frame("grids", colour, cell.box) for cell in block.table.cells]
    marks += _edge_marks(page, edges)
    for number, block in enumerate(page.blocks, 1):
        marks.append(Tag("numbers", ROLE_COLOURS[block.role], (block.box.x0, block.box.y0), str(number)))
    return marks


def path_marks(boxes: Sequence[Box], pen: float, layer: str = "path") -> list[Mark]:
    """The path of the eye through `boxes`, shaded from blue at the start to red at the end."""
    rows = sweeps(boxes)
    marks: list[Mark] = []
    last: Point | None = None
    for number, sweep in enumerate(rows):
        red, green, blue = colorsys.hsv_to_rgb(0.66 * (1 - number / max(len(rows) - 1, 1)), 0.95, 0.85)
        colour = f"#{int(red * 255):02x}{int(green * 255):02x}{int(blue * 255):02x}"
        first, final = boxes[sweep[0]], boxes[sweep[-1]]
        start, end = (first.x0, (first.y0 + first.y1) / 2), (final.x1, (final.y0 + final.y1) / 2)
        if last:
            marks.append(Stroke(layer, colour, (last, start), pen * 0.7, 0.55))
        marks.append(Stroke(layer, colour, (start, end), pen * 5, 0.42))
        last = end
    return marks


def _edge_marks(page: Page, edges: Iterable[Edge]) -> Iterator[Mark]:
    blocks = {block.id: block for block in page.blocks}
    pen = pen_width(page)
    for edge in edges:
        source, target = blocks.get(edge.source), blocks.get(edge.target)
        if source and target:
            start, end = _anchor(source, edge, pen, leaving=True), _anchor(target, edge, pen, leaving=False)
        elif source:  # to another page: a stub
            start = _anchor(source, edge, pen, leaving=True)
            end = (start[0], start[1] + 18 * pen)
        elif target:
            end = _anchor(target, edge, pen, leaving=False)
            start = (end[0], end[1] - 18 * pen)
        else:
            continue
        yield from _arrow(EDGE_COLOURS[edge.relation], start, end, pen)


def _anchor(block: Block, edge: Edge, pen: float, *, leaving: bool) -> Point:
    """Each relation has a lane of its own, as two may join the same blocks."""
    x0, y0, x1, y1 = block.box
    lane = {"before": 0.5, "continues": 0.62, "caption_of": 0.38}[edge.relation]
    inset = min(4 * pen, (y1 - y0) / 3)
    return x0 + lane * (x1 - x0), y1 - inset if leaving else y0 + inset


def _arrow(colour: str, start: Point, end: Point, pen: float) -> Iterator[Mark]:
    tip = complex(*end)
    back = complex(*start) - tip
    barbs = [tip + back / (abs(back) or 1) * turn * 5 * pen for turn in (0.9 + 0.45j, 0, 0.9 - 0.45j)]
    yield Stroke("edges", colour, (start, end), pen, 0.75)
    yield Stroke("edges", colour, tuple((barb.real, barb.imag) for barb in barbs), pen, 0.75)
