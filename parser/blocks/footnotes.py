"""Footnotes: small print that ends a column, from a note mark or a short rule on."""

from ..geometry.boxes import x_overlap
from ..text.markers import NOTE_MARK
from ..text.sentences import ends_sentence
from .block import SMALL_PRINT, Blocks, LayoutBlock

HIGHEST = 0.4  # of the page's height
RULE_REACH, SHORTEST_RULE = 2.5, 3.0  # font sizes


def mark_footnotes(texts: Blocks, size: float) -> Blocks:
    """`texts` are sorted from the top."""
    body = [block for block in reversed(texts) if block.size >= SMALL_PRINT * size]
    notes: dict[LayoutBlock, str] = {}
    for block in texts:
        is_low = block.size < SMALL_PRINT * size and block.y1 > HIGHEST * block.upright.content.height
        if not is_low or block.role not in ("text", "list_item", "code"):
            continue
        if any(other.y0 > block.y0 and x_overlap(other, block) > 0 for other in body):
            continue
        column = [other for other in texts if other.y0 < block.y0 and other.left < block.x1 and other.right > block.x0]
        if (above := max(column, key=lambda other: other.y1, default=None)) is None:
            continue
        follows_body = above.size >= SMALL_PRINT * size and (above.is_prose or ends_sentence(above.text))
        is_marked = NOTE_MARK.match(block.text) is not None
        if above in notes:
            notes[block] = "small print under another footnote"
        elif follows_body and is_marked:
            notes[block] = "small print that ends its column and opens with a note mark"
        elif (follows_body or is_marked) and _has_rule_above(block, above):
            notes[block] = "small print that ends its column, under a rule"
    return [block.as_role("footnote", notes[block]) if block in notes else block for block in texts]


def _has_rule_above(block: LayoutBlock, above: LayoutBlock) -> bool:
    (x0, y0, x1, y1), size = block.upright.content.rulings.T, block.size
    between = (y0 > max(above.y1, block.y0 - RULE_REACH * size)) & (y1 < block.y0 + 0.1 * size)
    return bool((between & (abs(x0 - block.x0) < SHORTEST_RULE * size) & (x1 - x0 > SHORTEST_RULE * size)).any())
