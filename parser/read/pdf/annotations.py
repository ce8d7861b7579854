"""What annotations and form fields show, which is not part of a page's text layer."""

import ctypes
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw

from ...content import USUAL_SIZE, Floats
from ...geometry.arrays import transform_boxes
from .objects import display_frame

TICKED, UNTICKED = "☒", "☐"
LETTER_WIDTH = 0.5  # in font sizes: a field stores no positions, so words are spread by their length

_TICKS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TEXTS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)

#: Their appearance may hold text, tick a box or cover something.
_PAINTED = (
    *(raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_WIDGET),
    *(raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_LINE),
)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW

FieldWord = tuple[str, tuple[float, float, float, float]]


class Annotations(NamedTuple):
    #: Of values and of notes that have no appearance to read.
    words: list[FieldWord]
    strikes: list[tuple[float, float, float, float]]
    #: The indices of those that are read by making their appearance part of the page.
    painted: list[int]


def read_annotations(form: Any, page: Any) -> Annotations:
    found, to_display = Annotations([], [], []), display_frame(page)
    for index, annotation in _each(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind not in (*_PAINTED, raw.FPDF_ANNOT_STRIKEOUT) or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            continue
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes.extend(_strikes(annotation, to_display))
        elif (text := _text(form, annotation, kind)) is None:
            found.painted.append(index)
        elif text:
            rect, size = raw.FS_RECTF(), ctypes.c_float()
            raw.FPDFAnnot_GetRect(annotation, rect)
            raw.FPDFAnnot_GetFontSize(form, annotation, size)
            box = transform_boxes(np.array([[rect.left, rect.bottom, rect.right, rect.top]]), to_display)
            found.words.extend(_spread(text, box[0].tolist(), size.value if size.value > 0 else USUAL_SIZE))
    return found


def flatten(page: Any, painted: list[int]) -> None:
    """Makes these annotations part of the page's content, which shows once the page is loaded again."""
    for index, annotation in _each(page):
        raw.FPDFAnnot_SetFlags(annotation, 0 if index in painted else raw.FPDF_ANNOT_FLAG_HIDDEN)
    bitmap, box = raw.FPDFBitmap_Create(1, 1, 0), raw.FS_RECTF()
    raw.FPDF_RenderPageBitmap(bitmap, page, 2, 2, 1, 1, 0, raw.FPDF_ANNOT)  # gives shapes the appearance that they lack
    raw.FPDFBitmap_Destroy(bitmap)
    raw.FPDF_GetPageBoundingBox(page, box)
    for set_box in raw.FPDFPage_SetMediaBox, raw.FPDFPage_SetCropBox:  # flattening knows nothing of inherited boxes
        set_box(page, box.left, box.bottom, box.right, box.top)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _each(page: Any) -> Iterator[tuple[int, Any]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield index, annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _strikes(annotation: Any, to_display: Floats) -> Iterator[tuple[float, float, float, float]]:
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, n, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        x0, y0, x1, y1 = transform_boxes(np.array([[min(xs), min(ys), max(xs), max(ys)]]), to_display)[0].tolist()
        yield x0, (y0 + y1) / 2, x1, (y0 + y1) / 2


def _text(form: Any, annotation: Any, kind: int) -> str | None:
    """None if it is to be read from its appearance."""
    if kind == raw.FPDF_ANNOT_WIDGET and form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKS + _TEXTS:
        return _value(form, annotation)
    if kind == raw.FPDF_ANNOT_WIDGET and (state := _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS")):
        return UNTICKED if state == "Off" else TICKED
    if kind not in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT) or raw.FPDFAnnot_HasKey(annotation, b"AP"):
        return None
    return _string(
        raw.FPDFAnnot_GetStringValue, annotation, b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
    ).strip()


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKS:
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    # A choice stores a code, and shows the label that goes with it.
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n)]
    labels = [_string(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen]
    return ("\n".join(labels) or _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)).strip()


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = (ctypes.c_ushort * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _spread(value: str, box: list[float], size: float) -> Iterator[FieldWord]:
    x0, y0, x1, y1 = box
    if x1 <= x0 or y1 <= y0:
        return
    size = min(size, y1 - y0)
    lines = [line for line in value.splitlines() if line.strip()]
    is_tall = y1 - y0 >= 2.4 * size
    if is_tall:
        room = max(int((x1 - x0) / (LETTER_WIDTH * size)), 1)
        lines = [part for line in lines for part in textwrap.wrap(line, room, break_long_words=False)]
    pitch = min(1.15 * size, (y1 - y0) / len(lines))
    size = min(size, pitch)
    top = y0 if is_tall else (y0 + y1 - pitch * len(lines) + pitch - size) / 2
    for row, line in enumerate(lines):
        letter, x = min(LETTER_WIDTH * size, (x1 - x0) / len(line)), x0
        for word in line.split():
            yield word, (x, top + row * pitch, x + letter * len(word), top + row * pitch + size)
            x += letter * (len(word) + 0.6)
