"""Captions, and the small text around figures and tables that is not part of the running text."""

import re

import numpy as np

from ..content import BOLD
from ..lines.upright import Sheet
from ..text import markers as cues
from .block import Draft, x_overlap, y_overlap

# In body sizes.
REACH = 5.0  # from a caption to what it describes
NOTE_REACH = 1.6
SMALL = 0.95

_SOURCE_NOTE = re.compile(r"(?i)(?:notes?|sources?|abbreviations?|quelle|doi) ?[:.]")
_PLAIN = ("text", "list_item", "formula", "code")


def mark_captions(sheet: Sheet, drafts: list[Draft], size: float) -> None:
    floats = [draft for draft in drafts if draft.role in ("figure", "table")]
    texts = sorted((draft for draft in drafts if draft.role == "text"), key=lambda draft: draft.y0)
    for draft in texts:
        match = cues.CAPTION.match(draft.text)
        if match and _mark_caption(draft, match, floats, size) and not match["table"]:
            _claim_area_above(sheet, draft, drafts, size)
    _mark_notes(texts, floats + [draft for draft in texts if draft.role == "caption"], size)


def _mark_caption(draft: Draft, match: re.Match[str], floats: list[Draft], size: float) -> bool:
    rest = draft.text[match.end() :]
    is_set_apart = draft.size < SMALL * size or draft.lines[0].style & BOLD
    if rest[:1].islower() and not match["stop"] and not is_set_apart:
        return False  # "Figure 3 shows"
    wanted = "table" if match["table"] else "figure"

    def distance(other: Draft) -> float:
        apart = max(-y_overlap(draft, other), 0) + 2 * max(-x_overlap(draft, other), 0)
        usual_side = (draft.y0 < other.y0) == (wanted == "table")
        return apart + 2 * size * (other.role != wanted) + size * (not usual_side)

    nearest = min(floats, key=distance, default=None)
    if nearest and distance(nearest) < REACH * size:
        draft.role, draft.caption_of = "caption", nearest
    elif rest and (match["stop"] or is_set_apart) and not rest[0].islower():
        draft.role = "caption"
    return draft.role == "caption"


def _claim_area_above(sheet: Sheet, caption: Draft, drafts: list[Draft], size: float) -> None:
    """Between a figure's caption and the running text above it, short text among graphics belongs to the figure."""
    figure = caption.caption_of
    if figure and figure.y0 > caption.y0:
        return
    left = min(caption.left, figure.x0) if figure else caption.left
    right = max(caption.right, figure.x1) if figure else caption.right
    above = [d for d in drafts if d.y1 < caption.y0 + size / 2 and d.x1 > left and d.x0 < right and d is not caption]
    bounds = [
        d.y1
        for d in above
        if d.role in ("caption", "table") or (d.role in _PLAIN and d.is_prose and d.size > SMALL * size)
    ]
    page = sheet.content
    shapes = np.concatenate([page.rulings, page.fills, page.drawings, page.pictures])
    within = (shapes[:, 1] > max(bounds, default=0)) & (shapes[:, 3] < caption.y0 + size / 2)
    shapes = shapes[within & (shapes[:, 2] > left) & (shapes[:, 0] < right) & (shapes[:, 3] - shapes[:, 1] > size)]
    if not len(shapes):
        return
    top = shapes[:, 1].min() - size
    for draft in above:
        if draft.role in _PLAIN and draft.y0 > max([top, *bounds]):
            draft.role = "figure"
            caption.caption_of = caption.caption_of or draft


def _mark_notes(texts: list[Draft], anchors: list[Draft], size: float) -> None:
    """Small print directly under a caption goes on with it; under a table or figure it is a note."""
    for draft in texts if anchors else ():
        if draft.role != "text":
            continue
        is_note = draft.size < SMALL * size or _SOURCE_NOTE.match(draft.text)
        anchor = next((anchor for anchor in anchors if _is_just_below(anchor, draft, size)), None)
        if anchor is None:
            continue
        target = anchor.caption_of
        if anchor.role == "caption" and (is_note or (target and draft.y1 < target.y0 + size)):
            draft.role, draft.caption_of = "caption", target
        elif is_note and anchor.role == "figure":
            draft.role, draft.caption_of = "caption", anchor
        elif is_note:
            draft.role = "footnote"
        if draft.role != "text":
            anchors.append(draft)


def _is_just_below(anchor: Draft, draft: Draft, size: float) -> bool:
    narrower = min(draft.x1 - draft.x0, anchor.x1 - anchor.x0)
    return -size < draft.y0 - anchor.y1 < NOTE_REACH * size and x_overlap(draft, anchor) > 0.5 * narrower
