"""Totals over pages, and how sure they are."""

from collections.abc import Sequence

import numpy as np

from ernie_layout.parser.content import Floats

from .results import LAYOUTS, Layout, PageRow, Total

RESAMPLES = 2000
#: Pages of one file are alike, so whole files are resampled once there are this many.
MIN_FILES = 5


def totals(rows: Sequence[PageRow], baseline: str) -> dict[str, Total]:
    """A total for each ordering in the rows."""
    return {order: _total(rows, order, baseline) for order in rows[0].orders} if rows else {}


def totals_by_layout(rows: Sequence[PageRow], baseline: str) -> dict[Layout, dict[str, Total]]:
    groups = {layout: [row for row in rows if row.layout == layout] for layout in LAYOUTS}
    return {layout: totals(group, baseline) for layout, group in groups.items() if group}


def _total(rows: Sequence[PageRow], order: str, baseline: str) -> Total:
    sums = np.array([[*_loss_and_tokens(row, order), *_loss_and_tokens(row, baseline)] for row in rows])
    loss, tokens, _, _ = whole = sums.sum(axis=0)
    ratios = np.array([row.ratio(order, baseline) for row in rows])
    return Total(
        perplexity=float(np.exp(loss / tokens)),
        tokens=int(tokens),
        pages=len(rows),
        ratio=_ratio(whole),
        interval=_interval(sums, [row.file for row in rows]),
        better=float(np.mean(ratios < 1)),
        worse=float(np.mean(ratios > 1)),
    )


def _loss_and_tokens(row: PageRow, order: str) -> tuple[float, int]:
    score = row.orders[order]
    return np.log(score.perplexity) * score.tokens, score.tokens


def _ratio(sums: Floats) -> float:
    loss, tokens, baseline_loss, baseline_tokens = sums
    return float(np.exp(loss / tokens - baseline_loss / baseline_tokens))


def _interval(sums: Floats, files: list[str]) -> tuple[float, float] | None:
    """A paired percentile bootstrap: both orderings are summed over the same draw."""
    names, file_of_page = np.unique(files, return_inverse=True)
    units = sums
    if len(names) >= MIN_FILES:
        units = np.zeros((len(names), sums.shape[1]))
        np.add.at(units, file_of_page, sums)
    if len(units) < 2:
        return None
    generator = np.random.default_rng(0)
    ratios = [_ratio(generator.choice(units, len(units)).sum(axis=0)) for _ in range(RESAMPLES)]
    low, high = np.percentile(ratios, [2.5, 97.5])
    return float(low), float(high)
