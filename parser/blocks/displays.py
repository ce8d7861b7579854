"""Displayed formulas and code, whose pieces the paragraph rules leave scattered."""

import re

from ..content import MATH, MONOSPACE
from ..geometry.boxes import union, x_overlap, y_overlap
from ..geometry.rows import from_the_top, group_rows
from ..lines.prose import PROSE_WORDS
from ..text.markers import BULLET, EQUATION_NUMBER
from ..text.numbers import OPERATOR
from ..text.sentences import ends_sentence
from .block import Blocks, LayoutBlock

# In font sizes.
NUMBER_REACH = 18.0  # from a formula to its number
LISTING_GAP = 1.1  # white within one listing
ABOVE, BESIDE = 0.4, 1.2  # white between the pieces of one formula

MOST_PROSE = 0.3  # share of a formula's characters that are in words
TYPEWRITTEN = 0.85  # share of a listing's words
LONGEST_PIECE = 60  # characters

_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[,.:;]?(?!\S)")
_CODE_SIGN = re.compile(r"[={}<>_#\\]|//|\w\(")


def is_formula(block: LayoutBlock) -> bool:
    text = block.text
    if block.is_prose or not (block.style & MATH or OPERATOR.search(text)) or "://" in text or BULLET.match(text):
        return False
    has_relation = "=" in text or any(line.style & MATH for line in block.lines)
    return has_relation and sum(map(len, _PROSE_WORD.findall(text))) < MOST_PROSE * len(text)


def is_code(block: LayoutBlock) -> bool:
    words = [index for line in block.lines for index in line.words] if block.style & MONOSPACE else []
    if not words or (block.upright.styles[words] & MONOSPACE > 0).mean() <= TYPEWRITTEN:
        return False
    is_wordy = sum(map(len, _PROSE_WORD.findall(block.text))) > len(block.text) / 2 and not _CODE_SIGN.search(
        block.text
    )
    return not (is_wordy and len(words) > PROSE_WORDS and ends_sentence(block.text))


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
    return display.noting(reason, lines=lines, text=" ".join([line.text for line in lines]), **union(lines)._asdict())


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
