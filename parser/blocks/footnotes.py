"""Footnotes: small print that ends a column, from a note mark or a short rule on."""

import re

from ..lines.upright import Sheet
from ..text import markers as cues
from .block import Draft, x_overlap

SMALL = 0.95  # of the body size
HIGHEST = 0.4  # of the page's height

_NOTE_MARK = re.compile(r"[*∗†‡§¶¹²³⁴-⁹]|\(?\d{1,3}\)? ?[^\d\s.,%)]")


def mark_footnotes(sheet: Sheet, texts: list[Draft], size: float) -> None:
    """`texts` are sorted from the top."""
    top = HIGHEST * sheet.content.height
    small = [d for d in texts if d.size < SMALL * size and d.y1 > top and d.role in ("text", "list_item", "code")]
    body = [draft for draft in texts if draft.size >= SMALL * size][::-1] if small else []
    notes: set[Draft] = set()
    for draft in small:
        if any(other.y0 > draft.y0 and x_overlap(other, draft) > 0 for other in body):
            continue
        column = [other for other in texts if other.y0 < draft.y0 and other.left < draft.x1 and other.right > draft.x0]
        above = max(column, key=lambda other: other.y1, default=None)
        if above is None:
            continue
        follows_body = above.size >= SMALL * size and (above.is_prose or cues.ends_sentence(above.text))
        is_marked = _NOTE_MARK.match(draft.text) is not None
        has_rule = (follows_body or is_marked) and _has_rule_above(sheet, draft, above)
        if above in notes or has_rule or (follows_body and is_marked):
            draft.role = "footnote"
            notes.add(draft)


def _has_rule_above(sheet: Sheet, draft: Draft, above: Draft) -> bool:
    x0, y0, x1, y1 = sheet.content.rulings.T
    between = (y0 > max(above.y1, draft.y0 - 2.5 * draft.size)) & (y1 < draft.y0 + 0.1 * draft.size)
    return bool((between & (abs(x0 - draft.x0) < 3 * draft.size) & (x1 - x0 > 3 * draft.size)).any())
