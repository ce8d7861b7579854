"""What a field may be: its values, each with its odds against "absent"."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ..conventions import Conventions
from ..locate import Joined
from ..text import Text
from ..values import WORDED, Kind, find_values, interpret, trim
from .candidates import Candidate, tidy
from .reader.reading import Place

#: A currency's odds for being named once, and for standing beside the total. They grow with the square of the count.
NAMED, BESIDE_TOTAL = 50.0, 1e5


class Offer(NamedTuple):
    #: Each value once, the likeliest first.
    candidates: Sequence[Candidate]
    many: bool = False
    #: From the reader, which has compared it with the facts around it.
    is_read: bool = False


def pooled(offered: Iterable[Candidate]) -> list[Candidate]:
    """One candidate for each value, at its likeliest place and with the odds of all its places. The best first."""
    values: dict[Hashable, Candidate] = {}
    for candidate in sorted(offered, key=lambda candidate: -candidate.odds):
        meaning = frozenset(interpret(candidate.quote)[1].values())
        best = values.get(meaning, candidate._replace(odds=0))
        values[meaning] = best._replace(odds=best.odds + candidate.odds)
    return sorted(values.values(), key=lambda candidate: -candidate.odds)


def _is_doubled(quote: str) -> bool:
    """As where a name and the address that begins with it follow each other."""
    words = quote.split()
    return len(words) > 2 and words[: len(words) // 2] * 2 == words


class Typer:
    """Turns the reader's places in one document into values of a type."""

    def __init__(self, text: Text) -> None:
        self.text, self.values = text, cache(self._values)

    def candidates(self, places: Iterable[Place], kind: Kind) -> list[Candidate]:
        """One for each place that holds such a value. `places` and the result have the likeliest first."""
        found: dict[tuple[str, range], float] = {}
        for words, odds in places:
            if kind not in WORDED:
                own = {value for position in words for value in self.values(kind).get(position, ())}
            else:
                quote = tidy(self.text, words) if kind == "text" else trim(self.text.quote(words), kind)
                own = {(quote, words)} if quote and not _is_doubled(quote) else set()
            if len(own) == 1:
                found.setdefault(own.pop(), odds)
        return [Candidate(quote, words, odds) for (quote, words), odds in found.items()]

    def currencies(self, totals: Sequence[Candidate], conventions: Conventions) -> list[Candidate]:
        """Each currency once, however it is written."""
        beside = {n for total in totals if total.odds > 1 for n in range(total.words.start - 1, total.words.stop + 1)}
        meaning = cache(lambda quote: conventions.value(quote, "currency") or quote)
        best: dict[str, Candidate] = {}
        for position, own in sorted(self.values("currency").items(), key=lambda item: item[0] not in beside):
            for quote, words in own:
                first = best.get(meaning(quote), Candidate(quote, words, 0))
                more = BESIDE_TOTAL if position in beside else NAMED
                best[meaning(quote)] = first._replace(odds=(first.odds**0.5 + more**0.5) ** 2)
        return sorted(best.values(), key=lambda candidate: -candidate.odds)

    def _values(self, kind: Kind) -> dict[int, list[tuple[str, range]]]:
        """By the position of each of their words. Digits that only follow each other in the order form no number."""
        words, values = self.text.words, dict[int, list[tuple[str, range]]]()
        apart = [
            kind == "amount" and not -1 < b.box.x0 - a.box.x1 < 0.8 * (a.box.y1 - a.box.y0)
            for a, b in zip(words, (*words[1:], *words[-1:]), strict=True)
        ]
        joined = Joined((word.text + "\t" * gap for word, gap in zip(words, apart, strict=True)), " ")
        for value in find_values(joined.text, kind):
            for position in (place := joined.words(*value.span)):
                values.setdefault(position, []).append((value.spelling, place))
        return values
