"""A document's windows, each with the page that it lies on."""

from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.windows import Window
from ernie_layout.parser.document import Box
from ernie_layout.parser.geometry.boxes import union
from ernie_layout.parser.read.source import page_images

from .locate import Locator
from .text import Text

#: Gives the picture of a page, by its number.
Pictures = Callable[[int], Image]


def pictures_of(source: Path | bytes, password: str | None = None) -> Pictures:
    return lru_cache(maxsize=4)(lambda number: next(page_images(source, [number], password=password)))


class PageWindow(NamedTuple):
    """A window, and the page that it lies on."""

    window: Window
    page: int
    #: The positions of the page's words in the Text.
    words: range

    @property
    def held(self) -> range:
        """The positions of the window's own words."""
        word_ids = self.window.word_ids[self.window.word_ids >= 0].tolist()
        return self.words[word_ids[0] : word_ids[-1] + 1] if word_ids else range(0)


def cut(
    processor: ErnieLayoutProcessor,
    text: Text,
    *,
    question: str | None = None,
    pictures: Pictures | None = None,
    only_pages: Container[int] | None = None,
) -> Iterator[PageWindow]:
    """The windows of every page that has words. A document without words has one empty window."""
    spans = text.page_spans() or dict.fromkeys(list(text.pages)[:1], range(0))
    for number, span in spans.items():
        if only_pages is None or number in only_pages:
            page, words = text.pages[number], text.words[span.start : span.stop]
            texts, boxes = [word.text for word in words], [page.model_box(word.box) for word in words]
            windows = processor.windows(texts, boxes, pictures(number) if pictures else None, question=question)
            # LayoutLM's own question-answering models have only seen questions without a box.
            if question and not processor.separator_box and (printed := Locator(texts).find(question)):
                _place_question(windows, processor, union(Box(*boxes[n]) for n in printed[0]))
            yield from (PageWindow(window, number, span) for window in windows)


def _place_question(windows: Iterable[Window], processor: ErnieLayoutProcessor, box: Box) -> None:
    """A question that is printed on the page, like a form's label, gets that place as its box.

    A warm start knows what lies near what, but not to look for the question's words.
    """
    for window in windows:
        asked = (window.token_type_ids == 1) & (window.input_ids != processor.tokenizer.sep_token_id)
        asked[0] = False  # [CLS]
        window.bbox[asked] = processor.boxes([box])
