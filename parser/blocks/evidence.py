"""What a file's tags and outline, or a detector, say of some text. They can be wrong, so each only adds to a score."""

from collections.abc import Sequence

from ..content import ARTIFACT, PageContent
from ..geometry.boxes import Shape, share_inside, union
from ..lines.spans import Span
from ..text.sentences import ends_sentence, letters_of
from .block import LayoutBlock

# Log odds.
TAGGED_BREAK, TAGGED_JOIN = 4.0, -4.0
TAGGED_HEADING, TAGGED_TEXT = 10.0, -4.0
IN_OUTLINE = 8.0
MARKED_FURNITURE, TAGGED_CONTENT = 4.0, -4.0
DETECTED, DETECTED_FURNITURE = 3.0, 9.0

LONGEST_LINE = 100  # characters, of a heading
LONGEST_TITLE = 8  # words; numbered paragraphs are often given a heading's style, and end in a full stop

#: Log odds, and who says so.
Evidence = tuple[float, str]
NONE = 0.0, ""


def break_evidence(page: PageContent, above: Span, line: Span) -> Evidence:
    if (
        page.tags is not None
        and min(tags := (page.tags.item(above.words[-1]), page.tags.item(line.words[0]))) > ARTIFACT
    ):
        return TAGGED_JOIN if tags[0] == tags[1] else TAGGED_BREAK, "tags"
    if page.outline and len(above.text) < LONGEST_LINE and (first := letters_of(above.text)):
        titles = [letters_of(title) for title, _ in page.outline]
        if first in titles or first + letters_of(line.text) in titles:
            return TAGGED_BREAK if first in titles and letters_of(line.text) else TAGGED_JOIN, "the outline"
    regions = [_region(page, own, "text") for own in (above, line)] if page.regions else [None]
    if None in regions:
        return NONE
    return -DETECTED / 2 if regions[0] == regions[1] else DETECTED, "the detector"


def heading_evidence(block: LayoutBlock) -> Evidence:
    """A file that tags no heading on the page may simply have none of its headings tagged."""
    page = block.upright.content
    is_sentence = ends_sentence(block.text) and block.text[-1] != "?" and block.text.count(" ") > LONGEST_TITLE
    if (role := page.elements[block.tag].role) == "heading":
        return -TAGGED_TEXT if is_sentence else TAGGED_HEADING, "tags"
    if not is_sentence and outline_level(block):
        return IN_OUTLINE, "the outline"
    if role and any(element.role == "heading" for element in page.elements):
        return TAGGED_TEXT, "tags"
    return (-DETECTED, "the detector") if _region(page, block, "text") is not None else NONE


def outline_level(block: LayoutBlock) -> int | None:
    """The outline may leave out a heading's number."""
    if not (outline := block.upright.content.outline):
        return None
    own = letters_of(block.text)
    return next((level for title, level in outline if letters_of(title) == own), None) if own else None


def furniture_evidence(page: PageContent, spans: Sequence[Span]) -> Evidence:
    if page.tags is not None and (tag := max(page.tags.item(span.words[0]) for span in spans)):
        return MARKED_FURNITURE if tag == ARTIFACT else TAGGED_CONTENT, "tags"
    if all(_region(page, span, "furniture") is not None for span in spans):
        return DETECTED_FURNITURE, "the detector"
    return (-DETECTED, "the detector") if _region(page, union(spans), "text") is not None else NONE


def _region(page: PageContent, shape: Shape, kind: str) -> int | None:
    found = (
        n for n, region in enumerate(page.regions) if region.kind == kind and share_inside(shape, region.box) > 0.7
    )
    return next(found, None)
