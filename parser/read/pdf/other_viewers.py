"""Files whose content is not on their pages."""

from typing import Any

import pypdfium2
import pypdfium2.raw as raw

MOST_COVER_PAGES = 2


def content_elsewhere(pdf: pypdfium2.PdfDocument) -> str | None:
    if len(pdf) > MOST_COVER_PAGES:
        return None
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        return "the file is an XFA form, whose content is not on its pages: print it to PDF from Adobe Reader"
    if (count := pdf.count_attachments()) and _has_name(pdf, b"/Collection"):
        return (
            f"the file is a portfolio, whose content is in its {count} attached files: extract them, as with pdfdetach"
        )
    return None


def _has_name(pdf: pypdfium2.PdfDocument, name: bytes) -> bool:
    """pdfium has no call for the catalog's keys, but it saves dictionaries uncompressed."""

    class Search:
        tail, found = b"", False

        def write(self, block: Any) -> None:
            self.tail = self.tail[-len(name) :] + bytes(block)
            self.found |= name in self.tail

    pdf.save(search := Search())  # type: ignore[arg-type]
    return search.found
