"""What annotations and form fields show, which is not part of a page's text layer."""

import ctypes
import re
import textwrap
from collections.abc import Iterator
from string import punctuation
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
import pypdfium2.raw as raw

from ...content import USUAL_SIZE, Floats, Link
from ...document import Box
from ...geometry.arrays import transform_boxes
from ...text.links import is_safe_target
from ..syntax.file import PageSyntax
from .metadata import read_string
from .objects import display_frame
from .substitute_fonts import note_drawing

TICKED, UNTICKED = "☒", "☐"
LETTER_WIDTH = 0.5  # in font sizes: a field stores no positions, so words are spread by their length

_TICKS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
#: Their appearance shows the value alone, where a list box shows all its options.
_ONE_VALUE = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX)
_TEXTS = (*_ONE_VALUE, raw.FPDF_FORMFIELD_LISTBOX)

#: Their appearance may hold text, tick a box or cover something.
_PAINTED = (
    *(raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_WATERMARK, raw.FPDF_ANNOT_WIDGET),
    *(raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_LINE),
)
_READ = (*_PAINTED, raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_LINK)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_SHOWING = re.compile(r"[^(<\s]\s*[)>]\s*(?:Tj|'|\")|TJ|Do")

FieldWord = tuple[str, tuple[float, float, float, float]]


class Value(NamedTuple):
    """What a field or a note stores, which is read where it has no appearance to read."""

    box: Box
    words: list[FieldWord]
    #: Whether its appearance is among those that are painted.
    is_painted: bool = False
    #: Whether a later annotation lies over it.
    is_covered: bool = False


class Annotations(NamedTuple):
    values: list[Value]
    strikes: list[tuple[float, float, float, float]]
    #: The indices of those that are read by making their appearance part of the page.
    painted: set[int]
    links: list[Link]


def read_annotations(pdf: Any, form: Any, page: Any, syntax: PageSyntax, needs_appearances: bool) -> Annotations:
    found = Annotations([], [], set(), [])
    if not raw.FPDFPage_GetAnnotCount(page):
        return found
    to_display = display_frame(page, syntax.unit)
    for index, annotation in _each(page):
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        is_wanted = kind in _READ or index in syntax.dark_highlights
        if not is_wanted or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            continue
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            quads = _quads(annotation, to_display)
            found.strikes.extend((x0, (y0 + y1) / 2, x1, (y0 + y1) / 2) for x0, y0, x1, y1 in quads)
        elif kind == raw.FPDF_ANNOT_LINK:
            found.links.extend(_links(pdf, annotation, to_display))
        elif (text := _text(form, annotation, kind)) is None:
            found.painted.add(index)
            if index in syntax.covers:
                cover = _rectangle(annotation, to_display)
                found.values[:] = [_under(cover, value) for value in found.values]
        elif (is_painted := _shows_text(form, annotation, needs_appearances)) or text:
            raw.FPDFAnnot_GetFontSize(form, annotation, size := ctypes.c_float())
            box = _rectangle(annotation, to_display)
            words = _spread(text, box, size.value * syntax.unit if size.value > 0 else USUAL_SIZE) if text else ()
            found.values.append(Value(box, list(words), is_painted))
            found.painted.update([index] * is_painted)
    return found


def _under(cover: Box, value: Value) -> Value:
    """Marked as covered, if the middle of each of its words is."""
    middles = (((x0 + x1) / 2, (y0 + y1) / 2) for _, (x0, y0, x1, y1) in value.words)
    is_covered = value.words and all(cover.x0 < x < cover.x1 and cover.y0 < y < cover.y1 for x, y in middles)
    return value._replace(is_covered=True) if is_covered else value


def switch_off(page: Any, indices: frozenset[int]) -> None:
    """Keeps these annotations from being read or drawn."""
    for index, annotation in _each(page) if indices else ():
        if index in indices:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)


