"""A place that the viewer can lead to."""

from msgspec import Struct

from ernie_layout.parser import Box, Page


class Spot(Struct, frozen=True):
    """Boxes on one page's picture, and words in its text."""

    page: int
    boxes: tuple[Box, ...] = ()
    #: Indices into the page's words.
    words: tuple[int, ...] = ()


def spot_under(page: Page, boxes: tuple[Box, ...]) -> Spot:
    """The boxes, with the words whose middles lie in them."""
    middles = (((word.box.x0 + word.box.x1) / 2, (word.box.y0 + word.box.y1) / 2) for word in page.words)
    words = (n for n, (x, y) in enumerate(middles) if any(b.x0 <= x <= b.x1 and b.y0 <= y <= b.y1 for b in boxes))
    return Spot(page.number, boxes, tuple(words))
