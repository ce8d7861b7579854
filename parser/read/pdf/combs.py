"""A form's value that is printed with one character in each box is one word."""

from dataclasses import replace

import numpy as np

from ...content import Floats, PageContent
from ...geometry.arrays import bounds, centres, extents, inset, is_within
from ...geometry.rows import runs

# In font sizes.
WIDEST_BOX, TALLEST_BOX = 2.4, 2.8
FEWEST_BOXES, MOST_WALLS = 4, 3000


def with_combs(page: PageContent) -> PageContent:
    assert page.sizes is not None
    widths, heights = extents(page.rulings).T
    walls = page.rulings[(heights > 2 * widths) & (heights < TALLEST_BOX * page.sizes.max())][:MOST_WALLS]
    if len(walls) <= FEWEST_BOXES:
        return page
    single = np.array([len(text) == 1 for text in page.texts])
    if single.sum() < 2:
        return page
    (x, y), texts, boxes, gone, areas = centres(page.boxes).T, list(page.texts), page.boxes.copy(), [], []
    for comb in _combs(walls, float(np.median(page.sizes[single]))):
        area, edges = bounds(comb), np.unique(comb[:, 0].round())
        inside = ((x > area[0]) & (x < area[2]) & (y > area[1] - page.sizes / 2) & (y < area[3])).nonzero()[0]
        inside = inside[np.argsort(x[inside])]
        steps = np.diff(edges.searchsorted(x[inside]))
        if len(inside) > 1 and single[inside].all() and steps.all():
            for word in np.split(inside, (steps > 1).nonzero()[0] + 1):
                texts[word[0]], boxes[word[0]] = "".join([texts[n] for n in word]), bounds(boxes[word])
                gone += word[1:].tolist()
            areas.append(area)
    if not areas:
        return page
    page = replace(page, texts=texts, boxes=boxes).select(np.delete(np.arange(len(texts)), gone))
    return page.with_shapes(lambda shapes: ~is_within(shapes, inset(np.array(areas), -0.1)))


def _combs(walls: Floats, size: float) -> list[Floats]:
    """Short walls in a row, close together. Those of a table go on into the next row."""
    walls = walls[extents(walls)[:, 1] < TALLEST_BOX * size]
    ordered = walls[np.lexsort((walls[:, 0], walls[:, 3].round()))].tolist()
    rows = map(np.array, runs(ordered, lambda a, b: abs(a[3] - b[3]) < 1 and -1 < b[0] - a[0] < WIDEST_BOX * size))
    combs = [row for row in rows if len(set((row[:, 0] / 2).round().tolist())) > FEWEST_BOXES]
    touching = (
        (abs(walls[:, 0] - x) < 1) & (np.minimum(abs(walls[:, 1] - y1), abs(walls[:, 3] - y0)) < 1.5)
        for x, y0, _, y1 in (comb[len(comb) // 2] for comb in combs)
    )
    return [comb for comb, own in zip(combs, touching, strict=True) if not own.any()]
