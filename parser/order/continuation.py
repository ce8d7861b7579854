"""Paragraphs and tables that go on after a column, a page, or a figure or table set in the middle of them."""

from collections import deque
from typing import NamedTuple

from ..blocks.block import INDENT, PLAIN, Blocks, LayoutBlock, Pages
from ..content import BOLD, MONOSPACE
from ..document import FLOATS
from ..geometry.boxes import x_overlap, y_overlap
from ..tables.table import LayoutTable
from ..text.labels import CONTINUED
from ..text.markers import NUMBERED
from ..text.sentences import ends_sentence, runs_on

# In font sizes.
FULL_LINE = 1.0  # from the margin
SIDEBAR = 0.8  # smaller headings and lists are no part of the text that they stand in
SAME_SIZE, SAME_SCANNED_SIZE = 0.04, 0.15

MOST_SKIPPED = 30  # blocks in other type, such as a sidebar, between two parts of a paragraph
MOST_PAGES = 6  # of figures and tables between them
FEWEST_LETTERS = 12  # of a line that is more than a scrap
FEW_LINES = 4  # too few for a column
LONGEST_NOTE = 250  # characters
LOW = 0.7  # share of the page's height below which a table may have run out of room


class _Seen(NamedTuple):
    block: LayoutBlock
    page: int
    #: All blocks of that page, and how many figures and tables had gone by.
    neighbours: Blocks
    floats: int
    #: That page's paragraphs that take more than half its width.
    wide: Blocks


class Continuations:
    """Is given a file's pages in their order, and remembers as much of them as a later one may go on from."""

    def __init__(self) -> None:
        self._flow: deque[_Seen] = deque(maxlen=MOST_SKIPPED)
        self._last: Pages = {}
        self._continued, self._floats = set[object](), 0

    def link(self, page: int, blocks: Blocks) -> Blocks:
        """Each later part gets `continues`, and the parts within the page come together."""
        flow, continued = self._flow, self._continued
        if page - 1 not in self._last:
            flow.clear()
        later = _continued_table(self._last.get(page - 1, []), blocks)
        wide = [block for block in blocks if block.is_prose and block.x1 - block.x0 > block.upright.content.width / 2]
        for block in blocks:
            self._floats += block.role in FLOATS
            if block.role not in FLOATS:
                seen = _Seen(block, page, blocks, self._floats, wide)
                if block.role == "text" and (found := _earlier_part(flow, seen)) and found.continues not in continued:
                    later[block] = found
                    continued.add(found.continues)
                flow.append(seen)
        self._last = {page: _parts_together([later.get(block, block) for block in blocks])}
        return self._last[page]


def _earlier_part(flow: deque[_Seen], later: _Seen) -> LayoutBlock | None:
    """The later block, linked to the one that it goes on from."""
    block, starts_midway = later.block, later.block.text[0].islower()
    for skipped, seen in enumerate(reversed(flow)):
        other = seen.block
        if later.page - seen.page > MOST_PAGES:
            return None
        if _is_in_the_margin(seen):
            continue
        if other.role in PLAIN and _is_same_type(other, block):
            if reason := _goes_on(seen, later, needs_words=skipped > 0 and not block.is_prose):
                return block.noting(f"continues: {reason}", continues=other.key)
            if other.is_prose or not starts_midway:
                return None
        elif not starts_midway and other.size > (block.size if other.role == "text" else SIDEBAR * block.size):
            return None
    return None


def _is_in_the_margin(seen: _Seen) -> bool:
    """A note or a side heading: a few words, level with a much wider paragraph."""
    note = seen.block
    return len(note.text) < LONGEST_NOTE and any(
        y_overlap(other, note) > 0 > x_overlap(other, note) and other.x1 - other.x0 > 2.5 * (note.right - note.left)
        for other in seen.wide
    )


def _is_same_type(one: LayoutBlock, other: LayoutBlock) -> bool:
    differs = (one.lines[-1].style ^ other.lines[0].style) & (one.style ^ other.style) & (BOLD | MONOSPACE)
    step = SAME_SIZE if other.upright.has_fonts else SAME_SCANNED_SIZE
    return abs(one.size - other.size) < step * one.size and not differs


