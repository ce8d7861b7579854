"""Scores pages under several orderings, and keeps the pages that are worth showing."""

import heapq
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ernie_layout.parser import Page, Word
from ernie_layout.parser.document import FURNITURE

from ..batch import Parsed
from .alignment import Kept, spelling
from .complexity import layout_of
from .orderings import OrderingError, PageOrder
from .pages import Candidate
from .results import Coverage, PageRow, Score, Skipped, encodable

if TYPE_CHECKING:
    from .scoring import Token

#: Pages shown among those that gained most, and among those that lost most.
SHOWN = 5


class Reading(NamedTuple):
    words: Sequence[Word]
    tokens: Sequence["Token"]


class ScoredPage(NamedTuple):
    row: PageRow
    #: A file cut down to this one page.
    parsed: Parsed
    readings: dict[str, Reading]


@dataclass
class PageScores:
    """Collects a row for each page. The first ordering is the one whose gains and losses are kept."""

    #: None stands for another tool's text, which comes with each page.
    orders: Mapping[str, PageOrder | None]
    baseline: str
    scorer: Callable[[list[str]], Sequence["Token"]]
    rows: list[PageRow] = field(default_factory=list)
    #: Pages on which an ordering failed or a text is missing.
    failed: list[Skipped] = field(default_factory=list)
    #: Pages of which no word is in all the texts.
    unshared: list[Skipped] = field(default_factory=list)
    coverage: dict[str, Coverage] = field(default_factory=dict)
    gained: list[ScoredPage] = field(default_factory=list)
    lost: list[ScoredPage] = field(default_factory=list)

    @property
    def featured(self) -> str:
        return next(iter(self.orders))

    def add(self, candidate: Candidate) -> ScoredPage | None:
        """A page or a word that one ordering lacks counts for none, so that all totals cover the same words."""
        page, file = candidate.page, candidate.parsed.name
        coverage = {name: _coverage(page, kept) for name, kept in candidate.texts.items()}
        for name, own in coverage.items():  # before any page is left out, as a page that a text lacks is dropped too
            self.coverage[name] = self.coverage.get(name, Coverage()) + own
        try:
            ordered = self._shared_words(candidate)
        except OrderingError as error:
            self.failed.append(Skipped.of(file, page.number, str(error)))
            return None
        if not (count := len(ordered[self.baseline])):
            self.unshared.append(Skipped.of(file, page.number, "no word of the page is in all the texts"))
            return None
        readings = {order: Reading(words, self.scorer([w.text for w in words])) for order, words in ordered.items()}
        scores = {
            order: Score(math.exp(fmean(token.surprise for token in tokens)), len(tokens))
            for order, (_, tokens) in readings.items()
        }
        dropped = {name: own.dropped for name, own in coverage.items()}
        row = PageRow(encodable(file), page.number, layout_of(page), count, scores, dropped)
        self.rows.append(row)
        scored = ScoredPage(row, candidate.parsed, readings)
        if change := self._change(row):
            kept = self.gained if change < 0 else self.lost
            kept[:] = heapq.nlargest(SHOWN, [*kept, scored], key=lambda scored: abs(self._change(scored.row)))
        return scored

    def _shared_words(self, candidate: Candidate) -> dict[str, list[Word]]:
        """Each ordering sees the whole page, and then loses the words that some text lacks."""
        if candidate.problem:
            raise OrderingError(candidate.problem)
        page, texts = candidate.page, candidate.texts
        shared = set(page.words).intersection(*(kept.words for kept in texts.values()))
        ordered = {name: arrange(page) if arrange else texts[name].words for name, arrange in self.orders.items()}
        return {name: [word for word in words if word in shared] for name, words in ordered.items()}

    def _change(self, row: PageRow) -> float:
        return math.log(row.ratio(self.featured, self.baseline))


def _coverage(page: Page, kept: Kept) -> Coverage:
    words, found = [word for word in page.words if spelling(word.text)], set(kept.words)
    furniture = {block.id for block in page.blocks if block.role in FURNITURE}
    dropped = [word for word in words if word not in found]
    return Coverage(len(words), len(dropped), sum(word.block in furniture for word in dropped), kept.added)
