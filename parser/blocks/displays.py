"""Displayed formulas and code, whose pieces stand too far apart to be one paragraph."""

import re

from msgspec.structs import replace

from ..content import MONOSPACE
from ..geometry.boxes import union, x_overlap, y_overlap
from ..geometry.rows import from_the_top, group_rows
from ..lines.spans import without_words
from ..text.markers import EQUATION_NUMBER
from .block import PLAIN, Blocks, LayoutBlock, block_of
from .formulas import as_formula, with_latex

# In font sizes.
NUMBER_REACH = 30.0  # from a formula to its number
LISTING_GAP = 1.1  # white within one listing
NUMBER_GAP, COMMENT_GAP = 2.5, 6.0  # from a listing to its line numbers, and to what is typed beside it
ABOVE, NEXT_ROW, BESIDE = 0.4, 0.8, 2.2  # white between the pieces of one formula

LONGEST_PIECE = 60  # characters

_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[,.:;]?(?!\S)")


def gather_displays(blocks: Blocks) -> Blocks:
    """Limits, numerators and equation numbers join their formula, and the lines of a listing each other."""
    blocks = list(map(as_formula, blocks)) if blocks and blocks[0].upright.content.glyphs is not None else blocks
    displays = [block for block in blocks if block.role in ("formula", "code")]
    if not displays:
        return blocks
    pieces = [block for block in blocks if block.role in PLAIN and _may_be_a_piece(block)]
    free = {block.key: block for block in displays + pieces}
    kept = {block.key: block for block in blocks}
    for key in [display.key for display in displays]:
        while key in free and (
            near := next((p for p in free.values() if p.key is not key and _belongs(p, free[key])), None)
        ):
            del free[near.key], kept[near.key]
            free[key] = kept[key] = _with_piece(free[key], near)
    whole = [part for block in kept.values() for part in (_without_numbers(block) if block.role == "code" else [block])]
    return [with_latex(block) if block.role == "formula" else block for block in whole]


def _may_be_a_piece(block: LayoutBlock) -> bool:
    is_short = block.role == "text" and len(block.text) < LONGEST_PIECE and not _PROSE_WORD.search(block.text)
    return is_short or bool(block.style & MONOSPACE)


def _without_numbers(listing: LayoutBlock) -> Blocks:
    """The numbers of its lines are in other type, and are a block of their own."""
    upright, page = listing.upright, listing.upright.content
    openings = [row[0].words[0] for row in group_rows(listing.lines)]
    numbers = {word for word in openings if page.texts[word].isdigit() and not upright.styles[word] & MONOSPACE}
    if not numbers or not (code := without_words(listing.lines, numbers, page)):
        return [listing]
    rest = without_words(listing.lines, {word for line in code for word in line.words}, page)
    text = " ".join([line.text for line in code])
    return [
        replace(listing, lines=code, text=text, **union(code)._asdict()),
        block_of(upright, rest).as_role("line_number", "it numbers the lines of a listing"),
    ]


def _with_piece(display: LayoutBlock, piece: LayoutBlock) -> LayoutBlock:
    lines = [line for row in group_rows(from_the_top([*display.lines, *piece.lines])) for line in row]
    text, reason = " ".join([line.text for line in lines]), "joined: with its pieces next to it"
    display = display if reason in display.reasons else display.noting(reason)
    return replace(
        display, lines=lines, spans=display.spans + piece.spans, text=text, **union([display, piece])._asdict()
    )


def _is_numbered(block: LayoutBlock) -> bool:
    return any(EQUATION_NUMBER.fullmatch(line.text.rpartition(" ")[2]) for line in block.lines)


def _belongs(piece: LayoutBlock, display: LayoutBlock) -> bool:
    size = display.size
    if "code" in (piece.role, display.role):
        if display.role != "code" or y_overlap(piece, display) < -LISTING_GAP * size:
            return False
        if piece.text.replace(" ", "").isdigit() and piece.x1 < display.x1:
            return y_overlap(piece, display) > 0 and display.x0 - piece.x1 < NUMBER_GAP * size
        is_typed = piece.role == "code" or bool(piece.style & MONOSPACE and piece.font == display.font)
        return is_typed and x_overlap(piece, display) > (0 if piece.role == "code" else -COMMENT_GAP * size)
    if piece.style & MONOSPACE:
        return False
    if EQUATION_NUMBER.fullmatch(piece.text):
        return y_overlap(piece, display) > 0 and 0 < piece.x0 - display.x1 < NUMBER_REACH * size
    left, right = (display, piece) if piece.x0 > display.x1 else (piece, display)
    if right.x0 > left.x1:
        return y_overlap(piece, display) > 0 and right.x0 - left.x1 < BESIDE * size and not _is_numbered(left)
    reach = NEXT_ROW if piece.role == "formula" and not (_is_numbered(piece) and _is_numbered(display)) else ABOVE
    return y_overlap(piece, display) > -reach * size
