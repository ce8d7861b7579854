"""Roles that one page shows by itself: captions, footnotes, formulas, code and list items."""

import re

from ..content import BOLD, MATH, MONOSPACE
from . import cues
from .draft import Draft, rows_of, x_overlap, y_overlap
from .sheets import Sheet

# In body sizes.
CAPTION_REACH = 5.0
NOTE_REACH = 1.6

SMALL = 0.95  # of the body size

_NOTE_MARK = re.compile(r"[*∗†‡§¶¹²³⁴-⁹]|\(?\d{1,3}\)? ?[^\d\s.,%)]")
_SOURCE_NOTE = re.compile(r"(?i)(?:notes?|sources?|abbreviations?|quelle|doi) ?[:.]")
_OPERATOR = re.compile("[=<>≤≥≈≠±×−∑∏∫√∂∇∈∞→+^]")
_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]{4,}[,.:;]?(?!\S)")
_EQUATION_NUMBER = re.compile(r"\([A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?\)")


def assign_roles(sheet: Sheet, drafts: list[Draft], body_size: float, body_style: int) -> list[Draft]:
    """Sets the roles, and returns the blocks with the pieces of each formula made one."""
    floats = [draft for draft in drafts if draft.role in ("figure", "table")]
    texts = sorted((draft for draft in drafts if draft.role == "text"), key=lambda draft: draft.y0)
    for draft in texts:
        if match := cues.CAPTION.match(draft.text):
            _mark_caption(draft, match, floats, body_size)
        elif draft.style & MONOSPACE and not body_style & MONOSPACE:
            draft.role = "code"
        elif not draft.is_prose and _is_formula(draft):
            draft.role = "formula"
        elif cues.BULLET.match(draft.text[:2]) or cues.ENUMERATOR.match(draft.text):
            draft.role = "list_item"
    _mark_detected(sheet, texts)
    small = [d for d in texts if d.size < SMALL * body_size and d.role in ("text", "list_item")]
    _mark_notes_to_floats(texts, floats, body_size)
    if small:
        _mark_footnotes(sheet, small, texts, body_size)
    return _gather_formulas(drafts) if any(draft.role == "formula" for draft in texts) else drafts


def _mark_caption(draft: Draft, match: re.Match[str], floats: list[Draft], size: float) -> None:
    rest = draft.text[match.end() :]
    if rest[:1].islower() and not match["stop"]:
        return  # "Figure 3 shows"
    wanted = "table" if match["table"] else "figure"

    def distance(other: Draft) -> float:
        apart = max(-y_overlap(draft, other), 0) + 2 * max(-x_overlap(draft, other), 0)
        usual_side = (draft.y0 < other.y0) == (wanted == "table")
        return apart + 2 * size * (other.role != wanted) + size * (not usual_side)

    nearest = min(floats, key=distance, default=None)
    if nearest and distance(nearest) < CAPTION_REACH * size:
        draft.role, draft.caption_of = "caption", nearest
    elif rest and (match["stop"] or draft.size < SMALL * size or draft.lines[0].style & BOLD):
        draft.role = "caption"


def _mark_detected(sheet: Sheet, texts: list[Draft]) -> None:
    for region in sheet.content.regions:
        if region.kind in ("heading", "caption", "footnote", "formula"):
            x0, y0, x1, y1 = region.box
            for draft in texts:
                slack = draft.size
                inside = (
                    x0 - slack < draft.x0 and draft.x1 < x1 + slack and y0 - slack < draft.y0 and draft.y1 < y1 + slack
                )
                if inside and draft.role in ("text", "list_item"):
                    draft.role = region.kind


