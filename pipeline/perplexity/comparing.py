"""Scores pages under several orderings, and keeps the pages that are worth showing."""

import hashlib
import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from ernie_layout.parser import Document, Word

from ..batch import Parsed
from .complexity import layout_of
from .orderings import OrderingError, PageOrder
from .results import PageRow, Score, Skipped, encodable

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


def single_pages(files: Iterable[Parsed]) -> Iterator[Parsed]:
    """Each page that has words, as a file of its own, so that keeping it does not keep the whole document."""
    for parsed in files:
        for page in parsed.document.pages:
            if page.words:
                yield replace(parsed, document=Document((page,), ()))


def sample(pages: Iterable[Parsed], count: int) -> list[Parsed]:
    """The same pages in every run. A larger sample holds the smaller ones, so their scores are reused."""

    def place(page: Parsed) -> tuple[str, int]:
        return page.name, page.document.pages[0].number

    chosen = heapq.nsmallest(count, pages, key=lambda page: hashlib.sha256(ascii(place(page)).encode()).digest())
    return sorted(chosen, key=place)


@dataclass
class Contest:
    """Collects a row for each page. The first ordering is the one whose gains and losses are kept."""

    orders: Mapping[str, PageOrder]
    baseline: str
    scorer: Callable[[list[str]], Sequence["Token"]]
    rows: list[PageRow] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    gained: list[ScoredPage] = field(default_factory=list)
    lost: list[ScoredPage] = field(default_factory=list)

    @property
    def featured(self) -> str:
        return next(iter(self.orders))

    def add(self, parsed: Parsed) -> None:
        """A page on which one ordering fails counts for none, so that all totals cover the same words."""
        page = parsed.document.pages[0]
        try:
            ordered = {order: arrange(page) for order, arrange in self.orders.items()}
        except OrderingError as error:
            self.skipped.append(Skipped.of(parsed.name, page.number, str(error)))
            return
        readings = {order: Reading(words, self.scorer([w.text for w in words])) for order, words in ordered.items()}
        scores = {
            order: Score(math.exp(fmean(token.surprise for token in tokens)), len(tokens))
            for order, (_, tokens) in readings.items()
        }
        row = PageRow(encodable(parsed.name), page.number, layout_of(page), len(page.words), scores)
        self.rows.append(row)
        if change := self._change(row):
            kept = self.gained if change < 0 else self.lost
            kept.append(ScoredPage(row, parsed, readings))
            kept[:] = heapq.nlargest(SHOWN, kept, key=lambda scored: abs(self._change(scored.row)))

    def _change(self, row: PageRow) -> float:
        return math.log(row.ratio(self.featured, self.baseline))
