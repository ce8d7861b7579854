"""What each caption describes."""

from ..geometry.boxes import x_overlap, y_overlap
from ..geometry.neighbours import shapes_near
from ..text.labels import CAPTION
from .block import Blocks, LayoutBlock

REACH = 5.0  # body sizes from a caption to what it describes


def attach_captions(blocks: Blocks, size: float) -> Blocks:
    """To the nearest figure or table. A table's caption is usually above it, and a figure's below."""
    captions, floats = ([b for b in blocks if b.role in roles] for roles in (("caption",), ("figure", "table")))
    if not captions or not floats:
        return blocks
    attached = {}
    for caption, near in zip(captions, shapes_near(captions, floats, REACH * size), strict=True):
        distances = {other: _distance(caption, other, size) for other in near}
        if near and distances[nearest := min(near, key=distances.__getitem__)] < REACH * size:
            attached[caption] = caption.noting(f"attached: to the nearest {nearest.role}", caption_of=nearest.key)
    return [attached.get(block, block) for block in blocks]


def _distance(caption: LayoutBlock, other: LayoutBlock, size: float) -> float:
    match = CAPTION.match(caption.text)
    wanted = "table" if match and match["table"] else "figure" if match else other.role
    apart = max(-y_overlap(caption, other), 0) + 2 * max(-x_overlap(caption, other), 0)
    usual_side = (caption.y0 < other.y0) == (wanted == "table")
    return apart + 2 * size * (other.role != wanted) + size * (not usual_side)
