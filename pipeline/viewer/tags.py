"""Where a mark's label goes, so that it covers no word."""

from collections.abc import Iterable, Iterator

from ernie_layout.parser import Box, Page
from ernie_layout.parser.drawing.marks import Frame, Mark, Tag, pen_width, tag_plate
from ernie_layout.parser.geometry.boxes import union

#: A mark's frames, and the tag that is still to be placed.
Marked = tuple[list[Frame], Tag | None]


def labelled(page: Page, marks: Iterable[Marked]) -> Iterator[Mark]:
    """Each mark's frames, and its tag at the nearest place that covers the least."""
    pen, taken = pen_width(page), [word.box for word in page.words] + list(page.hidden)
    for frames, tag in marks:
        yield from frames
        if tag and (marked := [frame.box for frame in frames]):
            plates = _places(page, union(marked), marked[0], tag_plate(tag, pen))
            plate = min(plates, key=lambda plate: sum(_shared(plate, box) for box in taken))
            taken.append(plate)
            yield tag._replace(corner=(plate.x1, plate.y0))


def _places(page: Page, whole: Box, first: Box, plate: Box) -> Iterator[Box]:
    """Beside, above and below the mark, and then in the margins of its line."""
    width, height = plate.x1 - plate.x0, plate.y1 - plate.y0
    gap = height / 4
    corners = [(whole.x1 + gap, first.y0), (whole.x1 - width, whole.y0 - height), (whole.x0 - width - gap, first.y0)]
    corners += [(whole.x1 - width, whole.y1), (page.width - width, first.y0), (0, first.y0)]
    for x, y in corners:
        left, top = min(max(x, 0), page.width - width), min(max(y, 0), page.height - height)
        yield Box(left, top, left + width, top + height)


def _shared(one: Box, other: Box) -> float:
    width, height = min(one.x1, other.x1) - max(one.x0, other.x0), min(one.y1, other.y1) - max(one.y0, other.y0)
    return round(width * height, 2) if width > 0 and height > 0 else 0
