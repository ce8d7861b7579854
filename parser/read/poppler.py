"""Poppler, through pdf2image, as a second renderer for files that pdfium rejects."""

import re
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from ..errors import ParseError
from .syntax.file import SyntaxFile

if TYPE_CHECKING:
    from PIL.Image import Image

TIMEOUT = 120  # seconds for one call to Poppler


class PopplerFile:
    """Renders as PdfFile does. It has no text layer, so its pages go through OCR."""

    def __init__(self, source: Path | bytes, password: str | None) -> None:
        self._folder = TemporaryDirectory()
        if isinstance(source, bytes):
            (copy := Path(self._folder.name, "copy.pdf")).write_bytes(source)
            source = copy
        # An absolute path cannot be mistaken for one of Poppler's options.
        self._options: dict[str, Any] = {"pdf_path": str(source.absolute()), "userpw": password, "timeout": TIMEOUT}
        self._source, self._password = source, password

    @cached_property
    def syntax(self) -> SyntaxFile:
        return SyntaxFile(self._source, self._password, len(self))

    @property
    def unread(self) -> list[str]:
        """What is missing from the file as a whole."""
        return self.syntax.damage

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "syntax" in vars(self):
            self.syntax.close()
        self._folder.cleanup()

    def __len__(self) -> int:
        return int(self._info(1)["Pages"])

    def size(self, number: int) -> tuple[float, float]:
        info = {key.split()[-1]: value for key, value in self._info(number).items() if re.match(r"Page +\d", key)}
        width, height = map(float, info.get("size", "0 x 0").split()[:3:2])
        if not (width > 0 and height > 0):
            raise ParseError("the page is damaged")
        return (height, width) if int(info["rot"]) % 180 else (width, height)

    def render(self, number: int, dpi: float, grey: bool = False) -> "Image":
        from pdf2image import convert_from_path

        pages = {"first_page": number, "last_page": number, "dpi": dpi}
        images = convert_from_path(**self._options, **pages, grayscale=grey, use_cropbox=True)  # type: ignore[arg-type]
        if not images:
            raise ParseError("Poppler cannot draw the page")
        return images[0]

    def _info(self, number: int) -> dict[str, Any]:
        from pdf2image import pdfinfo_from_path

        return pdfinfo_from_path(**self._options, first_page=number, last_page=number)


def open_with_poppler(source: Path | bytes, password: str | None) -> PopplerFile | None:
    """The file, if pdf2image and Poppler are installed and can find its first page."""
    file = PopplerFile(source, password)
    try:
        file.size(1)
    except Exception:  # whatever the reason, the caller has pdfium's to report
        file.__exit__()
        return None
    return file
