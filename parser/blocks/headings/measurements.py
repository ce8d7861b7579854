"""How a block's type differs from the body text's, and how it stands to the text around it."""

from typing import NamedTuple

from ...content import BOLD, COLOURED, ITALIC, MONOSPACE
from ...geometry.boxes import x_overlap
from ...scoring.scorer import Scorer
from ...text.markers import ENUMERATOR, SECTION_NUMBER, SUBSECTION_NUMBER
from ...text.scripts import count_words
from ...text.sentences import ends_sentence
from ..block import LayoutBlock
from ..body import Body

FAR = 4.0  # font sizes; any more white counts the same, as does the end of a column
BODY_ROLES = ("list_item", "code", "contents", "table", "formula")


class Standing(NamedTuple):
    """A block, with those before and after it in the order."""

    before: LayoutBlock | None
    block: LayoutBlock
    after: LayoutBlock | None
    body: Body


class Heading(NamedTuple):
    """Scales are in body sizes, and white in the block's own size."""

    scale: float
    is_bold: bool
    is_italic: bool
    is_coloured: bool
    is_typewritten: bool
    has_own_font: bool
    is_mixed: bool
    is_in_capitals: bool
    starts_small: bool
    starts_with_sign: bool
    words: int
    lines: int
    share_of_letters: float
    ends_sentence: bool
    ends_in_colon: bool
    ends_in_question: bool
    has_colon: bool
    commas: int
    has_section_number: bool
    has_subsection_number: bool
    has_item_number: bool
    white_above: float
    white_below: float
    #: Of the block before.
    is_like_last: bool
    last_is_open: bool
    #: Of the block after.
    is_like_next: bool
    next_scale: float
    next_is_prose: bool
    next_is_item_or_table: bool
    next_is_beside: bool
    next_starts_small: bool
    next_letters: int
    is_scan: bool


def look(block: LayoutBlock, body: Body) -> tuple[int, int, int]:
    return round(50 * block.size / body.size), block.style, block.font


def is_beside(after: LayoutBlock, block: LayoutBlock) -> bool:
    return after.y0 < block.y1 - block.size / 2 and after.y1 > block.y0 and after.x0 > block.x1


def measure_heading(standing: Standing) -> Heading:
    before, block, after, body = standing
    text, emphasis, styles, own = block.text, block.style & ~body.style, block.upright.styles, look(block, body)
    first, last = block.lines[0].words[0], block.lines[-1].words[-1]
    return Heading(
        scale=block.size / body.size,
        is_bold=bool(emphasis & BOLD),
        is_italic=bool(emphasis & ITALIC),
        is_coloured=bool(emphasis & COLOURED),
        is_typewritten=bool(emphasis & MONOSPACE),
        has_own_font=block.font != body.font,
        is_mixed=bool(styles.item(first) & ~styles.item(last) & BOLD),
        is_in_capitals=text.isupper(),
        starts_small=text[0].islower(),
        starts_with_sign=not text[0].isalnum(),
        words=count_words(text),
        lines=len(block.lines),
        share_of_letters=sum(map(str.isalpha, text)) / (len(text) - text.count(" ")),
        ends_sentence=text[-1] not in "?:？：؟" and ends_sentence(text),
        ends_in_colon=text[-1] in ":：",
        ends_in_question=text[-1] in "?？؟",
        has_colon=": " in text,
        commas=text.count(","),
        has_section_number=SECTION_NUMBER.match(text) is not None,
        has_subsection_number=SUBSECTION_NUMBER.match(text) is not None,
        has_item_number=ENUMERATOR.match(text) is not None,
        white_above=_white(before, block, block.size),
        white_below=_white(block, after, block.size),
        is_like_last=before is not None and look(before, body) == own,
        last_is_open=before is not None and before.is_prose and not ends_sentence(before.text),
        is_like_next=after is not None and look(after, body) == own,
        next_scale=after.size / block.size if after else 0,
        next_is_prose=after is not None and after.is_prose,
        next_is_item_or_table=after is not None and after.role in BODY_ROLES,
        next_is_beside=after is not None and is_beside(after, block),
        next_starts_small=after is not None and after.text[:1].islower(),
        next_letters=min(len(after.text), 200) if after else -1,
        is_scan=not block.upright.has_fonts,
    )


def _white(above: LayoutBlock | None, below: LayoutBlock | None, size: float) -> float:
    if above and below and above.upright is below.upright and below.y0 > above.y0:
        is_in_line = x_overlap(above, below) > 0 or below.left < above.right
        return min((below.y0 - above.y1) / size, FAR) if is_in_line else FAR
    return FAR


IS_HEADING = Scorer("headings", measure_heading)
