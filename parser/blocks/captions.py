"""Captions, and the small text around figures and tables that is not part of the running text."""

from collections.abc import Iterator

import numpy as np

from ..content import BOLD
from ..geometry.boxes import x_overlap, y_overlap
from ..geometry.neighbours import shapes_near
from ..text.labels import CAPTION, NOTE
from .block import PLAIN, SMALL_PRINT, Blocks, LayoutBlock

# In body sizes.
REACH = 5.0  # from a caption to what it describes
NOTE_REACH = 1.6

#: A page's blocks by their keys.
ByKey = dict[object, LayoutBlock]


def mark_captions(blocks: Blocks, size: float) -> Blocks:
    floats = [block for block in blocks if block.role in ("figure", "table")]
    texts = sorted((block for block in blocks if block.role == "text"), key=lambda block: block.y0)
    marked: ByKey = {block.key: block for block in blocks}
    numbered = [(block, match) for block in texts if (match := CAPTION.match(block.text))]
    for (block, match), near in zip(numbered, shapes_near([b for b, _ in numbered], floats, REACH * size), strict=True):
        if caption := _as_caption(block, near, size):
            marked[block.key] = caption
            if not match["table"]:
                marked |= {claimed.key: claimed for claimed in _claim_area_above(caption, marked, size)}
    anchors = floats + [marked[block.key] for block in texts if marked[block.key].role == "caption"]
    if not anchors:
        return list(marked.values())
    ranked = {anchor.key: (n, anchor) for n, anchor in enumerate(anchors)}
    for block, near in zip(texts, shapes_near(texts, floats + texts, NOTE_REACH * size), strict=True):
        above = [ranked[other.key] for other in near if other.key in ranked and _is_just_below(other, block, size)]
        if above and marked[block.key].role == "text" and (note := _as_note(block, min(above)[1], marked, size)):
            marked[block.key], ranked[note.key] = note, (len(ranked), note)
    return list(marked.values())


def _as_caption(block: LayoutBlock, floats: Blocks, size: float) -> LayoutBlock | None:
    match = CAPTION.match(block.text)
    assert match
    rest, wanted = block.text[match.end() :], "table" if match["table"] else "figure"
    is_set_apart = match["stop"] or block.size < SMALL_PRINT * size or block.lines[0].style & BOLD
    if rest[:1].islower() and not is_set_apart:
        return None  # "Figure 3 shows"

    def distance(other: LayoutBlock) -> float:
        apart = max(-y_overlap(block, other), 0) + 2 * max(-x_overlap(block, other), 0)
        usual_side = (block.y0 < other.y0) == (wanted == "table")
        return apart + 2 * size * (other.role != wanted) + size * (not usual_side)

    nearest = min(floats, key=distance, default=None)
    if nearest and distance(nearest) < REACH * size:
        return block.as_role("caption", f"it numbers a {wanted}, next to a {nearest.role}", caption_of=nearest.key)
    if rest and is_set_apart and not rest[0].islower():
        return block.as_role("caption", f"it opens with a {wanted}'s number, which is set apart")
    return None


def _claim_area_above(caption: LayoutBlock, blocks: ByKey, size: float) -> Iterator[LayoutBlock]:
    """Between a figure's caption and the running text above it, short text among graphics belongs to the figure."""
    figure = blocks.get(caption.caption_of)
    if figure and figure.y0 > caption.y0:
        return
    left = min(caption.left, figure.x0) if figure else caption.left
    right = max(caption.right, figure.x1) if figure else caption.right
    bottom, page = caption.y0 + size / 2, caption.upright.content
    above = [b for b in blocks.values() if b.y1 < bottom and b.x1 > left and b.x0 < right and b is not caption]
    body = [b for b in above if b.role in PLAIN and b.is_prose and b.size > SMALL_PRINT * size]
    top = max([b.y1 for b in above if b.role in ("caption", "table")] + [b.y1 for b in body], default=0)
    x0, y0, x1, y1 = np.concatenate([page.rulings, page.fills, page.drawings, page.pictures]).T
    tops = y0[(y0 > top) & (y1 < bottom) & (x1 > left) & (x0 < right) & (y1 - y0 > size)]
    labels = [b for b in above if b.role in PLAIN and b.y0 > max(tops.min(initial=np.inf) - size, top or -np.inf)]
    yield from (label.as_role("figure", "it stands among graphics above a figure's caption") for label in labels)
    if labels and not figure:
        yield caption.noting("attached: to the graphics above it", caption_of=labels[0].key)


def _as_note(block: LayoutBlock, anchor: LayoutBlock, blocks: ByKey, size: float) -> LayoutBlock | None:
    """Small print directly under a caption goes on with it; under a table or figure it is a note."""
    is_note = block.size < SMALL_PRINT * size or NOTE.match(block.text)
    subject = blocks.get(anchor.caption_of)
    if anchor.role == "caption" and (is_note or (subject and block.y1 < subject.y0 + size)):
        return block.as_role("caption", "it goes on from the caption above", caption_of=anchor.caption_of)
    if is_note and anchor.role == "figure":
        return block.as_role("caption", "small print or a source under a figure", caption_of=anchor.key)
    return block.as_role("footnote", f"small print or a source under a {anchor.role}") if is_note else None


def _is_just_below(anchor: LayoutBlock, block: LayoutBlock, size: float) -> bool:
    narrower = min(block.x1 - block.x0, anchor.x1 - anchor.x0)
    return -size < block.y0 - anchor.y1 < NOTE_REACH * size and 2 * x_overlap(block, anchor) > narrower
