"""A page as the model takes it: its spans, the neighbours of each, and measurements of both.

Lengths are in font sizes, and are squashed so that a tenth of one shows as well as a hundred. After any change here,
the model must be fitted again.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..content import BOLD, ITALIC, MONOSPACE, Flags, Floats, Indices, PageContent, no_boxes
from ..geometry.arrays import bounds
from ..geometry.rulings import Rulings, find_rulings
from ..lines.body import Body
from ..lines.upright import Upright
from .neighbours import DOWN, SHAPE_MEASURES, SIDES, UP, measure_shapes, nearest_spans
from .wording import measure_wording

Features = NDArray[np.float32]

USUAL_PITCH = 1.25  # font sizes between baselines, where a page has no lines one below another
LINES_ON_A_PAGE = 70
_BITS = 1 << np.array([0, 1, 2, 3, 5, 6, 7])  # all styles but HIDDEN
_IS_LENGTH = np.array([False, True, True] * 4 + [False] + [True] * 5)
_SHAPE_KINDS = 5


class SpanGraph(NamedTuple):
    rulings: Rulings
    boxes: Floats
    #: For each span and side. -1 stands for none.
    neighbours: Indices
    #: Equal for spans in the same type, and counted from 0.
    looks: Indices
    spans: Features
    pairs: Features


def span_graph(upright: Upright, body: Body) -> SpanGraph:
    spans, page, rulings = upright.spans, upright.content, find_rulings(upright.content, upright.size)
    if not spans:
        none = np.empty(0, np.float32)
        return SpanGraph(rulings, no_boxes(), np.empty((0, len(SIDES)), np.intp), np.empty(0, np.intp), none, none)
    values = np.array([(s.x0, s.y0, s.x1, s.y1, max(s.size, 1e-3), len(s.text)) for s in spans])
    boxes, sizes, letters = values[:, :4], values[:, 4], values[:, 5]
    numbered: dict[tuple[int, float, int], int] = {}
    whole = [
        (
            s.words[0],
            s.words[-1],
            s.style,
            s.font,
            numbered.setdefault((s.font, round(40 * s.size / body.size), s.style), len(numbered)),
        )
        for s in spans
    ]
    firsts, lasts, styles, fonts, looks = np.array(whole, np.int64).T
    drawn = np.minimum(firsts, lasts)
    neighbours = nearest_spans(boxes, drawn if upright.has_fonts else None)
    others = np.where(neighbours < 0, np.arange(len(spans))[:, None], neighbours)
    opening = page.boxes[firsts, 2] - boxes[:, 0]
    plain = [
        np.log(np.bincount(looks, letters)[looks] / letters.sum()) / 3,
        3 * np.log(sizes / body.size).clip(-1, 1),
        3 * np.log(sizes / max(upright.size, 1e-3)).clip(-1, 1),
        3 * np.log(upright.sizes[firsts].clip(1e-3) / sizes).clip(-1, 1),
        fonts == body.font,
    ]
    lengths = [opening, *_spaces(upright, firsts, lasts), *_room(boxes, sizes, others, opening)]
    own = [
        np.array(plain).T,
        np.arcsinh(np.array(lengths).T * (3 / sizes[:, None])) / 2,
        styles[:, None] & _BITS > 0,
        upright.styles[np.array([firsts, firsts, lasts, lasts]).T] & (BOLD, ITALIC, BOLD, ITALIC) > 0,
        _place(upright, boxes, sizes, body),
        measure_wording([span.text for span in spans]),
        _shapes(page, rulings, boxes),
        _standing(boxes, sizes, letters, looks, (fonts == 0) & upright.has_fonts),
    ]
    pairs = _pairs(boxes, sizes, others, opening, (fonts, looks, drawn if upright.has_fonts else 0 * drawn))
    pairs[neighbours < 0] = 0
    return SpanGraph(rulings, boxes, neighbours, looks, np.concatenate(own, axis=1, dtype=np.float32), pairs)


def _spaces(upright: Upright, firsts: Indices, lasts: Indices) -> tuple[Floats, Floats]:
    """The first space in each span, and the last. They are wide in a stretched line, and after a marker."""
    boxes, spans = upright.content.boxes, upright.spans
    seconds, last_but_ones = np.array([(s.words[len(s.words) > 1], s.words[-1 - (len(s.words) > 1)]) for s in spans]).T
    return (boxes[seconds, 0] - boxes[firsts, 2]).clip(0), (boxes[lasts, 0] - boxes[last_but_ones, 2]).clip(0)


def _room(boxes: Floats, sizes: Floats, others: Indices, opening: Floats) -> list[Floats]:
    """From each span to the margins of the lines around it, and what the next line's first word would leave of that."""
    near = others[:, (UP, DOWN)]
    near = np.where(abs(boxes[near, 3] - boxes[:, 3:]) < 3 * sizes[:, None], near, np.arange(len(boxes))[:, None])
    left, right, lengths = boxes[:, 0], boxes[:, 2], [boxes[:, 2] - boxes[:, 0]]
    for step in range(3):
        left, right = np.minimum(left, left[near].min(axis=1)), np.maximum(right, right[near].max(axis=1))
        near = near[near, (0, 1)]
        if step:
            room = right - boxes[:, 2]
            lengths += [boxes[:, 0] - left, room, room - opening[others[:, DOWN]] - 0.3 * sizes]
    return lengths


