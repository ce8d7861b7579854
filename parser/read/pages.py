"""Reads one page, from its text layer or from its picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..content import PageContent
from ..document import NoticeKind
from ..errors import ParseError
from ..formulas.find import with_formulas
from ..geometry.arrays import extents, picture_share
from ..ocr.protocol import Unavailable
from ..settings import Settings
from .hidden_text import with_hidden_text_noted
from .models import find_regions
from .ocr_decision import Doubt, doubt_text_layer, ocr_is_better
from .ocr_results.file import WordsFile
from .opening import OpenFile
from .pdf.file import PdfFile
from .pdf.graphics import THIN
from .pdf.page import SCAN_COVER
from .pdf.text_pictures import MAX_PIXELS, TextPicture, limited_dpi
from .poppler import PopplerFile
from .unknown_glyphs import with_unknown_glyphs_read

if TYPE_CHECKING:
    from PIL.Image import Image

    from .images import ImageFile

OCR_DPI = 250  # for a page that has no resolution of its own
SCAN_DPI = (36, 400)  # a scan is drawn pixel for pixel, within these bounds
DETECTOR_DPI = 144
SHEET_PIXELS = 160_000_000  # for a large sheet with small type; A0 at 300 dpi has 140 million
ICON, MOST_ORNAMENTS = 12, 8  # points a side, and on a page
LETTER_AREA = 8.5 * 11  # square inches


def read_page(file: OpenFile, number: int, settings: Settings) -> PageContent:
    if isinstance(file, PdfFile):
        layer, pictures = file.content(number, for_ocr=settings.ocr != "off")
        content = with_hidden_text_noted(_read_pdf_page(file, layer, pictures, settings), layer, settings.hidden_text)
        content = with_formulas(content) if content.source == "text-layer" else content
        content = replace(content, links=layer.links, label=file.label(number))
    elif isinstance(file, WordsFile):
        content = file.pages[number - 1]
    else:
        why = "pdfium rejects the file, so Poppler drew it" if isinstance(file, PopplerFile) else "the file is an image"
        content = _read_picture(file, number, why, settings)
    if isinstance(file, PdfFile | PopplerFile):
        is_by_ocr = settings.ocr != "off" and (content.source != "text-layer" or content.confidences is not None)
        for damage in file.syntax.damage_of(number, with_jpegs=is_by_ocr):
            content = content.with_notice(NoticeKind.UNREAD, damage)
    elif not isinstance(file, WordsFile) and file.is_damaged:
        content = content.with_notice(NoticeKind.UNREAD, "the image is damaged, so text may be missing or wrong")
    if len(content.texts) > settings.limits.words:
        raise ParseError(f"{len(content.texts):,} words is past the limit of {settings.limits.words:,} words on a page")
    if settings.layout is not None and content.source == "text-layer":
        image = page_image(file, number, DETECTOR_DPI)
        return replace(content, regions=find_regions(image, lambda box: box * (content.width / image.width), settings))
    return content


def page_image(file: OpenFile, number: int, dpi: float) -> "Image":
    if isinstance(file, PdfFile | PopplerFile):
        return _render(file, number, dpi, grey=False)
    return file.image(number, min(int(LETTER_AREA * dpi**2), MAX_PIXELS))[0]


def _read_pdf_page(file: PdfFile, layer: PageContent, pictures: list[TextPicture], settings: Settings) -> PageContent:
    number = layer.number
    doubt = Doubt("OCR was asked for") if settings.force_ocr else doubt_text_layer(layer)
    if doubt is None:
        return _with_text_pictures(file, layer, pictures, settings)
    dpi = _scan_dpi(file, layer)
    if settings.force_ocr or not layer.texts:
        is_blank = not (len(layer.pictures) or len(layer.drawings) or len(layer.fills) or len(layer.rulings))
        left_out = [] if settings.force_ocr else _ornaments(layer)
        scan = _read_picture(file, number, doubt.reason, settings, dpi, left_out)
        return replace(scan, notices=layer.notices + (() if is_blank and settings.ocr == "off" else scan.notices))
    # A slide on a photograph has few words too, but no text in its picture.
    has_more = doubt.garbled or pictures
    if settings.ocr == "off":
        kind = NoticeKind.LEFT_OUT if has_more else NoticeKind.WARNING
        return layer.with_notice(kind, f"{doubt.reason}, but OCR is off")
    try:
        scan = _read_picture(file, number, doubt.reason, settings, dpi)
    except Unavailable as error:
        # Pictures and odd words are common in digital files, and those must parse where no engine is installed.
        kind = NoticeKind.UNREAD if has_more else NoticeKind.WARNING
        return layer.with_notice(kind, f"it seems that {doubt.reason}; {error}")
    if ocr_is_better(layer, scan, doubt):
        return replace(scan, notices=layer.notices + scan.notices)
    return _with_text_pictures(file, layer, pictures, settings)


def _ornaments(layer: PageContent) -> list[list[float]]:
    """A few rules and icons, if the page has nothing else. They are not read on a page that has text either."""
    shapes = (np.vstack([layer.rulings, layer.pictures]) + np.array([-THIN, -THIN, THIN, THIN])).tolist()
    has_more = len(layer.drawings) or len(layer.fills) or extents(layer.pictures).max(initial=0) > ICON
    return [] if has_more or len(shapes) > MOST_ORNAMENTS else shapes


def _with_text_pictures(
    file: PdfFile, page: PageContent, pictures: list[TextPicture], settings: Settings
) -> PageContent:
    page = with_unknown_glyphs_read(file, page, settings)
    for picture in pictures:
        what = f"text {'drawn as outlines' if picture.kind == 'outlines' else 'in a picture'}"
        if picture.pixels is None:
            page = page.with_notice(NoticeKind.LEFT_OUT, f"{what} is not read, as OCR is off", picture.box)
            continue
        from .picture_words import read_picture, with_picture_words

        try:
            if (key := hash(picture.pixels.tobytes())) not in file.readings:
                file.readings[key] = read_picture(picture, settings)
        except Unavailable as error:
            page = page.with_notice(NoticeKind.UNREAD, f"{what} is not read: {error}", picture.box)
        else:
            page = with_picture_words(page, picture, file.readings[key])
    return page


def _scan_dpi(file: PdfFile, layer: PageContent) -> float:
    """Drawing a scan at another resolution than its own only blurs it. Text or shapes on top of it need their own."""
    if len(layer.pictures) != 1 or len(layer.drawings) or picture_share(layer) < SCAN_COVER:
        return OCR_DPI
    own = file.scan_dpi(layer.number) or OCR_DPI
    return min(max(own, 150 if layer.texts else SCAN_DPI[0]), SCAN_DPI[1]) * (1 - 1e-5)  # pixel counts are rounded up


def _render(file: PdfFile | PopplerFile, number: int, dpi: float, grey: bool, most: int = MAX_PIXELS) -> "Image":
    return file.render(number, limited_dpi(file.size(number), dpi, most), grey=grey)


def _read_picture(
    file: "PdfFile | PopplerFile | ImageFile",
    number: int,
    reason: str,
    settings: Settings,
    dpi: float = OCR_DPI,
    left_out: Sequence[list[float]] = (),
) -> PageContent:
    def drawn(most: int) -> tuple["Image", tuple[float, float]]:
        if not isinstance(file, PdfFile | PopplerFile):
            return file.image(number, most, grey=True)
        image, size = _render(file, number, dpi, True, most), file.size(number)
        for box in left_out:
            x0, y0, x1, y1 = (round(side * image.width / size[0]) for side in box)
            image.paste(255, (x0, y0, x1, y1))
        return image, size

    if settings.ocr == "off":
        unread = f"{reason}, but OCR is off"
        width, height = file.size(number) if isinstance(file, PdfFile | PopplerFile) else drawn(MAX_PIXELS)[1]
        page = PageContent(number=number, width=width, height=height, source="none", reason=unread)
        return page.with_notice(NoticeKind.LEFT_OUT, unread)
    from .scan import pixels_wanted, read_photograph

    image, size = drawn(MAX_PIXELS)
    if image.width * image.height > 0.99 * MAX_PIXELS and (wanted := pixels_wanted(image)) > 1.1 * MAX_PIXELS:
        image, size = drawn(min(wanted, SHEET_PIXELS))
    return read_photograph(image, size, number, reason, settings)
