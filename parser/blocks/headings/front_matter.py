"""The top of a first page, where kickers and authors' names are set like headings."""

import re
from itertools import pairwise

from ...geometry.boxes import x_overlap
from ...text.labels import AFFILIATION
from ...text.markers import SECTION_NUMBER
from ...text.vocabulary import words
from ..block import LARGE_PRINT, Blocks, LayoutBlock
from ..body import Body
from ..evidence import heading_evidence

# In characters.
LONGEST_KICKER, LONGEST_AFFILIATION, SHORTEST_ABSTRACT = 30, 100, 300
MOST_KICKERS = 2  # except in an article

_MARKED_NAMES = re.compile(r"[a-z] ?[\d*∗†]+ ?,|, ?[\d*∗†]+(?: |$)|[a-z]{3} ?[\d*∗†]+(?:,\d)*$|@")
_INITIAL = re.compile(r"\b[A-Z]\. ?[A-Z]")


def is_byline(block: LayoutBlock, after: LayoutBlock) -> bool:
    """Names, with an affiliation under them."""
    is_affiliation = len(after.lines) < 6 and after.text[-1:] != "." and AFFILIATION.search(after.text[:90])
    return bool(is_affiliation) and _is_capitalised(block.text) and not SECTION_NUMBER.match(block.text)


def _is_alike(one: LayoutBlock, other: LayoutBlock) -> bool:
    return (one.size, one.style, one.font) == (other.size, other.style, other.font)


def _is_capitalised(text: str) -> bool:
    return " " in text and all(not word[0].islower() or word in words("name particle") for word in text.split())


def without_false_titles(blocks: Blocks, body: Body) -> Blocks:
    headings = [block for block in blocks if block.role == "heading" and block.size >= LARGE_PRINT * body.size]
    if not headings:
        return blocks
    # Above an article's title, the journal's name may be larger still, but it is shorter.
    is_article = any(AFFILIATION.search(block.text) for block in blocks) and any(block.is_prose for block in blocks)
    longest, weight = (40, 0.6) if is_article else (20, 0.2)
    title = max(headings, key=lambda block: block.size * min(len(block.text), longest) ** weight)
    place, false = blocks.index(title), {}
    near = blocks if is_article else blocks[max(place - MOST_KICKERS, 0) : place + 1]
    leading = {block for block, after in pairwise(near) if len(after.text) > SHORTEST_ABSTRACT}
    for block in [block for block in near if block not in leading]:
        is_lesser = block.size < 0.9 * title.size or (is_article and len(title.text) > LONGEST_KICKER)
        if block.y1 < title.y1 and len(block.text) < LONGEST_KICKER and is_lesser:
            false[block] = "a masthead or a kicker above the title"
    rest = [block for block in blocks[place + 1 :] if x_overlap(block, title) > 0 or not block.is_prose]
    end = next((n for n, block in enumerate(rest) if block.is_prose and len(block.text) > SHORTEST_ABSTRACT), 3)
    has_affiliations = any(AFFILIATION.search(block.text) for block in rest[:end])
    for block, after in pairwise(rest[: end + 1]):
        text = block.text
        is_name = "," in text or _INITIAL.search(text) or (has_affiliations and len(after.text) < LONGEST_AFFILIATION)
        is_credit = (is_name and _is_capitalised(text)) or _MARKED_NAMES.search(text) or AFFILIATION.search(text)
        recurs = (
            "," not in text
            and after.is_prose
            and any(_is_alike(block, other) for other in rest[end + 1 :] if other.role == "heading")
        )
        if is_credit and not recurs and not SECTION_NUMBER.match(text):
            false[block] = "authors or their affiliation, under the title"
    false = {block: why for block, why in false.items() if block.role == "heading" and heading_evidence(block)[0] <= 0}
    return [block.as_role("text", false[block]) if block in false else block for block in blocks]
