"""The type in which most of a document is set."""

from collections import Counter
from statistics import median_high
from typing import NamedTuple

from ..content import USUAL_SIZE, sample_of
from ..isolation import ByPage
from .upright import Upright

RIVAL = 0.6  # of the commonest type's characters
FEWEST_LETTERS = 20  # in a span that counts


class Body(NamedTuple):
    size: float
    style: int
    font: int


def body_type(all_pages: ByPage[Upright]) -> Body:
    """From a sample, so that a few pages of a long file are judged as they are within the whole."""
    sample = sample_of(max(all_pages, default=1))
    pages = [page for n, page in all_pages.items() if n in sample and page.spans] or list(all_pages.values())
    kinds: Counter[tuple[float, int, int]] = Counter()
    for span in [span for page in pages for span in page.spans if len(span.text) > FEWEST_LETTERS]:
        kinds[round(span.size, 1), span.style, span.font] += len(span.text)
    ranked = [(Body(*kind), count) for kind, count in kinds.most_common(3)]
    if not any(kind.font for kind, _ in ranked):  # sizes that were estimated from a scan scatter
        size = median_high([page.size for page in pages if page.spans] or [USUAL_SIZE])
        return Body(size, ranked[0][0].style if ranked else 0, 0)
    # Reference lists and tables in small print can outweigh the text that they belong to.
    body = max((kind for kind, count in ranked if count > RIVAL * ranked[0][1]), key=lambda kind: kind.size)
    return body._replace(size=max(body.size, 0.1))
