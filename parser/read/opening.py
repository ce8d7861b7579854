"""Opens a path or bytes as a PDF, an image or an office file, or says why it is none."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from ..errors import ParseError
from ..settings import Limits
from ..unchanged import CHANGED, unchanged
from .ocr_results.file import WordsFile
from .ocr_results.formats import is_ocr_file
from .office.kinds import is_markup, office_kind
from .pdf.file import PdfFile
from .syntax.objects import repaired

if TYPE_CHECKING:
    from .images import ImageFile
    from .poppler import PopplerFile

Source: TypeAlias = str | PathLike[str] | bytes
OpenFile: TypeAlias = "PdfFile | PopplerFile | ImageFile | WordsFile"

IMAGE_KINDS = "PNG, JPEG, HEIC, TIFF, BMP, WebP, JPEG 2000, GIF"
SAVED_ERROR_PAGE = "this is an HTML page, not a PDF or an image; a download may have saved an error page"
HEAD = 1024  # readers accept a PDF's signature anywhere in this many bytes


def name_of(source: Source) -> str:
    return "<bytes>" if isinstance(source, bytes | bytearray | memoryview) else str(source)


@contextmanager
def as_source(given: Source | IO[bytes], limits: Limits) -> Iterator[Source]:
    """An open file as its bytes, from its start if it can go back there. Errors meanwhile carry its name."""
    if isinstance(given, str | PathLike) or not hasattr(given, "read"):
        yield given
        return
    name = own if isinstance(own := getattr(given, "name", None), str) else "<file>"
    try:
        yield _read_whole(given, limits.file_bytes)
    except ParseError as error:
        raise ParseError(f"{name}: {str(error).removeprefix('<bytes>: ')}") from error


def _read_whole(file: Any, limit: int) -> bytes:
    content = bytearray()
    try:
        if not isinstance(file.read(0), bytes):
            raise ParseError('the file is open as text; open it with "rb"')
        if hasattr(file, "seekable") and file.seekable():
            file.seek(0)
        for block in iter(partial(file.read, 1 << 22), b""):
            content += block
            if len(content) > limit:
                raise ParseError(f"the file is past the limit of {limit:,} bytes in a file")
    except (OSError, ValueError) as error:  # it is closed, or open for writing
        raise ParseError(f"the file cannot be read: {error}") from error
    return bytes(content)


@contextmanager
def open_source(source: Source, password: str | None, limits: Limits) -> Iterator[OpenFile]:
    name = name_of(source)
    data = bytes(source) if isinstance(source, bytes | bytearray | memoryview) else Path(source)
    with unchanged(data, ParseError(f"{name}: {CHANGED}")), _open(data, name, password, limits) as file:
        yield file


@contextmanager
def _open(data: Path | bytes, name: str, password: str | None, limits: Limits) -> Iterator[OpenFile]:
    """The content decides what kind of file it is, not the name."""
    size, head, tail = _ends(data, name)
    if not size:
        raise ParseError(f"{name}: the file is empty")
    if size > limits.file_bytes:
        raise ParseError(f"{name}: {size:,} bytes is past the limit of {limits.file_bytes:,} bytes in a file")
    if isinstance(data, Path) and is_ocr_file(data):
        yield WordsFile(data, limits.pixels)
    elif _is_pdf(head, tail):
        with _open_pdf(data, name, password, whole=b"%%EOF" in tail) as pdf:
            yield pdf
    elif kind := office_kind(data, head):
        with _open_converted(data, name, kind == "html", password) as converted:
            yield converted
    else:
        with closing(_open_image(data, name, head, limits)) as image:
            yield image


def _is_pdf(head: bytes, tail: bytes) -> bool:
    """Poppler does without a sound start. A web page may speak of PDF's signature, and an archive may hold a PDF."""
    is_whole = b"startxref" in tail and b"%%EOF" in tail
    return not head.startswith(b"PK\x03\x04") and (is_whole or (b"%PDF-" in head and not is_markup(head)))


def _ends(data: Path | bytes, name: str) -> tuple[int, bytes, bytes]:
    """A file's size, with its first and last bytes."""
    if isinstance(data, bytes):
        return len(data), data[:HEAD], data[-HEAD:]
    try:
        if data.is_dir():
            raise ParseError(f"{name}: this is a folder, not a file")
        size = data.stat().st_size
        if not size:  # also a pipe, which would block on opening
            return 0, b"", b""
        with data.open("rb") as file:
            head = file.read(HEAD)
            file.seek(max(size - HEAD, 0))
            return size, head, file.read()
    except OSError as error:
        raise ParseError(f"{name}: {error.strerror or error}") from error


def _open_pdf(data: Path | bytes, name: str, password: str | None, whole: bool) -> "PdfFile | PopplerFile":
    try:
        return PdfFile(data, password)
    except ParseError as error:
        cause = str(error).removeprefix(f"{name}: ")
        if "password" in cause:
            raise
        from .poppler import open_with_poppler

        with suppress(ParseError):
            if copy := repaired(data, password):
                return PdfFile(data, password, copy)
        if second := open_with_poppler(data, password):
            return second
        raise ParseError(f"{name}: {cause if whole else 'the PDF is truncated: its end is missing'}") from error


def _open_converted(data: Path | bytes, name: str, is_html: bool, password: str | None) -> PdfFile:
    from .office.conversion import open_converted

    try:
        file = open_converted(data if isinstance(data, bytes) else data.read_bytes(), is_html, password)
    except ParseError as error:
        raise ParseError(f"{name}: {error}") from error
    file.name = name
    return file


def _open_image(data: Path | bytes, name: str, head: bytes, limits: Limits) -> "ImageFile":
    from PIL import UnidentifiedImageError

    from .images import ImageFile

    try:
        return ImageFile(data, limits.pixels)
    except UnidentifiedImageError as error:
        raise ParseError(f"{name}: {_describe(head)}") from error
    except ParseError as error:
        raise ParseError(f"{name}: {error}") from error


def _describe(head: bytes) -> str:
    if b"<html" in head.lower() or b"<!doctype html" in head.lower():
        return SAVED_ERROR_PAGE
    if head.startswith((b"\x89PNG", b"\xff\xd8", b"II*\0", b"MM\0*")) or head[4:11] == b"ftyphei":
        return "the image is damaged or truncated"
    if head.startswith(b"PK\x03\x04"):
        return "this is a ZIP archive, or an office file that is damaged or truncated"
    return f"this is not a PDF or an office file, nor an image in a format that can be read ({IMAGE_KINDS})"
