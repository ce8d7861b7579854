"""Furniture that one page shows by itself: a short row that is set off in the margin, and a download stamp."""

from typing import NamedTuple

from ...content import BOLD, ITALIC
from ...geometry.arrays import as_array
from ...geometry.boxes import union
from ...lines.upright import Upright
from ...scoring.scorer import Scorer
from ...text.labels import CONTACT, IDENTIFIER, SIGNING, STAMP, WEB_ADDRESS
from ...text.markers import NOTE_MARK, opens_item
from ...text.numbers import AMOUNT, FOLIO
from ...text.sentences import ends_sentence
from ..block import Blocks, block_of
from ..evidence import furniture_evidence
from .outer_rows import OuterRow

SURE = 1.0  # log odds; when in doubt, the text is kept
MARGIN = 0.1  # share of the page's height
SIDE = 0.1  # share of the page's width, in which a stamp runs up or down
FEWEST_AMOUNTS = 3  # on a bill or a statement


class Margin(NamedTuple):
    """Of one of a page's outermost rows. Depths are shares of the page's height, and lengths in font sizes."""

    at_top: bool
    is_outermost: bool
    depth: float
    depth_of_next: float
    clearance: float
    scale: float
    spans: int
    words: int
    width: float
    is_centred: bool
    is_bold: bool
    is_italic: bool
    has_page_number: bool
    has_web_address: bool
    share_of_digits: float
    ends_sentence: bool
    starts_small: bool
    opens_item_or_note: bool


def measure_margin(row: OuterRow) -> Margin:
    page, spans, box = row.upright.content, row.spans, union(row.spans)
    text, longest = " ".join([span.text for span in spans]), max(spans, key=lambda span: len(span.text))
    return Margin(
        at_top=row.at_top,
        is_outermost=row.is_outermost,
        depth=row.depth / page.height,
        depth_of_next=(row.depth + row.size + row.clearance) / page.height,
        clearance=min(row.clearance / row.size, 6),
        scale=row.size / row.upright.size,
        spans=len(spans),
        words=len(longest.words),
        width=(box.x1 - box.x0) / page.width,
        is_centred=abs(box.x0 + box.x1 - page.width) < 2 * row.size,
        is_bold=bool(longest.style & BOLD),
        is_italic=bool(longest.style & ITALIC),
        has_page_number=any(FOLIO.fullmatch(span.text) for span in spans),
        has_web_address=WEB_ADDRESS.search(text) is not None,
        share_of_digits=sum(map(str.isdigit, text)) / len(text),
        ends_sentence=ends_sentence(longest.text),
        starts_small=text[0].islower(),
        opens_item_or_note=opens_item(spans[0].text) or NOTE_MARK.match(spans[0].text) is not None,
    )


IS_FURNITURE = Scorer("furniture", measure_margin)


def judge_alone(row: OuterRow, has_neighbours: bool, explain: bool) -> str:
    """Why the row is furniture, or nothing. With neighbours to repeat it, only a stamp or a mark can make it so."""
    if is_stamp(row):
        return "it is a download stamp"
    evidence, source = furniture_evidence(row.upright.content, row.spans)
    if (has_neighbours and evidence <= 0) or _is_content(row):
        return ""
    if evidence >= 0 and _has_three_parts(row):
        return "it has a part at each margin and one in the middle"
    verdict = IS_FURNITURE([row], explain)[0].given(evidence, source)
    return str(verdict) if verdict.score > SURE else ""


def is_stamp(row: OuterRow) -> bool:
    """It is added later, wherever there is room."""
    is_clear = row.clearance > row.size / 2 or (row.is_outermost and row.depth < 2 * row.size)
    return is_clear and any(STAMP.search(span.text) for span in row.spans)


def _has_three_parts(row: OuterRow) -> bool:
    """As word processors set a head or a foot. A row of signatures may look the same."""
    if len(row.spans) != 3 or not (row.is_outermost and row.within(MARGIN) and row.clearance > 0.8 * row.size):
        return False
    (left, middle, right), (x0, _, x1, _) = row.spans, union(row.upright.spans)
    is_centred = abs(middle.x0 + middle.x1 - left.x0 - right.x1) < 3 * row.size
    is_wide = right.x1 - left.x0 > 0.8 * (x1 - x0) and len(row.upright.spans) > 3
    texts = [span.text for span in row.spans]
    is_entry = any(SIGNING.search(text) or "__" in text for text in texts)
    return is_centred and is_wide and not is_entry and any(map(str.isdigit, "".join(texts)))


def _is_content(row: OuterRow) -> bool:
    """A letterhead's address, an invoice's number, a lone total, and whatever else a bill has in its margins."""
    if not any(map(str.isalpha, "".join([span.text for span in row.spans]))):
        return True
    if any(CONTACT.search(s.text) or IDENTIFIER.search(s.text) or AMOUNT.fullmatch(s.text) for s in row.spans):
        return True
    spans = row.upright.spans
    return sum(bool(AMOUNT.match(s.text)) for s in spans) >= FEWEST_AMOUNTS and any(
        IDENTIFIER.search(s.text) for s in spans
    )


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
