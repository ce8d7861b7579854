"""What stands in or beside a paragraph, and is read after it: figures, quotations and notes in the margin."""

from ..blocks.block import SMALL_PRINT, Blocks, LayoutBlock
from ..document import FLOATS
from ..geometry.boxes import union, x_overlap, y_overlap
from ..geometry.rows import runs

NARROW = 0.45  # of the text's width
SPARSE = 0.55  # share of the text's height that notes fill; more is a sidebar
FEWEST_WORDS, MOST_LINES = 8, 12  # of a note; fewer words are a side heading
APART = 1.2  # font sizes between two notes


def find_insets(blocks: Blocks) -> dict[LayoutBlock, LayoutBlock]:
    """Each with its paragraph."""
    prose = [block for block in blocks if block.is_prose and len(block.lines) > 2]
    if not prose:
        return {}
    notes = _margin_notes(blocks, prose)
    notes = {note: host for note, host in notes.items() if host not in notes}
    rest, hosts = [block for block in blocks if block not in notes], set(notes.values())
    return _flowed_around([block for block in rest if block not in hosts], [p for p in prose if p not in notes]) | notes


def _flowed_around(blocks: Blocks, prose: Blocks) -> dict[LayoutBlock, LayoutBlock]:
    """Figures and quotations, each with the last paragraph that flows around it."""
    insets: dict[LayoutBlock, LayoutBlock] = {}
    usual = min(block.size for block in prose)
    for block in blocks:
        if (block.role in FLOATS or block.size > 1.2 * usual) and block not in insets.values():
            hosts = [p for p in prose if min(x_overlap(p, block), y_overlap(p, block)) > 1.5 * usual and p is not block]
            if hosts := [host for host in hosts if host not in insets]:
                insets[block] = max(hosts, key=lambda host: (host.x0 > block.x0, host.y0))
    return insets


def _margin_notes(blocks: Blocks, prose: Blocks) -> dict[LayoutBlock, LayoutBlock]:
    """A few short texts in small type, each with the paragraph that it starts beside."""
    main = max(prose, key=lambda block: len(block.text))
    column = [block for block in prose if x_overlap(block, main) > 0]
    area = union(column)
    margin = sorted((b for b in blocks if x_overlap(b, area) < 0 and b.role == "text"), key=lambda block: block.y0)
    if any(b.x1 - b.x0 > NARROW * (area.x1 - area.x0) for b in margin):
        return {}
    if sum([b.y1 - b.y0 for b in margin]) > SPARSE * (area.y1 - area.y0):
        return {}
    notes: dict[LayoutBlock, LayoutBlock] = {}
    groups = list(runs(margin, lambda above, block: block.y0 - above.y1 < APART * block.size))
    is_sidebar = len(groups) == 1 and margin[0].y0 < area.y0 + main.size
    for note in [] if is_sidebar else groups:
        lines = [line for block in note for line in block.lines]
        is_note = len(lines) <= MOST_LINES and sum([len(line.words) for line in lines]) >= FEWEST_WORDS
        hosts = [host for host in column if host.y0 < note[0].y0 + main.size and note[0].y0 < area.y1]
        if is_note and hosts and note[-1].size < SMALL_PRINT * main.size:
            notes |= dict.fromkeys(note, max(hosts, key=lambda host: host.y0))
    return notes