def _mark_notes_to_floats(texts: list[Draft], floats: list[Draft], size: float) -> None:
    """Small print directly under a caption goes on with it; under a table or figure it is a note."""
    anchors = floats + [draft for draft in texts if draft.role == "caption"]
    for draft in texts if anchors else ():
        is_note = draft.size < SMALL * size or _SOURCE_NOTE.match(draft.text)
        if draft.role not in ("text", "list_item"):
            continue
        for anchor in anchors:
            gap = draft.y0 - anchor.y1
            if not (
                -size < gap < NOTE_REACH * size
                and x_overlap(draft, anchor) > 0.5 * min(draft.x1 - draft.x0, anchor.x1 - anchor.x0)
            ):
                continue
            target = anchor.caption_of
            if anchor.role == "caption" and (is_note or (target and draft.y1 < target.y0 + size)):
                draft.role, draft.caption_of = "caption", target
            elif is_note and anchor.role == "figure":
                draft.role, draft.caption_of = "caption", anchor
            elif is_note:
                draft.role = "footnote"
            else:
                continue
            anchors.append(draft)
            break


def _mark_footnotes(sheet: Sheet, small: list[Draft], texts: list[Draft], size: float) -> None:
    """Small print that ends a column, from a note mark or a short rule on."""
    body = [draft for draft in texts if draft.size >= SMALL * size]
    notes: list[Draft] = []
    for draft in small:
        if draft.role == "caption" or draft.y1 < 0.4 * sheet.content.height:
            continue
        if any(other.y0 > draft.y0 and x_overlap(other, draft) > 0 for other in body):
            continue
        column = [other for other in texts if other.y0 < draft.y0 and other.left < draft.x1 and other.right > draft.x0]
        above = max(column, key=lambda other: other.y1, default=None)
        if above is None:
            continue
        follows_body = above.size >= SMALL * size and (above.is_prose or cues.ends_sentence(above.text))
        is_marked = _NOTE_MARK.match(draft.text) or _has_rule_above(sheet, draft, above)
        if above in notes or (follows_body and is_marked):
            draft.role = "footnote"
            notes.append(draft)


def _has_rule_above(sheet: Sheet, draft: Draft, above: Draft) -> bool:
    x0, y0, x1, y1 = sheet.content.rulings.T
    between = (y0 > max(above.y1, draft.y0 - 2.5 * draft.size)) & (y1 < draft.y0 + 1)
    return bool((between & (abs(x0 - draft.x0) < 3 * draft.size) & (x1 - x0 > 3 * draft.size)).any())


def _is_formula(draft: Draft) -> bool:
    text = draft.text
    if not (draft.style & MATH or _OPERATOR.search(text)):
        return False
    prose = sum(map(len, _PROSE_WORD.findall(text)))
    has_relation = "=" in text or any(line.style & MATH for line in draft.lines)
    return has_relation and prose < 0.3 * len(text) and "://" not in text and not cues.BULLET.match(text[:2])


def _gather_formulas(drafts: list[Draft]) -> list[Draft]:
    """Limits, numerators and equation numbers are separate lines that belong to the formula beside them."""
    pieces = [d for d in drafts if d.role == "formula" or (d.role == "text" and not _PROSE_WORD.search(d.text))]
    gone: set[Draft] = set()
    for formula in pieces:
        while formula.role == "formula" and formula not in gone:
            near = [
                piece for piece in pieces if piece is not formula and piece not in gone and _belongs(piece, formula)
            ]
            if not near:
                break
            gone.update(near)
            lines = sorted(formula.lines + [line for piece in near for line in piece.lines], key=lambda f: f.y0 + f.y1)
            whole = Draft.of([line for row in rows_of(lines) for line in row])
            formula.x0, formula.y0, formula.x1, formula.y1 = whole.x0, whole.y0, whole.x1, whole.y1
            formula.lines, formula.text = whole.lines, whole.text
    return [draft for draft in drafts if draft not in gone]


def _belongs(piece: Draft, formula: Draft) -> bool:
    size = formula.size
    if _EQUATION_NUMBER.fullmatch(piece.text):
        return y_overlap(piece, formula) > 0 and 0 < piece.x0 - formula.x1 < 18 * size
    return y_overlap(piece, formula) > -0.4 * size and x_overlap(piece, formula) > -1.2 * size
