"""The values of form fields, which are not part of a page's text layer."""

import ctypes
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ...content import USUAL_SIZE, Floats
from ...geometry.arrays import transform_boxes

TICKED, UNTICKED = "☒", "☐"
LETTER_WIDTH = 0.5  # in font sizes: a field stores no positions, so words are spread by their length

_TICKS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TEXTS = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)

FieldWord = tuple[str, tuple[float, float, float, float]]


def read_fields(form: Any, page: Any, to_display: Floats) -> list[FieldWord]:
    words: list[FieldWord] = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        widget = raw.FPDFPage_GetAnnot(page, index)
        try:
            shown = not raw.FPDFAnnot_GetFlags(widget) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW)
            if raw.FPDFAnnot_GetSubtype(widget) == raw.FPDF_ANNOT_WIDGET and shown and (value := _value(form, widget)):
                rect, size = raw.FS_RECTF(), ctypes.c_float()
                raw.FPDFAnnot_GetRect(widget, rect)
                raw.FPDFAnnot_GetFontSize(form, widget, size)
                box = transform_boxes(np.array([[rect.left, rect.bottom, rect.right, rect.top]]), to_display)
                words += _spread(value, box[0].tolist(), size.value if size.value > 0 else USUAL_SIZE)
        finally:
            raw.FPDFPage_CloseAnnot(widget)
    return words


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKS:
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if kind not in _TEXTS or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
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
