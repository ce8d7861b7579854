"""The roles that one page shows by itself. Headings and furniture need the whole document."""

from ..content import MONOSPACE
from ..text.markers import BULLET, ENUMERATOR
from .block import PLAIN, Blocks, LayoutBlock
from .body import Body
from .captions import mark_captions
from .displays import gather_displays, is_code, is_formula
from .footnotes import mark_footnotes


def assign_roles(blocks: Blocks, body: Body) -> Blocks:
    """The blocks with their roles, and with the pieces of each formula and listing made one."""
    blocks = mark_captions(blocks, body.size)
    texts = {b: _as_detected(_by_its_text(b, body)) for b in sorted(blocks, key=lambda b: b.y0) if b.role in PLAIN}
    texts = dict(zip(texts, mark_footnotes(list(texts.values()), body.size), strict=True))
    return gather_displays([texts.get(block, block) for block in blocks])


def _by_its_text(block: LayoutBlock, body: Body) -> LayoutBlock:
    if not body.style & MONOSPACE and is_code(block):
        return block.as_role("code", "it is in typewriter type, and the body text is not")
    if is_formula(block):
        return block.as_role("formula", "it has a relation or mathematical type, and few words")
    if BULLET.match(block.text) or ENUMERATOR.match(block.text):
        return block.as_role("list_item", "it opens with a bullet or a number")
    if block.upright.content.elements[block.tag].role == "list_item" and _opens_its_tag(block):
        return block.as_role("list_item", "the file's tags say so")
    return block


def _opens_its_tag(block: LayoutBlock) -> bool:
    """An item's later paragraphs have the same tag."""
    tags = block.upright.content.tags
    return tags is not None and (tags == block.tag).argmax() in block.lines[0].words


def _as_detected(block: LayoutBlock) -> LayoutBlock:
    for kind, (x0, y0, x1, y1), _ in block.upright.content.regions if block.role in PLAIN else ():
        is_inside = max(x0 - block.x0, y0 - block.y0, block.x1 - x1, block.y1 - y1) < block.size
        if is_inside and (kind == "heading" or kind == "caption" or kind == "footnote" or kind == "formula"):
            return block.as_role(kind, "the detector says so")
    return block
