"""Which blocks are displayed formulas, and their LaTeX."""

import numpy as np
from msgspec.structs import replace

from ..content import ITALIC, MATH, Glyph, glyphs_in
from ..formulas.latex import BAR, rebuild
from ..formulas.symbols import GREEK
from ..formulas.wording import is_formula, is_sign_of_mathematics
from ..geometry.arrays import as_array, centres, extents, is_within
from ..geometry.boxes import corners, union
from ..text.markers import EQUATION_NUMBER
from .block import LayoutBlock

LONGEST_NAME = 7  # words
FEWEST_SIGNS = 3  # letters and digits of a formula in a scan; fewer are smudges


def _words(block: LayoutBlock) -> list[int]:
    return [word for line in block.lines for word in line.words]


def _glyphs(block: LayoutBlock) -> list[Glyph]:
    """None at all if a word has none."""
    tables = block.upright.content.glyphs
    own = [] if tables is None or block.upright.to_page is not None else tables[_words(block)].tolist()
    return glyphs_in(own) if own and all(table is not None for table in own) else []


def as_formula(block: LayoutBlock) -> LayoutBlock:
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


def with_latex(block: LayoutBlock) -> LayoutBlock:
    """The evidence also takes labels and lone figures for formulas."""
    page, glyphs, words = block.upright.content, _glyphs(block), _words(block)
    has_sign = is_sign_of_mathematics(block.text)
    has_variables = any(own.text.isalpha() and own.style & (ITALIC | MATH) for own in glyphs)
    has_variables |= any(own.text in GREEK or own.text in "∇∂∑∫" for own in glyphs)
    is_scanned = (
        not (block.upright.has_fonts or block.upright.is_bare) and sum(map(str.isalnum, block.text)) >= FEWEST_SIGNS
    )
    is_sure = page.regions or (page.formulas is not None and page.formulas[words].any())
    is_numbered = EQUATION_NUMBER.fullmatch(page.texts[words[-1]]) is not None
    if not (
        is_sure or (has_variables and block.style & MATH) or (has_sign and (has_variables or is_scanned or is_numbered))
    ):
        return block.as_role("text", "it has no sign of mathematics")
    rebuilt = rebuild(glyphs, is_displayed=True) if glyphs and not _has_other_strokes(block, glyphs) else None
    return replace(block, latex=rebuilt.latex) if rebuilt else block


def _has_other_strokes(block: LayoutBlock, glyphs: list[Glyph]) -> bool:
    """A bar or a drawn sign that is left out would change what the formula says."""
    page, box = block.upright.content, as_array([union(glyphs)])
    shapes = np.vstack([page.rulings, page.drawings, page.pictures])
    shapes = shapes[is_within(np.tile(centres(shapes), 2), box + np.array([-1, -0.1, 1, 0.1]) * block.size)]
    shapes = shapes[is_within(shapes, box + np.array([-1, -1, 1, 1]) * block.size)]
    shapes = shapes[(extents(shapes) < extents(box)).any(axis=1)]  # a frame around it says nothing
    bars = as_array(corners(glyph) for glyph in glyphs if glyph.text == BAR) + np.array([-1, -1, 1, 1])
    return not is_within(shapes, bars).all()
