"""Headings that open their paragraph's first line, in bold or italics and with a full stop."""

from ...content import BOLD, ITALIC
from ...isolation import EachPage
from ...lines.spans import part_of
from ...text.markers import SUBSECTION_NUMBER
from ..block import SMALL_PRINT, LayoutBlock, Pages, block_of
from ..body import Body

MOST_LINES, MOST_WORDS = 3, 20
FEWEST_UNNUMBERED = 2  # in a document; one alone is only an emphasised sentence


def split_run_in_headings(pages: Pages, body: Body, each: EachPage) -> Pages:
    splits = each(lambda blocks: {block: parts for block in blocks if (parts := _split(block, body))}, pages)
    found = {block: parts for own in splits.values() for block, parts in own.items()}
    if sum(not block.text[0].isdigit() for block in found) < FEWEST_UNNUMBERED:
        found = {block: parts for block, parts in found.items() if block.text[0].isdigit()}
    return each(lambda blocks: [part for block in blocks for part in found.get(block, (block,))], pages)


def _split(block: LayoutBlock, body: Body) -> tuple[LayoutBlock, LayoutBlock] | None:
    upright, lines = block.upright, block.lines
    if block.role != "text" or len(lines[0].words) <= 2:
        return None
    styles, page, is_numbered = upright.styles, upright.content, SUBSECTION_NUMBER.match(block.text) is not None
    emphasis = styles.item(lines[0].words[is_numbered]) & (BOLD | ITALIC if is_numbered else BOLD) & ~lines[-1].style
    is_body = block.is_prose and abs(block.size / body.size - 1) < 1 - SMALL_PRINT and block.text[0].isupper()
    if not emphasis or not (is_numbered or is_body):
        return None
    places = [(row, n) for row, line in enumerate(lines[:MOST_LINES]) for n in range(len(line.words))][: MOST_WORDS + 1]
    words = [lines[row].words[n] for row, n in places]
    end = next((n for n in range(1, len(words)) if not styles[words[n]] & emphasis), 0)
    if end <= is_numbered or page.texts[words[end - 1]][-1] != "." or page.texts[words[end]][0].islower():
        return None
    row, n = places[end]
    line, reasons = lines[row], ("cut: it follows a heading on its first line",)
    heading = block_of(upright, [*lines[:row], *([part_of(line, line.words[:n], page)] if n else [])])
    rest = [part_of(line, line.words[n:], page), *lines[row + 1 :]]
    after = block_of(upright, rest, left=block.left, right=block.right, is_prose=block.is_prose, reasons=reasons)
    return heading.as_role("heading", "emphasised words and a full stop that open a paragraph", style=emphasis), after
