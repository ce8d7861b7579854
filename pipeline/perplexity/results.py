"""The records of ppl.json."""

from typing import Literal

from msgspec import Struct

Layout = Literal["simple", "complex"]
LAYOUTS: tuple[Layout, ...] = ("simple", "complex")


class Score(Struct, frozen=True):
    perplexity: float
    tokens: int


class PageRow(Struct, frozen=True):
    file: str
    page: int
    layout: Layout
    words: int
    orders: dict[str, Score]

    def ratio(self, order: str, baseline: str) -> float:
        return self.orders[order].perplexity / self.orders[baseline].perplexity


class Total(Struct, frozen=True):
    """One ordering over many pages, against the baseline."""

    #: Weighted by tokens.
    perplexity: float
    tokens: int
    pages: int
    ratio: float
    #: A 95% bootstrap interval of the ratio; None for a single page.
    interval: tuple[float, float] | None
    #: Shares of the pages whose perplexity is lower, and higher, than the baseline's.
    better: float
    worse: float


class Skipped(Struct, frozen=True):
    file: str
    page: int | None
    reason: str

    @staticmethod
    def of(file: str, page: int | None, reason: str) -> "Skipped":
        return Skipped(encodable(file), page, encodable(reason))


class Comparison(Struct, frozen=True, kw_only=True):
    version: int = 1
    model: str
    precision: str
    window: int
    baseline: str
    orders: dict[str, Total]
    layouts: dict[Layout, dict[str, Total]]
    pages: list[PageRow]
    skipped: list[Skipped]


def encodable(text: str) -> str:
    """JSON is UTF-8, and a file's name may not be."""
    return text.encode(errors="backslashreplace").decode()
