"""The usual ways to set a heading: in larger, bolder or other type than the body, over the text that it leads."""

import re

from ...content import BOLD, COLOURED, ITALIC, PICTURED
from ...geometry.boxes import x_overlap
from ...text.labels import WEB_ADDRESS
from ...text.markers import BULLET, NUMBERED, SECTION_NUMBER, SUBSECTION_NUMBER
from ...text.scripts import count_words
from ..block import PLAIN, SMALL_PRINT, LayoutBlock
from ..body import Body
from .front_matter import is_byline
from .measurements import BODY_ROLES, is_beside, look

# In body sizes.
SMALLEST, SMALLER, NO_SMALLER = 0.78, 0.93, 0.97
LARGER = 1.12
DISPLAY = 1.35

FAR_RIGHT = 0.6  # of the page's width
MOST_LINES, MOST_WORDS, MOST_TITLE_WORDS = 5, 24, 45
MOST_PLAIN_WORDS = 12  # where neither size nor weight marks it
LONGEST_VALUE = 50  # characters; more after a line are text that it may head

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_LABELLED_NUMBER = re.compile(r"\D{3,20}: \d")


def is_set_off(before: LayoutBlock, block: LayoutBlock) -> bool:
    if len(before.lines) == 1 and abs(before.y1 - block.y1) < block.size / 4:
        return False  # a value beside its label
    return x_overlap(before, block) < 0 or not 0 <= block.y0 - before.y1 < block.size / 2


def is_short_enough(block: LayoutBlock) -> bool:
    """No score and no tag makes a heading of any other block."""
    if block.role not in PLAIN or len(block.lines) > MOST_LINES or block.style & PICTURED:
        return False
    text = block.text
    is_short = count_words(text) <= MOST_TITLE_WORDS and text[-1] not in ",;&，；、。" and text.count("\ufffd") < 2
    return is_short and _TWO_LETTERS.search(text) is not None and not BULLET.match(text)


def could_be_heading(block: LayoutBlock, body: Body) -> bool:
    text, scale, words = block.text, block.size / body.size, count_words(block.text)
    if scale < SMALLEST or (scale <= DISPLAY and words > MOST_WORDS):
        return False
    if (scale < DISPLAY or words == 1) and WEB_ADDRESS.search(text):
        return False
    if text[0] in "=+<>*†" or (scale < LARGER and _LABELLED_NUMBER.match(text)):
        return False  # the key of a legend, a note, a date of receipt
    longest = 8 if NUMBERED.match(text) or text[-1] == ":" else 4
    is_sentence = text[-1] in ".:" and words > longest and not text.isupper()
    if scale > DISPLAY:
        return not is_sentence or (len(block.lines) <= 2 and words < MOST_PLAIN_WORDS)
    is_marked = scale >= LARGER or SECTION_NUMBER.match(text)
    return not is_sentence and len(block.lines) < 4 and bool(is_marked or not text.islower())


def stands_as_heading(block: LayoutBlock, after: LayoutBlock) -> bool:
    """As opposed to a label, a byline, or the emphasised start of a longer text."""
    has_value = is_beside(after, block) and after.role == "text" and len(after.text) < LONGEST_VALUE
    is_label = block.text[-1] == ":" and not after.is_prose and after.role != "list_item"
    styles = block.upright.styles
    is_field = ": " in block.text and (styles[block.lines[0].words[0]] ^ styles[block.lines[-1].words[-1]]) & BOLD
    is_far_right = after.upright is block.upright and block.x0 > FAR_RIGHT * block.upright.content.width
    is_margin_note = is_far_right and after.right < block.left
    return not (is_label or is_field or has_value or is_margin_note or is_byline(block, after))


def is_one_of_a_list(block: LayoutBlock, after: LayoutBlock, body: Body) -> bool:
    return look(block, body) == look(after, body) and not SUBSECTION_NUMBER.match(block.text)


def _rests_on(block: LayoutBlock, after: LayoutBlock, body: Body) -> bool:
    """Whether it stands flush and directly on body text. A font's name need not say that it is a bold one."""
    is_body = after.font == body.font and after.is_prose
    return is_body and 0 < after.y0 - block.y1 < 0.8 * body.size and abs(after.x0 - block.x0) < 0.3 * body.size


def rule_for(block: LayoutBlock, after: LayoutBlock | None, is_apart: bool, body: Body) -> str:
    """Why the block is a heading, or nothing if it is not."""
    text, scale = block.text, block.size / body.size
    if scale > DISPLAY:
        return f"its type is {scale:.1f} times the body's"
    if after is None or not stands_as_heading(block, after):
        return ""
    is_alike, is_numbered = look(after, body) == look(block, body), SECTION_NUMBER.match(text) is not None
    if scale >= LARGER:
        is_marked = block.style & BOLD or is_numbered
        return "its type is larger than the body's" * (not is_alike or bool(is_marked and not after.is_prose))
    emphasis = block.style & ~body.style
    leads_text = after.is_prose or len(after.text) > LONGEST_VALUE or after.role in BODY_ROLES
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
        stands_out = (is_apart or is_numbered) and text[-1] != "." and not (is_alike or after.text[:1].islower())
        return "it leads a text, in another font, colour or slant" * stands_out
    if (text.isupper() and not after.text.isupper()) or (SUBSECTION_NUMBER.match(text) and text[-1] != "."):
        return "it leads a text, in capitals or with a section's number" * (is_apart and len(block.lines) == 1)
    return ""