def _place(upright: Upright, boxes: Floats, sizes: Floats, body: Body) -> Floats:
    """Where each span is on the page and within its text, and what kind of page that is."""
    page, around = upright.content, bounds(boxes)
    width, height = max(page.width, 1e-3), max(page.height, 1e-3)
    measures = np.empty((len(boxes), 15))
    measures[:, :4] = np.sqrt(np.minimum(abs(boxes / (width, height, width, height) - (0, 0, 1, 1)), 1)) * 2
    measures[:, 4:8] = boxes - around
    measures[:, 8] = measures[:, 4] + measures[:, 6]
    measures[:, 4:9] = np.arcsinh(measures[:, 4:9] / sizes[:, None]) / 3
    measures[:, 9] = np.log(sizes * (LINES_ON_A_PAGE / height)).clip(-2, 2) * (not upright.is_bare)
    kind = width > height, upright.has_fonts, upright.is_bare, body.style & BOLD > 0, body.style & MONOSPACE > 0
    measures[:, 10:] = kind
    return measures


def _standing(boxes: Floats, sizes: Floats, letters: Floats, looks: Indices, is_read: Flags) -> Floats:
    """How each span stands to the others in its type and to the page's largest words, and whether OCR added it."""
    counts, largest = np.bincount(looks), (sizes * np.minimum(letters, 6)).argmax()
    measures = [
        np.log(counts)[looks] / 2,
        np.log(np.bincount(looks, letters) / counts)[looks] / 2,
        3 * np.log(sizes / sizes[largest]).clip(-1, 1),
        looks == looks[largest],
        np.arcsinh((boxes[:, 1] - boxes[largest, 1]) / sizes) / 2,
        1 / (1 + np.arange(len(sizes))),
        is_read,
    ]
    return np.array(measures).T


def _shapes(page: PageContent, rulings: Rulings, boxes: Floats) -> Floats:
    measures = np.zeros((len(boxes), _SHAPE_KINDS, SHAPE_MEASURES))
    for n, shapes in enumerate((rulings.as_boxes(), page.rulings, page.fills, page.pictures, page.drawings)):
        if len(shapes):
            own = measure_shapes(boxes, shapes)
            measures[:, n] = np.where(_IS_LENGTH, np.arcsinh(own) / 3, 2 * own)
    return measures.reshape(len(boxes), -1)


def _pairs(
    boxes: Floats, sizes: Floats, others: Indices, opening: Floats, kinds: tuple[Indices, Indices, Indices]
) -> Features:
    own, theirs, size = boxes[:, None], boxes[others], sizes[:, None]
    left, _, right, down = ((theirs - own) / size[:, :, None]).transpose(2, 0, 1)
    gap = np.maximum(theirs[..., 0] - own[..., 2], own[..., 0] - theirs[..., 2]) / size
    steps = down[:, DOWN]
    steps = np.sort(steps[(steps > 0.8) & (steps < 2.6) & (boxes[:, 2] - boxes[:, 0] > 8 * sizes)])
    pitch = steps[len(steps) // 3] if len(steps) else USUAL_PITCH
    fonts, looks, drawn = kinds
    places = np.sort(drawn).searchsorted(drawn)
    ahead = places[others] - places[:, None]
    fine = [
        left,
        right,
        left + right,
        abs(down) - pitch,
        abs(down) - abs(down[:, UP, None]),
        np.log(sizes[others] / size) * 3,
    ]
    pairs = np.empty((14, *others.shape), np.float32)
    pairs[:6] = np.arcsinh(np.array(fine) * 8) / 3
    pairs[6:9] = np.arcsinh([gap, down, ahead]) / 2
    pairs[9] = 1 / (1 + 5 * np.minimum(np.minimum(abs(left), abs(right)), abs(left + right) / 2))
    pairs[10], pairs[11], pairs[12], pairs[13] = (
        abs(ahead) == 1,
        fonts[others] == fonts[:, None],
        looks[others] == looks[:, None],
        1,
    )
    return np.ascontiguousarray(pairs.transpose(1, 2, 0))
