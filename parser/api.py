"""The parser's entry points. The stages are imported on first use, so that importing the package is quick."""

from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from typing import IO, TYPE_CHECKING, Any

from .detect.protocol import LayoutDetector
from .document import Document
from .ocr.protocol import OcrEngine
from .order.raster import raster_scan
from .order.reorder import Ordering, reorder
from .settings import Limits, Settings

if TYPE_CHECKING:
    from .content import PageContent

ORDERS = ("parser", "raster")


def parse(
    source: str | PathLike[str] | bytes | IO[bytes],
    *,
    pages: Collection[int] | None = None,
    order: str | Ordering = "parser",
    password: str | None = None,
    ocr: str | bool | OcrEngine = "auto",
    force_ocr: bool = False,
    lang: str = "en",
    ocr_models: str | PathLike[str] | None = None,
    layout: str | LayoutDetector | None = None,
    limits: Limits = Limits(),  # noqa: B008 (immutable)
    explain: bool = False,
    hidden_text: bool = False,
) -> Document:
    """Read a PDF, an image or an office file, given as a path, as its bytes, or as an open binary file.

    `pages` count from 1. `order` is "parser", "raster", or a function like `reading_order`. A file that cannot be
    read raises ParseError; a page that cannot be read has its `error` set. `explain` fills each block's `reasons`.
    `hidden_text` keeps the words that a page does not show, with the role "hidden".
    """
    from .read.opening import as_source
    from .read.source import read_pages

    options: dict[str, Any] = {"ocr": ocr, "force_ocr": force_ocr, "lang": lang, "ocr_models": ocr_models}
    settings = Settings(
        pages=pages, password=password, layout=layout, hidden_text=hidden_text, limits=limits, **options
    )
    with as_source(source, limits) as given:
        return build(read_pages(given, settings), order, explain)


def build(contents: Iterable["PageContent"], order: str | Ordering = "parser", explain: bool = False) -> Document:
    """Lay out pages that are already read."""
    from .assemble import assemble

    if isinstance(order, str) and order not in ORDERS:
        raise ValueError(f"unknown order {order!r}: choose from {', '.join(ORDERS)}, or pass a function")
    return in_order(assemble({content.number: content for content in contents}, explain), order)


def in_order(document: Document, order: str | Ordering) -> Document:
    if order == "parser":
        return document
    return reorder(document, raster_scan if isinstance(order, str) else order)


def reading_order(words: Sequence[str], boxes: Sequence[Sequence[float]]) -> list[int]:
    """The indices of one page's words in reading order.

    Each box is (x0, y0, x1, y1) in any unit, with y growing downward. The order of the input does not matter.
    """
    from .given_words import order_words

    return order_words(words, boxes)
