"""A document as the tasks see it: one sequence of words, each with its page and box."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ernie_layout.parser import Document
from ernie_layout.parser.document import Box, Page, Word, join_words

from .einvoice import EInvoice

#: "file" is the order in which the PDF, the OCR engine or the data set gives the words.
Order = Literal["parser", "raster", "file"]


class Text(NamedTuple):
    """`words` runs through `pages` in turn. A word's `index` is its place in its page's file order."""

    words: tuple[Word, ...]
    pages: dict[int, Page]
    #: The user's word on how its dates and amounts are written, such as de_DE.
    locale: str | None = None
    einvoice: EInvoice | None = None

    @staticmethod
    def of_document(document: Document, order: Order, locale: str | None = None) -> "Text":
        """The visible words of a document that was parsed in the parser's order."""
        words = tuple(word for block in document.blocks if block.role != "hidden" for word in block.words)
        text = Text(words, {page.number: page for page in document.pages}, locale)
        return text if order == "parser" else text.reordered(order)

    @staticmethod
    def of_page(words: Iterable[tuple[str, Box]], width: float, height: float, order: Order) -> "Text":
        """The words that a data set gives for a one-page document."""
        records = tuple(Word(word, box, page=1, block=0, line=0, index=i) for i, (word, box) in enumerate(words))
        page = Page(1, width, height, source="data set", reason="the data set gives the words", blocks=())
        return Text(records, {1: page}).reordered(order)

    def reordered(self, order: Order) -> "Text":
        places: list[int] = []
        for span in self.page_spans().values():
            words = self.words[span.start : span.stop]
            places += [span[i] for i in _permutation(words, order)]
        # Two halves of a word stay joined only while they stay neighbours.
        return self._replace(
            words=tuple(
                self.words[place] if following == place + 1 else _spaced(self.words[place])
                for place, following in zip(places, [*places[1:], -1], strict=False)
            )
        )

    def page_spans(self) -> dict[int, range]:
        """The positions in `words` of each page that has any."""
        spans = {}
        for number, group in groupby(range(len(self.words)), key=lambda i: self.words[i].page):
            positions = list(group)
            spans[number] = range(positions[0], positions[-1] + 1)
        return spans

    def quote(self, positions: Iterable[int]) -> str:
        words = [self.words[i] for i in positions]
        return join_words([*words[:-1], *map(_spaced, words[-1:])])


def bounds(xs: Sequence[float], ys: Sequence[float]) -> Box:
    """The upright box around a polygon."""
    return Box(min(xs), min(ys), max(xs), max(ys))


@lru_cache(maxsize=1024)  # training asks for a page's order in every epoch
def _permutation(words: tuple[Word, ...], order: Order) -> Sequence[int]:
    if order == "file":
        return sorted(range(len(words)), key=lambda i: words[i].index)
    # Here, so that `--help` does not wait for NumPy.
    from ernie_layout.parser import reading_order
    from ernie_layout.parser.order.raster import raster_scan

    ordering = reading_order if order == "parser" else raster_scan
    return ordering([word.text for word in words], [word.box for word in words])


def _spaced(word: Word) -> Word:
    return word if word.join == "space" else replace(word, join="space")
