"""An office file or a web page as an open PDF."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ...errors import ParseError
from ..pdf.file import PdfFile
from .libreoffice import LIBREOFFICE
from .links import without_links
from .sheets import Sheet, text_document

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le"), b"manifest:encryption-data"


def open_converted(content: bytes, is_html: bool, password: str | None) -> PdfFile:
    """Its errors do not name the file."""
    answer: dict[str, Any]
    if is_html:
        from .web_page import plain_page

        page, title = plain_page(content)
        answer = LIBREOFFICE.convert(page, None, "HTML (StarWriter)") | {"metadata": {"title": title}}
    else:
        answer = LIBREOFFICE.convert(without_links(content), password)
    sheets, about = msgspec.convert(answer.get("sheets", ()), list[Sheet]), answer.get("metadata", {})
    if "sheets" in answer:
        answer = LIBREOFFICE.convert(text_document(sheets), None, "OpenDocument Text Flat XML")
    if "pdf" not in answer:
        raise ParseError(_cause(content, password))
    file = PdfFile(answer["pdf"])
    # The PDF's own dates are those of the conversion.
    file.metadata = replace(file.metadata, **{"created": None, "modified": None} | about)
    file.warnings = [f"the charts and objects of the sheet {own.name!r} are left out" for own in sheets if own.objects]
    file.has_all_tags = answer["is_text"]  # slides have no tags for their tables
    return file


def _cause(content: bytes, password: str | None) -> str:
    if any(sign in content for sign in _ENCRYPTED):
        return "the file is encrypted, and " + (
            "the password is wrong" if password else "needs a password (--password)"
        )
    return "LibreOffice cannot open it: it is damaged, encrypted, or no document, presentation or workbook"
