"""Calling pdfium many times cheaply.

pypdfium2's bindings build a typed pointer object for every argument and result, which costs more than the call.
These take plain integers, are mapped over whole lists, and write their results straight into one array.
"""

import ctypes
from collections.abc import Callable, Iterable
from ctypes import c_char_p, c_double, c_float, c_int, c_ulong, c_void_p
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ...content import Floats


def bind(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    # PYFUNCTYPE keeps the GIL: these calls are shorter than releasing it.
    return ctypes.PYFUNCTYPE(result, *arguments)(address(getattr(raw, name)))


def address(pointer: Any) -> int:
    return ctypes.cast(pointer, c_void_p).value or 0


char_code = bind("FPDFText_GetUnicode", c_int, c_void_p, c_int)
char_object = bind("FPDFText_GetTextObject", c_void_p, c_void_p, c_int)
char_size = bind("FPDFText_GetFontSize", c_double, c_void_p, c_int)
char_is_unmapped = bind("FPDFText_HasUnicodeMapError", c_int, c_void_p, c_int)
object_font = bind("FPDFTextObj_GetFont", c_void_p, c_void_p)
object_render_mode = bind("FPDFTextObj_GetTextRenderMode", c_int, c_void_p)
object_type = bind("FPDFPageObj_GetType", c_int, c_void_p)
page_object = bind("FPDFPage_GetObject", c_void_p, c_void_p, c_int)
page_object_count = bind("FPDFPage_CountObjects", c_int, c_void_p)
form_object = bind("FPDFFormObj_GetObject", c_void_p, c_void_p, c_ulong)
form_object_count = bind("FPDFFormObj_CountObjects", c_int, c_void_p)
object_clip = bind("FPDFPageObj_GetClipPath", c_void_p, c_void_p)
clip_path_count = bind("FPDFClipPath_CountPaths", c_int, c_void_p)
clip_segment_count = bind("FPDFClipPath_CountPathSegments", c_int, c_void_p, c_int)
clip_segment = bind("FPDFClipPath_GetPathSegment", c_void_p, c_void_p, c_int, c_int)
segment_count = bind("FPDFPath_CountSegments", c_int, c_void_p)
path_segment = bind("FPDFPath_GetPathSegment", c_void_p, c_void_p, c_int)
segment_type = bind("FPDFPathSegment_GetType", c_int, c_void_p)
char_is_hyphen = bind("FPDFText_IsHyphen", c_int, c_void_p, c_int)
set_active = bind("FPDFPageObj_SetIsActive", c_int, c_void_p, c_int)
is_translucent = bind("FPDFPageObj_HasTransparency", c_int, c_void_p)
mark_count = bind("FPDFPageObj_CountMarks", c_int, c_void_p)
object_mark = bind("FPDFPageObj_GetMark", c_void_p, c_void_p, c_ulong)
mark_name = bind("FPDFPageObjMark_GetName", c_int, c_void_p, c_void_p, c_ulong, c_void_p)
mark_value_type = bind("FPDFPageObjMark_GetParamValueType", c_int, c_void_p, c_char_p)
mark_bytes = bind("FPDFPageObjMark_GetParamBlobValue", c_int, c_void_p, c_char_p, c_void_p, c_ulong, c_void_p)
remove_mark_value = bind("FPDFPageObjMark_RemoveParam", c_int, c_void_p, c_void_p, c_char_p)
font_is_embedded = bind("FPDFFont_GetIsEmbedded", c_int, c_void_p)
glyph_width = bind("FPDFFont_GetGlyphWidth", c_int, c_void_p, ctypes.c_uint32, c_float, c_void_p)
font_name = bind("FPDFFont_GetBaseFontName", ctypes.c_size_t, c_void_p, c_void_p, ctypes.c_size_t)
font_flags = bind("FPDFFont_GetFlags", c_int, c_void_p)
font_weight = bind("FPDFFont_GetWeight", c_int, c_void_p)


class Getter:
    """A function that writes `width` numbers, through one pointer to a structure or through a pointer to each."""

    def __init__(self, name: str, inputs: tuple[Any, ...], number: Any, width: int, pointers: int) -> None:
        self.call = bind(name, c_int, *inputs, *[c_void_p] * pointers)
        self.dtype = np.dtype(number)
        self.width = width
        self.pointers = pointers

    def __call__(self, count: int, *inputs: Iterable[int]) -> Floats:
        """A row for each of `count` calls; zeros where pdfium has no answer."""
        rows = np.zeros((count, self.width), self.dtype)
        start, item = rows.ctypes.data, self.dtype.itemsize
        outputs = [range(start + n * item, start + rows.nbytes, self.width * item) for n in range(self.pointers)]
        sum(map(self.call, *inputs, *outputs))
        return rows.astype(np.float64, copy=False)

    def of_characters(self, text_page: int, indices: list[int]) -> Floats:
        return self(len(indices), repeat(text_page), indices)

    def of(self, handles: list[int]) -> Floats:
        return self(len(handles), handles)


_CHARACTER = (c_void_p, c_int)
_HANDLE = (c_void_p,)
char_origins = Getter("FPDFText_GetCharOrigin", _CHARACTER, c_double, 2, 2)
char_cells = Getter("FPDFText_GetLooseCharBox", _CHARACTER, c_float, 4, 1)  # left, top, right, bottom
char_ink = Getter("FPDFText_GetCharBox", _CHARACTER, c_double, 4, 4)  # left, right, bottom, top
char_matrices = Getter("FPDFText_GetMatrix", _CHARACTER, c_float, 6, 1)
char_colours = Getter("FPDFText_GetFillColor", _CHARACTER, ctypes.c_uint, 4, 4)
object_bounds = Getter("FPDFPageObj_GetBounds", _HANDLE, c_float, 4, 4)  # left, bottom, right, top
object_matrices = Getter("FPDFPageObj_GetMatrix", _HANDLE, c_float, 6, 1)
fill_colours = Getter("FPDFPageObj_GetFillColor", _HANDLE, ctypes.c_uint, 4, 4)
stroke_colours = Getter("FPDFPageObj_GetStrokeColor", _HANDLE, ctypes.c_uint, 4, 4)
draw_modes = Getter("FPDFPath_GetDrawMode", _HANDLE, c_int, 2, 2)  # filled, stroked
segment_points = Getter("FPDFPathSegment_GetPoint", _HANDLE, c_float, 2, 2)
