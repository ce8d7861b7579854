"""Headings and their levels, by how their type differs from the document's body text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..content import BOLD, COLOURED, ITALIC
from . import cues
from .draft import FLOATS, Draft, x_overlap
from .fragments import Fragment
from .sheets import Sheet

LARGER = 1.12  # than the body
MOST_WORDS = 22
MOST_TITLE_WORDS = 45
DEEPEST = 6

_AUTHORS = re.compile(r"[a-z] ?[\d*∗†]+ ?,|, ?[\d*∗†]+(?: |$)|[a-z]{3}[\d*∗†]+(?:,\d)*$|@")
_AFFILIATION = re.compile(
    r"\b(?:Universi|Department|Dept\.|Institut|Hospital|College|School of|Faculty|Laborator|Cent(?:er|re)\b)|\w@\w"
)
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")


class Body(NamedTuple):
    """The type in which most of a document is set."""

    size: float
    style: int
    font: int


def body_type(sheets: Sequence[Sheet]) -> Body:
    letters: Counter[Body] = Counter()
    for sheet in sheets:
        for fragment in sheet.fragments:
            if len(fragment.text) > 20:
                letters[round(fragment.size, 1), fragment.style, fragment.font] += len(fragment.text)  # type: ignore[index]
    if not letters or not any(font for _, _, font in letters):
        sizes = sorted(sheet.size for sheet in sheets if sheet.fragments)
        style = letters.most_common(1)[0][0][1] if letters else 0
        return Body(sizes[len(sizes) // 2] if sizes else 10.0, style, 0)
    # Reference lists and tables in small print can outweigh the text that they belong to.
    (_, most), *_ = ranked = letters.most_common(3)
    return Body(*max((kind for kind, count in ranked if count > 0.6 * most), key=lambda kind: kind[0]))


def mark_headings(sheets: Sequence[Sheet], body: Body) -> None:
    """`sheets` are the pages' main sheets, with their blocks in reading order."""
    for sheet in sheets:
        sheet.drafts = [part for draft in sheet.drafts for part in _split_run_in(sheet, draft)]
    flow = [draft for sheet in sheets for draft in sheet.drafts if draft.role not in FLOATS - {"table"}]
    for before, draft, after in zip([None, *flow], flow, [*flow[1:], None], strict=False):
        if draft.role in ("text", "list_item") and len(draft.lines) < 6 and _is_heading(draft, before, after, body):
            draft.role = "heading"
    first_page = next((sheet.drafts for sheet in sheets if sheet.drafts), [])
    _demote_front_matter(first_page, body)
    _assign_levels([draft for draft in flow if draft.role == "heading"])


def _is_heading(draft: Draft, before: Draft | None, after: Draft | None, body: Body) -> bool:
    text, scale = draft.text, draft.size / body.size
    words = text.count(" ") + 1
    if words > (MOST_TITLE_WORDS if scale > 1.35 else MOST_WORDS) or not _TWO_LETTERS.search(text):
        return False
    if cues.BULLET.match(text[:2]) or text[-1] in ",;" or (text[0].islower() and scale < 1.35 and text.islower()):
        return False
    is_numbered = cues.SECTION_NUMBER.match(text) is not None
    is_sentence = text[-1] == "." and words > (7 if is_numbered else 4)
    if scale > 1.35:
        return not is_sentence or (len(draft.lines) < 3 and words < 12)
    if is_sentence or len(draft.lines) > 3 or after is None or scale < 0.85:
        return False
    emphasis = draft.style & ~body.style
    is_beside = after.y0 < draft.y1 - 0.5 * draft.size and after.y1 > draft.y0 and not after.is_prose
    if _is_byline(draft, after) or (text[-1] == ":" and not after.is_prose and after.role != "list_item"):
        return False
    if is_beside or (": " in text and not is_numbered and scale < LARGER and not after.is_prose):
        return False  # a label and its value
    leads_text = (
        after.is_prose or len(after.text) > 50 or after.role in ("list_item", "code", "contents", "table", "formula")
    )
    is_alike = (
        abs(after.size - draft.size) < 0.03 * draft.size and after.style == draft.style and after.font == draft.font
    )
    if scale >= LARGER:
        return not (is_alike and after.is_prose)
    if emphasis & BOLD:
        return not is_alike or is_numbered or (text.isupper() and not after.is_prose)
    is_set_off = before is None or x_overlap(before, draft) < 0 or not 0 <= draft.y0 - before.y1 < 0.5 * draft.size
    is_short = words <= (14 if is_numbered else 10) and text[-1] not in ".:" and not is_alike
    if emphasis & (COLOURED | ITALIC) or (draft.font != body.font and scale > 0.97):
        return is_short and leads_text and (is_set_off or is_numbered) and "://" not in text
    stands_alone = is_set_off and leads_text and len(draft.lines) == 1 and words <= 10 and text[-1] not in ":"
    return stands_alone and (
        (text.isupper() and not after.text.isupper())
        or (is_numbered and "." in text[1:3] and text[2].isdigit() and text[-1] != ".")
    )


