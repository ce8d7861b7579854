"""Chooses for each form field between the words of its appearance and the value that it stores."""

from dataclasses import replace

import numpy as np

from ...content import FIELD, HIDDEN, Indices, PageContent
from ...geometry.arrays import as_array, extents, inset, meeting
from .annotations import Value


def with_values(page: PageContent, values: list[Value], appearances: Indices) -> PageContent:
    """`appearances` are the page's words that annotations paint."""
    styles = np.zeros(0, np.uint8) if page.styles is None else page.styles.copy()
    middles, replaced, stored = inset(page.boxes[appearances], 0.45), list[int](), []
    for value in values:
        own = appearances[meeting(middles, value.box)].tolist() if value.is_painted else []
        shown, meant = "".join([page.texts[n] for n in own]), "".join([text for text, _ in value.words])
        # Where the two agree, the value has the better spaces: an appearance may set each letter in a box.
        if not own or (shown == meant and not (styles[own] & HIDDEN).any()):
            replaced += own
            stored += [(text, box, FIELD | HIDDEN * value.is_covered) for text, box in value.words]
        else:
            styles[own] |= FIELD
    page = replace(page, styles=styles).select(np.delete(np.arange(len(page.texts)), replaced))
    if not stored:
        return page
    texts, boxes, own_styles = zip(*stored, strict=True)
    places, fonts = as_array(boxes), np.zeros(len(texts), np.int64)
    return page.extended(
        list(texts), boxes=places, sizes=extents(places)[:, 1], styles=np.array(own_styles, np.uint8), fonts=fonts
    )
