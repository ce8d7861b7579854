"""Pages in the form that LayoutLM-family processors take."""

from collections.abc import Iterator
from os import PathLike
from typing import IO, TYPE_CHECKING, Any, Literal, NamedTuple

from msgspec.structs import replace

from ..document import Box, Page
from ..settings import Limits

if TYPE_CHECKING:
    from PIL.Image import Image

DPI = 96


class ModelInputs(NamedTuple):
    """The visible words of a page in reading order, a box in 0..1000 for each, and the page's RGB image."""

    image: "Image"
    words: list[str]
    boxes: list[list[int]]
    page: Page


def model_inputs(
    source: str | PathLike[str] | bytes | IO[bytes], *, level: Literal["word", "segment"] = "word", **options: Any
) -> Iterator[ModelInputs]:
    """Parses a file with the `options` of `parse`, and gives its pages, drawing each only when it is reached.

    At the "segment" level a word gets the box of its line, as LayoutLMv3 expects.
    """
    from ..api import parse
    from ..read.opening import as_source
    from ..read.source import page_images

    if level not in ("word", "segment"):
        raise ValueError(f"unknown level {level!r}: choose word or segment")
    with as_source(source, options.get("limits", Limits())) as given:
        pages = [visible(page) for page in parse(given, **options).pages if page.blocks or not page.error]
    access = {name: options[name] for name in ("password", "limits") if name in options}
    images = page_images(given, [page.number for page in pages], dpi=DPI, **access)
    return (
        ModelInputs(image, [word.text for word in page.words], model_boxes(page, level), page)
        for page, image in zip(pages, images, strict=True)
    )


def visible(page: Page) -> Page:
    return replace(page, blocks=tuple(block for block in page.blocks if block.role != "hidden"))


def model_boxes(page: Page, level: Literal["word", "segment"] = "word") -> list[list[int]]:
    lines = [line for block in page.blocks for line in block.lines]
    boxes: list[Box] = [word.box if level == "word" else line.box for line in lines for word in line.words]
    return [list(page.model_box(box)) for box in boxes]
