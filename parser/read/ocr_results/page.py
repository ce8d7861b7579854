"""A page as somebody else's OCR saw it, and its way into the layout stages."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...content import Floats, PageContent, Region
from ...document import Box
from ...geometry.arrays import as_array, centres, extents, moved_page
from ...geometry.skew import slope_of_words

#: A box this many times longer than thick is a ruling.
RULING_SHAPE = 12
#: A page smaller than this is measured in fractions of itself. They become thousandths, as boxes get rounded.
FRACTIONS_BELOW = 2


@dataclass
class OcrPage:
    engine: str
    #: Width and height, in the unit of the boxes.
    size: tuple[float, float] | None = None
    texts: list[str] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    confidences: list[float | None] = field(default_factory=list)
    rulings: list[Box] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    def add_text(self, text: str, outline: Any, confidence: float | None = None, places: Floats | None = None) -> None:
        """A word, or a line of words.

        `places` says where each character starts and ends, from 0 to 1 along the line. By default all are equally wide.
        """
        top_left, top_right, bottom_right, bottom_left = corners_of(outline)
        if places is None:
            text = text.strip()
            edges = np.linspace(0, 1, len(text) + 1)
            places = np.column_stack([edges[:-1], edges[1:]])
        for word in re.finditer(r"\S+", text):
            along = np.array([[places[word.start(), 0]], [places[word.end() - 1, 1]]])
            top, bottom = top_left * (1 - along) + top_right * along, bottom_left * (1 - along) + bottom_right * along
            self.texts.append(word[0])
            self.boxes.append(box_around([*top, *bottom]))
            self.confidences.append(None if confidence is None else float(confidence))

    def add_ruling(self, box: Box) -> None:
        sides = (box.x1 - box.x0, box.y1 - box.y0)
        if max(sides) > RULING_SHAPE * min(sides):
            self.rulings.append(box)

    def content(self, number: int) -> PageContent:
        boxes = as_array(self.boxes)
        width, height = self.size or _size_around(boxes)
        if not (0 < width < np.inf and 0 < height < np.inf):
            raise ValueError(f"a page cannot measure {width} × {height}")
        content = PageContent(number=number, width=float(width), height=float(height), texts=self.texts, boxes=boxes)
        content.source, content.reason, content.regions = self.engine, "the words were supplied", tuple(self.regions)
        content.rulings, content.pictures = as_array(self.rulings), as_array(self.pictures)
        content.confidences = None if None in self.confidences else np.array(self.confidences, dtype=float)
        if len(boxes) and max(width, height) < FRACTIONS_BELOW:
            content = replace(moved_page(content, lambda boxes: 1000 * boxes), width=1e3 * width, height=1e3 * height)
        return _straightened(content, slope) if (slope := slope_of_words(boxes)) else content


def box_around(outline: Any) -> Box:
    corners = corners_of(outline)
    return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())


def corners_of(outline: Any) -> Floats:
    """Clockwise from the top left."""
    points = np.asarray(outline, dtype=float)
    if points.shape == (4,):
        points = points.reshape(2, 2)
    elif points.shape == (8,):
        points = points.reshape(4, 2)
    if points.ndim != 2 or points.shape[1] != 2 or len(points) < 2 or not np.isfinite(points).all():
        raise ValueError(f"{outline!r} is neither (x0, y0, x1, y1) nor a list of corners")
    if len(points) == 4:
        return points
    (x0, y0), (x1, y1) = points.min(axis=0), points.max(axis=0)
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]])


def _size_around(boxes: Floats) -> tuple[float, float]:
    """A page whose right and bottom margins equal its left and top ones."""
    if not len(boxes):
        return 1, 1
    width, height = boxes[:, 2:].max(axis=0) + boxes[:, :2].min(axis=0).clip(0)
    return width, height


def _straightened(content: PageContent, slope: float) -> PageContent:
    """Turns the page level, in such a way that `to_display` gives the supplied boxes back."""
    turn = np.array([[1, -slope], [slope, 1]]) / np.hypot(1, slope)
    middle = np.array([content.width, content.height]) / 2

    def level(boxes: Floats) -> Floats:
        middles = (centres(boxes) - middle) @ turn + middle
        reach = (extents(boxes) / 2 @ np.linalg.pinv(np.abs(turn))).clip(0)
        return np.hstack([middles - reach, middles + reach])

    return replace(moved_page(content, level), to_display=np.column_stack([turn, middle - turn @ middle]))
