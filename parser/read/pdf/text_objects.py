"""What a page's text objects are painted with. On pages with an object for each glyph, only some are asked."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from ...content import Flags, Indices
from . import calls as pdfium
from .objects import PageObjects

BASELINE_STEP = 0.3  # points


class TextObjects:
    """Arrays by rank, which hold nothing for an object until it is asked about."""

    def __init__(self, objects: PageObjects) -> None:
        self.objects, count = objects, len(objects.handles)
        self.known = np.zeros(count, bool)
        self.fonts, self.modes = np.zeros(count, np.int64), np.zeros(count, np.int64)
        #: Red, green, blue and opacity.
        self.colours = np.zeros((count, 4))
        self.is_clipped = np.zeros(count, bool)

    def ask(self, ranks: Indices) -> None:
        wanted = np.zeros(len(self.known), bool)
        wanted[ranks] = True
        if handles := self.objects.at(new := (wanted & ~self.known).nonzero()[0]):
            self.known[new] = True
            self.fonts[new] = [font or 0 for font in map(pdfium.object_font, handles)]
            self.modes[new] = list(map(pdfium.object_render_mode, handles))
            self.colours[new] = pdfium.fill_colours.of(handles)
            self.is_clipped[new] = np.array(list(map(pdfium.clip_path_count, map(pdfium.object_clip, handles)))) > 0

    def differ(self, lows: Indices, highs: Indices) -> Flags:
        """For each range of ranks, whether its text changes its font, its baseline or how it is painted."""
        edges = np.bincount(lows, minlength=len(self.known) + 1) - np.bincount(highs + 1, minlength=len(self.known) + 1)
        ranks = self.objects.texts[edges.cumsum()[self.objects.texts] > 0]
        self.ask(ranks)
        a, b, _, _, x, y = pdfium.object_matrices.of(self.objects.at(ranks)).T
        scales = np.hypot(*self.objects.affines[:, :, 0].T)[self.objects.holders[ranks]]
        baselines = (y * a - x * b) / np.maximum(np.hypot(a, b), 1e-9) * scales
        looks = np.c_[self.fonts[ranks], self.modes[ranks], self.colours[ranks], self.is_clipped[ranks]]
        changes = np.append(
            0, ((looks[1:] != looks[:-1]).any(axis=1) | (abs(np.diff(baselines)) > BASELINE_STEP)).cumsum()
        )
        return changes[ranks.searchsorted(lows)] != changes[ranks.searchsorted(highs)]


def read_marked_content(objects: PageObjects) -> tuple[list[tuple[str, list[int]]], list[list[int]]]:
    """Each ActualText, and each stretch of an optional layer, with the ranks of its text objects.

    The ActualText is taken off the objects: pdfium would place it wrongly, reverse it, or give it twice.
    """
    handles, members = objects.at(objects.texts), dict[int, list[int]]()
    counts = list(map(pdfium.mark_count, handles))
    for rank, handle, count in zip(objects.texts.tolist(), handles, counts, strict=True) if any(counts) else ():
        for n in range(count):
            members.setdefault(pdfium.object_mark(handle, n), []).append(rank)
    replacements, layers, buffer = [], [], (ctypes.c_ubyte * 8)()
    for mark, ranks in members.items():
        if pdfium.mark_value_type(mark, b"ActualText") == raw.FPDF_OBJECT_STRING:
            if text := _pdf_string(_filled(pdfium.mark_bytes, mark, b"ActualText")):
                replacements.append((text, ranks))
        elif pdfium.mark_name(mark, buffer, 8, _LENGTH) and _LENGTH[0] == 6 and bytes(buffer)[:4] == b"O\0C\0":
            layers.append(ranks)
    for mark, ranks in members.items() if replacements else ():  # marks may share their properties, so not before
        pdfium.remove_mark_value(objects.handles[ranks[0]], mark, b"ActualText")
    return replacements, layers


_LENGTH = (ctypes.c_ulong * 1)()


def _filled(getter: Callable[..., int], *arguments: Any) -> bytes:
    getter(*arguments, None, 0, _LENGTH)
    getter(*arguments, buffer := (ctypes.c_ubyte * _LENGTH[0])(), len(buffer), _LENGTH)
    return bytes(buffer)


def _pdf_string(value: bytes) -> str:
    if value.startswith((b"\xfe\xff", b"\xff\xfe", b"\xef\xbb\xbf")):
        return value.decode("utf-8-sig" if value[0] == 0xEF else "utf-16", "replace").strip("\0")
    return value.decode("latin-1").translate(_PDF_DOC_ENCODING).strip("\0")


#: Where it differs from Latin-1.
_PDF_DOC_ENCODING = dict(enumerate("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\ufffd€", 0x80))


def revive_missing_glyphs(objects: PageObjects) -> bool:
    """Gives a width to lone glyphs of a CJK font that is missing, as pdfium leaves out a text object that has none."""
    handles, width = objects.at(objects.texts), ctypes.c_float()
    fonts = list(map(pdfium.object_font, handles))
    absent = {font for font in set(fonts) if font and not pdfium.font_is_embedded(font)}
    wide = {
        font for font in absent if pdfium.glyph_width(font, ord("一"), 1, ctypes.byref(width)) and width.value > 0.9
    }
    handles = [handle for handle, font in zip(handles, fonts, strict=True) if font in wide] if wide else []
    left, bottom, right, top = pdfium.object_bounds.of(handles).T
    empty = [handles[n] for n in (np.minimum(right - left, top - bottom) < 0.01).nonzero()[0].tolist()]
    for handle in map(ctypes.cast, empty, [raw.FPDF_PAGEOBJECT] * len(empty)):
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        raw.FPDFTextObj_SetTextRenderMode(handle, raw.FPDF_TEXTRENDERMODE_STROKE)
        raw.FPDFPageObj_SetStrokeWidth(handle, 0.1)
        raw.FPDFPageObj_Transform(handle, 1, 0, 0, 1, 0, 0)  # measures it again, now with the stroke
        raw.FPDFTextObj_SetTextRenderMode(handle, mode)
    return bool(empty)
