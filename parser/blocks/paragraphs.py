"""Stacks of lines into paragraphs, list items and the rows of forms."""

from itertools import pairwise

from ..geometry.arrays import extents
from ..geometry.boxes import union
from ..geometry.rows import runs
from ..lines.lines import right_neighbours
from ..lines.prose import is_prose
from ..lines.spans import Span
from ..lines.upright import Upright
from .block import Blocks, block_of
from .evidence import break_evidence
from .paragraph_breaks import OPENS_PARAGRAPH, Stack
from .short_items import is_wrapped_cell, row_partners, starts_row, wrapped_lines
from .stacks import find_stacks

MOST_SHAPES = 400  # among which to look for bullets
LARGEST_BULLET, SQUARE = 0.9, 0.7  # its size in body sizes, and the least ratio of its sides


def find_paragraphs(upright: Upright, lines: list[Span], entries: set[Span], explain: bool = False) -> Blocks:
    """`entries` are the lines of a contents page."""
    found, pitch = find_stacks(lines)
    bulleted, prose = _drawn_bullets(upright, lines), list(map(is_prose, found))
    short = {line for stack, is_text in zip(found, prose, strict=True) if not is_text for line in stack}
    pairs = [(lines[left], lines[right]) for left, right in right_neighbours(lines).items()]
    partners, lefts = row_partners(pairs, short), {right: left for left, right in pairs}
    columns = [union(stack) for stack, is_text in zip(found, prose, strict=True) if is_text and len(stack) > 2]
    stacks = [Stack(upright, stack, pitch, columns, lefts) for stack in found]
    cuts: dict[Span, str] = {}
    page = upright.content
    doubtful, has_evidence = [], page.tags is not None or page.regions or page.outline
    for stack, is_text in zip(stacks, prose, strict=True):
        is_cell = not is_text and is_wrapped_cell(upright, stack.lines, partners)
        wrapped = () if is_text or partners.keys().isdisjoint(stack.lines) else wrapped_lines(upright, stack.lines)
        cuts[stack.lines[0]] = "no line in its type stands directly and alone above it"
        for index, (above, line) in enumerate(pairwise(stack.lines), 1):
            opens = None if is_text else False if is_cell or line in wrapped else starts_row(above, line, partners)
            evidence = break_evidence(page, above, line)[0] if has_evidence else 0
            if above in entries or line in bulleted:
                cuts[line] = "a page number ends the line above" if above in entries else "a bullet is drawn before it"
            elif opens and evidence >= 0:
                cuts[line] = "it opens a new row of labels and values"
            elif opens or evidence > 0 or (opens is None and not stack.plainly_goes_on(index)):
                doubtful.append((stack, index))
    for (stack, index), verdict in zip(doubtful, OPENS_PARAGRAPH(doubtful, explain), strict=True):
        verdict = verdict.given(*break_evidence(page, *stack.lines[index - 1 : index + 1]))
        if verdict.score > 0:
            cuts[stack.lines[index]] = str(verdict)
    blocks = []
    for stack, is_text in zip(stacks, prose, strict=True):
        for part in runs(stack.lines, lambda _, line: line not in cuts):
            reasons = (f"cut: {cuts[part[0]]}", "joined: lines in one type and spacing, one below another")[: len(part)]
            is_running = is_text and (len(part) > 1 or len(stack.lines) > 3)
            block = block_of(upright, part, left=stack.left, right=stack.right, is_prose=is_running, reasons=reasons)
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
