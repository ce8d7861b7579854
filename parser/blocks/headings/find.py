"""Headings, by how their type differs from the document's body text and how they stand to the text after them."""

import re
from collections import Counter
from itertools import pairwise

from ...content import BOLD, COLOURED, ITALIC
from ...document import FLOATS
from ...geometry.boxes import x_overlap
from ...isolation import EachPage
from ...text.labels import WEB_ADDRESS
from ...text.markers import BULLET, NUMBERED, SECTION_NUMBER, SUBSECTION_NUMBER
from ...text.scripts import count_words
from ..block import PLAIN, SMALL_PRINT, LayoutBlock, Pages
from ..body import Body
from .front_matter import is_byline, without_false_titles
from .levels import assign_levels
from .run_in import split_run_in_headings

# In body sizes.
SMALLEST, SMALLER, NO_SMALLER = 0.78, 0.93, 0.97
LARGER = 1.12
DISPLAY = 1.35

MOST_LINES, MOST_WORDS, MOST_TITLE_WORDS = 5, 24, 45
MOST_PLAIN_WORDS = 12  # where neither size nor weight marks it
LONGEST_VALUE = 50  # characters; more after a line are text that it may head
FEWEST_ALIKE = 3

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_LABELLED_NUMBER = re.compile(r"\D{3,20}: \d")
_BODY_ROLES = ("list_item", "code", "contents", "table", "formula")


def mark_headings(pages: Pages, body: Body, each: EachPage) -> Pages:
    """Each page's blocks are in reading order."""
    pages = split_run_in_headings(pages, body, each)
    flow = [block for blocks in pages.values() for block in blocks if block.role not in FLOATS or block.table]
    following = {block.key: after for block, after in pairwise(flow)}
    preceding = {block.key: before for before, block in pairwise(flow)}
    marked: set[object] = set()

    def judge(block: LayoutBlock) -> LayoutBlock:
        before = preceding.get(block.key)
        is_set_off = not before or before.key in marked or before.role == "heading" or _is_set_off(before, block)
        if _could_be_heading(block, body) and (reason := _reason(block, following.get(block.key), is_set_off, body)):
            marked.add(block.key)
            return block.as_role("heading", reason)
        return block

    def by_likeness(block: LayoutBlock) -> LayoutBlock:
        if block.font == body.font or block.key in marked or looks[_look(block, body)] < FEWEST_ALIKE:
            return block
        after = following.get(block.key)
        is_one = after and _could_be_heading(block, body) and _stands_as_heading(block, after)
        return block.as_role("heading", "it looks exactly like several other headings") if is_one else block

    pages = each(lambda blocks: list(map(judge, blocks)), pages)
    first = next((blocks for blocks in pages.values() if blocks), [])
    pages = each(lambda blocks: without_false_titles(blocks, body) if blocks is first else blocks, pages)
    looks = Counter(_look(block, body) for blocks in pages.values() for block in blocks if block.role == "heading")
    return assign_levels(each(lambda blocks: list(map(by_likeness, blocks)), pages), each)


def _look(block: LayoutBlock, body: Body) -> tuple[int, int, int]:
    return round(50 * block.size / body.size), block.style, block.font


def _is_set_off(before: LayoutBlock, block: LayoutBlock) -> bool:
    return x_overlap(before, block) < 0 or not 0 <= block.y0 - before.y1 < block.size / 2


def _could_be_heading(block: LayoutBlock, body: Body) -> bool:
    if block.role not in PLAIN or len(block.lines) > MOST_LINES:
        return False
    text, scale, words = block.text, block.size / body.size, count_words(block.text)
    if words > (MOST_TITLE_WORDS if scale > DISPLAY else MOST_WORDS) or text[-1] in ",;，；、。" or scale < SMALLEST:
        return False
    if not _TWO_LETTERS.search(text) or BULLET.match(text) or (scale < DISPLAY and WEB_ADDRESS.search(text)):
        return False
    if text[0] in "=+<>" or (scale < LARGER and _LABELLED_NUMBER.match(text)):
        return False  # the key of a legend, a date of receipt
    longest = 8 if NUMBERED.match(text) or text[-1] == ":" else 4
    is_sentence = text[-1] in ".:" and words > longest and not text.isupper()
    if scale > DISPLAY:
        return not is_sentence or (len(block.lines) <= 2 and words < MOST_PLAIN_WORDS)
    is_marked = scale >= LARGER or SECTION_NUMBER.match(text)
    return not is_sentence and len(block.lines) < 4 and bool(is_marked or not text.islower())


def _stands_as_heading(block: LayoutBlock, after: LayoutBlock) -> bool:
    """As opposed to a label, a byline, or the emphasised start of a longer text."""
    is_beside = after.y0 < block.y1 - block.size / 2 and after.y1 > block.y0 and after.x0 > block.x1
    has_value = is_beside and after.role == "text" and len(after.text) < LONGEST_VALUE
    is_label = block.text[-1] == ":" and not after.is_prose and after.role != "list_item"
    styles = block.upright.styles
    is_field = ": " in block.text and (styles[block.lines[0].words[0]] ^ styles[block.lines[-1].words[-1]]) & BOLD
    return not (is_label or is_field or has_value or is_byline(block, after))


def _rests_on(block: LayoutBlock, after: LayoutBlock, body: Body) -> bool:
    """Whether it stands flush and directly on body text. A font's name need not say that it is a bold one."""
    is_body = after.font == body.font and after.is_prose
    return is_body and 0 < after.y0 - block.y1 < 0.8 * body.size and abs(after.x0 - block.x0) < 0.3 * body.size


def _reason(block: LayoutBlock, after: LayoutBlock | None, is_set_off: bool, body: Body) -> str:
    """Why the block is a heading, or nothing if it is not."""
    text, scale = block.text, block.size / body.size
    if scale > DISPLAY:
        return f"its type is {scale:.1f} times the body's"
    if after is None or not _stands_as_heading(block, after):
        return ""
    is_alike, is_numbered = _look(after, body) == _look(block, body), SECTION_NUMBER.match(text) is not None
    if scale >= LARGER:
        is_marked = block.style & BOLD or is_numbered
        return "its type is larger than the body's" * (not is_alike or bool(is_marked and not after.is_prose))
    emphasis = block.style & ~body.style
    leads_text = after.is_prose or len(after.text) > LONGEST_VALUE or after.role in _BODY_ROLES
    leads_body = leads_text and (after.size > SMALL_PRINT * body.size or block.size > 1.05 * after.size)
    if scale < SMALLER and not leads_body:
        return ""  # a line in small print heads only the body, or what is smaller still
    if emphasis & BOLD:
        return "it is short and bold" * (not is_alike or is_numbered or (text.isupper() and not after.is_prose))
    is_short = count_words(text) <= MOST_PLAIN_WORDS + 4 * is_numbered
    if not (leads_text and is_short) or text[-1] in ":：" or text[0].islower():
        return ""
    has_own_font = block.font != body.font and (scale > NO_SMALLER or _rests_on(block, after, body))
    if emphasis & (COLOURED | ITALIC) or has_own_font:
        stands_out = (is_set_off or is_numbered) and text[-1] != "." and not is_alike
        return "it leads a text, in another font, colour or slant" * stands_out
    if (text.isupper() and not after.text.isupper()) or (SUBSECTION_NUMBER.match(text) and text[-1] != "."):
        return "it leads a text, in capitals or with a section's number" * (is_set_off and len(block.lines) == 1)
    return ""
