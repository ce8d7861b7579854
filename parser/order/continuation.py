"""Paragraphs and tables that go on after a column, a page, or a figure or table set in the middle of them."""

from collections.abc import Sequence
from typing import NamedTuple

from ..blocks.block import FLOATS, Draft, x_overlap
from ..content import BOLD, MONOSPACE
from ..lines.upright import Sheet
from ..tables.table import Grid
from ..text import markers as cues

# In font sizes.
INDENT = 0.55
FULL_LINE = 1.0  # from the margin

MOST_SKIPPED = 30  # blocks in other type, such as a sidebar, between two parts of a paragraph
MOST_PAGES = 6  # of figures and tables between them


class _Seen(NamedTuple):
    draft: Draft
    sheet: Sheet
    page: int
    #: How many figures and tables had gone by.
    floats: int


def link_continuations(sheets: Sequence[Sheet]) -> None:
    """Sets `continues` on each later part, and brings the parts within one page together."""
    flow: list[_Seen] = []
    continued: set[Draft] = set()
    floats = 0
    for page, sheet in enumerate(sheets):
        for draft in sheet.drafts:
            if draft.role in FLOATS:
                floats += 1
                continue
            seen = _Seen(draft, sheet, page, floats)
            if draft.role == "text" and (earlier := _earlier_part(flow, seen)) and earlier not in continued:
                draft.continues = earlier
                continued.add(earlier)
            flow.append(seen)
        if page and sheet.content.number == sheets[page - 1].content.number + 1:
            _link_tables(sheets[page - 1], sheet)
        else:
            flow = [seen for seen in flow if seen.page == page]
            for draft in sheet.drafts:
                if draft.continues not in sheet.drafts:
                    draft.continues = None
        sheet.drafts = _parts_together(sheet.drafts)


def _earlier_part(flow: list[_Seen], later: _Seen) -> Draft | None:
    draft = later.draft
    starts_midway = draft.text[0].islower()
    for skipped, seen in enumerate(reversed(flow[-MOST_SKIPPED:])):
        other = seen.draft
        if later.page - seen.page > MOST_PAGES:
            return None
        is_alike = _is_same_type(other, draft, later.sheet)
        if other.role in ("text", "list_item") and is_alike:
            if _goes_on(seen, later, needs_words=skipped > 0 and not draft.is_prose):
                return other
            if other.is_prose or not starts_midway:
                return None
        elif not starts_midway and (other.role != "text" or other.size > draft.size):
            return None
    return None


def _is_same_type(one: Draft, other: Draft, sheet: Sheet) -> bool:
    tolerance = 0.04 if sheet.content.fonts is not None else 0.15
    differs = (one.lines[-1].style ^ other.lines[0].style) & (one.style ^ other.style) & (BOLD | MONOSPACE)
    return abs(one.size - other.size) < tolerance * one.size and not differs


def _goes_on(earlier: _Seen, later: _Seen, needs_words: bool) -> bool:
    before, after = earlier.draft, later.draft
    last, first = before.lines[-1], after.lines[0]
    size, width = before.size, before.right - before.left
    x0, _, x1, _ = later.sheet.content.boxes[first.words[0]].tolist()
    room = before.right - last.x1
    is_full = room < x1 - x0 + FULL_LINE * size and (len(last.text) > 30 or (before.is_prose and len(last.text) > 12))
    is_below = earlier.page == later.page and after.y0 > before.y0 and x_overlap(before, after) > 0
    is_interrupted = not is_below or earlier.floats < later.floats
    if cues.runs_on(last.text, first.text):
        is_near = is_interrupted or after.y0 - before.y1 < 1.6 * size
        is_beside = earlier.page == later.page and abs(first.y0 - last.y0) < size / 2 and not before.is_prose
        is_beside = is_beside or (len(after.text) < 12 and not cues.ends_sentence(after.text))
        return is_near and not is_beside and (is_full or (before.is_prose and room < 0.35 * width))
    is_text = before.is_prose or (len(last.text) > 40 and after.is_prose)
    if needs_words or not (is_interrupted and is_full and is_text) or cues.NUMBERED.match(first.text):
        return False
    if not 0.75 < (after.right - after.left) / width < 1.33 and after.is_prose:
        return False
    margin = min(line.x0 for line in after.lines[1:]) if len(after.lines) > 1 else after.left + last.x0 - before.left
    if abs(first.x0 - margin) > INDENT * size and (len(after.lines) > 1 or first.x0 > margin):
        return False
    if not cues.ends_sentence(last.text) or first.text[0].islower():
        return after.is_prose or cues.ends_sentence(after.text)
    is_lower = after.y0 > before.y1
    if _opens_with_emphasis(later) or last.text[-1] == ":":
        return False
    if before.role == "list_item" or (earlier.page == later.page and earlier.floats < later.floats and is_lower):
        return before.role == "text" and _indents_paragraphs(earlier.sheet)  # most floats stand between paragraphs
    if len(before.lines) > 2 and before.right - before.lines[-2].x1 < 0.2 * size > before.right - before.lines[-3].x1:
        return room < 0.3 * size  # in justified text only a last line falls short
    return room < x1 - x0 or _indents_paragraphs(earlier.sheet)


def _opens_with_emphasis(seen: _Seen) -> bool:
    styles = seen.sheet.content.styles
    return styles is not None and bool(int(styles[seen.draft.lines[0].words[0]]) & BOLD & ~seen.draft.style)


def _indents_paragraphs(sheet: Sheet) -> bool:
    starts = [d.lines[0].x0 - d.lines[1].x0 > INDENT * d.size for d in sheet.drafts if d.is_prose and len(d.lines) > 1]
    return 2 * sum(starts) >= len(starts) > 1


def _link_tables(previous: Sheet, sheet: Sheet) -> None:
    """A table that ends one page goes on in one that opens the next with the same columns."""
    before = next(
        (
            d
            for d in reversed(previous.drafts)
            if d.role not in ("footnote", "caption") and (d.grid or len(d.text) > 25)
        ),
        None,
    )
    after = next((d for d in sheet.drafts if d.role != "caption"), None)
    if not (before and after and before.grid and after.grid) or before.grid.columns != after.grid.columns:
        return
    captions = [draft.text.lower() for draft in sheet.drafts if draft.caption_of is after]
    says_so = any("cont" in caption or "fortsetzung" in caption or "suite" in caption for caption in captions)
    same_width = abs((before.x1 - before.x0) - (after.x1 - after.x0)) < 2 * sheet.size
    # A part without rules is only as wide as its text.
    edges = zip(_column_edges(before.grid), _column_edges(after.grid), strict=False)
    is_alike = same_width or all(abs(one - other) < 2 * sheet.size for one, other in edges)
    if says_so or (not captions and is_alike and before.y1 > 0.7 * previous.content.height):
        after.continues = before


def _column_edges(grid: Grid) -> list[float]:
    starts = {cell.column: cell.box[0] for cell in grid.cells if cell.column}
    return [starts[column] for column in sorted(starts)]


def _parts_together(drafts: list[Draft]) -> list[Draft]:
    present = set(drafts)
    sequels = {draft.continues: draft for draft in drafts if draft.continues in present}
    if not sequels:
        return drafts
    ordered = []
    for draft in drafts:
        part = None if draft.continues in present else draft
        while part:
            ordered.append(part)
            part = sequels.get(part)
    return ordered