def _is_byline(draft: Draft, after: Draft) -> bool:
    is_name = all(word[0].isupper() or word in ("and", "&", "de", "van", "von") for word in draft.text.split())
    return (
        is_name
        and " " in draft.text
        and len(after.lines) < 4
        and _AFFILIATION.search(after.text[:90]) is not None
        and after.text[-1] != "."
    )


def _split_run_in(sheet: Sheet, draft: Draft) -> list[Draft]:
    """A numbered heading in bold or italics may open its paragraph's first line."""
    if (
        draft.role not in ("text", "list_item")
        or not draft.text[0].isdigit()
        or not cues.SECTION_NUMBER.match(draft.text)
    ):
        return [draft]
    styles, texts = sheet.content.styles, sheet.content.texts
    assert styles is not None
    words = [(row, n) for row, line in enumerate(draft.lines[:3]) for n in range(len(line.words))][: MOST_WORDS + 1]
    indices = [draft.lines[row].words[n] for row, n in words]
    emphasis = int(styles[indices[1]]) & (BOLD | ITALIC) & ~draft.lines[-1].style if len(indices) > 3 else 0
    end = next((n for n in range(2, len(indices)) if not styles[indices[n]] & emphasis), 0) if emphasis else 0
    if not end or texts[indices[end - 1]][-1] != "." or "." not in texts[indices[0]][:-1]:
        return [draft]
    row, n = words[end]
    line = draft.lines[row]
    opening = [_part_of(sheet, line, line.words[:n])] if n else []
    heading = Draft.of(draft.lines[:row] + opening, "heading")
    heading.style = emphasis
    rest = Draft.of([_part_of(sheet, line, line.words[n:]), *draft.lines[row + 1 :]])
    rest.left, rest.right, rest.is_prose = draft.left, draft.right, draft.is_prose
    return [heading, rest]


def _part_of(sheet: Sheet, line: Fragment, words: list[int]) -> Fragment:
    boxes, texts = sheet.content.boxes, sheet.content.texts
    text = " ".join(texts[index] for index in words)
    return replace(line, x0=float(boxes[words[0], 0]), x1=float(boxes[words[-1], 2]), words=words, text=text)


def _demote_front_matter(drafts: list[Draft], body: Body) -> None:
    """Authors' names under a title are set like headings."""
    headings = [draft for draft in drafts if draft.role == "heading"]
    title = max(headings, key=lambda draft: draft.size * min(len(draft.text), 20) ** 0.2, default=None)
    if title is None or title.size < 1.25 * body.size:
        return
    place = drafts.index(title)
    for draft in drafts[max(place - 2, 0) : place]:
        if draft.role == "heading" and draft.y1 < title.y1 and len(draft.text) < 30:
            draft.role = "text"  # a kicker, such as the kind of article
    for draft in drafts[place + 1 :][:3]:
        words = draft.text.split()
        is_name_list = "," in draft.text and sum(word[0].isupper() for word in words) > 0.6 * len(words)
        if draft.role == "heading" and (is_name_list or _AUTHORS.search(draft.text)):
            draft.role = "text"


def _assign_levels(headings: list[Draft]) -> None:
    """Larger, then bolder, then shallower in its numbering, is higher."""

    def depth(draft: Draft) -> int:
        number = cues.SECTION_NUMBER.match(draft.text)
        return number[0].rstrip(".").count(".") if number else 0

    steps: dict[float, int] = {}
    largest, step = 0.0, 0
    for size in sorted({draft.size for draft in headings}, reverse=True):
        if size < 0.94 * largest or not steps:
            largest, step = size, step + 1
        steps[size] = step
    ranks = {draft: (steps[draft.size], not draft.style & BOLD, depth(draft)) for draft in headings}
    counts = Counter(ranks.values())
    levels, level = {}, 0
    previous_is_rare = False
    for rank in sorted(counts):
        # Styles that occur once, as on a cover, share a level rather than use up the six that there are.
        level += not (previous_is_rare and level > 1)
        levels[rank], previous_is_rare = min(level, DEEPEST), counts[rank] == 1 and len(counts) > DEEPEST
    for draft in headings:
        draft.level = levels[ranks[draft]]
