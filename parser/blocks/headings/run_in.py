"""Headings that open their paragraph's first line, in bold or italics and with a full stop."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...content import BOLD, ITALIC
from ...lines.spans import Fragment
from ...lines.upright import Sheet
from ..block import Draft
from ..body import Body

MOST_WORDS = 20
FEWEST_UNNUMBERED = 2  # in a document; one alone is only an emphasised sentence

_SUBSECTION = re.compile(r"\d{1,2}(?:\.\d{1,2})+\.? ")


def split_run_in_headings(sheets: Sequence[Sheet], body: Body) -> None:
    found = {draft: parts for sheet in sheets for draft in sheet.drafts if (parts := _split(sheet, draft, body))}
    unnumbered = [draft for draft in found if not draft.text[0].isdigit()]
    if len(unnumbered) < FEWEST_UNNUMBERED:
        found = {draft: parts for draft, parts in found.items() if draft not in unnumbered}
    for sheet in sheets if found else ():
        sheet.drafts = [part for draft in sheet.drafts for part in found.get(draft, (draft,))]


def _split(sheet: Sheet, draft: Draft, body: Body) -> tuple[Draft, Draft] | None:
    styles, texts = sheet.content.styles, sheet.content.texts
    if styles is None or draft.role != "text" or len(draft.lines[0].words) < 3:
        return None
    is_numbered = _SUBSECTION.match(draft.text) is not None
    opening = int(styles[draft.lines[0].words[is_numbered]])
    emphasis = opening & (BOLD | ITALIC if is_numbered else BOLD) & ~draft.lines[-1].style
    is_body = draft.is_prose and abs(draft.size - body.size) < 0.05 * body.size and draft.text[0].isupper()
    if not emphasis or not (is_numbered or is_body):
        return None
    places = [(row, n) for row, line in enumerate(draft.lines[:3]) for n in range(len(line.words))][: MOST_WORDS + 1]
    indices = [draft.lines[row].words[n] for row, n in places]
    end = next((n for n in range(1, len(indices)) if not styles[indices[n]] & emphasis), 0)
    if end <= is_numbered or texts[indices[end - 1]][-1] != "." or texts[indices[end]][0].islower():
        return None
    row, n = places[end]
    line = draft.lines[row]
    heading = Draft.of(draft.lines[:row] + ([_part_of(sheet, line, line.words[:n])] if n else []), "heading")
    heading.style = emphasis
    rest = Draft.of([_part_of(sheet, line, line.words[n:]), *draft.lines[row + 1 :]])
    rest.left, rest.right, rest.is_prose = draft.left, draft.right, draft.is_prose
    return heading, rest


def _part_of(sheet: Sheet, line: Fragment, words: list[int]) -> Fragment:
    boxes, texts = sheet.content.boxes, sheet.content.texts
    text = " ".join(texts[index] for index in words)
    return replace(line, x0=float(boxes[words[0], 0]), x1=float(boxes[words[-1], 2]), words=words, text=text)
