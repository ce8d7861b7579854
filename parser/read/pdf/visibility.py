"""Whether text can be seen. Geometry names the suspects, and only those are drawn, with and without their text."""

from functools import cached_property
from itertools import chain, pairwise
from math import isnan

import numpy as np
import pypdfium2.raw as raw

from ...content import Flags, Floats, Indices
from ...geometry.arrays import bounds, centres, extents, inset, is_within_outline
from . import calls as pdfium
from .graphics import THIN, Paths, Pictures
from .text_objects import TextObjects

# In levels of 255.
FAINT = 20  # text that is this near the colour under it is a suspect
SEEN = 8  # a glyph that changes a pixel by more shows
OPAQUE = 230

FLAT_PICTURE = 8000  # bytes in the file; a larger picture is taken to differ from the text on it
PLAIN_SHAPE = 24  # segments; a path with no more is taken to fill its box
MOST_PAIRS = 20_000_000  # of words and shapes; past that, the smallest shapes are not compared
GLYPH_PIXELS, SCALES, MOST_PIXELS = 9, (0.5, 4.0), 4_000_000  # of a usual glyph's height, for a point, and in all
MOST_ROUNDS = 4


class Visibility:
    def __init__(self, texts: TextObjects, paths: Paths | None, pictures: Pictures, layers: list[list[int]]) -> None:
        """`layers` has the ranks of each stretch of text that an optional layer may have switched off."""
        self.texts, self.objects, self.pictures, self.layers = texts, texts.objects, pictures, layers
        shadings = self.objects.of_kind(raw.FPDF_PAGEOBJ_SHADING)
        #: Of all that may lie under text or over it. A picture's colour is not a number.
        self._ranks = np.concatenate([pictures.ranks, shadings])
        self._boxes = np.vstack([pictures.boxes, self.objects.bounds(shadings)]) if len(shadings) else pictures.boxes
        self._colours = np.full((len(self._ranks), 4), (np.nan, np.nan, np.nan, 255))
        self._is_plain = np.ones(len(self._ranks), bool)
        self._is_flat = np.zeros(len(self.objects.handles), bool)
        self._is_flat[pictures.ranks] = pictures.lengths < FLAT_PICTURE
        if paths and (is_thick := extents(paths.boxes).min(axis=1) > THIN).any():
            is_bar = paths.is_stroked & (paths.segments <= 3)  # a thick line covers as a rectangle does
            own = ((paths.is_filled | is_bar) & is_thick).nonzero()[0]
            colours = np.where(paths.is_filled[own, None], paths.fill_colours[own], paths.stroke_colours[own])
            self._ranks = np.concatenate([self._ranks, paths.ranks[own]])
            self._boxes = np.concatenate([self._boxes, paths.boxes[own]])
            self._colours = np.concatenate([self._colours, colours])
            self._is_plain = np.concatenate([self._is_plain, paths.segments[own] <= PLAIN_SHAPE])

    def is_unpainted(self, ranks: Indices) -> Flags:
        modes, opacities = self.texts.modes[ranks], self.texts.colours[ranks, 3]
        unpainted = (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | ((modes == 0) & (opacities == 0))
        if (clips := modes == raw.FPDF_TEXTRENDERMODE_CLIP).any():  # such text shows what is painted through it
            unpainted[clips] = ~self._covers(self.objects.bounds(ranks[clips]), ranks[clips], self._ranks >= 0)
        return unpainted

    def is_ocr_layer(self, boxes: Floats, ranks: Indices) -> bool:
        """Whether most of these words are unpainted, or lie under a picture. The page must be a scan."""
        later = self._covers(boxes, ranks, np.isnan(self._colours[:, 0]))
        return bool((self.is_unpainted(ranks) | later).mean() > 0.5)

    def is_blacked_out(self, boxes: Floats) -> Flags:
        """For an OCR layer, which drawing cannot judge: whether a shape is painted over that part of the scan."""
        scan = self.pictures.ranks[extents(self.pictures.boxes).prod(axis=1).argmax()]
        shapes = ~np.isnan(self._colours[:, 0]) & self._is_plain
        shapes[shapes] = pdfium.are_translucent(self.objects.handles[self._ranks[shapes]]) == 0
        return self._covers(inset(boxes, 0.45), np.full(len(boxes), scan), shapes)

    def suspects(self, boxes: Floats, ranks: Indices) -> Flags:
        """Which of these words or characters may be covered, clipped, switched off, or in the colour under them."""
        suspect = self._is_faint(boxes, ranks) | self._is_cut_off(boxes, ranks)
        if len(self._ranks) and self._ranks.max() > ranks.min():
            suspect |= self._covers(boxes, ranks, np.ones(len(self._ranks), bool))
        if self.layers:
            suspect |= np.isin(ranks, self._switched_off)
        return suspect & (
            self.texts.modes[ranks] < raw.FPDF_TEXTRENDERMODE_INVISIBLE
        )  # the rest clips, or is unpainted

    def unseen(self, glyphs: Floats, ranks: Indices) -> Flags:
        """Which glyphs, given by the boxes of their ink, change nothing in the picture of the page."""
        sheet = (self.objects.width, self.objects.height) * 2
        area, unseen = (bounds(glyphs) + np.array([-1, -1, 1, 1])).clip(0, sheet), np.zeros(len(ranks), bool)
        scale = np.clip(GLYPH_PIXELS / max(np.median(extents(glyphs).max(axis=1)), 1e-3), *SCALES)
        scale = min(scale, (MOST_PIXELS / max((area[2:] - area[:2]).prod(), 1)) ** 0.5)
        whole, cores = (
            self.objects.draw(area, scale),
            inset(glyphs, 0.2) * scale - np.tile((area[:2] * scale).round(), 2),
        )
        x0, y0, x1, y1 = (
            np.c_[np.floor(cores[:, :2]), np.ceil(cores[:, 2:])].clip(0, whole.shape[1::-1] * 2).astype(int).T
        )
        for own in _rounds(np.c_[x0, y0, x1, y1], ranks, whole.shape[:2]):
            with self.objects.without(np.unique(ranks[own])):
                rest = self.objects.draw(area, scale)
            changed = np.maximum(whole, rest) - np.minimum(whole, rest) > SEEN
            unseen[own] = [not changed[y0[n] : y1[n], x0[n] : x1[n]].any() for n in own.tolist()]
        return unseen & (extents(glyphs).min(axis=1) > 0.02 * extents(glyphs).max(axis=1))  # a missing font has no ink

    def _nearby(self, boxes: Floats, wanted: Flags) -> Indices:
        shapes = wanted.nonzero()[0]
        most = MOST_PAIRS // len(boxes)
        return shapes if len(shapes) <= most else shapes[np.argsort(-extents(self._boxes[shapes]).prod(axis=1))[:most]]

    def _covers(self, boxes: Floats, ranks: Indices, wanted: Flags) -> Flags:
        shapes = self._nearby(boxes, wanted & (self._colours[:, 3] > OPAQUE) & (self._ranks > ranks.min()))
        x0, y0, x1, y1 = _cores(boxes, 0.3).T[:, :, None]
        left, top, right, bottom = self._boxes[shapes].T
        return ((left < x1) & (right > x0) & (top < y1) & (bottom > y0) & (self._ranks[shapes] > ranks[:, None])).any(
            axis=1
        )

    def _is_faint(self, boxes: Floats, ranks: Indices) -> Flags:
        if not self._may_be_faint:
            return np.zeros(len(ranks), bool)
        colours, ground = self.texts.colours[ranks], np.full((len(ranks), 3), 255.0)
        shapes = self._nearby(boxes, self._colours[:, 3] > 255 - OPAQUE)
        if len(shapes):
            (x, y), (left, top, right, bottom) = centres(boxes).T[:, :, None], self._boxes[shapes].T
            under = (left < x) & (right > x) & (top < y) & (bottom > y) & (self._ranks[shapes] < ranks[:, None])
            topmost, has_ground = shapes[np.where(under, self._ranks[shapes], -1).argmax(axis=1)], under.any(axis=1)
            ground[has_ground] = _on_white(self._colours[topmost[has_ground]])
            ground[has_ground & ~self._is_plain[topmost] & (colours[:, :3].min(axis=1) > 255 - FAINT)] = 255  # a frame?
            on_flat = has_ground & self._is_flat[self._ranks[topmost]]
            ground[on_flat] = colours[on_flat, :3]  # for all that is known
        opacity = colours[:, 3] / 255 * self._form_opacities[self.objects.holders[ranks]]
        contrast = abs(colours[:, :3] - ground).max(axis=1)
        return np.where(np.isnan(contrast), 255, contrast) * opacity < FAINT

    @cached_property
    def _may_be_faint(self) -> bool:
        """On most pages no text has the colour of any shape, or of the paper."""
        colours = self.texts.distinct_colours()
        if len(colours) * (len(self._colours) + 1) > MOST_PAIRS / 10_000 or self._is_flat.any():
            return True
        grounds = [(255.0, 255.0, 255.0), *(_on_white(self._colours).tolist() if len(self._colours) else ())]
        least = min(self._form_opacities.tolist()) / 255
        return any(
            (255 if isnan(r) else max(abs(red - r), abs(green - g), abs(blue - b))) * opacity * least < FAINT
            for red, green, blue, opacity in colours
            for r, g, b in grounds
        )

    @cached_property
    def _form_opacities(self) -> Floats:
        opacities, forms = [1.0], self.objects.forms[1:]
        if not forms:
            return np.ones(1)
        for form, alpha in zip(forms, pdfium.fill_colours([form.handle for form in forms])[:, 3].tolist(), strict=True):
            opacities.append(opacities[form.parent] * alpha / 255)
        return np.array(opacities)

    def _is_cut_off(self, boxes: Floats, ranks: Indices) -> Flags:
        cut, objects = np.zeros(len(ranks), bool), self.objects
        if len(objects.forms) == 1 and not self.texts.is_clipped[ranks].any():
            return cut
        # Words in one clipped object share their clips, and so do the others in one form.
        groups = np.where(self.texts.is_clipped[ranks], ranks, -1 - objects.holders[ranks])
        starts, cores = np.append(0, np.diff(groups).nonzero()[0] + 1).tolist(), _cores(boxes, 0.2)
        clipped: dict[int, tuple[Floats, list[range]]] = {}
        for start, end in pairwise([*starts, len(ranks)]):
            group = groups.item(start)
            for corners in objects.clips(group) if group >= 0 else objects.form_clips[-1 - group]:
                clipped.setdefault(id(corners), (corners, []))[1].append(range(start, end))
        for corners, runs in clipped.values():
            own = np.fromiter(chain.from_iterable(runs), np.intp)
            cut[own] |= ~is_within_outline(cores[own], corners)
        return cut

    @cached_property
    def _switched_off(self) -> list[int]:
        """pdfium does not say which layers are on, so one object of each stretch is drawn. Pictures take too long."""
        samples = np.array([ranks[len(ranks) // 2] for ranks in self.layers])
        boxes = self.objects.bounds(samples)
        with self.objects.without(self.pictures.ranks):
            off = self.unseen(boxes, samples) | (extents(boxes).min(axis=1) <= 0.02 * extents(boxes).max(axis=1))
        return [rank for ranks, is_off in zip(self.layers, off.tolist(), strict=True) if is_off for rank in ranks]


def _cores(boxes: Floats, share: float) -> Floats:
    """Each side moved inward by this share of the type's size."""
    x0, y0, x1, y1 = boxes.T
    reach = share * np.minimum(x1 - x0, y1 - y0)
    return np.array([x0 + reach, y0 + reach, x1 - reach, y1 - reach]).T


def _on_white(colours: Floats) -> Floats:
    return 255 - (255 - colours[:, :3]) * colours[:, 3:] / 255


def _rounds(pixels: Indices, ranks: Indices, shape: tuple[int, ...]) -> list[Indices]:
    """The glyphs in groups, such that objects which lie over each other are taken away in different ones."""
    taken: list[Flags] = []
    rounds: list[list[int]] = []
    order = np.argsort(ranks, kind="stable")
    for own in np.split(order, np.diff(ranks[order]).nonzero()[0] + 1):
        places = [np.s_[y0:y1, x0:x1] for x0, y0, x1, y1 in pixels[own].tolist()]
        free = (
            n
            for n, used in enumerate(taken)
            if not any(used[place].mean() > 0.5 for place in places if used[place].size)
        )
        if (n := next(free, min(len(taken), MOST_ROUNDS - 1))) == len(taken):
            taken.append(np.zeros(shape, bool))
            rounds.append([])
        rounds[n] += own.tolist()
        for place in places:
            taken[n][place] = True
    return list(map(np.array, rounds))
