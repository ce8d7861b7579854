"""Furniture that one page shows by itself: a short row that is set off in the margin, and a download stamp."""

from ...evidence.scores import Evidence
from ...geometry.arrays import as_array
from ...geometry.boxes import union, y_overlap
from ...lines.upright import Upright
from ...text.labels import CONTACT, IDENTIFIER, STAMP, WEB_ADDRESS
from ...text.numbers import AMOUNT
from ...text.scripts import count_words
from ..block import SMALL_PRINT, Blocks, LayoutBlock, block_of
from .outer_rows import ZONE, OuterRow

SIDE = 0.1  # share of the page's width, in which a stamp runs up or down
MARGIN = 0.1  # share of its height
MOST_WORDS = 20
TITLE_SIZE = 1.5  # body sizes
FEWEST_AMOUNTS = 3  # on a bill or a statement


def is_stamp(row: OuterRow) -> bool:
    """It is added later, wherever there is room."""
    is_clear = row.clearance > row.size / 2 or (row.is_outermost and row.depth < 2 * row.size)
    return is_clear and any(STAMP.search(span.text) for span in row.spans)


def can_be_furniture(block: LayoutBlock, evidence: Evidence) -> bool:
    """Its place alone drops no line: the file or a detector must mark it, or it must have digits or small type.

    A letterhead's address, an invoice's number, a total, and all else in the margins of a bill are content.
    """
    spans, height, is_marked = evidence.spans, block.upright.content.height, block.spans[0] in evidence.sources
    if (
        block.upright.is_bare
        or ZONE < (block.y0 + block.y1) / 2 / height < 1 - ZONE
        or not (is_marked or evidence.stands_alone)
    ):
        return False
    is_title = block.size > TITLE_SIZE * evidence.body.size and not is_marked
    if is_title or len(block.lines) > 2 or count_words(block.text) > MOST_WORDS:
        return False
    row = [span.text for span in spans if y_overlap(span, block) > 0]
    if any(CONTACT.search(text) or IDENTIFIER.search(text) or AMOUNT.fullmatch(text) for text in row):
        return False
    is_bill = sum(bool(AMOUNT.match(s.text)) for s in spans) >= FEWEST_AMOUNTS and any(
        IDENTIFIER.search(s.text) for s in spans
    )
    has_cue = any(map(str.isdigit, "".join(row))) or block.size < SMALL_PRINT * evidence.body.size
    # Word marks a first page's letterhead as a header, however far down it reaches.
    is_marked &= bool(block.upright.content.regions) or not MARGIN < (block.y0 + block.y1) / 2 / height < 1 - MARGIN
    return not is_bill and any(map(str.isalpha, "".join(row))) and (is_marked or has_cue)


def side_stamps(turned: Upright, main: Upright) -> Blocks:
    """Single lines that run up or down the side margin, clear of the text."""
    if not main.spans or len(turned.spans) > 4 or (main.to_page is not None and not main.is_mirrored):
        return []
    (left, _, right, _), width = main.on_page(as_array([union(main.spans)]))[0], main.content.width
    x0, _, x1, _ = turned.on_page(as_array([union(turned.spans)]))[0]
    text = " ".join([span.text for span in turned.spans])
    is_aside = x1 < min(left, SIDE * width) or x0 > max(right, (1 - SIDE) * width)
    is_added = is_aside and (STAMP.search(text) or WEB_ADDRESS.search(text)) and not CONTACT.search(text)
    return [block_of(turned, turned.spans).as_role("running_head", "it is a stamp along the edge")] if is_added else []
