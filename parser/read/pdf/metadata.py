"""What a PDF says about itself: its title, author, dates, language, outline and page labels."""

import ctypes
import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, timezone
from itertools import islice
from typing import Any

import pypdfium2
import pypdfium2.raw as raw

from ...document import Bookmark, Metadata

MOST_BOOKMARKS = 20_000
_DATE = re.compile(
    r"(?:D:)?(\d{4})(\d\d)?(\d\d)?(?:(\d\d)(\d\d)?(\d\d)?)?(?:(Z)[0']*|([-+])(\d\d)['’:]?(?:(\d\d)'?)?)?'?"
)


def read_metadata(pdf: pypdfium2.PdfDocument) -> Metadata:
    title, author, subject, keywords, created, modified = (
        read_string(raw.FPDF_GetMetaText, pdf.raw, key).strip()
        for key in (b"Title", b"Author", b"Subject", b"Keywords", b"CreationDate", b"ModDate")
    )
    return Metadata(
        title=title or None,
        author=author or None,
        subject=subject or None,
        keywords=keywords or None,
        created=iso_date(created),
        modified=iso_date(modified),
        language=read_string(raw.FPDFCatalog_GetLanguage, pdf.raw).strip() or None,
        outline=tuple(_outline(pdf)),
    )


def page_label(pdf: pypdfium2.PdfDocument, number: int) -> str | None:
    return read_string(raw.FPDF_GetPageLabel, pdf.raw, number - 1) or None


def read_string(getter: Callable[..., int], *arguments: Any) -> str:
    """From one of pdfium's functions that fill a buffer with UTF-16."""
    buffer = (ctypes.c_ushort * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def iso_date(text: str) -> str | None:
    """A PDF date in ISO 8601, no more exact than the file gives it. None if it is no date."""
    if not (match := _DATE.fullmatch(text)):
        return None
    year, month, day, hour, minute, second, utc, sign, hours, minutes = match.groups()
    try:
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        zone = timezone(-offset if sign == "-" else offset) if utc or sign else None
        date = datetime(int(year), int(month or 1), int(day or 1), tzinfo=zone)
        moment = date.replace(hour=int(hour or 0), minute=int(minute or 0), second=int(second or 0))
    except ValueError:
        return None
    return moment.isoformat() if hour else "-".join(filter(None, (year, month, day)))


def _outline(pdf: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    for bookmark in islice(pdf.get_toc(), MOST_BOOKMARKS):
        # pdfium takes the page of an action that opens another file for a page of this one.
        action = raw.FPDFBookmark_GetAction(bookmark)
        leads_away = action and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO
        index = place.get_index() if not leads_away and (place := bookmark.get_dest()) else None
        title = read_string(raw.FPDFBookmark_GetTitle, bookmark)
        yield Bookmark(title, bookmark.level + 1, None if index is None else index + 1)
