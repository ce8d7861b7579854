"""Displayed formulas and code, whose pieces stand too far apart to be one paragraph."""

import re

import numpy as np
from msgspec.structs import replace

from ..content import MATH, Glyph, glyphs_in
from ..formulas.latex import BAR, rebuild
from ..formulas.wording import is_formula, is_sign_of_mathematics
from ..geometry.arrays import as_array, is_within
from ..geometry.boxes import corners, union, x_overlap, y_overlap
from ..geometry.rows import from_the_top, group_rows
from ..text.markers import EQUATION_NUMBER
from .block import Blocks, LayoutBlock

# In font sizes.
NUMBER_REACH = 30.0  # from a formula to its number
LISTING_GAP = 1.1  # white within one listing
ABOVE, NEXT_ROW, BESIDE = 0.4, 0.8, 2.2  # white between the pieces of one formula

LONGEST_PIECE = 60  # characters
LONGEST_NAME = 7  # words

_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[,.:;]?(?!\S)")


def gather_displays(blocks: Blocks) -> Blocks:
    """Limits, numerators and equation numbers join their formula, and the lines of a listing each other."""
    blocks = list(map(_as_formula, blocks)) if blocks and blocks[0].upright.content.glyphs is not None else blocks
    displays = [block for block in blocks if block.role in ("formula", "code")]
    if not displays:
        return blocks
    pieces = [b for b in blocks if b.role == "text" and len(b.text) < LONGEST_PIECE and not _PROSE_WORD.search(b.text)]
    free = {block.key: block for block in displays + pieces}
    kept = {block.key: block for block in blocks}
    for key in [display.key for display in displays]:
        while key in free and (near := next((p for p in free.values() if p.key is not key and _belongs(p, free[key])), None)):  # fmt: skip
            del free[near.key], kept[near.key]
            free[key] = kept[key] = _with_piece(free[key], near)
    return [_with_latex(block) if block.role == "formula" else block for block in kept.values()]


def _words(block: LayoutBlock) -> list[int]:
    return [word for line in block.lines for word in line.words]


def _glyphs(block: LayoutBlock) -> list[Glyph]:
    """None at all if a word has none."""
    tables = block.upright.content.glyphs
    own = [] if tables is None or block.upright.to_page is not None else tables[_words(block)].tolist()
    return glyphs_in(own) if own and all(table is not None for table in own) else []


def _as_formula(block: LayoutBlock) -> LayoutBlock:
    """A block with variables and no prose is a formula, whatever the evidence. It is as tall as its ink."""
    if block.role in ("text", "heading") and (is_formula(block.upright.content, _words(block)) or _is_in_words(block)):
        block = block.as_role("formula", "it has the signs of mathematics, and is no sentence")
    if block.role == "formula" and (glyphs := _glyphs(block)):
        _, y0, _, y1 = union([block, *glyphs])
        return replace(block, y0=y0, y1=y1)
    return block


def _is_in_words(block: LayoutBlock) -> bool:
    """One line with a name, an equals sign and a fraction."""
    formulas, (name, equals, rest) = block.upright.content.formulas, block.text.partition("=")
    if formulas is None or not equals or len(block.lines) > 1 or name.count(" ") > LONGEST_NAME or rest[-1:] in ".:":
        return False
    return any(own and r"\frac{\text" in (own.latex or "") for own in formulas[_words(block)].tolist())


def _with_latex(block: LayoutBlock) -> LayoutBlock:
    """The evidence also takes labels and lone figures for formulas."""
    page, glyphs = block.upright.content, _glyphs(block)
    has_formula = page.formulas is not None and page.formulas[_words(block)].any()
    if not (has_formula or is_sign_of_mathematics(block.text) or block.style & MATH or page.regions):
        return block.as_role("text", "it has no sign of mathematics")
    rebuilt = rebuild(glyphs, is_displayed=True) if glyphs and not _has_other_strokes(block, glyphs) else None
    return replace(block, latex=rebuilt.latex) if rebuilt else block


def _has_other_strokes(block: LayoutBlock, glyphs: list[Glyph]) -> bool:
    """A bar or a drawn sign that is left out would change what the formula says."""
    page, box = block.upright.content, as_array([union(glyphs)]) + np.array([-1, -0.1, 1, 0.1]) * block.size
    shapes = np.vstack([page.rulings, page.drawings, page.pictures])
    bars = as_array(corners(glyph) for glyph in glyphs if glyph.text == BAR) + np.array([-1, -1, 1, 1])
    return not is_within(shapes[is_within(shapes, box)], bars).all()


def _with_piece(display: LayoutBlock, piece: LayoutBlock) -> LayoutBlock:
    lines = [line for row in group_rows(from_the_top([*display.lines, *piece.lines])) for line in row]
    text, reason = " ".join([line.text for line in lines]), "joined: with its pieces next to it"
    display = display if reason in display.reasons else display.noting(reason)
    return replace(display, lines=lines, spans=display.spans + piece.spans, text=text, **union([display, piece])._asdict())


def _is_numbered(block: LayoutBlock) -> bool:
    return any(EQUATION_NUMBER.fullmatch(line.text.rpartition(" ")[2]) for line in block.lines)


def _belongs(piece: LayoutBlock, display: LayoutBlock) -> bool:
    size = display.size
    if "code" in (piece.role, display.role):
        is_near = y_overlap(piece, display) > -LISTING_GAP * size and x_overlap(piece, display) > 0
        return piece.role == display.role and is_near
    if EQUATION_NUMBER.fullmatch(piece.text):
        return y_overlap(piece, display) > 0 and 0 < piece.x0 - display.x1 < NUMBER_REACH * size
    left, right = (display, piece) if piece.x0 > display.x1 else (piece, display)
    if right.x0 > left.x1:
        return y_overlap(piece, display) > 0 and right.x0 - left.x1 < BESIDE * size and not _is_numbered(left)
    reach = NEXT_ROW if piece.role == "formula" and not (_is_numbered(piece) and _is_numbered(display)) else ABOVE
    return y_overlap(piece, display) > -reach * size
