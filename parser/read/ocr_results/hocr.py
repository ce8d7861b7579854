"""hOCR, with a box for each word or only for each line."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

from ...document import Box
from .page import OcrPage, box_around

LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"}
PICTURES = {"ocr_photo", "ocr_image", "ocr_linedrawing"}


def read_hocr(text: str) -> list[OcrPage]:
    reader = _Reader()
    reader.feed(text)
    reader.close()
    if any("ocr_page" in element.classes for element in reader.open):
        raise ValueError("it ends in the middle of a page")
    return reader.pages


@dataclass
class _Element:
    tag: str
    classes: set[str]
    title: str
    text: str = ""
    holds_words: bool = False

    def numbers(self, name: str) -> list[float]:
        found = re.search(rf"(?:^|;)\s*{name}\s+([^;]+)", self.title)
        return [float(number) for number in found[1].split()] if found else []

    def box(self) -> Box:
        if not (numbers := self.numbers("bbox")):
            raise ValueError(f"an element of class {min(self.classes)} has no bbox")
        return box_around(numbers)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pages: list[OcrPage] = []
        self.open: list[_Element] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        element = _Element(tag, set((values.get("class") or "").split()), values.get("title") or "")
        if "ocr_page" in element.classes:
            self.pages.append(OcrPage("hocr", element.box()[2:] if element.numbers("bbox") else None))
        if self.pages:
            self.open.append(element)

    def handle_data(self, data: str) -> None:
        for element in reversed(self.open):
            if "ocrx_word" in element.classes or element.classes & LINES:
                element.text += data
                return

    def handle_endtag(self, tag: str) -> None:
        """Also ends what was left open inside, as HTML allows."""
        if any(element.tag == tag for element in self.open):
            while self._end().tag != tag:
                pass

    def _end(self) -> _Element:
        element, page = self.open.pop(), self.pages[-1]
        if "ocrx_word" in element.classes:
            for outer in self.open:
                outer.holds_words = True
            confidence = next((value / 100 for value in element.numbers("x_wconf")), None)
            # A word's letters may each have an element, on a line of its own.
            page.add_text(re.sub(r"\s*\n\s*", "", element.text), element.box(), confidence)
        elif element.classes & LINES and not element.holds_words:
            page.add_text(" ".join(element.text.split()), element.box())
        elif "ocr_separator" in element.classes:
            page.add_ruling(element.box())
        elif element.classes & PICTURES:
            page.pictures.append(element.box())
        return element
