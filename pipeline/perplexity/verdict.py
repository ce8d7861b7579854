"""The one sentence that says which order is best, and by how much."""

from .results import Comparison, Coverage
from .totals import totals

#: A text that lacks more than this share of the words, furniture aside, may have kept only the easy ones.
MAX_DROPPED = 0.1
#: Orders whose perplexities differ by less than this share are level.
LEVEL = 0.005


def verdict(comparison: Comparison) -> str:
    if not comparison.pages:
        return "No page was scored."
    short = {name: own for name, own in comparison.texts.items() if _is_short(own)}
    ranked = sorted(
        (name for name in comparison.orders if name not in short), key=lambda name: comparison.orders[name].perplexity
    )
    clauses = [_lead(comparison, ranked)]
    clauses += [
        f"{name} is not ranked, as it dropped {own.share_dropped:.0%} of the words" for name, own in short.items()
    ]
    return "; ".join(clauses) + "."


def _is_short(coverage: Coverage) -> bool:
    return coverage.dropped - coverage.dropped_furniture > MAX_DROPPED * coverage.words


def _lead(comparison: Comparison, ranked: list[str]) -> str:
    if len(ranked) < 2:
        return f"Only {ranked[0]} can be ranked" if ranked else "No order can be ranked"
    count = len(comparison.pages)
    pages = f"{'the shared words of ' if comparison.texts else ''}{count:,} page{'' if count == 1 else 's'}"
    against = totals(comparison.pages, ranked[0])
    level = [name for name in ranked if against[name].ratio < 1 + LEVEL]
    lead = f"The best order on {pages} is {level[0]}, with"
    if len(level) > 1:
        lead = f"The best orders on {pages} are {', '.join(level[:-1])} and {level[-1]}, which tie"
        if len(level) == len(ranked):
            return lead
        lead += " at"
    following = ranked[len(level)]
    total = against[following]
    lead += f" a perplexity {1 - 1 / total.ratio:.1%} below that of {following}"
    return lead + (", a margin that may be chance" if total.interval and total.interval[0] <= 1 else "")
