"""Stacks of lines into paragraphs, list items and the rows of forms."""

from itertools import pairwise

from ..geometry.arrays import extents
from ..geometry.boxes import union
from ..lines.prose import is_prose
from ..lines.spans import Span
from ..lines.upright import Upright
from .block import Blocks, block_of
from .paragraph_breaks import ParagraphBreaks
from .short_items import is_wrapped_cell, row_partners, starts_row
from .stacks import find_stacks

MOST_SHAPES = 400  # among which to look for bullets
LARGEST_BULLET, SQUARE = 0.9, 0.7  # its size in body sizes, and the least ratio of its sides


def find_paragraphs(upright: Upright, lines: list[Span], entries: set[Span]) -> Blocks:
    """`entries` are the lines of a contents page."""
    stacks, pitch = find_stacks(lines)
    bulleted, prose = _drawn_bullets(upright, lines), list(map(is_prose, stacks))
    short = {line for stack, is_text in zip(stacks, prose, strict=True) if not is_text for line in stack}
    partners = row_partners(lines, short) if len(short) > 1 else {}
    columns = [union(stack) for stack, is_text in zip(stacks, prose, strict=True) if is_text and len(stack) > 2]
    blocks = []
    for stack, is_text in zip(stacks, prose, strict=True):
        breaks = ParagraphBreaks(upright, stack, pitch, columns)
        is_cell = not is_text and is_wrapped_cell(stack, partners)
        parts = [([stack[0]], "no line in its type stands directly and alone above it")]
        for index, (above, line) in enumerate(pairwise(stack), 1):
            opens = None if is_text else False if is_cell else starts_row(above, line, partners)
            if above in entries or line in bulleted:
                cut = "a page number ends the line above" if above in entries else "a bullet is drawn before it"
            elif opens is None:
                cut = breaks.reason(index, len(parts[-1][0]))
            else:
                cut = "it opens a new row of labels and values" * opens
            if cut:
                parts.append(([], cut))
            parts[-1][0].append(line)
        for part, cut in parts:
            how = "one label or value that wraps" if is_cell else "lines in one type and spacing, one below another"
            reasons = (f"cut: {cut}", f"joined: {how}")[: len(part)]
            is_running = is_text and (len(part) > 1 or len(stack) > 3)
            block = block_of(upright, part, left=breaks.left, right=breaks.right, is_prose=is_running, reasons=reasons)
            if part[-1] in entries:
                block = block.as_role("contents", "dots or a rising column show that it ends in a page number")
            elif part[0] in bulleted:
                block = block.as_role("list_item", "a bullet is drawn before it")
            blocks.append(block)
    return blocks


def _drawn_bullets(upright: Upright, lines: list[Span]) -> set[Span]:
    """Lines that follow a bullet which is a shape, not a character."""
    bulleted = set()
    for shapes in [s for s in (upright.content.drawings, upright.content.fills) if 0 < len(s) < MOST_SHAPES]:
        sides = extents(shapes) / upright.size
        small = (sides.max(axis=1) < LARGEST_BULLET) & (sides.min(axis=1) > SQUARE * sides.max(axis=1))
        for _, y0, x1, y1 in shapes[small].tolist():
            bulleted |= {s for s in lines if s.y0 < (y0 + y1) / 2 < s.y1 and 0 < s.x0 - x1 < 2 * s.size}
    return bulleted if len(bulleted) > 1 else {line for line in bulleted if not line.text[0].islower()}
