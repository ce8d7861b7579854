"""Each block takes the likeliest of the roles that it can have."""

import re

import numpy as np

from ..content import BOLD, COLOURED, ITALIC, MONOSPACE, PICTURED
from ..document import Role
from ..evidence.network import SpanRole
from ..evidence.scores import Evidence
from ..geometry.arrays import as_array, centres, extents
from ..geometry.boxes import corners
from ..geometry.neighbours import meeting_pairs
from ..text.labels import BYLINE, CAPTION_IN_SENTENCE
from ..text.markers import BULLET, ENUMERATOR
from ..text.numbers import FOLIO
from ..text.scripts import count_words
from .block import LARGE_PRINT, Blocks, LayoutBlock
from .furniture.one_page import can_be_furniture

MOST_LINES, MOST_WORDS = 5, 45  # of a heading
LARGEST_BULLET, SQUARE = 0.9, 0.7  # a drawn one's size in body sizes, and the least ratio of its sides
LEGIBLE = 0.7  # the confidence of OCR, below which large words are the smudges of a picture
SURE_FURNITURE = 1.0  # log odds; when in doubt, the text is kept

_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
#: In the order of SpanRole. What the evidence took for part of a figure or a table, and is in none, is text.
_ROLES: tuple[Role, ...] = (
    "text",
    "heading",
    "caption",
    "footnote",
    "running_head",
    "text",
    "formula",
    "code",
    "contents",
    "text",
    "text",
)


def assign_roles(blocks: Blocks, evidence: Evidence, explain: bool) -> Blocks:
    if not blocks:
        return blocks
    spans, counts = [n for block in blocks for n in block.spans], np.array([len(block.spans) for block in blocks])
    weights = np.sqrt([len(evidence.spans[n].text) for n in spans])[:, None]
    odds = np.add.reduceat(evidence.roles[spans] * weights, counts.cumsum() - counts) / np.add.reduceat(
        weights, counts.cumsum() - counts
    )
    odds[:, SpanRole.FURNITURE] -= SURE_FURNITURE
    shares = np.exp(odds - odds.max(axis=1, keepdims=True))
    shares /= shares.sum(axis=1, keepdims=True)
    bulleted, marked = _after_drawn_bullets(blocks), []
    for block, own, best in zip(blocks, shares.tolist(), shares.argmax(axis=1).tolist(), strict=True):
        if not _can_be(_ROLES[best], block, evidence):
            best = max({SpanRole.TEXT, SpanRole.CAPTION, SpanRole.FOOTNOTE} - {best}, key=lambda n: (own[n], -n))
        role, reason = _ROLES[best], _reason(block, own, best, evidence) if explain else ""
        if role == "running_head" and FOLIO.fullmatch(block.text):
            role = "page_number"
        elif best == SpanRole.FIGURE and block.style & PICTURED:  # its picture lies behind the page's own text
            role = "figure"
        elif role == "text" and (why := "a bullet is drawn before it" if block in bulleted else _opens_an_item(block)):
            role, reason = "list_item", why
        marked.append(block.as_role(role, reason))
    return marked


def _can_be(role: Role, block: LayoutBlock, evidence: Evidence) -> bool:
    """Whatever the evidence. The words of a logo or a screenshot head nothing."""
    if role == "code":
        return 2 * sum([line.style & ~evidence.body.style & MONOSPACE > 0 for line in block.lines]) > len(block.lines)
    if role == "caption":
        return len(block.lines) < 3 or not CAPTION_IN_SENTENCE.match(block.text)
    if role != "heading":
        return role != "running_head" or can_be_furniture(block, evidence)
    if (
        len(block.spans) == len(evidence.spans)
        and block.size < LARGE_PRINT * evidence.body.size
        and not block.style & BOLD
    ):
        return block.spans[0] in evidence.sources  # it has nothing to head
    is_plain = not block.style & (BOLD | ITALIC | COLOURED) and block.size < 1.05 * block.upright.size
    if is_plain and block.text[-1] == "." and not block.text.isupper() and block.spans[0] not in evidence.sources:
        return False
    text, confidences = block.text, block.upright.content.confidences
    if confidences is not None and confidences[[word for line in block.lines for word in line.words]].mean() < LEGIBLE:
        return False
    is_short = len(block.lines) <= MOST_LINES and count_words(text) <= MOST_WORDS and text.count("\ufffd") < 2
    return (
        is_short
        and block.upright.kind == "main"
        and not block.style & PICTURED
        and _TWO_LETTERS.search(text) is not None
        and not BULLET.match(text)
        and not BYLINE.search(text)
    )


def _reason(block: LayoutBlock, shares: list[float], best: int, evidence: Evidence) -> str:
    other = max((n for n in SpanRole if n != best), key=shares.__getitem__)
    sources = sorted({evidence.sources[n] for n in block.spans if n in evidence.sources})
    given, name = "".join(f", with {own}" for own in sources), other.name.lower().replace("_", " ")
    return f"{shares[best]:.2f}{given}; not {name}: {shares[other]:.2f}"


def _opens_an_item(block: LayoutBlock) -> str:
    """An item's later paragraphs have the same tag as its first."""
    if BULLET.match(block.text) or ENUMERATOR.match(block.text):
        return "it opens with a bullet or a number"
    page = block.upright.content
    is_tagged = page.tags is not None and page.elements[block.tag].role == "list_item"
    return "the file's tags say so" * (
        is_tagged and np.equal(np.asarray(page.tags), block.tag).argmax() in block.lines[0].words
    )


def _after_drawn_bullets(blocks: Blocks) -> set[LayoutBlock]:
    upright = blocks[0].upright
    if not len(upright.content.drawings) and not len(upright.content.fills):
        return set()
    shapes = np.concatenate([upright.content.drawings, upright.content.fills])
    sides = extents(shapes) / upright.size
    bullets = shapes[(sides.max(axis=1) < LARGEST_BULLET) & (sides.min(axis=1) > SQUARE * sides.max(axis=1))]
    bullets = np.delete(bullets, meeting_pairs(bullets, upright.content.rulings)[0], axis=0)  # a frame's round corners
    before = as_array(corners(block.lines[0]) for block in blocks)
    before[:, 2], before[:, 0] = before[:, 0], before[:, 0] - 2 * extents(before)[:, 1] - upright.size / 2
    return {blocks[n] for n in meeting_pairs(before, np.tile(centres(bullets), 2))[0].tolist()}
