"""An open PDF. pdfium is not thread-safe even across documents, so every use of it here holds one lock."""

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pypdfium2
import pypdfium2.raw as raw

from ...content import PageContent
from ...document import Metadata
from ...errors import ParseError
from ...geometry.arrays import extents
from .annotations import Annotations, flatten, read_annotations
from .graphics import read_paths, read_pictures
from .metadata import page_label, read_metadata
from .objects import PageObjects
from .other_viewers import content_elsewhere
from .page import OCR_LAYER, read_content
from .text_pictures import Seen, TextPicture, find_text_pictures, resolutions

if TYPE_CHECKING:
    from PIL.Image import Image

PAGES_PER_OPENING = 200  # pdfium keeps every font and stream that it has read until the file is closed
_OPTIONAL = re.compile(rb"/OC[\s<]")
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class PdfFile:
    """Use it in a `with` block: left to the garbage collector, pdfium's objects would be closed outside the lock."""

    def __init__(self, source: Path | bytes, password: str | None = None) -> None:
        self.name = "<bytes>" if isinstance(source, bytes) else str(source)
        self._source, self._password = source, password
        #: The file once more, for pages whose annotations are made part of their content.
        self._flattened: pypdfium2.PdfDocument | None = None
        self._seen: Seen = {}
        #: What OCR has read in each picture.
        self.readings: dict[object, PageContent] = {}
        self._pages_read = 0
        with _LOCK:
            self._pdf = self._open()
            self._elsewhere, self._count = content_elsewhere(self._pdf), len(self._pdf)

    def _open(self) -> pypdfium2.PdfDocument:
        try:
            pdf = pypdfium2.PdfDocument(self._source, password=self._password)
        except pypdfium2.PdfiumError as error:
            raise ParseError(f"{self.name}: {_cause(error, self._password)}") from error
        if pdf.get_formtype() not in (raw.FORMTYPE_NONE, raw.FORMTYPE_XFA_FULL):
            pdf.init_forms()
        return pdf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._pdf.close()
            if self._flattened is not None:
                self._flattened.close()
                self._flattened = None

    def __len__(self) -> int:
        return self._count

    def size(self, number: int) -> tuple[float, float]:
        """Width and height of the page as displayed, in points."""
        with _LOCK, self._page_errors(number):
            return self._pdf.get_page_size(number - 1)

    def content(self, number: int, for_ocr: bool = False) -> tuple[PageContent, list[TextPicture]]:
        """The page's text layer and graphics, and the areas that show text which the layer lacks."""
        self._pages_read += 1
        if self._pages_read % PAGES_PER_OPENING == 0:
            with _LOCK:
                fresh = self._open()
                self.__exit__()
                self._pdf = fresh
        with self._page(number) as page:
            annotations = read_annotations(self._pdf.raw, self._pdf.formenv and self._pdf.formenv.raw, page.raw)
            if not annotations.painted:
                return self._read(page, number, annotations, for_ocr)
            if self._flattened is None:
                self._flattened = pypdfium2.PdfDocument(self._source, password=self._password)
            with self._page(number, self._flattened) as copy:
                flatten(copy.raw, annotations.painted)
            with self._page(number, self._flattened) as copy:
                return self._read(copy, number, annotations, for_ocr)

    def _read(
        self, page: Any, number: int, annotations: Annotations, for_ocr: bool
    ) -> tuple[PageContent, list[TextPicture]]:
        objects = PageObjects(page.raw)
        paths, pictures = read_paths(objects), read_pictures(objects)
        has_optional_forms = len(objects.forms) > 1 and self._has_optional_forms
        content = read_content(
            objects,
            paths,
            pictures,
            number,
            annotations,
            has_optional_forms,
            bool(raw.FPDFCatalog_IsTagged(self._pdf.raw)),
        )
        content.outline, content.links = tuple(self._outline.get(number, ())), tuple(annotations.links)
        content = content.lacking(self._elsewhere) if self._elsewhere and number == 1 else content
        is_digital = content.texts and content.reason != OCR_LAYER
        return content, find_text_pictures(objects, paths, pictures, self._seen, for_ocr) if is_digital else []

    @cached_property
    def metadata(self) -> Metadata:
        with _LOCK:
            return read_metadata(self._pdf)

    def label(self, number: int) -> str | None:
        with _LOCK:
            return page_label(self._pdf, number)

    @cached_property
    def _outline(self) -> dict[int | None, list[tuple[str, int]]]:
        """By page number, the titles that lead there, each with its depth."""
        outline: dict[int | None, list[tuple[str, int]]] = {}
        for bookmark in self.metadata.outline:
            outline.setdefault(bookmark.page, []).append((bookmark.title, bookmark.level))
        return outline

    @cached_property
    def _has_optional_forms(self) -> bool:
        """pdfium does not tell. A form's dictionary is never compressed or encrypted, so the bytes do."""
        if isinstance(self._source, bytes):
            return _OPTIONAL.search(self._source) is not None
        with self._source.open("rb") as file:
            return any(_OPTIONAL.search(block + file.peek(4)[:4]) for block in iter(partial(file.read, 1 << 22), b""))

    def scan_dpi(self, number: int) -> float | None:
        """Pixels to the inch of the page's largest picture, if it has one."""
        with self._page(number) as page:
            ranks, boxes, _ = read_pictures(objects := PageObjects(page.raw))
            return float(resolutions(objects, ranks[[extents(boxes).prod(axis=1).argmax()]])[0]) if len(ranks) else None

    def render(self, number: int, dpi: float, grey: bool = False) -> "Image":
        with self._page(number) as page:
            bitmap = page.render(scale=dpi / 72, grayscale=grey)
            try:
                return bitmap.to_pil().convert("L" if grey else "RGB")  # a copy, since the bitmap's memory goes
            finally:
                bitmap.close()

    @contextmanager
    def _page(self, number: int, pdf: pypdfium2.PdfDocument | None = None) -> Iterator[Any]:
        with _LOCK, self._page_errors(number):
            page = (self._pdf if pdf is None else pdf)[number - 1]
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
