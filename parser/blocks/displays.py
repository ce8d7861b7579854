"""Displayed formulas and code, whose pieces the paragraph rules leave scattered."""

import re

from ..content import MATH, MONOSPACE
from ..lines.upright import Sheet
from ..text import markers as cues
from .block import Draft, rows_of, x_overlap, y_overlap

# In font sizes.
NUMBER_REACH = 18.0  # from a formula to its number
LISTING_GAP = 1.1  # white within one listing

_OPERATOR = re.compile("[=<>≤≥≈≠±×−∑∏∫√∂∇∈∞→+^]")
_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[,.:;]?(?!\S)")
_EQUATION_NUMBER = re.compile(r"\([A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?\)")


def is_formula(draft: Draft) -> bool:
    text = draft.text
    if draft.is_prose or not (draft.style & MATH or _OPERATOR.search(text)):
        return False
    prose = sum(map(len, _PROSE_WORD.findall(text)))
    has_relation = "=" in text or any(line.style & MATH for line in draft.lines)
    return has_relation and prose < 0.3 * len(text) and "://" not in text and not cues.BULLET.match(text[:2])


def is_code(sheet: Sheet, draft: Draft) -> bool:
    styles = sheet.content.styles
    if not draft.style & MONOSPACE or styles is None:
        return False
    return bool((styles[[index for line in draft.lines for index in line.words]] & MONOSPACE > 0).mean() > 0.85)


def gather_displays(drafts: list[Draft]) -> list[Draft]:
    """Limits, numerators and equation numbers join their formula, and the lines of a listing each other."""
    displays = [draft for draft in drafts if draft.role in ("formula", "code")]
    if not displays:
        return drafts
    free = displays + [d for d in drafts if d.role == "text" and len(d.text) < 60 and not _PROSE_WORD.search(d.text)]
    gone: set[Draft] = set()
    for display in displays:
        while display not in gone and (near := [p for p in free if p is not display and _belongs(p, display)]):
            gone.update(near)
            free = [piece for piece in free if piece not in gone]
            lines = sorted(display.lines + [line for p in near for line in p.lines], key=lambda f: f.y0 + f.y1)
            whole = Draft.of([line for row in rows_of(lines) for line in row])
            display.x0, display.y0, display.x1, display.y1 = whole.x0, whole.y0, whole.x1, whole.y1
            display.lines, display.text = whole.lines, whole.text
    return [draft for draft in drafts if draft not in gone]


def _belongs(piece: Draft, display: Draft) -> bool:
    size = display.size
    if "code" in (piece.role, display.role):
        is_near = y_overlap(piece, display) > -LISTING_GAP * size and x_overlap(piece, display) > 0
        return piece.role == display.role and is_near
    if _EQUATION_NUMBER.fullmatch(piece.text):
        return y_overlap(piece, display) > 0 and 0 < piece.x0 - display.x1 < NUMBER_REACH * size
    is_numbered = piece.x0 > display.x1 and _EQUATION_NUMBER.search(display.text[-8:])
    is_numbered = is_numbered or (display.x0 > piece.x1 and _EQUATION_NUMBER.search(piece.text[-8:]))
    return y_overlap(piece, display) > -0.4 * size and x_overlap(piece, display) > -1.2 * size and not is_numbered
