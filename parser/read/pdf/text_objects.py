"""What a page's text objects are painted with."""

import ctypes
from functools import cached_property

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Floats, Indices
from ...geometry.arrays import extents
from . import calls as pdfium
from .fonts import describe_font
from .objects import PageObjects

BASELINE_STEP = 0.3  # points


class TextObjects:
    """Arrays by rank."""

    def __init__(self, objects: PageObjects) -> None:
        self.objects, handles = objects, objects.handles
        self.fonts, modes = pdfium.object_fonts(handles), pdfium.render_modes(handles)
        #: How each is painted, and whether it also clips what follows, as modes 4 to 7 do.
        self.modes, self.clips = np.where(modes < 0, modes, modes % 4), modes >= raw.FPDF_TEXTRENDERMODE_FILL_CLIP
        self.described = {font: describe_font(font) for font in set(self.fonts.tolist())}
        self.symbols = {handle: font.symbols for handle, font in self.described.items() if font.symbols}
        #: Red, green, blue and opacity.
        self.colours = pdfium.fill_colours(handles)
        if (outlined := self.modes == raw.FPDF_TEXTRENDERMODE_STROKE).any():
            self.colours[outlined] = pdfium.stroke_colours(handles[outlined])
        self.is_clipped = pdfium.clip_path_counts(pdfium.object_clips(handles)) > 0

    @cached_property
    def looks(self) -> Indices:
        """Rises wherever a text object differs from the one before in its font, its baseline or how it is painted."""
        ranks, objects = self.objects.texts, self.objects
        scales = np.hypot(*objects.affines[:, :, 0].T)[objects.holders[ranks]]
        matrices = pdfium.object_matrices(objects.handles[ranks])
        return _looks(
            ranks, matrices, scales, self.fonts, 4 * self.modes + 2 * self.clips + self.is_clipped, self.colours
        )

    def distinct_colours(self) -> set[tuple[float, ...]]:
        return _distinct(self.colours, self.objects.texts)


def _looks(
    ranks: Indices, matrices: Floats, scales: Floats, fonts: pdfium.Handles, modes: NDArray[np.int64], colours: Floats
) -> Indices:
    changes = result = np.zeros(len(fonts), np.intp)
    step, last = BASELINE_STEP, 0.0
    for n in range(len(ranks)):
        a, b, x, y = matrices[n, 0], matrices[n, 1], matrices[n, 4], matrices[n, 5]
        baseline = (y * a - x * b) / max((a * a + b * b) ** 0.5 if b else abs(a), 1e-9) * scales[n]
        if n:
            own, other = ranks[n], ranks[n - 1]
            is_alike = fonts[own] == fonts[other] and modes[own] == modes[other] and _are_equal(colours, own, other)
            changes[own] = not is_alike or abs(baseline - last) > step
        last = baseline
    return result.cumsum()


def _distinct(colours: Floats, ranks: Indices) -> set[tuple[float, ...]]:
    found: set[tuple[float, ...]] = set()
    for n in range(len(ranks)):
        own = ranks[n]
        if not n or not _are_equal(colours, own, ranks[n - 1]):
            found.add((colours[own, 0], colours[own, 1], colours[own, 2], colours[own, 3]))
    return found


def _are_equal(colours: Floats, one: int, other: int) -> bool:
    return (
        colours[one, 0] == colours[other, 0]
        and colours[one, 1] == colours[other, 1]
        and colours[one, 2] == colours[other, 2]
        and colours[one, 3] == colours[other, 3]
    )


def revive_missing_glyphs(texts: TextObjects) -> None:
    """Gives a width to lone glyphs of a missing CJK or symbol font, as pdfium leaves out an object that has none."""
    absent, width = (
        [font for font in texts.described if font and not pdfium.font_is_embedded(font)],
        ctypes.c_float(),
    )
    wide = [
        font
        for font in absent
        if font in texts.symbols or (pdfium.glyph_width(font, ord("一"), 1, ctypes.byref(width)) and width.value > 0.9)
    ]
    if not wide:
        return
    handles = texts.objects.handles[np.isin(texts.fonts, wide)]
    empty = handles[extents(pdfium.object_bounds(handles)).min(axis=1) < 0.01].tolist()
    for handle in map(ctypes.cast, empty, [raw.FPDF_PAGEOBJECT] * len(empty)):
        mode = raw.FPDFTextObj_GetTextRenderMode(handle)
        raw.FPDFTextObj_SetTextRenderMode(handle, raw.FPDF_TEXTRENDERMODE_STROKE)
        raw.FPDFPageObj_SetStrokeWidth(handle, 0.1)
        raw.FPDFPageObj_Transform(handle, 1, 0, 0, 1, 0, 0)  # measures it again, now with the stroke
        raw.FPDFTextObj_SetTextRenderMode(handle, mode)
