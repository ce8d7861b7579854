"""Reads one page, from its text layer or from its picture."""

from typing import TYPE_CHECKING

from ..content import PageContent
from ..errors import ParseError
from ..settings import Settings
from .opening import OpenFile
from .pdf import PdfFile
from .poppler import PopplerFile

if TYPE_CHECKING:
    from PIL.Image import Image

OCR_DPI = 300
MAX_PIXELS = 36_000_000  # larger pages are drawn at a lower resolution; this is A2 at 300 dpi
LETTER_AREA = 8.5 * 11  # square inches


def read_page(file: OpenFile, number: int, settings: Settings) -> PageContent:
    if isinstance(file, PdfFile):
        content = file.content(number)
        if not content.texts and len(content.pictures) or settings.force_ocr:
            content = _read_picture(file, number, "the page has no text", settings)
    else:
        content = _read_picture(file, number, "the file is an image", settings)
    if len(content.texts) > settings.limits.words:
        raise ParseError(f"{len(content.texts):,} words is past the limit of {settings.limits.words:,} words on a page")
    return content


def page_image(file: OpenFile, number: int, dpi: float) -> "Image":
    if isinstance(file, PdfFile | PopplerFile):
        return _render(file, number, dpi, grey=False)
    return file.image(number, min(int(LETTER_AREA * dpi**2), MAX_PIXELS))[0]


def _render(file: PdfFile | PopplerFile, number: int, dpi: float, grey: bool) -> "Image":
    width, height = file.size(number)
    return file.render(number, min(dpi, 72 * (MAX_PIXELS / (width * height)) ** 0.5), grey=grey)


def _read_picture(file: OpenFile, number: int, reason: str, settings: Settings) -> PageContent:
    import numpy as np

    from ..ocr.tesseract import Tesseract

    size: tuple[float, float]
    if isinstance(file, PdfFile | PopplerFile):
        image, size = _render(file, number, OCR_DPI, grey=True), file.size(number)
    else:
        image, size = file.image(number, MAX_PIXELS, grey=True)
    if settings.ocr == "off":
        return PageContent(number=number, width=size[0], height=size[1], source="none", reason="OCR is off")
    words = [word for line in Tesseract("eng").read(image) for word in line]
    return PageContent(
        number=number,
        width=size[0],
        height=size[1],
        texts=[word.text for word in words],
        boxes=np.array([word.box for word in words], dtype=float).reshape(-1, 4) * size[0] / image.width,
        confidences=np.array([word.confidence for word in words]),
        source="tesseract",
        reason=reason,
    )
