"""Whether text can be seen. Words that may be hidden, by their place or colour, are drawn and then left out."""

from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from ...content import Flags, Floats, Indices
from ...geometry.arrays import bounds, centres, extents, inset, is_within_outline
from . import calls as pdfium
from .graphics import THIN, Paths, Pictures
from .text_objects import TextObjects

# In levels of 255.
FAINT = 20  # text that is this near the colour under it is a suspect
SEEN = 8  # a glyph that changes a pixel by more shows
OPAQUE = 230

PLAIN_SHAPE = 24  # segments; a path with no more is taken to fill its box
MOST_PAIRS = 20_000_000  # of words and shapes; past that, the smallest shapes are not compared
GLYPH_PIXELS, SCALES, MOST_PIXELS = 9, (0.5, 4.0), 4_000_000  # of a usual glyph's height, for a point, and in all
MOST_ROUNDS = 4
MOST_INK = 0.95  # share of its cell that a glyph touches


class Visibility:
    def __init__(
        self, texts: TextObjects, paths: Paths | None, pictures: Pictures, layers: list[list[int]], has_masks: bool
    ) -> None:
        """`layers` has the ranks of each stretch of text that an optional layer may have switched off."""
        self._has_masks = has_masks
        self.texts, self.objects, self.pictures, self.layers = texts, texts.objects, pictures, layers
        shadings = self.objects.of_kind(raw.FPDF_PAGEOBJ_SHADING)
        #: Of all that may lie under text or over it. A picture's colour is not a number.
        self._ranks = np.concatenate([pictures.ranks, shadings])
        self._boxes = np.vstack([pictures.boxes, self.objects.bounds(shadings)]) if len(shadings) else pictures.boxes
        self._colours = np.full((len(self._ranks), 4), (np.nan, np.nan, np.nan, 255))
        self._is_plain = np.ones(len(self._ranks), bool)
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
        return (modes == raw.FPDF_TEXTRENDERMODE_INVISIBLE) | ((modes == 0) & (opacities == 0))

    def is_painted_through(self, cells: Floats, ranks: Indices) -> Flags:
        """For glyphs that clip: whether later shapes take their outline, where a cover would fill their whole cell."""
        area, scale = self._view_of(cells)
        with self.objects.without(self.objects.texts):  # their clip stays
            whole = self.objects.draw(area, scale)
        with self.objects.without(np.union1d(self.objects.texts, self._ranks[self._ranks > ranks.min()])):
            changed = _differs(whole, self.objects.draw(area, scale))
        places = _in_pixels(inset(cells, 0.15), area, scale, whole.shape).tolist()
        shares = np.array([changed[y0:y1, x0:x1].mean() if x1 > x0 and y1 > y0 else 0 for x0, y0, x1, y1 in places])
        return (shares > 0) & (shares < MOST_INK)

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
        """Which words or characters may be covered, clipped, masked, switched off or of the ground's colour."""
        suspect = self._is_faint(boxes, ranks) | self._is_cut_off(boxes, ranks)
        if len(self._ranks) and self._ranks.max() > ranks.min():
            suspect |= self._covers(boxes, ranks, np.ones(len(self._ranks), bool))
        if self.layers:
            suspect |= np.isin(ranks, self._switched_off)
        if self._has_masks:
            suspect |= self._is_blended(ranks)
        return suspect & (self.texts.modes[ranks] != raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def unseen(self, glyphs: Floats, ranks: Indices) -> Flags:
        """Which glyphs, given by the boxes of their ink, change nothing in the picture of the page."""
        (area, scale), unseen = self._view_of(glyphs), np.zeros(len(ranks), bool)
        whole = self.objects.draw(area, scale)
        places = _in_pixels(inset(glyphs, 0.2), area, scale, whole.shape)
        for own in _rounds(places, ranks, whole.shape[:2]):
            with self.objects.without(np.unique(ranks[own])):
                changed = _differs(whole, self.objects.draw(area, scale))
            unseen[own] = [not changed[y0:y1, x0:x1].any() for x0, y0, x1, y1 in places[own].tolist()]
        return unseen & (extents(glyphs).min(axis=1) > 0.02 * extents(glyphs).max(axis=1))  # a missing font has no ink

    def _view_of(self, glyphs: Floats) -> tuple[Floats, float]:
        """The area to draw, and its pixels for a point."""
        area = (bounds(glyphs) + np.array([-1, -1, 1, 1])).clip(0, (self.objects.width, self.objects.height) * 2)
        scale = np.clip(GLYPH_PIXELS / max(np.median(extents(glyphs).max(axis=1)), 1e-3), *SCALES)
        return area, min(scale, (MOST_PIXELS / max((area[2:] - area[:2]).prod(), 1)) ** 0.5)

    def _is_blended(self, ranks: Indices) -> Flags:
        """Under a soft mask or a blend mode, by itself or with a form around it."""
        in_form, forms = [False], self.objects.forms[1:]
        for form in forms:
            in_form.append(in_form[form.parent] or bool(pdfium.are_translucent.once(form.handle)))
        return (pdfium.are_translucent(self.objects.handles[ranks]) > 0) | np.array(in_form)[
            self.objects.holders[ranks]
        ]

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
        opacity = colours[:, 3] / 255 * self._form_opacities[self.objects.holders[ranks]]
        contrast = abs(colours[:, :3] - ground).max(axis=1)
        return np.nan_to_num(contrast) * opacity < FAINT  # a picture may have any colour

    @cached_property
    def _may_be_faint(self) -> bool:
        """On most pages no text has the colour of any shape, or of the paper."""
        colours = self.texts.distinct_colours()
        if len(colours) * (len(self._colours) + 1) > MOST_PAIRS / 10_000 or np.isnan(self._colours).any():
            return True
        grounds = [(255.0, 255.0, 255.0), *(_on_white(self._colours).tolist() if len(self._colours) else ())]
        least = min(self._form_opacities.tolist()) / 255
        return any(
            max(abs(red - r), abs(green - g), abs(blue - b)) * opacity * least < FAINT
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


def _in_pixels(boxes: Floats, area: Floats, scale: float, shape: tuple[int, ...]) -> Indices:
    boxes = boxes * scale - np.tile((area[:2] * scale).round(), 2)
    return np.c_[np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])].clip(0, shape[1::-1] * 2).astype(np.intp)


def _differs(one: NDArray[np.uint8], other: NDArray[np.uint8]) -> Flags:
    return np.maximum(one, other) - np.minimum(one, other) > SEEN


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
