"""One page as other sources would give it: drawn in another order, read by OCR, or as bare boxes."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ernie_layout.parser.content import BOLD, COLOURED, FIELD, ITALIC, MATH, PageContent, no_boxes
from ernie_layout.parser.geometry.arrays import as_array, bounds

_DESCENDING, _TALL = frozenset("gjpqy,()/"), frozenset("bdfhkltABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789()/")


def varied(page: PageContent, chance: Generator, bare_share: float) -> PageContent:
    assert page.styles is not None
    page = _decorated(_unsteady(page, chance) if chance.random() < 0.65 else page, chance)
    if chance.random() < 0.25:
        page = redrawn(page, chance)
    page = page.select((np.asarray(page.styles) & FIELD).argsort(kind="stable"))  # a form's values are drawn last
    assert page.styles is not None
    if chance.random() < 0.1:  # many fonts do not say what they are
        page = replace(page, styles=page.styles & ~np.uint8(chance.choice([BOLD | ITALIC, BOLD | MATH, COLOURED])))
    elif chance.random() < 0.06 and page.fonts is not None:  # and some files give all their fonts one name
        page = replace(page, fonts=np.minimum(page.fonts, 1))
    if (luck := chance.random()) < bare_share:
        return as_bare_boxes(page, chance)
    return as_a_scan(page, chance) if luck < bare_share + 0.12 else _with_measured_sizes(page, page.fonts == 0, chance)


def _unsteady(page: PageContent, chance: Generator) -> PageContent:
    """Programs round places and sizes, let signs hang into the margin, and give one face several names."""
    assert page.sizes is not None and page.fonts is not None
    runs, boxes, sizes, fonts = _runs(page), page.boxes.copy(), page.sizes, page.fonts
    count, units = runs[-1] + 1, np.asarray(page.tags)
    shifts = chance.normal(0, chance.choice([0, 0.005, 0.015, 0.04], 2), (count, 2))[runs] * sizes[:, None]
    boxes += np.tile(shifts, 2)
    boxes[:, 2] += (
        abs(chance.normal(0, chance.choice([0, 0.02, 0.08]), len(boxes)))
        * sizes
        * np.append(runs[1:] != runs[:-1], True)
    )
    if chance.random() < 0.25:
        sizes = sizes * (1 + chance.normal(0, 0.012, count) * (chance.random(count) < 0.3))[runs]
        boxes[:, 1] = boxes[:, 3] - sizes
    if chance.random() < 0.2:
        owners = runs if chance.random() < 0.5 else units
        fonts = fonts + 1000 * (fonts > 0) * (chance.random(owners.max() + 1) < 0.15)[owners]
    return replace(page, boxes=boxes, sizes=sizes, fonts=fonts)


def _decorated(page: PageContent, chance: Generator) -> PageContent:
    """With shapes that say nothing: underlines, highlights, shaded lines, backgrounds, borders and ornaments."""
    runs, units, (width, height) = _runs(page), np.asarray(page.tags), (page.width, page.height)
    shapes: dict[str, list] = {kind: list(getattr(page, kind)) for kind in ("rulings", "fills", "drawings", "pictures")}
    backs = []
    for _ in range(chance.choice([0, 0, 0, 1, 2, 4, 10])):
        word, luck = chance.integers(len(runs)), chance.random()
        own = page.boxes[(runs == runs[word]) & (abs(np.arange(len(runs)) - word) < chance.integers(1, 9))]
        x0, y0, x1, y1 = bounds(own)
        if luck < 0.55:
            shapes["rulings"].append((x0, y1 - 1.2, x1, y1 - 0.6))
        elif luck < 0.7:
            shapes["fills"].append((x0 - 1, y0 - 1, x1 + 1, y1 + 1))
        elif luck < 0.8:
            left, _, right, _ = bounds(page.boxes[units == units[word]])
            backs += [
                (left - 2, top - 1.5, right + 2, bottom + 1.5)
                for top, bottom in np.unique(page.boxes[units == units[word], 1::2].round(), axis=0)
            ]
        else:
            shapes[chance.choice(["drawings", "pictures"])].append((x1 + 2, y0, x1 + 2 + y1 - y0, y1))
    for _ in range(chance.choice([0, 0, 0, 1, 2, 3])):
        left, top, right, bottom = bounds(page.boxes)
        edge = chance.uniform(0.3, 1.3) * left
        areas = (
            (0, 0, width, height),
            (0, 0, edge, height),
            (0, 0, width, top - 5),
            (0, bottom + 5, width, height),
            (left - 9, top - 9, right + 9, bottom + 9),
        )
        x0, y0, x1, y1 = box = areas[chance.integers(len(areas))]
        if (kind := chance.choice(["fills", "fills", "drawings", "pictures", "rulings"])) == "rulings":
            shapes[kind] += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
        else:
            (backs if kind == "fills" else shapes[kind]).append(box)
    own = np.zeros(len(page.fills), np.int64) if page.fill_colours is None else page.fill_colours
    colours = np.concatenate([[0xF0F0F0] * len(backs), own, [0xFFFF00] * (len(shapes["fills"]) - len(own))]).astype(
        np.int64
    )
    shapes["fills"][:0] = backs
    return replace(page, fill_colours=colours, **{kind: as_array(boxes) for kind, boxes in shapes.items()})  # type: ignore[arg-type]


def redrawn(page: PageContent, chance: Generator) -> PageContent:
    """Line by line, column by column, or in frames in any order."""
    _, firsts, owners = np.unique(np.asarray(page.tags), return_index=True, return_inverse=True)
    x, y = page.boxes[firsts][owners, :2].T
    match chance.integers(6):
        case 0 | 1:
            order = np.lexsort((page.boxes[:, 0], (page.boxes[:, 3] / 3).round()))
        case 2:
            order = np.lexsort((y, (x / 40).round(), owners // chance.integers(6, 60)))
        case _:
            frames = np.cumsum(chance.random(len(firsts)) < chance.choice([0.05, 0.15, 0.5]))
            order = chance.permutation(frames[-1] + 1)[frames][owners].argsort(kind="stable")
    return page.select(order)


def _runs(page: PageContent) -> np.ndarray:
    """OCR measures the words of a line together."""
    boxes = page.boxes
    is_new = (abs(np.diff(boxes[:, 3])) > 2) | (abs(boxes[1:, 0] - boxes[:-1, 2]) > 1.2 * (boxes[1:, 3] - boxes[1:, 1]))
    return np.append(0, is_new.cumsum())


def _with_measured_sizes(page: PageContent, words: np.ndarray, chance: Generator) -> PageContent:
    assert page.sizes is not None
    if not words.any():
        return page
    runs, count = _runs(page), len(page.texts)
    spread = chance.choice([0.03, 0.08, 0.15]) / np.sqrt(np.bincount(runs))
    scale = np.exp(chance.normal(0, spread) * (chance.random(len(spread)) < 0.4))[runs]
    sizes = np.where(words, page.sizes * scale, page.sizes)
    boxes = page.boxes.copy()
    boxes[:, 1] = boxes[:, 3] - sizes
    boxes[:, 1::2] += (chance.normal(0, 0.04, len(spread))[runs] * sizes * words)[:, None]
    boxes[:, 0::2] += (chance.normal(0, 0.03, (count, 2)) + np.array([0.03, -0.03])) * (sizes * words)[:, None]
    boxes[:, 2] = np.maximum(boxes[:, 2], boxes[:, 0] + 0.5)
    return replace(page, boxes=boxes, sizes=sizes)


def as_a_scan(page: PageContent, chance: Generator) -> PageContent:
    """OCR knows no fonts, guesses weight and slant, and loses a word here and there."""
    assert page.styles is not None
    page, runs = _with_measured_sizes(page, np.ones(len(page.texts), bool), chance), _runs(page)
    kept, false = (chance.random((2, runs[-1] + 1)) < share for share in (chance.choice([0.95, 0.7]), 0.02))
    bits = np.array([[BOLD], [ITALIC]])
    styles = page.styles & (kept * bits).sum(axis=0)[runs] | (false * bits).sum(axis=0)[runs]
    rulings = page.rulings[chance.random(len(page.rulings)) < chance.choice([1, 1, 0.8, 0])]
    page = replace(page, styles=styles.astype(np.uint8), fonts=None, rulings=rulings)
    page = replace(page, fills=no_boxes(), fill_colours=None) if chance.random() < 0.5 else page
    return page.select(((chance.random(len(runs)) > 0.008) | (runs == 0)).nonzero()[0])


def as_bare_boxes(page: PageContent, chance: Generator) -> PageContent:
    """Boxes that hug the ink, on a page that ends near its text."""
    assert page.sizes is not None
    boxes, sizes = page.boxes.copy(), page.sizes
    if chance.random() < 0.7:
        boxes[:, 1] += sizes * [0.28 if _TALL.isdisjoint(text) else 0.06 for text in page.texts]
        boxes[:, 3] -= sizes * [0.2 * _DESCENDING.isdisjoint(text) for text in page.texts]
        boxes += (
            chance.normal(0, chance.choice([0.03, 0.1]), boxes.shape)
            + np.array([-1, -1, 1, 1]) * chance.uniform(0, 0.2)
        ) * sizes[:, None]
        boxes[:, 1::2] += chance.normal(0, 0.004) * boxes[:, :1]
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 1)
    boxes += 60 - np.tile(boxes[:, :2].min(axis=0), 2)
    width, height = boxes[:, 2:].max(axis=0) + 60
    bare = PageContent(number=1, width=width, height=height, texts=page.texts, boxes=boxes, tags=page.tags)
    return bare.select(np.lexsort((boxes[:, 0], boxes[:, 1])))
