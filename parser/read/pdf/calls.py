"""Calling pdfium many times cheaply.

pypdfium2's bindings build a typed pointer object for every argument and result, which costs more than the call.
These take plain integers and are run over whole arrays: by bulk.c if it is compiled, and else through ctypes.
"""

import ctypes
from collections.abc import Callable, Iterable
from contextlib import suppress
from ctypes import c_char_p, c_double, c_float, c_int, c_uint, c_ulong, c_void_p
from importlib import import_module
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import ArrayLike, NDArray

from ...content import Floats

Handles = NDArray[np.int64]

compiled: Any = None
with suppress(ImportError):
    compiled = import_module(".bulk", __package__).each

#: The signatures that bulk.c knows, in its order: the result, what follows the handle, and how many outputs.
_SHAPES = [
    *[(c_int, None, 0), (c_void_p, None, 0), (c_int, c_int, 0), (c_void_p, c_int, 0), (c_void_p, c_ulong, 0)],
    *[(c_int, c_void_p, 0), *[(c_int, index, outputs) for index in (None, c_int) for outputs in (1, 2, 4)]],
]
_NO_INDEX = np.zeros(1, np.int64)


def bind(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    # PYFUNCTYPE keeps the GIL: these calls are shorter than releasing it.
    return ctypes.PYFUNCTYPE(result, *arguments)(address(getattr(raw, name)))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


class Function:
    """It takes a handle and perhaps an index. Either may be an array, for as many calls."""

    def __init__(self, name: str, result: Any, index: Any = None, outputs: int = 0) -> None:
        self.once = bind(name, result, c_void_p, *[index] * bool(index), *[c_void_p] * outputs)
        self._address, self._shape = address(getattr(raw, name)), _SHAPES.index((result, index, outputs))
        self._inputs, self._outputs = 1 + bool(index), outputs

    def __call__(self, handles: ArrayLike, indices: ArrayLike = _NO_INDEX) -> Any:
        return self._run(handles, indices, (), np.int64)

    def _run(self, handles: ArrayLike, indices: ArrayLike, row: tuple[int, ...], number: Any) -> NDArray[Any]:
        own, given = np.ascontiguousarray(handles, np.int64), np.ascontiguousarray(indices, np.int64)
        out = np.zeros((len(given) if len(own) == 1 else len(own), *row), number)
        if compiled:
            compiled(self._address, self._shape, own, given, out, out.itemsize if row else 0)
        elif len(out):
            inputs: list[Iterable[int]] = [
                repeat(a.item(), len(out)) if len(a) == 1 else a.tolist() for a in (own, given)
            ]
            start, end = out.ctypes.data, out.ctypes.data + out.nbytes
            outputs = [range(start + n * out.itemsize, end, out.strides[0]) for n in range(self._outputs)]
            results = [result or 0 for result in map(self.once, *inputs[: self._inputs], *outputs)]
            return out if row else np.array(results, np.int64)
        return out


class Getter(Function):
    """It writes `width` numbers, through one pointer to a structure or through a pointer to each."""

    def __init__(self, name: str, index: Any, number: Any, width: int, outputs: int) -> None:
        super().__init__(name, c_int, index, outputs)
        self._row, self._number = (width,), np.dtype(number)

    def __call__(self, handles: ArrayLike, indices: ArrayLike = _NO_INDEX) -> Floats:
        """A row for each call; zeros where pdfium has no answer, or where a damaged file makes it overflow."""
        rows = self._run(handles, indices, self._row, self._number).astype(np.float64, copy=False)
        return rows if (is_finite := np.isfinite(rows)).all() else np.where(is_finite, rows, 0)


def ranges(counts: NDArray[Any]) -> Handles:
    """From 0 to each count, one after another."""
    return np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)


