"""A short rule just before a number is its minus sign."""

from dataclasses import replace

import numpy as np

from ...content import PageContent
from ...geometry.arrays import centres, extents, inset, is_within, meeting

# In font sizes.
SHORTEST, LONGEST = 0.25, 1.0
GAPS = (-0.1, 0.4)
DEPTHS = (0.35, 0.62)  # below the top of the number's box

MOST_DASHES = 1000


def with_minus_signs(page: PageContent) -> PageContent:
    assert page.sizes is not None
    widths, heights = extents(page.rulings).T
    dashes = page.rulings[(widths < LONGEST * page.sizes.max()) & (widths > 2 * heights)][:MOST_DASHES]
    if not len(dashes):
        return page
    right, y = dashes[:, 2:3], centres(dashes)[:, 1:]
    gaps, depths = (page.boxes[:, 0] - right) / page.sizes, (y - page.boxes[:, 1]) / page.sizes
    fits = (gaps > GAPS[0]) & (gaps < GAPS[1]) & (depths > DEPTHS[0]) & (depths < DEPTHS[1])
    texts, boxes, used = list(page.texts), page.boxes.copy(), []
    for dash, n in zip(*fits.nonzero(), strict=True):
        own = dashes[dash]
        is_free = (
            meeting(page.rulings, own, 0.5).sum() == 1 and not meeting(inset(page.boxes, 0.1), own).any()
        )  # no tick
        if (
            is_free
            and texts[n].lstrip("$€£¥.")[:1].isdigit()
            and SHORTEST < (own[2] - own[0]) / page.sizes[n] < LONGEST
        ):
            texts[n], boxes[n, 0] = "−" + texts[n], own[0]
            used.append(own)
    return (
        replace(page, texts=texts, boxes=boxes).with_shapes(lambda own: ~is_within(own, np.array(used)))
        if used
        else page
    )
