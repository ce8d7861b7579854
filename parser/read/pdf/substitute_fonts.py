"""Keeps pdfium's stand-ins for fonts that are not embedded from carrying one page's settings over to the next.

They are two variable fonts, shared by the whole process. Drawing a glyph sets their weight and width, and every later
glyph is measured in that setting, whichever file it is from. So before a page is read, we draw a glyph of our own.
"""

from itertools import cycle

import pypdfium2.raw as raw

_SANS, _SERIF = 32, 34  # flags of a font's descriptor
_FONT = (
    "<</Subtype/Type1/BaseFont/Absent{0}/FirstChar 110/Widths[{1}]"
    "/FontDescriptor<</Flags {0}/StemV 80/ItalicAngle 0/Ascent 750/Descent -250/CapHeight 700>>>>"
)
_CONTENT = "BT /A 1 Tf (n) Tj /B 1 Tf (n) Tj ET"
_PDF = f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 2 2]/Contents 4 0 R
/Resources<</Font<</A{_FONT.format(_SANS, 500)}/B{_FONT.format(_SERIF, 450)}>>>>>> endobj
4 0 obj <</Length {len(_CONTENT)}>> stream
{_CONTENT}
endstream endobj
trailer <</Root 1 0 R>>
""".encode()
#: pdfium does not draw a glyph again at a size that it has kept for a file that is still open.
_SCALES = cycle(range(10_000, 200_000, 4))

_are_changed = True


def note_drawing() -> None:
    global _are_changed
    _are_changed = True


def reset_substitute_fonts() -> None:
    """The caller holds pdfium's lock."""
    global _are_changed
    if not _are_changed:
        return
    pdf = raw.FPDF_LoadMemDocument(_PDF, len(_PDF), None)
    page, bitmap, scale = raw.FPDF_LoadPage(pdf, 0), raw.FPDFBitmap_Create(40, 40, 0), next(_SCALES) / 10_000
    matrix, clip = raw.FS_MATRIX(scale, 0, 0, scale, 0, 0), raw.FS_RECTF(0, 0, 40, 40)
    raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, matrix, clip, 0)
    raw.FPDFBitmap_Destroy(bitmap)
    raw.FPDF_ClosePage(page)
    raw.FPDF_CloseDocument(pdf)
    _are_changed = False
