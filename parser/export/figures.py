"""Pictures of a document's figures, cut from its pages."""

import base64
import hashlib
import io
from collections.abc import Iterator
from math import ceil, floor
from os import PathLike
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import quote

from ..document import Block, Document
from ..errors import ParseError
from ..geometry.boxes import area, union
from ..read.opening import Source, as_source, name_of
from ..read.source import page_images
from ..settings import Limits

DPI = 150
PHOTOGRAPH = 20_000  # colours; a picture with more is stored as JPEG, which is several times smaller


class Figure(NamedTuple):
    block: int
    #: It holds a digest of the content, so that several documents can share a folder.
    name: str
    content: bytes

    @property
    def data_url(self) -> str:
        kind = "png" if self.name.endswith(".png") else "jpeg"
        return f"data:image/{kind};base64,{base64.b64encode(self.content).decode()}"


def cut_figures(document: Document, source: Source, password: str | None, limits: Limits) -> Iterator[Figure]:
    pages = [page for page in document.pages if any(map(_is_picture, page.blocks))]
    if not pages:
        return
    images = page_images(source, [page.number for page in pages], dpi=DPI, password=password, limits=limits)
    for page, image in zip(pages, images, strict=True):
        across, down = image.width / page.width, image.height / page.height
        if page.source == "text-layer" and abs(across - down) > 0.02 * across:
            raise ParseError(f"{name_of(source)}: page {page.number} has another shape than in the parsed document")
        for block in filter(_is_picture, page.blocks):
            x0, y0, x1, y1 = block.box
            part = image.crop((floor(x0 * across), floor(y0 * down), ceil(x1 * across), ceil(y1 * down)))
            suffix, kind = ("png", "PNG") if part.getcolors(PHOTOGRAPH) else ("jpg", "JPEG")
            part.save(file := io.BytesIO(), kind, quality=90)
            digest = hashlib.sha256(file.getvalue()).hexdigest()[:10]
            yield Figure(block.id, f"page-{page.number}-{digest}.{suffix}", file.getvalue())


def place_figures(
    document: Document, figures: str | PathLike[str], source: Source | IO[bytes] | None, password: str | None
) -> dict[int, str]:
    """Embeds the figures or saves them in a folder. Returns the destination of each, by the id of its block."""
    if source is None:
        raise ValueError("figures are cut from the file that was parsed: pass it as source=")
    with as_source(source, Limits()) as given:
        found = list(cut_figures(document, given, password, Limits()))
    if figures == "embed":
        return {figure.block: figure.data_url for figure in found}
    for figure in found:
        Path(figures).mkdir(parents=True, exist_ok=True)
        Path(figures, figure.name).write_bytes(figure.content)
    return {figure.block: path_destination(Path(figures, figure.name).as_posix()) for figure in found}


def path_destination(path: str) -> str:
    return quote(path, errors="surrogateescape")


def _is_picture(block: Block) -> bool:
    """A figure, or a formula with no LaTeX. A label near a figure has its role too, but is only text."""
    if block.role == "formula" and not block.latex:
        return area(block.box) > 0
    if block.role != "figure" or not area(block.box):
        return False
    return not block.lines or area(union(line.box for line in block.lines)) < area(block.box)
