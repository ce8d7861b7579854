"""An open PDF. pdfium is not thread-safe even across documents, so every use of it here holds one lock."""

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pypdfium2
import pypdfium2.raw as raw

from ...content import PageContent
from ...errors import ParseError
from .page import read_content

if TYPE_CHECKING:
    from PIL.Image import Image

_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class PdfFile:
    """Use it in a `with` block: left to the garbage collector, pdfium's objects would be closed outside the lock."""

    def __init__(self, source: Path | bytes, password: str | None = None) -> None:
        self.name = "<bytes>" if isinstance(source, bytes) else str(source)
        with _LOCK:
            try:
                self._pdf = pypdfium2.PdfDocument(source, password=password)
            except pypdfium2.PdfiumError as error:
                raise ParseError(f"{self.name}: {_cause(error, password)}") from error
            if self._pdf.get_formtype() != raw.FORMTYPE_NONE:
                self._pdf.init_forms()
            self._count = len(self._pdf)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._pdf.close()

    def __len__(self) -> int:
        return self._count

    def size(self, number: int) -> tuple[float, float]:
        """Width and height of the page as displayed, in points."""
        with _LOCK, self._page_errors(number):
            return self._pdf.get_page_size(number - 1)

    def content(self, number: int) -> PageContent:
        with self._page(number) as page:
            return read_content(page.raw, number, self._pdf.formenv and self._pdf.formenv.raw)

    def scan_dpi(self, number: int) -> float | None:
        """Pixels to the inch of the page's largest picture, if it has one."""
        with self._page(number) as page:
            pictures = []
            for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
                left, bottom, right, top = image.get_bounds()
                pictures.append(((right - left) * (top - bottom), math.prod(image.get_px_size())))
        area, pixels = max(pictures, default=(0, 0))
        return 72 * math.sqrt(pixels / area) if area > 0 and pixels else None

    def render(self, number: int, dpi: float, grey: bool = False) -> "Image":
        with self._page(number) as page:
            bitmap = page.render(scale=dpi / 72, grayscale=grey)
            try:
                return bitmap.to_pil().convert("L" if grey else "RGB")  # a copy, since the bitmap's memory goes
            finally:
                bitmap.close()

    @contextmanager
    def _page(self, number: int) -> Iterator[Any]:
        with _LOCK, self._page_errors(number):
            page = self._pdf[number - 1]
            try:
                yield page
            finally:
                page.close()

    @contextmanager
    def _page_errors(self, number: int) -> Iterator[None]:
        try:
            yield
        except pypdfium2.PdfiumError as error:
            raise ParseError(f"{self.name}: page {number} is damaged") from error


def _cause(error: pypdfium2.PdfiumError, password: str | None) -> str:
    if error.err_code == raw.FPDF_ERR_PASSWORD:
        return "the PDF is encrypted, and " + ("the password is wrong" if password else "needs a password (--password)")
    if error.err_code == raw.FPDF_ERR_SECURITY:
        return "the PDF is encrypted with a scheme that is not supported"
    if error.err_code == raw.FPDF_ERR_SUCCESS:
        return "the PDF has no pages"
    return "the PDF is damaged or truncated"
