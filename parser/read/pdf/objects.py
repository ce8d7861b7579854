"""Everything that a page paints, in the order of painting, with its form XObjects unfolded."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Floats, Indices
from ...errors import ParseError
from ...geometry.arrays import transform_boxes
from . import calls as pdfium
from .calls import Handles
from .substitute_fonts import note_drawing

MOST_OBJECTS = 1_000_000
MOST_CLIP_POINTS = 4000
DEEPEST = 40  # forms within each other; pdfium reads no further


class Form(NamedTuple):
    """One painting of a form XObject. The first stands for the page itself."""

    handle: int
    parent: int
    depth: int
    #: From its own frame to the page as displayed.
    affine: Floats


class PageObjects:
    """An object's rank is its place in the order of painting. Boxes are on the page as displayed."""

    def __init__(self, page: Any, unit: float = 1.0) -> None:
        """`unit` is the page's /UserUnit, in points, of which pdfium knows nothing."""
        self.page, self.unit, self.to_display = page, unit, display_frame(page, unit)
        self.width, self.height = raw.FPDF_GetPageWidthF(page) * unit, raw.FPDF_GetPageHeightF(page) * unit
        self.forms = [Form(0, 0, 0, self.to_display)]
        runs: list[tuple[Handles, Handles, int]] = []
        self._count = 0
        address = pdfium.address(page)
        self._unfold(pdfium.page_objects(address, np.arange(pdfium.page_object_count(address))), 0, runs)
        handles, kinds, holders = zip(*runs, strict=True)
        self.handles, self.kinds = np.concatenate(handles), np.concatenate(kinds)
        #: For each object, the form that holds it.
        self.holders: Indices = np.array(holders).repeat(list(map(len, handles)))
        self.texts = self.of_kind(raw.FPDF_PAGEOBJ_TEXT)

    def _unfold(self, objects: Handles, holder: int, runs: list[tuple[Handles, Handles, int]]) -> None:
        self._count += len(objects)
        if self._count > MOST_OBJECTS:
            raise ParseError(f"it is past the limit of {MOST_OBJECTS:,} objects on a page")
        kinds, start = pdfium.object_types(objects), 0
        forms = (kinds == raw.FPDF_PAGEOBJ_FORM).nonzero()[0]
        for end, matrix in zip(
            forms.tolist(), pdfium.object_matrices(objects[forms]) if len(forms) else (), strict=True
        ):
            runs.append((objects[start:end], kinds[start:end], holder))
            form, start, outer = objects.item(end), end + 1, self.forms[holder].affine
            affine = outer[:, :2] @ matrix.reshape(3, 2).T
            affine[:, 2] += outer[:, 2]
            self.forms.append(Form(form, holder, self.forms[holder].depth + 1, affine))
            self._unfold(
                pdfium.form_objects(form, np.arange(pdfium.form_object_count(form))), len(self.forms) - 1, runs
            )
        runs.append((objects[start:], kinds[start:], holder))

    def of_kind(self, kind: int) -> Indices:
        return (self.kinds == kind).nonzero()[0]

    def texts_in(self, form: int) -> list[int]:
        """The ranks of the text in a form and in the forms within it, which follow it in the list."""
        end = form + 1
        while end < len(self.forms) and self.forms[end].depth > self.forms[form].depth:
            end += 1
        holders = self.holders[self.texts]
        return self.texts[(holders >= form) & (holders < end)].tolist()

    def ranks_of(self, handles: Handles) -> Indices:
        """-1 where there is no object."""
        return np.where(
            handles, self._by_handle.take(self.handles.searchsorted(handles, sorter=self._by_handle), mode="clip"), -1
        )

    @cached_property
    def _by_handle(self) -> Indices:
        return self.handles.argsort()

    @cached_property
    def affines(self) -> Floats:
        return np.array([form.affine for form in self.forms])

    def bounds(self, ranks: Indices) -> Floats:
        boxes = pdfium.object_bounds(self.handles[ranks])
        if len(self.forms) == 1:
            return transform_boxes(boxes, self.to_display)
        affines = self.affines[self.holders[ranks]]
        middles = np.einsum("nij,nj->ni", affines[:, :, :2], (boxes[:, :2] + boxes[:, 2:]) / 2) + affines[:, :, 2]
        reach = np.einsum("nij,nj->ni", abs(affines[:, :, :2]), abs(boxes[:, 2:] - boxes[:, :2]) / 2)
        return np.hstack([middles - reach, middles + reach])

    def clips(self, rank: int) -> list[Floats]:
        """The corners of each path that clips an object, or any form around it."""
        holder = self.holders.item(rank)
        return self._own_clips(self.handles.item(rank), holder) + self.form_clips[holder]

    @cached_property
    def form_clips(self) -> list[list[Floats]]:
        clips: list[list[Floats]] = [[]]
        for form in self.forms[1:]:
            clips.append(self._own_clips(form.handle, form.parent) + clips[form.parent])
        return clips

    @cached_property
    def _outlines(self) -> dict[tuple[int, int], Floats]:
        return {}  # objects share their clip paths

    def _own_clips(self, handle: int, holder: int) -> list[Floats]:
        clip, affine, found = pdfium.object_clips.once(handle), self.forms[holder].affine, []
        for path in range(pdfium.clip_path_counts.once(clip)):
            if 0 < (count := pdfium.clip_segment_count(clip, path)) < MOST_CLIP_POINTS:
                if (key := (pdfium.clip_segment(clip, path, 0), holder)) not in self._outlines:
                    points = pdfium.segment_points([pdfium.clip_segment(clip, path, n) for n in range(count)])
                    self._outlines[key] = points @ affine[:, :2].T + affine[:, 2]
                found.append(self._outlines[key])
        return found

    @contextmanager
    def without(self, ranks: Indices) -> Iterator[None]:
        """Neither drawing nor a text page that is made meanwhile has these objects."""
        pdfium.set_active(self.handles[ranks], False)
        try:
            yield
        finally:
            pdfium.set_active(self.handles[ranks], True)

    def draw(self, area: Floats, scale: float, grey: bool = False) -> NDArray[np.uint8]:
        """The pixels of an area, whose corner is at the pixel (scale * area[:2]).round(). Annotations are not drawn."""
        x0, y0, x1, y1 = (area * scale).round().astype(int).tolist()
        pixels = np.full((max(y1 - y0, 1), max(x1 - x0, 1), 1 if grey else 3), 255, np.uint8)
        kind, (height, width, depth) = raw.FPDFBitmap_Gray if grey else raw.FPDFBitmap_BGR, pixels.shape
        bitmap = raw.FPDFBitmap_CreateEx(width, height, kind, pixels.ctypes.data, width * depth)
        raw.FPDF_RenderPageBitmap(
            bitmap, self.page, -x0, -y0, round(self.width * scale), round(self.height * scale), 0, 0
        )
        raw.FPDFBitmap_Destroy(bitmap)
        note_drawing()
        return pixels[:, :, 0] if grey else pixels


def display_frame(page: Any, unit: float = 1.0) -> Floats:
    """From the PDF's own frame to the crop box after rotation, origin top left."""
    box = raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, box)
    turns = (
        ((1, 0, -box.left), (0, -1, box.top)),
        ((0, 1, -box.bottom), (1, 0, -box.left)),
        ((-1, 0, box.right), (0, 1, -box.bottom)),
        ((0, -1, box.top), (-1, 0, box.right)),
    )
    return np.array(turns[raw.FPDFPage_GetRotation(page) % 4], np.float64) * unit
