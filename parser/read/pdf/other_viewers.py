"""Files whose content is not on their pages."""

import pypdfium2
import pypdfium2.raw as raw

MOST_COVER_PAGES = 2


def content_elsewhere(pdf: pypdfium2.PdfDocument, is_portfolio: bool) -> str | None:
    if len(pdf) > MOST_COVER_PAGES:
        return None
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        return "the file is an XFA form, whose content is not on its pages: print it to PDF from Adobe Reader"
    if is_portfolio and (count := pdf.count_attachments()):
        return (
            f"the file is a portfolio, whose content is in its {count} attached files: extract them, as with pdfdetach"
        )
    return None
