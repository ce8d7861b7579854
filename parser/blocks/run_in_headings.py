"""Numbered headings that open their paragraph's first line, in bold or italics and with a full stop."""

from ..content import BOLD, ITALIC
from ..lines.spans import part_of
from ..text.markers import SUBSECTION_NUMBER
from .block import Blocks, LayoutBlock, block_of

MOST_LINES, MOST_WORDS = 3, 20


def split_run_in_headings(blocks: Blocks) -> Blocks:
    """Emphasised words with no number are a lead, and stay in their paragraph."""
    return [part for block in blocks for part in _split(block) or (block,)]


def _split(block: LayoutBlock) -> tuple[LayoutBlock, LayoutBlock] | None:
    upright, lines = block.upright, block.lines
    if block.role != "text" or len(lines[0].words) <= 2 or not SUBSECTION_NUMBER.match(block.text):
        return None
    styles, page = upright.styles, upright.content
    if not (emphasis := styles.item(lines[0].words[1]) & (BOLD | ITALIC) & ~lines[-1].style):
        return None
    places = [(row, n) for row, line in enumerate(lines[:MOST_LINES]) for n in range(len(line.words))][: MOST_WORDS + 1]
    words = [lines[row].words[n] for row, n in places]
    end = next((n for n in range(1, len(words)) if not styles[words[n]] & emphasis), 0)
    if end <= 1 or page.texts[words[end - 1]][-1] != "." or page.texts[words[end]][0].islower():
        return None
    row, n = places[end]
    line, reasons = lines[row], ("cut: it follows a heading on its first line",)
    heading = block_of(upright, [*lines[:row], *([part_of(line, line.words[:n], page)] if n else [])])
    rest = [part_of(line, line.words[n:], page), *lines[row + 1 :]]
    after = block_of(
        upright, rest, left=block.left, right=block.right, is_prose=block.is_prose, reasons=reasons, spans=block.spans
    )
    return heading.as_role(
        "heading", "a number, emphasised words and a full stop that open a paragraph", style=emphasis
    ), after
