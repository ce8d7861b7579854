"""An open PDF. pdfium is not thread-safe even across documents, so every use of it here holds one lock."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pypdfium2
import pypdfium2.raw as raw

from ...content import PageContent
from ...document import Metadata
from ...errors import ParseError
from ...geometry.arrays import extents
from ...text.scripts import MEANINGLESS, non_ascii
from ..syntax.file import SyntaxFile
from ..syntax.resources import Finding
from .annotations import Annotations, flatten, read_annotations, switch_off
from .graphics import read_paths, read_pictures
from .metadata import page_label, read_metadata
from .objects import PageObjects
from .other_viewers import content_elsewhere
from .page import OCR_LAYER, read_content
from .substitute_fonts import note_drawing, reset_substitute_fonts
from .text_pictures import Seen, TextPicture, find_photographs, find_text_pictures, resolutions

if TYPE_CHECKING:
    from PIL.Image import Image

PAGES_PER_OPENING = 200  # pdfium keeps every font and stream that it has read until the file is closed
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class PdfFile:
    """Use it in a `with` block: left to the garbage collector, pdfium's objects would be closed outside the lock."""

    def __init__(self, source: Path | bytes, password: str | None = None, repaired: bytes | None = None) -> None:
        """`repaired` is read in place of a source that pdfium rejects, which is still searched for damage."""
        self.name = "<bytes>" if isinstance(source, bytes) else str(source)
        self._source, self._password = repaired or source, password
        #: The file once more, for pages whose annotations are made part of their content; and that content.
        self._flattened: pypdfium2.PdfDocument | None = None
        self._flattened_contents: set[int] = set()
        self._seen: Seen = {}
        #: What OCR has read in each picture.
        self.readings: dict[object, PageContent] = {}
        self._pages_read = 0
        #: What was left out when it was made of an office file.
        self.warnings: list[str] = []
        self.has_all_tags = False
        with _LOCK, ExitStack() as opened:
            self._pdf = self._open()
            opened.callback(self._close_documents)
            self._count = len(self._pdf)
            self.syntax = opened.enter_context(
                closing(SyntaxFile(source, password if repaired else self._password, self._count))
            )
            #: What is missing from the file as a whole.
            self.unread = [*filter(None, [content_elsewhere(self._pdf, self.syntax.is_portfolio)]), *self.syntax.damage]
            self._closing = opened.pop_all()

    def _open(self) -> pypdfium2.PdfDocument:
        # A file that has only an owner's password opens with none, and refuses any other.
        for password in dict.fromkeys([self._password, None]):
            try:
                pdf = pypdfium2.PdfDocument(self._source, password=password)
                break
            except pypdfium2.PdfiumError as error:
                if password is None or error.err_code != raw.FPDF_ERR_PASSWORD:
                    raise ParseError(f"{self.name}: {_cause(error, self._password)}") from error
        self._password = password
        if pdf.get_formtype() not in (raw.FORMTYPE_NONE, raw.FORMTYPE_XFA_FULL):
            pdf.init_forms()
        return pdf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with _LOCK:
            self._closing.close()

    def _close_documents(self) -> None:
        self._pdf.close()
        self._close_flattened()

    def _close_flattened(self) -> None:
        if self._flattened is not None:
            self._flattened.close()
        self._flattened, self._flattened_contents = None, set()

    def __len__(self) -> int:
        return self._count

    def size(self, number: int) -> tuple[float, float]:
        """Width and height of the page as displayed, in points."""
        with _LOCK, self._page_errors(number):
            (width, height), unit = self._pdf.get_page_size(number - 1), self.syntax.page(number).unit
            return width * unit, height * unit

    def content(self, number: int, for_ocr: bool = False) -> tuple[PageContent, list[TextPicture]]:
        """The page's text layer and graphics, and the areas that show text which the layer lacks."""
        content, pictures = self._content(number, for_ocr)
        is_doubtful = content.unmapped or Finding.STYLED_DIGITS in self.syntax.page(number).findings
        is_doubtful = is_doubtful or bool(MEANINGLESS.search(non_ascii(content.texts)))
        # The copy is written without what qpdf cannot read, of which pdfium may still read a part.
        if is_doubtful and not self.syntax.page(number).damage and self._with_named_glyphs is not None:
            return self._with_named_glyphs._content(number, for_ocr)
        return content, pictures

    @cached_property
    def _with_named_glyphs(self) -> "PdfFile | None":
        from ..syntax.glyph_names import with_named_glyphs

        copy = with_named_glyphs(self._source, self._password)
        if copy is None:
            return None
        file = self._closing.enter_context(PdfFile(copy))
        file.name, file.has_all_tags = self.name, self.has_all_tags
        return file if len(file) == len(self) else None

    def _content(self, number: int, for_ocr: bool) -> tuple[PageContent, list[TextPicture]]:
        self._pages_read += 1
        if self._pages_read % PAGES_PER_OPENING == 0:
            with _LOCK:
                fresh = self._open()
                self._close_documents()
                self._pdf = fresh
        with self._page(number) as page:
            syntax, form = self.syntax.page(number), self._pdf.formenv and self._pdf.formenv.raw
            annotations = read_annotations(self._pdf.raw, form, page.raw, syntax, self.syntax.needs_appearances)
            if not annotations.painted:
                return self._read(page, number, annotations, for_ocr)
            # Flattening writes into the page's content, and so into that of every page which shares it.
            if syntax.contents is None or syntax.contents & self._flattened_contents:
                self._close_flattened()
            if self._flattened is None:
                self._flattened = pypdfium2.PdfDocument(self._source, password=self._password)
            self._flattened_contents |= syntax.contents or set()
            with self._page(number, self._flattened) as copy:
                flatten(copy.raw, annotations.painted)
            with self._page(number, self._flattened) as copy:
                return self._read(copy, number, annotations, for_ocr)

    def _read(
        self, page: Any, number: int, annotations: Annotations, for_ocr: bool
    ) -> tuple[PageContent, list[TextPicture]]:
        syntax, is_tagged = self.syntax.page(number), bool(raw.FPDFCatalog_IsTagged(self._pdf.raw))
        objects = PageObjects(page.raw, syntax.unit)
        paths, pictures = read_paths(objects), read_pictures(objects)
        content = read_content(objects, paths, pictures, number, annotations, syntax.findings, is_tagged)
        content.outline, content.links = tuple(self._outline.get(number, ())), tuple(annotations.links)
        content.has_all_tags = self.has_all_tags
        is_digital = content.texts and content.reason != OCR_LAYER
        found = find_text_pictures(objects, paths, pictures, self._seen, for_ocr) if is_digital else []
        if is_digital and for_ocr and len(pictures.ranks):
            found += list(find_photographs(objects, pictures, found, self._seen))
        return content, found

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

    def scan_dpi(self, number: int) -> float | None:
        """Pixels to the inch of the page's largest picture, if it has one."""
        with self._page(number) as page:
            ranks, boxes = read_pictures(objects := PageObjects(page.raw, self.syntax.page(number).unit))
            return float(resolutions(objects, ranks[[extents(boxes).prod(axis=1).argmax()]])[0]) if len(ranks) else None

    def render(self, number: int, dpi: float, grey: bool = False) -> "Image":
        with self._page(number) as page:
            bitmap = page.render(scale=dpi / 72 * self.syntax.page(number).unit, grayscale=grey)
            note_drawing()
            try:
                return bitmap.to_pil().convert("L" if grey else "RGB")  # a copy, since the bitmap's memory goes
            finally:
                bitmap.close()

    @contextmanager
    def _page(self, number: int, pdf: pypdfium2.PdfDocument | None = None) -> Iterator[Any]:
        with _LOCK, self._page_errors(number):
            reset_substitute_fonts()
            page = (self._pdf if pdf is None else pdf)[number - 1]
            try:
                switch_off(page.raw, self.syntax.page(number).switched_off)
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
