"""Parsed pages on disk: a zip for each document, holding each page's words and a small picture."""

import io
import zipfile
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ernie_layout.parser import Page

from ..batch import BatchError, Parsed, Stage

if TYPE_CHECKING:
    from PIL.Image import Image

FORMAT_VERSION = 1
SUFFIX = ".pages.zip"
#: Twice the model's image, so that blanking a word spares most of its neighbours.
PICTURE_SIZE = 448
_COMMENT = f"ernie-layout pages {FORMAT_VERSION}".encode()


class CachedPage(msgspec.Struct, frozen=True):
    """The visible words of a page, in the parser's order."""

    words: list[str]
    boxes: list[tuple[int, int, int, int]]
    lines: list[int]
    #: The same words in raster order, as indices.
    raster: list[int]


@dataclass
class CacheStage(Stage):
    """All its work is done by the parsing processes."""

    suffixes = (SUFFIX,)
    device = "cpu"

    def fingerprint(self) -> str:
        return _COMMENT.decode()

    def prepare(self, parsed: Parsed) -> bytes:
        pages = {page.number: cached for page in parsed.document.pages if (cached := _cached(page)).words}
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.comment = _COMMENT
            pictures = parsed.page_images(pages) if pages else []
            for index, (page, picture) in enumerate(zip(pages.values(), pictures, strict=True)):
                # A bare ZipInfo has a fixed date, so the bytes are the same in every run.
                archive.writestr(zipfile.ZipInfo(f"{index}.json"), msgspec.json.encode(page), zipfile.ZIP_DEFLATED)
                archive.writestr(zipfile.ZipInfo(f"{index}.png"), _small(picture))
        return content.getvalue()

    def load(self) -> None:
        pass

    def run(self, parsed: Parsed, prepared: Any) -> Mapping[str, bytes]:
        return {SUFFIX: prepared}


def _cached(page: Page) -> CachedPage:
    from ernie_layout.parser.order.raster import raster_scan

    words = [word for block in page.blocks if block.role != "hidden" for word in block.words]
    texts, boxes = [word.text for word in words], [word.box for word in words]
    raster = list(raster_scan(texts, boxes))
    return CachedPage(texts, [page.model_box(box) for box in boxes], [word.line for word in words], raster)


def _small(picture: "Image") -> bytes:
    from PIL.Image import Resampling

    # A box filter and PNG leave a word's ink inside its box, where blanking finds it. Lanczos and JPEG spread it.
    small, content = picture.resize((PICTURE_SIZE, PICTURE_SIZE), Resampling.BOX), io.BytesIO()
    red, green, blue = small.split()
    (red if red == green == blue else small).save(content, "PNG", compress_level=3)  # grey loads three times as fast
    return content.getvalue()


class Corpus:
    """The cached pages of some documents, by number. Only a count for each document is held in memory."""

    def __init__(self, files: Sequence[Path]) -> None:
        self.files = list(files)
        self._starts = [0, *accumulate(_count(file) for file in files)]

    def __len__(self) -> int:
        return self._starts[-1]

    def page(self, number: int) -> CachedPage:
        return msgspec.json.decode(self._read(number, "json"), type=CachedPage)

    def picture(self, number: int) -> "Image":
        from PIL import Image

        return Image.open(io.BytesIO(self._read(number, "png")))

    def _read(self, number: int, extension: str) -> bytes:
        document = bisect_right(self._starts, number) - 1
        with zipfile.ZipFile(self.files[document]) as archive:
            return archive.read(f"{number - self._starts[document]}.{extension}")


def _count(file: Path) -> int:
    try:
        with zipfile.ZipFile(file) as archive:
            if archive.comment == _COMMENT:
                return len(archive.namelist()) // 2
    except zipfile.BadZipFile:
        pass
    raise BatchError(f"{file} is not a page cache of format {FORMAT_VERSION}: delete it, and it will be made again")
