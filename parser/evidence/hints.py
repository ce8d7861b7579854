"""What a file's tags and outline, or a detector, say of its spans. They can be wrong, so each only adds to a score."""

from math import log

import numpy as np

from ..content import ARTIFACT, PICTURED, Flags, Indices, PageContent
from ..formulas.wording import is_formula, is_prose
from ..geometry.arrays import as_array, centres, is_within
from ..geometry.boxes import corners
from ..geometry.neighbours import lie_within
from ..lines.spans import Span
from ..lines.upright import Upright
from ..text.labels import CAPTION
from ..text.sentences import ends_sentence, letters_of
from .graph import Features
from .neighbours import DOWN, LEFT, RIGHT, UP
from .network import SCORED_SIDES, Relation, SpanRole

# Log odds.
TAGGED_BLOCK, TAGGED_HEADING, TAGGED_TEXT, TAGGED_NEXT = 9.0, 10.0, -4.0, 3.0
MARKED_FURNITURE, TAGGED_CONTENT = 14.0, -4.0
IN_OUTLINE = DISPLAYED = 10.0
IN_A_PICTURE = 12.0  # for what OCR has read in a picture that is no page of text
DETECTED = 4.0  # times the log odds of the region's own score

DISPLAY_INDENT = 2.5  # font sizes
LONGEST_TITLE = 8  # words; numbered paragraphs are often given a heading's style, and end in a full stop

_DETECTED_ROLES = {
    **{role.name.lower(): [role] for role in SpanRole if role <= SpanRole.FORMULA},
    "text": [SpanRole.TEXT, SpanRole.CODE, SpanRole.CONTENTS],
    "table": [SpanRole.CELL, SpanRole.HEADER_CELL],
}


def add_hints(upright: Upright, neighbours: Indices, roles: Features, relations: Features) -> dict[int, str]:
    """Adds them to the scores, and returns by span who has had a say in its role."""
    page, near, sources = upright.content, neighbours[:, :SCORED_SIDES], dict[int, str]()
    hints = ("the tags", page.tags is not None, _add_tags), ("the outline", page.outline, _add_outline)
    for source, is_given, add in (*hints, ("the detector", page.regions, _add_regions)):
        if is_given:
            before = roles.copy()
            add(page, upright.spans, near, roles, relations)
            sources |= dict.fromkeys((roles > before).max(axis=1).nonzero()[0].tolist(), source)
    if len(page.pictures) and page.confidences is not None:
        is_read = np.array([span.style & PICTURED > 0 for span in upright.spans])
        middles = np.tile(centres(as_array(map(corners, upright.spans))), 2)
        roles[is_read & lie_within(middles, page.pictures), SpanRole.FIGURE] += IN_A_PICTURE
    if page.glyphs is not None:
        _set_displays_apart(page, upright.spans, near, relations)
    return sources


def _set_displays_apart(page: PageContent, spans: list[Span], near: Indices, relations: Features) -> None:
    """A formula that is well indented from the lines above and below it is no line of their paragraph."""
    is_display = np.zeros(len(spans), bool)
    for n in [n for n, span in enumerate(spans) if is_formula(page, span.words)]:
        span, (left, *lines) = spans[n], [spans[m] if m >= 0 else None for m in near[n, [LEFT, UP, DOWN]].tolist()]
        margins = [line.x0 for line in lines if line and not is_formula(page, line.words)]
        is_alone = not left or span.x0 - left.x1 > DISPLAY_INDENT * span.size
        is_display[n] = is_alone and all(span.x0 - margin > DISPLAY_INDENT * span.size for margin in margins)
    is_text = np.array([any(is_prose(page.texts[word], 0) for word in span.words[:6]) for span in spans]) & ~is_display
    is_parted = (is_display[:, None] & is_text[near]) | (is_text[:, None] & is_display[near])
    relations[:, RIGHT + 1 :, Relation.SAME_BLOCK] -= DISPLAYED * is_parted[:, RIGHT + 1 :]


def _is_sentence(text: str) -> bool:
    return ends_sentence(text) and text[-1] != "?" and text.count(" ") > LONGEST_TITLE