def _goes_on(earlier: _Seen, later: _Seen, needs_words: bool) -> str:
    """Why the paragraph goes on, or nothing if it does not."""
    before, after = earlier.block, later.block
    last, first, size, width = before.lines[-1], after.lines[0], before.size, before.right - before.left
    x0, _, x1, _ = after.upright.content.boxes[first.words[0]].tolist()
    room, same_page = before.right - last.x1, earlier.page == later.page
    is_full = room < x1 - x0 + FULL_LINE * size and len(last.text) > (FEWEST_LETTERS if before.is_prose else 30)
    is_below = same_page and after.y0 > before.y0 and x_overlap(before, after) > 0
    is_interrupted = not is_below or earlier.floats < later.floats
    if runs_on(last.text, first.text):
        is_near = is_interrupted or after.y0 - before.y1 < 1.6 * size
        is_beside = same_page and abs(first.y0 - last.y0) < size / 2 and not before.is_prose
        is_scrap = len(after.text) < FEWEST_LETTERS and not ends_sentence(after.text)
        fits = is_near and not is_beside and not is_scrap and (is_full or (before.is_prose and room < 0.35 * width))
        return "its first words go on with an earlier sentence" * fits
    is_text = before.is_prose or (len(last.text) > 40 and after.is_prose)
    is_a_pair = same_page and abs(after.y0 - before.y0) < size and len(before.lines) <= FEW_LINES  # as two captions are
    if needs_words or is_a_pair or not (is_interrupted and is_full and is_text) or NUMBERED.match(first.text):
        return ""
    if not 0.75 < (after.right - after.left) / width < 1.33 and after.is_prose:
        return ""
    margin = min(line.x0 for line in after.lines[1:]) if len(after.lines) > 1 else after.left + last.x0 - before.left
    if abs(first.x0 - margin) > INDENT * size and (len(after.lines) > 1 or first.x0 > margin):
        return ""
    if not ends_sentence(last.text) or first.text[0].islower():
        return "an earlier block ends in a full line, in mid-sentence" * (after.is_prose or ends_sentence(after.text))
    if after.upright.styles.item(first.words[0]) & BOLD & ~after.style or last.text[-1] == ":":
        return ""
    if before.role == "list_item" or (same_page and earlier.floats < later.floats and after.y0 > before.y1):
        fits = before.role == "text" and _indents_paragraphs(earlier.neighbours)  # most floats stand between paragraphs
    elif len(before.lines) > 2 and all(before.right - line.x1 < 0.2 * size for line in before.lines[-3:-1]):
        fits = room < 0.3 * size  # in justified text only a last line falls short
    else:
        fits = _indents_paragraphs(earlier.neighbours)  # in ragged text a last line is often as long as the others
    return "it has no indent, and an earlier block ends in a full line" * fits


def _indents_paragraphs(blocks: Blocks) -> bool:
    starts = [b.lines[0].x0 - b.lines[1].x0 > INDENT * b.size for b in blocks if b.is_prose and len(b.lines) > 1]
    return 2 * sum(starts) >= len(starts) > 1


def _continued_table(previous: Blocks, blocks: Blocks) -> dict[LayoutBlock, LayoutBlock]:
    """A table that ends one page goes on in one that opens the next with the same columns."""
    ends = (b for b in reversed(previous) if b.role not in ("footnote", "caption") and (b.table or len(b.text) > 25))
    before, after = next(ends, None), next((block for block in blocks if block.role != "caption"), None)
    if not (before and after and before.table and after.table) or before.table.columns != after.table.columns:
        return {}
    captions, slack = [block.text for block in blocks if block.caption_of is after.key], 2 * after.size
    # A part without rules is only as wide as its text.
    edges = zip(_column_edges(before.table), _column_edges(after.table), strict=False)
    is_alike = abs((before.x1 - before.x0) - (after.x1 - after.x0)) < slack or all(abs(a - b) < slack for a, b in edges)
    if any(map(CONTINUED.search, captions)):
        return {after: after.noting("continues: its caption says so", continues=before.key)}
    if not captions and (header := _header_texts(before)) and header == _header_texts(after):
        return {after: after.noting("continues: a table with its header ends the page before", continues=before.key)}
    if not captions and is_alike and before.y1 > LOW * before.upright.content.height:
        return {after: after.noting("continues: a table with its columns ends the page before", continues=before.key)}
    return {}


def _header_texts(block: LayoutBlock) -> list[str]:
    """Those of the first row, if that is a header."""
    texts, table = block.upright.content.texts, block.table
    cells = [cell for cell in table.cells if not cell.row] if table and table.header_rows else []
    return [" ".join([texts[word] for line in cell.lines for word in line]) for cell in cells]


def _column_edges(table: LayoutTable) -> list[float]:
    starts = {cell.column: cell.box.x0 for cell in table.cells if cell.column}
    return [starts[column] for column in sorted(starts)]


def _parts_together(blocks: Blocks) -> Blocks:
    present = {block.key for block in blocks}
    sequels = {block.continues: block for block in blocks if block.continues in present}
    ordered = []
    for block in blocks:
        part = None if block.continues in present else block
        while part:
            ordered.append(part)
            part = sequels.get(part.key)
    return ordered
