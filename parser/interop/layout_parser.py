"""Conversion to and from layoutparser's Layout."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from ..content import Region
from ..detect.labels import kind_of
from ..document import Box, Document, Page


def to_layoutparser(page: Page, level: Literal["block", "line", "word"] = "block") -> Any:
    """A Layout in reading order. A block's type is its role; a line's or word's parent is its block's id."""
    from layoutparser import Layout, Rectangle, TextBlock

    if level not in ("block", "line", "word"):
        raise ValueError(f"unknown level {level!r}: choose block, line or word")
    elements = [TextBlock(Rectangle(*box), **fields) for box, fields in _elements(page, level)]
    return Layout(elements, page_data={"width": page.width, "height": page.height, "index": page.number - 1})


def from_layoutparser(layouts: Any) -> Document:
    """A document from a Layout, or from a list with one for each page.

    Elements with text give the words, unless others name them as parent. Those with a known type are taken as a
    detector's regions, so `detected + words` gives a Layout with both.
    """
    from layoutparser import Layout

    from ..api import build

    pages = [layouts] if isinstance(layouts, Layout) else layouts
    return build(_content(layout, number) for number, layout in enumerate(pages, 1))


def _elements(page: Page, level: str) -> Iterator[tuple[Box, dict[str, Any]]]:
    for block in page.blocks:
        if level == "block":
            # Lines as printed, which is what OCR puts there, and what lets the words be placed again.
            text = "\n".join(" ".join(word.text for word in line.words) for line in block.lines)
            following = block.id + 1 if block is not page.blocks[-1] else None
            yield block.box, {"text": text, "id": block.id, "type": block.role, "next": following}
        elif level == "line":
            yield from ((line.box, {"text": line.text, "type": level, "parent": block.id}) for line in block.lines)
        else:
            for word in block.words:
                yield word.box, {"text": word.text, "type": level, "parent": block.id, "score": word.confidence}


def _content(layout: Any, number: int) -> Any:
    from ..read.ocr_results.page import OcrPage, box_around

    data = layout.page_data
    page = OcrPage("layoutparser", (data["width"], data["height"]) if {"width", "height"} <= set(data) else None)
    elements = [element for element in layout if hasattr(element, "text")]  # bare shapes say nothing
    parents = {element.parent for element in elements if element.text} - {None}
    for element in elements:
        box = box_around(element.coordinates)
        score = None if element.score is None else float(element.score / (100 if element.score > 1 else 1))
        if kind := kind_of(str(element.type)):
            page.regions.append(Region(kind, box, 1.0 if score is None else score))
        if isinstance(element.text, str) and element.id not in parents:
            for line, line_box in _lines(element.text, box):
                page.add_text(line, line_box, None if kind else score)
    return page.content(number)


def _lines(text: str, box: Box) -> Iterable[tuple[str, Box]]:
    """The lines of a text share its box evenly, and the longest fills its width."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    for number, line in enumerate(lines):
        height, right = (box.y1 - box.y0) / len(lines), box.x0 + (box.x1 - box.x0) * len(line) / max(map(len, lines))
        yield line, Box(box.x0, box.y0 + number * height, right, box.y0 + (number + 1) * height)