def _add_tags(page: PageContent, spans: list[Span], near: Indices, roles: Features, relations: Features) -> None:
    """A list's markers are often left out of their items. A page with no tagged heading may only lack the tags."""
    assert page.tags is not None
    tags = page.tags[[span.words[-1] for span in spans]]
    own, theirs = tags[:, None], tags[near]
    are_tagged = (own > ARTIFACT) & (theirs > ARTIFACT)
    relations[..., Relation.SAME_BLOCK] += TAGGED_BLOCK * are_tagged * np.where(own == theirs, 1, -1)
    ranks = np.unique(tags, return_inverse=True)[1]
    relations[..., Relation.NEXT] += TAGGED_NEXT * are_tagged * np.where(ranks[near] == ranks[:, None] + 1, 1, -1)
    roles[:, SpanRole.FURNITURE] += np.where(tags == ARTIFACT, MARKED_FURNITURE, TAGGED_CONTENT * (tags > ARTIFACT))
    headings = {n: "" for n, element in enumerate(page.elements) if element.role == "heading"}
    for tag, span in zip(tags.tolist(), spans, strict=True):
        if tag in headings:
            headings[tag] += f" {span.text}"
    weights = np.array([TAGGED_TEXT * bool(headings and element.role) for element in page.elements])
    weights[list(headings)] = [
        -TAGGED_TEXT if text and _is_sentence(text) else TAGGED_HEADING for text in headings.values()
    ]
    if page.has_all_tags and page.metadata.outline:  # its author uses the styles for headings
        weights = np.array([-TAGGED_HEADING * bool(element.role) for element in page.elements])
        weights[list(headings)] = 2 * TAGGED_HEADING
    sizes = np.array([span.size for span in spans])
    is_title = (weights[tags] < 0) & (sizes > 1.05 * sizes[weights[tags] > 0].max(initial=0))  # it often has no style
    roles[:, SpanRole.HEADING] += weights[tags] * ~(is_title & (weights[tags] > 0).any())


def _add_outline(page: PageContent, spans: list[Span], near: Indices, roles: Features, relations: Features) -> None:
    """A title is one span, or several one below another. The outline may leave out its number."""
    titles = {letters_of(title) for title, _ in page.outline} - {""}
    longest = 2 * max(map(len, titles), default=0) + 10
    for first in [n for n, span in enumerate(spans) if len(span.text) < longest]:
        lines, text = [first], letters_of(spans[first].text)
        while text and text not in titles and near[lines[-1], DOWN] >= 0 and any(t.startswith(text) for t in titles):
            lines.append(near[lines[-1], DOWN])
            text += letters_of(spans[lines[-1]].text)
        title = " ".join([spans[n].text for n in lines])
        if text in titles and not (_is_sentence(title) or CAPTION.match(title)):
            roles[lines, SpanRole.HEADING] += IN_OUTLINE
            is_own = np.isin(np.arange(len(spans)), lines)
            _set_apart(is_own, near[:, RIGHT + 1 :], relations[:, RIGHT + 1 :, Relation.SAME_BLOCK], IN_OUTLINE)


def _add_regions(page: PageContent, spans: list[Span], near: Indices, roles: Features, relations: Features) -> None:
    middles = np.tile(centres(as_array(map(corners, spans))), 2)
    for kind, box, score in page.regions:
        if kind in _DETECTED_ROLES and score > 0.5:
            weight, is_inside = DETECTED * log(score / max(1 - score, 0.01)), is_within(middles, as_array([box]))
            roles[np.ix_(is_inside, np.array(_DETECTED_ROLES[kind]))] += weight * (2 if kind == "furniture" else 1)
            if kind == "table":
                _set_apart(is_inside, near, relations[..., Relation.SAME_TABLE], weight)
            elif kind != "figure":  # a region of text may hold several paragraphs
                _set_apart(is_inside, near, relations[..., Relation.SAME_BLOCK], weight, inner=0.1)


def _set_apart(is_inside: Flags, near: Indices, scores: Features, weight: float, inner: float = 1.0) -> None:
    own, theirs = is_inside[:, None], is_inside[near]
    scores += weight * (inner * (own & theirs) - (own != theirs))
