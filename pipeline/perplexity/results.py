"""The records of ppl.json."""

from operator import add
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import astuple

Layout = Literal["simple", "complex"]
LAYOUTS: tuple[Layout, ...] = ("simple", "complex")


class Score(Struct, frozen=True):
    perplexity: float
    tokens: int


class PageRow(Struct, frozen=True):
    file: str
    page: int
    layout: Layout
    #: Those that were scored.
    words: int
    orders: dict[str, Score]
    #: How many of the page's words each other tool's text lacks.
    dropped: dict[str, int] = field(default_factory=dict)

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


class Coverage(Struct, frozen=True):
    """How much of some pages another tool's text has. Only words with a letter or a digit count."""

    words: int = 0
    dropped: int = 0
    #: Those of the dropped words that the parser leaves out of prose too.
    dropped_furniture: int = 0
    #: Words of the text that are on no page.
    added: int = 0

    @property
    def share_dropped(self) -> float:
        return self.dropped / max(self.words, 1)

    def __add__(self, other: "Coverage") -> "Coverage":
        return Coverage(*map(add, astuple(self), astuple(other)))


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
    texts: dict[str, Coverage] = field(default_factory=dict)
    pages: list[PageRow]
    skipped: list[Skipped]


def encodable(text: str) -> str:
    """JSON is UTF-8, and a file's name may not be."""
    return text.encode(errors="backslashreplace").decode()
