"""Displayed formulas and code, whose pieces stand too far apart to be one paragraph."""

import re

from ..geometry.boxes import union, x_overlap, y_overlap
from ..geometry.rows import from_the_top, group_rows
from ..text.markers import EQUATION_NUMBER
from .block import Blocks, LayoutBlock

# In font sizes.
NUMBER_REACH = 18.0  # from a formula to its number
LISTING_GAP = 1.1  # white within one listing
ABOVE, BESIDE = 0.4, 1.2  # white between the pieces of one formula

LONGEST_PIECE = 60  # characters

_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[,.:;]?(?!\S)")


def gather_displays(blocks: Blocks) -> Blocks:
    """Limits, numerators and equation numbers join their formula, and the lines of a listing each other."""
    displays = [block for block in blocks if block.role in ("formula", "code")]
    if not displays:
        return blocks
    pieces = [b for b in blocks if b.role == "text" and len(b.text) < LONGEST_PIECE and not _PROSE_WORD.search(b.text)]
    free = {block.key: block for block in displays + pieces}
    kept = {block.key: block for block in blocks}
    for key in [display.key for display in displays]:
        while key in free and (near := [p for p in free.values() if p.key is not key and _belongs(p, free[key])]):
            for piece in near:
                del free[piece.key], kept[piece.key]
            free[key] = kept[key] = _with_pieces(free[key], near)
    return list(kept.values())


def _with_pieces(display: LayoutBlock, pieces: Blocks) -> LayoutBlock:
    rows = group_rows(from_the_top(line for block in (display, *pieces) for line in block.lines))
    lines = [line for row in rows for line in row]
    reason = f"joined: with {len(pieces)} more of its pieces next to it"
    return display.noting(
        reason,
        lines=lines,
        spans=sum([p.spans for p in pieces], display.spans),
        text=" ".join([line.text for line in lines]),
        **union(lines)._asdict(),
    )


def _belongs(piece: LayoutBlock, display: LayoutBlock) -> bool:
    size = display.size
    if "code" in (piece.role, display.role):
        is_near = y_overlap(piece, display) > -LISTING_GAP * size and x_overlap(piece, display) > 0
        return piece.role == display.role and is_near
    if EQUATION_NUMBER.fullmatch(piece.text):
        return y_overlap(piece, display) > 0 and 0 < piece.x0 - display.x1 < NUMBER_REACH * size
    left, right = (display, piece) if piece.x0 > display.x1 else (piece, display)
    is_near = y_overlap(piece, display) > -ABOVE * size and x_overlap(piece, display) > -BESIDE * size
    return is_near and not (right.x0 > left.x1 and EQUATION_NUMBER.search(left.text[-8:]))
