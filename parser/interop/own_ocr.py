"""Documents from words that were recognised elsewhere."""

from collections.abc import Sequence
from typing import Any

from ..document import Document


def from_words(words: Sequence[str], boxes: Sequence[Any], *, size: tuple[float, float] | None = None) -> Document:
    """A one-page document from words, or lines, and their boxes: (x0, y0, x1, y1) or four corners, origin top left.

    `size` is the page's width and height in the same unit. Without it, the page is fitted around the words.
    """
    from ..api import build
    from ..read.ocr_results.json_results import plain_page

    return build([plain_page(words, boxes, size).content(1)])


def from_paddleocr(results: Any, *, size: tuple[float, float] | None = None) -> Document:
    """A document from what PaddleOCR 3's `predict` or PaddleOCR 2's `ocr` returns. `size` is that of the images."""
    from ..api import build
    from ..read.ocr_results.json_results import read_results

    pages = read_results(results)
    for page in pages:
        page.size = size
    return build([page.content(number) for number, page in enumerate(pages, 1)])