def flatten(page: Any, painted: set[int]) -> None:
    """Makes these annotations part of the page's content, which shows once the page is loaded again."""
    for index, annotation in _each(page):
        raw.FPDFAnnot_SetFlags(annotation, 0 if index in painted else raw.FPDF_ANNOT_FLAG_HIDDEN)
    bitmap, box = raw.FPDFBitmap_Create(1, 1, 0), raw.FS_RECTF()
    raw.FPDF_RenderPageBitmap(bitmap, page, 2, 2, 1, 1, 0, raw.FPDF_ANNOT)  # gives shapes the appearance that they lack
    raw.FPDFBitmap_Destroy(bitmap)
    note_drawing()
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


def _links(pdf: Any, annotation: Any, to_display: Floats) -> list[Link]:
    """A link that wraps has an area for each of its lines."""
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    if not (length := raw.FPDFAction_GetURIPath(pdf, action, None, 0)):
        return []
    raw.FPDFAction_GetURIPath(pdf, action, buffer := ctypes.create_string_buffer(length), length)
    # A target should be ASCII. Whatever else it holds keeps its bytes.
    target = quote(buffer.value.strip(), safe=punctuation)
    if not is_safe_target(target):
        return []
    return [Link(box, target) for box in list(_quads(annotation, to_display)) or [_rectangle(annotation, to_display)]]


def _rectangle(annotation: Any, to_display: Floats) -> Box:
    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    return Box(*transform_boxes(np.array([[rect.left, rect.bottom, rect.right, rect.top]]), to_display)[0].tolist())


def _quads(annotation: Any, to_display: Floats) -> Iterator[Box]:
    for n in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, n, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield Box(*transform_boxes(np.array([[min(xs), min(ys), max(xs), max(ys)]]), to_display)[0].tolist())


def _text(form: Any, annotation: Any, kind: int) -> str | None:
    """None if it is to be read from its appearance."""
    if kind == raw.FPDF_ANNOT_WIDGET and form and raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKS + _TEXTS:
        return _value(form, annotation)
    if kind == raw.FPDF_ANNOT_WIDGET and (state := read_string(raw.FPDFAnnot_GetStringValue, annotation, b"AS")):
        return UNTICKED if state == "Off" else TICKED
    if kind not in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT) or raw.FPDFAnnot_HasKey(annotation, b"AP"):
        return None
    return read_string(
        raw.FPDFAnnot_GetStringValue, annotation, b"V" if kind == raw.FPDF_ANNOT_WIDGET else b"Contents"
    ).strip()


def _shows_text(form: Any, annotation: Any, needs_appearances: bool) -> bool:
    """Whether a field's appearance is what viewers show. It may differ from the value, as 7.50% does from 0.075."""
    if not form or raw.FPDFAnnot_GetFormFieldType(form, annotation) not in _ONE_VALUE:
        return False
    if raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return False
    script = read_string(
        raw.FPDFAnnot_GetFormAdditionalActionJavaScript, form, annotation, raw.FPDF_ANNOT_AACTION_FORMAT
    )
    look = read_string(raw.FPDFAnnot_GetAP, annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL)
    return bool(script or not needs_appearances) and _SHOWING.search(look) is not None


def _value(form: Any, widget: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _TICKS:
        return TICKED if raw.FPDFAnnot_IsChecked(form, widget) else UNTICKED
    if raw.FPDFAnnot_GetFormFieldFlags(form, widget) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    # A choice stores a code, and shows the label that goes with it.
    options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
    chosen = [n for n in options if raw.FPDFAnnot_IsOptionSelected(form, widget, n)]
    labels = [read_string(raw.FPDFAnnot_GetOptionLabel, form, widget, n) for n in chosen]
    return ("\n".join(labels) or read_string(raw.FPDFAnnot_GetFormFieldValue, form, widget)).strip()


def _spread(value: str, box: Box, size: float) -> Iterator[FieldWord]:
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
