"""Raster scan: the order that the paper compares its parser with."""

from collections.abc import Sequence

from ..document import Box
from ..geometry.rows import from_the_top, group_rows


def raster_scan(words: Sequence[str], boxes: Sequence[Sequence[float]]) -> list[int]:
    """Rows from top to bottom, each from left to right. A row has all whose middles are level with its first box."""
    shapes = [Box(*box) for box in boxes]
    places = {id(shape): n for n, shape in enumerate(shapes)}
    return [places[id(shape)] for row in group_rows(from_the_top(shapes), tolerance=0.5) for shape in row]
