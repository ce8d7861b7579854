"""The spans of a page that no table has taken, for cutting areas out of."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from ..content import PageContent
from ..document import Box
from ..geometry.boxes import union
from ..geometry.neighbours import Neighbours
from ..geometry.rows import group_rows, runs
from ..lines.spans import Span, part_of, without_words
from ..text.markers import TYPED_RULE
from . import thresholds as limit


class PageText(Struct, frozen=True):
    page: PageContent
    near: Neighbours[Span]
    #: Where each word starts and ends.
    lefts: list[float]
    rights: list[float]
    taken: frozenset[int] = frozenset()

    @property
    def spans(self) -> list[Span]:
        return self.free(self.near.shapes)

    def free(self, spans: Iterable[Span]) -> list[Span]:
        return without_words(spans, self.taken, self.page) if self.taken else list(spans)

    def without(self, words: list[int]) -> "PageText":
        return replace(self, taken=self.taken.union(words))

    def middle(self, word: int) -> float:
        return (self.lefts[word] + self.rights[word]) / 2

    def touching(self, box: tuple[float, float, float, float]) -> list[Span]:
        spans = self.near.within(*box)
        return [span for span in self.free(spans) if span.x1 > box[0] and span.x0 < box[2]] if self.taken else spans

    def inside(self, box: Box) -> list[Span]:
        """Cut off at the sides of the box."""
        spans = []
        for span in self.touching(box):
            if box.x0 <= span.x0 and span.x1 <= box.x1:
                spans.append(span)
            elif words := [word for word in span.words if box.x0 <= self.middle(word) <= box.x1]:
                spans.append(part_of(span, words, self.page))
        return spans


def page_text(page: PageContent, spans: list[Span]) -> tuple[PageText, list[Box]]:
    """The spans that are text, with spaced dots joined into leaders, and the boxes of rules made of characters."""
    suspects = [span for span in spans if span.text[0] in "-_=─━═—+."]
    rules = [span for span in suspects if TYPED_RULE.fullmatch(span.text)]
    changes: dict[Span, Span | None] = dict.fromkeys(rules)
    for row in group_rows(span for span in suspects if not span.text.strip(". ")):
        for dots in runs(row, lambda last, dot: 0 < dot.x0 - last.x1 < limit.LEADER_GAP * dot.size):
            if len(dots) > 2:
                changes |= dict.fromkeys(dots) | {dots[0]: part_of(dots[0], [w for d in dots for w in d.words], page)}
    kept = [new for span in spans if (new := changes.get(span, span))] if changes else spans
    lefts, rights = page.boxes[:, 0::2].T.tolist()
    return PageText(page, Neighbours(kept), lefts, rights), [union([rule]) for rule in rules]