# Of a text page, by a character's index.
char_codes = Function("FPDFText_GetUnicode", c_int, c_int)
char_objects = Function("FPDFText_GetTextObject", c_void_p, c_int)
chars_unmapped = Function("FPDFText_HasUnicodeMapError", c_int, c_int)
chars_hyphen = Function("FPDFText_IsHyphen", c_int, c_int)
char_size = bind("FPDFText_GetFontSize", c_double, c_void_p, c_int)
char_origins = Getter("FPDFText_GetCharOrigin", c_int, c_double, 2, 2)
char_cells = Getter("FPDFText_GetLooseCharBox", c_int, c_float, 4, 1)  # left, top, right, bottom
char_ink = Getter("FPDFText_GetCharBox", c_int, c_double, 4, 4)  # left, right, bottom, top
char_matrices = Getter("FPDFText_GetMatrix", c_int, c_float, 6, 1)
# Of pages, forms and their objects.
page_objects = Function("FPDFPage_GetObject", c_void_p, c_int)
page_object_count = bind("FPDFPage_CountObjects", c_int, c_void_p)
form_objects = Function("FPDFFormObj_GetObject", c_void_p, c_ulong)
form_object_count = bind("FPDFFormObj_CountObjects", c_int, c_void_p)
object_types = Function("FPDFPageObj_GetType", c_int)
object_fonts = Function("FPDFTextObj_GetFont", c_void_p)
render_modes = Function("FPDFTextObj_GetTextRenderMode", c_int)
set_active = Function("FPDFPageObj_SetIsActive", c_int, c_int)
are_translucent = Function("FPDFPageObj_HasTransparency", c_int)
object_bounds = Getter("FPDFPageObj_GetBounds", None, c_float, 4, 4)  # left, bottom, right, top
object_matrices = Getter("FPDFPageObj_GetMatrix", None, c_float, 6, 1)
fill_colours = Getter("FPDFPageObj_GetFillColor", None, c_uint, 4, 4)
stroke_colours = Getter("FPDFPageObj_GetStrokeColor", None, c_uint, 4, 4)
# Of paths.
draw_modes = Getter("FPDFPath_GetDrawMode", None, c_int, 2, 2)  # filled, stroked
segment_counts = Function("FPDFPath_CountSegments", c_int)
path_segments = Function("FPDFPath_GetPathSegment", c_void_p, c_int)
segment_types = Function("FPDFPathSegment_GetType", c_int)
segment_points = Getter("FPDFPathSegment_GetPoint", None, c_float, 2, 2)
object_clips = Function("FPDFPageObj_GetClipPath", c_void_p)
clip_path_counts = Function("FPDFClipPath_CountPaths", c_int)
clip_segment_count = bind("FPDFClipPath_CountPathSegments", c_int, c_void_p, c_int)
clip_segment = bind("FPDFClipPath_GetPathSegment", c_void_p, c_void_p, c_int, c_int)
# Of marked content.
mark_counts = Function("FPDFPageObj_CountMarks", c_int)
object_marks = Function("FPDFPageObj_GetMark", c_void_p, c_ulong)
mark_value_types = Function("FPDFPageObjMark_GetParamValueType", c_int, c_void_p)
mark_name = bind("FPDFPageObjMark_GetName", c_int, c_void_p, c_void_p, c_ulong, c_void_p)
mark_bytes = bind("FPDFPageObjMark_GetParamBlobValue", c_int, c_void_p, c_char_p, c_void_p, c_ulong, c_void_p)
remove_mark_value = bind("FPDFPageObjMark_RemoveParam", c_int, c_void_p, c_void_p, c_char_p)
content_identifiers = Function("FPDFPageObj_GetMarkedContentID", c_int)
# Of tags.
element_type = bind("FPDF_StructElement_GetType", c_ulong, c_void_p, c_void_p, c_ulong)
element_child_count = bind("FPDF_StructElement_CountChildren", c_int, c_void_p)
element_children = Function("FPDF_StructElement_GetChildAtIndex", c_void_p, c_int)
child_identifier = bind("FPDF_StructElement_GetChildMarkedContentID", c_int, c_void_p, c_int)
# Of fonts.
font_name = bind("FPDFFont_GetBaseFontName", ctypes.c_size_t, c_void_p, c_void_p, ctypes.c_size_t)
font_flags = bind("FPDFFont_GetFlags", c_int, c_void_p)
font_weight = bind("FPDFFont_GetWeight", c_int, c_void_p)
font_is_embedded = bind("FPDFFont_GetIsEmbedded", c_int, c_void_p)
glyph_width = bind("FPDFFont_GetGlyphWidth", c_int, c_void_p, ctypes.c_uint32, c_float, c_void_p)
