"""The pages of a file, one at a time, as words and graphics or as pictures."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ..content import PageContent, context_of
from ..document import NoticeKind
from ..errors import ParseError, describe
from ..settings import Limits, Settings
from .models import detector_for
from .ocr_results.file import WordsFile
from .opening import OpenFile, Source, name_of, open_source
from .pages import page_image, read_page
from .pdf.file import PdfFile
from .poppler import PopplerFile

if TYPE_CHECKING:
    from PIL.Image import Image

SHARING_PAGES = 100  # past which a file's words share their strings
#: A page that cannot even be measured has the size of a letter.
UNREADABLE = PageContent(number=0, width=612, height=792, source="none", reason="it cannot be read")


def read_pages(
    source: Source,
    settings: Settings,
    before_page: Callable[[int], None] | None = None,
    progress: Callable[[int, int], None] = lambda read, total: None,
    already_read: Callable[[int], PageContent | None] = lambda number: None,
) -> Iterator[PageContent]:
    """A page that cannot be read comes with `error` set. If no page can be read, ParseError is raised at the end.

    If only some pages are asked for, others come with them as context.
    `before_page` is told each page's number first, and may fail that page by raising.
    `progress` is told how many of the pages that were asked for are read, and how many there are.
    `already_read` may give a page that `read_from_the_end` has read elsewhere.
    """
    name = name_of(source)
    with open_source(source, settings.password, settings.limits) as file:
        numbers = _chosen_pages(file, settings.pages, settings.limits, name)
        try:
            detector_for(settings)  # so that a missing model fails the file at once
        except ParseError as error:
            raise ParseError(f"{name}: {error}") from error
        failures, spellings = [], dict[str, str]()
        context = _context(file, numbers, settings)
        for number in sorted({*numbers, *context}):
            is_context = number in context
            progress(bisect_left(numbers, number), len(numbers))
            try:
                if before_page:
                    before_page(number)
                own = replace(settings, ocr="off", layout=None) if is_context else settings
                content = already_read(number) or read_page(file, number, own)
                content = replace(content, metadata=file.metadata) if isinstance(file, PdfFile) else content
            except Exception as error:  # one page's fault, in whichever library, must not cost the others
                content = replace(UNREADABLE, number=number, error=_cause(error, name))
                failures += [] if is_context else [content.error]
            if number == numbers[0] and isinstance(file, PdfFile | PopplerFile):
                for text in file.unread:
                    content = content.with_notice(NoticeKind.UNREAD, text)
                for text in file.warnings if isinstance(file, PdfFile) else ():
                    content = content.with_notice(NoticeKind.WARNING, text)
            if len(file) > SHARING_PAGES:
                content = replace(content, texts=list(map(spellings.setdefault, content.texts, content.texts)))
            yield replace(content, is_context=True) if is_context else content
        progress(len(numbers), len(numbers))
        if len(failures) == len(numbers):
            raise ParseError(f"{name}: {failures[0]}")


def read_from_the_end(source: Source, settings: Settings, take: Callable[[int], bool]) -> Iterator[PageContent]:
    """For another process's `read_pages`: each page that `take` agrees to. Any fault is raised."""
    with open_source(source, settings.password, settings.limits) as file:
        for number in filter(take, reversed(_chosen_pages(file, settings.pages, settings.limits, name_of(source)))):
            yield read_page(file, number, settings)


def page_images(
    source: Source,
    numbers: Iterable[int] | None = None,
    *,
    dpi: float = 96,
    password: str | None = None,
    limits: Limits = Limits(),  # noqa: B008 (immutable)
) -> Iterator["Image"]:
    """RGB pictures of the pages as displayed. An image file is reduced to a letter page's pixels at `dpi`."""
    name = name_of(source)
    with open_source(source, password, limits) as file:
        for number in range(1, len(file) + 1) if numbers is None else numbers:
            if not 1 <= number <= len(file):
                raise ParseError(f"{name}: there is no page {number}; the last is {len(file)}")
            try:
                image = page_image(file, number, dpi)
            except Exception as error:
                raise ParseError(f"{name}: page {number}: {_cause(error, name)}") from error
            yield image


def _chosen_pages(file: OpenFile, wanted: Collection[int] | None, limits: Limits, name: str) -> list[int]:
    count = len(file)
    if not count:
        raise ParseError(f"{name}: the file has no pages")
    asked = wanted if isinstance(wanted, range | None) else set(wanted)
    chosen = [number for number in range(1, count + 1) if asked is None or number in asked]
    if not chosen:
        raise ParseError(f"{name}: none of the pages asked for exists; the last is {count}")
    if len(chosen) > limits.pages:
        raise ParseError(f"{name}: {len(chosen):,} pages is past the limit of {limits.pages:,} pages in a file")
    return chosen


def _context(file: OpenFile, chosen: list[int], settings: Settings) -> set[int]:
    """The other pages that bear on the layout of the chosen ones. None is worth the time of OCR."""
    if len(chosen) == len(file) or settings.force_ocr or not isinstance(file, PdfFile | WordsFile):
        return set()
    return context_of(chosen, len(file)) - set(chosen)


def _cause(error: Exception, name: str) -> str:
    if isinstance(error, MemoryError):  # a batch tries again in a new process
        raise error
    return describe(error).removeprefix(f"{name}: ")
