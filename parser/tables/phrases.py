"""Spans into lines of phrases. A phrase is a run of words that lies in one cell."""

from itertools import pairwise

from msgspec.structs import replace

from ..content import BOLD, MONOSPACE, PageContent
from ..evidence.neighbours import RIGHT
from ..evidence.network import Relation
from ..evidence.scores import Evidence
from ..geometry.rows import group_rows
from ..geometry.rulings import Ruling, walls_between
from ..lines.spans import Span
from ..text.markers import DOTS, SIGN_BULLET
from ..text.numbers import NUMBER, PREFIX, SUFFIX
from . import thresholds as limit

ONE_CELL = 1.0  # log odds
LONGEST_SIGN = 3  # characters


class Phrase(Span, frozen=True, eq=False, gc=False):
    #: Its middle.
    x: float
    y: float
    is_number: bool
    #: The place in the evidence of the span that it is from.
    span: int
    #: The columns that it lies in, once they are known.
    first: int = 0
    last: int = 0

    @property
    def is_bold(self) -> bool:
        return bool(self.style & BOLD)

    def followed_by(self, right: "Phrase") -> "Phrase":
        words, text, x = self.words + right.words, f"{self.text} {right.text}", (self.x0 + right.x1) / 2
        return replace(self, words=words, text=text, x1=right.x1, x=x, is_number=NUMBER.fullmatch(text) is not None)


Line = list[Phrase]


def line_y(line: Line) -> float:
    return line[len(line) // 2].y


def is_bold(line: Line) -> bool:
    return all(phrase.is_bold for phrase in line)


def lines_of_phrases(spans: list[Span], vertical: list[Ruling], evidence: Evidence) -> list[Line]:
    """Spans come from the top. Vertical rulings part words however close they are."""
    page, phrases = evidence.upright.content, []
    for span in spans:
        parts = [span.words]
        if len(span.words) > 1:
            parts = _cut(span, walls_between(vertical, span.x0, span.x1, (span.y0 + span.y1) / 2), page)
        phrases += [phrase_of(words, span, evidence) for words in parts]
    links = evidence.links(Relation.SAME_BLOCK, [RIGHT], {phrase.span for phrase in phrases})
    same = {(left, right) for left, right, score in links if score > ONE_CELL}
    return [_joined(line, vertical, same, evidence) for line in group_rows(phrases)]


def phrase_of(words: list[int], span: Span, evidence: Evidence) -> Phrase:
    """Dots that lead to the next column stay in the phrase, and count neither for its width nor for its text."""
    texts, boxes, end = evidence.upright.content.texts, evidence.upright.content.boxes, len(words)
    while end > 1 and DOTS.fullmatch(texts[words[end - 1]]):
        end -= 1
    if len(words) - end == 1 and len(texts[words[end]]) == 1:
        end += 1
    text = texts[words[0]] if end == 1 else " ".join([texts[word] for word in words[:end]])
    x0, y0, x1, y1 = boxes.item(words[0], 0), span.y0, boxes.item(words[end - 1], 2), span.y1
    own = (x0 + x1) / 2, (y0 + y1) / 2, NUMBER.fullmatch(text) is not None, evidence.owners.item(words[0])
    return Phrase(x0, y0, x1, y1, span.size, words, text, span.style, 0, *own)


def _cut(span: Span, walls: list[float], page: PageContent) -> list[list[int]]:
    """Columns may be set closer than the gap that ends a span."""
    texts, words, boxes = page.texts, span.words, page.boxes
    gaps = [boxes.item(right, 0) - boxes.item(left, 2) for left, right in pairwise(words)]
    narrow = limit.NUMBER_GAP * span.size
    led = ".." in span.text or ". ." in span.text or "…" in span.text
    if not (walls or led or max(gaps) > narrow):
        return [words]
    space = min(gaps) if len(gaps) > 1 or span.style & MONOSPACE else 0
    wide = max(limit.WORD_GAP * span.size, limit.SPACES_IN_A_GAP * space)
    parts = [[words[0]]]
    for (left, right), gap in zip(pairwise(words), gaps, strict=True):
        before, after = texts[left], texts[right]
        is_led_on = led and DOTS.fullmatch(after)
        if (
            (gap > wide and not led and before[-1] not in ".,:;")
            or (gap > narrow and not is_led_on and _are_two_numbers(before, after, span.style))
            or (led and not is_led_on and (before == "." or before.endswith(("..", "…"))))
            or any(boxes[left, ::2].sum() < 2 * x < boxes[right, ::2].sum() for x in walls)
        ):
            parts.append([])
        parts[-1].append(right)
    return parts


def _are_two_numbers(left: str, right: str, style: int) -> bool:
    if not (NUMBER.fullmatch(left) and NUMBER.fullmatch(right)) or left[-1] == ",":
        return False
    return not (style & MONOSPACE and (right[0] == "(" or "-" in (left, right)))


def _joined(line: Line, vertical: list[Ruling], same: set[tuple[int, int]], evidence: Evidence) -> Line:
    """`same` are the spans that are one cell. A leader or the sign of a number never makes a column of its own."""
    joined = line[:1]
    for phrase in line[1:]:
        before, text = joined[-1], phrase.text
        if (len(phrase.words) > 2 and not text.strip(".")) or (len(text) > LONGEST_SIGN and DOTS.fullmatch(text)):
            joined[-1] = replace(before, words=before.words + phrase.words)
            continue
        is_same = (evidence.owners.item(before.words[-1]), phrase.span) in same
        is_one = (is_same and not (before.is_number and phrase.is_number)) or _belong_together(before, phrase)
        if is_one and not walls_between(vertical, before.x, phrase.x, phrase.y):
            size, span = max(phrase.size, before.size), (phrase if len(text) > len(before.text) else before).span
            whole = before.followed_by(phrase)
            joined[-1] = replace(whole, y=phrase.y, y0=phrase.y0, y1=phrase.y1, size=size, span=span)
        else:
            joined.append(phrase)
    return joined


def _belong_together(left: Phrase, right: Phrase) -> bool:
    gap = (right.x0 - left.x1) / right.size
    if len(left.text) <= LONGEST_SIGN:
        if right.is_number and PREFIX.fullmatch(left.text):
            return True
        is_text = len(right.text) > 2 and not right.is_number
        if is_text and gap < limit.BULLET_GAP and SIGN_BULLET.fullmatch(left.text):
            return True
    if left.is_number and gap < limit.SUFFIX_GAP and SUFFIX.fullmatch(right.text):
        return True
    return left.text[-1] == "±" and right.is_number
