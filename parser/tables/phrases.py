"""Spans into lines of phrases. A phrase is a run of words that lies in one cell."""

from itertools import pairwise

from msgspec.structs import replace

from ..content import BOLD, MONOSPACE
from ..geometry.rows import group_rows
from ..lines.spans import Span
from ..text.markers import DOTS, SIGN_BULLET
from ..text.numbers import NUMBER, PREFIX, SUFFIX
from . import thresholds as limit
from .page_text import PageText
from .rulings import Ruling, walls_between


class Phrase(Span, frozen=True, eq=False, gc=False):
    #: Its middle.
    x: float
    y: float
    is_number: bool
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


def lines_of_phrases(spans: list[Span], vertical: list[Ruling], text: PageText) -> list[Line]:
    """Spans come from the top. Vertical rulings part words however close they are."""
    phrases = []
    for span in spans:
        parts = [span.words]
        if len(span.words) > 1:
            parts = _cut(span, walls_between(vertical, span.x0, span.x1, (span.y0 + span.y1) / 2), text)
        phrases += [phrase_of(words, span, text) for words in parts]
    return [_attach_signs(line, vertical) for line in group_rows(phrases)]


def phrase_of(words: list[int], span: Span, page: PageText) -> Phrase:
    """Dots that lead to the next column stay in the phrase, and count neither for its width nor for its text."""
    texts, end = page.page.texts, len(words)
    while end > 1 and DOTS.fullmatch(texts[words[end - 1]]):
        end -= 1
    if len(words) - end == 1 and len(texts[words[end]]) == 1:
        end += 1
    text = texts[words[0]] if end == 1 else " ".join([texts[word] for word in words[:end]])
    x0, y0, x1, y1 = page.lefts[words[0]], span.y0, page.rights[words[end - 1]], span.y1
    is_number = NUMBER.fullmatch(text) is not None
    return Phrase(x0, y0, x1, y1, span.size, words, text, span.style, 0, (x0 + x1) / 2, (y0 + y1) / 2, is_number)


def _cut(span: Span, walls: list[float], text: PageText) -> list[list[int]]:
    """Columns may be set closer than the gap that ends a span."""
    texts, words = text.page.texts, span.words
    gaps = [text.lefts[right] - text.rights[left] for left, right in pairwise(words)]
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
            or any(text.middle(left) < x < text.middle(right) for x in walls)
        ):
            parts.append([])
        parts[-1].append(right)
    return parts


def _are_two_numbers(left: str, right: str, style: int) -> bool:
    if not (NUMBER.fullmatch(left) and NUMBER.fullmatch(right)) or left[-1] == ",":
        return False
    return not (style & MONOSPACE and (right[0] == "(" or "-" in (left, right)))


def _attach_signs(line: Line, vertical: list[Ruling]) -> Line:
    """A leader, a bullet, a currency sign or a per cent sign makes no column of its own."""
    joined = line[:1]
    for phrase in line[1:]:
        before, text = joined[-1], phrase.text
        if (len(phrase.words) > 2 and not text.strip(".")) or (len(text) > limit.LONGEST_SIGN and DOTS.fullmatch(text)):
            joined[-1] = replace(before, words=before.words + phrase.words)
        elif _belong_together(before, phrase) and not walls_between(vertical, before.x, phrase.x, phrase.y):
            size = max(phrase.size, before.size)
            joined[-1] = replace(before.followed_by(phrase), y=phrase.y, y0=phrase.y0, y1=phrase.y1, size=size)
        else:
            joined.append(phrase)
    return joined


def _belong_together(left: Phrase, right: Phrase) -> bool:
    gap = (right.x0 - left.x1) / right.size
    if len(left.text) <= limit.LONGEST_SIGN:
        if right.is_number and PREFIX.fullmatch(left.text):
            return True
        is_text = len(right.text) > 2 and not right.is_number
        if is_text and gap < limit.USUAL_GUTTER and SIGN_BULLET.fullmatch(left.text):
            return True
    if left.is_number and gap < limit.LONE_GAP and SUFFIX.fullmatch(right.text):
        return True
    return left.text[-1] == "±" and right.is_number
