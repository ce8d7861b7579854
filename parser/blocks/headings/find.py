"""Headings, by how their type differs from the document's body text and how they stand to the text after them."""

import re
from collections import Counter
from collections.abc import Sequence

from ...content import BOLD, COLOURED, ITALIC
from ...lines.upright import Sheet
from ...text import markers as cues
from ...text.scripts import UNSPACED
from ..block import Draft, x_overlap
from ..body import Body
from .front_matter import is_byline, settle_front_matter
from .levels import assign_levels
from .run_in import split_run_in_headings

# In body sizes.
SMALLEST = 0.78
LARGER = 1.12
DISPLAY = 1.35

MOST_WORDS = 24
MOST_TITLE_WORDS = 45
MOST_PLAIN_WORDS = 12  # where neither size nor weight marks it

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_ADDRESS = re.compile(r"://|www\.")
_LABELLED_NUMBER = re.compile(r"\D{3,20}: \d")
_SUBSECTION = re.compile(r"\d+\.\d")
_BODY_ROLES = ("list_item", "code", "contents", "table", "formula")

Look = tuple[int, int, int]


def mark_headings(sheets: Sequence[Sheet], body: Body) -> None:
    """`sheets` are the pages' main sheets, with their blocks in reading order."""
    split_run_in_headings(sheets, body)
    flow = [(s, d) for s in sheets for d in s.drafts if d.role not in ("figure", "caption", "footnote")]
    drafts: list[Draft | None] = [None, *(draft for _, draft in flow), None]
    doubtful = []
    for (sheet, draft), before, after in zip(flow, drafts, drafts[2:], strict=False):
        if draft.role in ("text", "list_item") and len(draft.lines) < 6 and _could_be_heading(draft, body):
            if _is_heading(sheet, draft, before, after, body):
                draft.role = "heading"
            elif after and _stands_as_heading(sheet, draft, after):
                doubtful.append(draft)
    settle_front_matter(next((sheet.drafts for sheet in sheets if sheet.drafts), []), body)
    # What looks exactly like several other headings is one, wherever it stands.
    looks = Counter(_look(draft, body) for _, draft in flow if draft.role == "heading")
    for draft in doubtful:
        if draft.font != body.font and looks[_look(draft, body)] >= 3:
            draft.role = "heading"
    assign_levels([draft for _, draft in flow if draft.role == "heading"])


def _look(draft: Draft, body: Body) -> Look:
    return round(50 * draft.size / body.size), draft.style, draft.font


def _could_be_heading(draft: Draft, body: Body) -> bool:
    text, scale = draft.text, draft.size / body.size
    words = _count_words(text)
    if words > (MOST_TITLE_WORDS if scale > DISPLAY else MOST_WORDS) or text[-1] in ",;，；、。" or scale < SMALLEST:
        return False
    if not _TWO_LETTERS.search(text) or cues.BULLET.match(text[:2]) or (scale < DISPLAY and _ADDRESS.search(text)):
        return False
    if text[0] in "=+<>" or (scale < LARGER and _LABELLED_NUMBER.match(text)):
        return False  # the key of a legend, a date of receipt
    most = 8 if cues.NUMBERED.match(text) or text[-1] == ":" else 4
    is_sentence = text[-1] in ".:" and words > most and not text.isupper()
    if scale > DISPLAY:
        return not is_sentence or (len(draft.lines) < 3 and words < 12)
    is_marked = scale >= LARGER or cues.SECTION_NUMBER.match(text)
    return not is_sentence and len(draft.lines) < 4 and bool(is_marked or not text.islower())


def _count_words(text: str) -> int:
    """In a script without spaces, a word has about two characters."""
    return text.count(" ") + 1 + (0 if text.isascii() else len(UNSPACED.findall(text)) // 2)


def _stands_as_heading(sheet: Sheet, draft: Draft, after: Draft) -> bool:
    """As opposed to a label, a byline, or the emphasised start of a longer text."""
    is_beside = after.y0 < draft.y1 - 0.5 * draft.size and after.y1 > draft.y0 and after.x0 > draft.x1
    is_label = draft.text[-1] == ":" and not after.is_prose and after.role != "list_item"
    is_field = ": " in draft.text and not _is_set_evenly(sheet, draft)
    return not (
        is_label or is_field or (is_beside and after.role == "text" and len(after.text) < 50)
    ) and not is_byline(draft, after)


def _is_set_evenly(sheet: Sheet, draft: Draft) -> bool:
    styles = sheet.content.styles
    assert styles is not None
    return not (styles[draft.lines[0].words[0]] ^ styles[draft.lines[-1].words[-1]]) & BOLD


def _rests_on(draft: Draft, after: Draft, body: Body) -> bool:
    """Whether it stands flush and directly on body text. A font's name need not say that it is a bold one."""
    is_body = after.font == body.font and after.is_prose
    return is_body and 0 < after.y0 - draft.y1 < 0.8 * body.size and abs(after.x0 - draft.x0) < 0.3 * body.size


def _is_heading(sheet: Sheet, draft: Draft, before: Draft | None, after: Draft | None, body: Body) -> bool:
    text, scale = draft.text, draft.size / body.size
    if scale > DISPLAY:
        return True
    if after is None or not _stands_as_heading(sheet, draft, after):
        return False
    is_alike = _look(after, body) == _look(draft, body)
    if scale >= LARGER:
        is_marked = draft.style & BOLD or cues.SECTION_NUMBER.match(text)
        return not (is_alike and (after.is_prose or not is_marked))
    emphasis = draft.style & ~body.style
    is_numbered = cues.SECTION_NUMBER.match(text) is not None
    leads_text = after.is_prose or len(after.text) > 50 or after.role in _BODY_ROLES
    if scale < 0.93 and not (leads_text and (after.size > 0.95 * body.size or draft.size > 1.05 * after.size)):
        return False  # a line in small print heads only the body, or what is smaller still
    if emphasis & BOLD:
        return not is_alike or is_numbered or (text.isupper() and not after.is_prose)
    is_set_off = (
        before is None
        or before.role == "heading"
        or x_overlap(before, draft) < 0
        or not 0 <= draft.y0 - before.y1 < 0.5 * draft.size
    )
    if (
        not leads_text
        or _count_words(text) > MOST_PLAIN_WORDS + 4 * is_numbered
        or text[-1] in ":："
        or text[0].islower()
    ):
        return False
    if emphasis & (COLOURED | ITALIC) or (draft.font != body.font and (scale > 0.97 or _rests_on(draft, after, body))):
        return (is_set_off or is_numbered) and text[-1] != "." and not is_alike
    is_capitals = text.isupper() and not after.text.isupper()
    return is_set_off and len(draft.lines) == 1 and (is_capitals or bool(_SUBSECTION.match(text) and text[-1] != "."))
