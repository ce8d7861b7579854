"""Telling an office file or a web page by its content."""

import io
import re
import zipfile
from pathlib import Path, PurePath
from typing import Literal

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
SUFFIXES = (
    *(".docx", ".docm", ".dotx", ".doc", ".odt", ".ott", ".fodt", ".rtf"),
    *(".pptx", ".pptm", ".ppsx", ".ppt", ".pps", ".odp", ".fodp"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods"),
    *HTML_SUFFIXES,
)
_MARKUP = re.compile(
    rb"\W*?(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|h[1-6]|p|div|table|[ou]l)\b"
)
_PARTS = ("word/", "ppt/", "xl/")


def office_kind(data: Path | bytes, head: bytes) -> Literal["office", "html"] | None:
    """A web page under the name of a PDF or an image is what a failed download leaves, and is no document."""
    if head.startswith((b"\xd0\xcf\x11\xe0", b"{\\rtf")) or b"<office:document" in head:
        return "office"
    if head.startswith(b"PK\x03\x04"):
        return "office" if _is_office_archive(data) else None
    suffix = PurePath(data).suffix.lower() if isinstance(data, Path) else ""
    is_named = suffix in HTML_SUFFIXES and not head.startswith((b"\x89PNG", b"\xff\xd8"))
    return "html" if is_named or (suffix in ("", *SUFFIXES) and is_markup(head)) else None


def is_markup(head: bytes) -> bool:
    return bool(_MARKUP.match(head.replace(b"\0", b"").lower()))


def _is_office_archive(data: Path | bytes) -> bool:
    try:
        with zipfile.ZipFile(data if isinstance(data, Path) else io.BytesIO(data)) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False
    return any(name.startswith(_PARTS) for name in names) or {"content.xml", "META-INF/manifest.xml"} <= set(names)
