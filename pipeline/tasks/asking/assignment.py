"""One choice for the whole document, in which "absent" competes and sums that hold count as evidence."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from .candidates import Candidate
from .offers import Offer

#: The values of a field that are weighed, and the assignments that are kept while searching.
OPTIONS, BEAM = 6, 16
#: A further value of a field needs this share of the first one's odds.
FURTHER_VALUE = 0.02
#: Two questions may have one answer where each has these odds.
BOTH_SURE = 20.0
#: Facts that the page may print once for both.
_SHARED = ({"total", "amount_due"}, {"net", "subtotal"}, {"date", "delivery_date"}, {"date", "time"})
Choices = Mapping[str, Candidate | None]


class Check(NamedTuple):
    """Fields that bear on each other, and the log odds that a choice for them gains or loses."""

    names: tuple[str, ...]
    evidence: Callable[[Choices], float]


class Chosen(NamedTuple):
    #: With their probabilities. None for a field that is absent.
    values: list[tuple[Candidate, float]]
    #: The likeliest other value, with its probability.
    rival: tuple[Candidate, float] | None = None


def assign(offers: Mapping[str, Offer], checks: Sequence[Check]) -> dict[str, Chosen]:
    """A field that is a fact has that fact's name."""
    single = [name for name, offer in offers.items() if not offer.many]
    groups = [Check(own, check.evidence) for check in checks if (own := tuple(n for n in check.names if n in single))]
    groups += [Check((name,), lambda _: 0.0) for name in single if all(name not in group.names for group in groups)]
    ranked = [sorted(_options(group, offers), key=lambda option: -option[0]) for group in groups]
    beam: list[tuple[float, dict[str, Candidate | None]]] = [(0.0, {})]
    for options in sorted(ranked, key=lambda options: -options[0][0]):
        nothing = next(option for option in options if not any(option[1].values()))
        extended = (
            (score + gain, {**choices, **more})
            for score, choices in beam
            for gain, more in ([*options[:BEAM], nothing] if len(options) > BEAM else options)
            if not any(_clash(one, other, offers) for one, other in product(choices.items(), more.items()))
        )
        beam = sorted(extended, key=lambda item: -item[0])[:BEAM]
    chosen = {name: _chosen(name, beam[0][1][name], options) for options in ranked for name in options[0][1]}
    return {name: chosen.get(name) or _several(offer.candidates) for name, offer in offers.items()}


def _options(group: Check, offers: Mapping[str, Offer]) -> Iterator[tuple[float, Choices]]:
    for values in product(*([None, *offers[name].candidates[:OPTIONS]] for name in group.names)):
        choices = dict(zip(group.names, values, strict=True))
        if not any(_clash(one, other, offers) for one, other in combinations(choices.items(), 2)):
            yield sum(math.log(value.odds or 1e-300) for value in values if value) + group.evidence(choices), choices


def _clash(one: tuple[str, Candidate | None], other: tuple[str, Candidate | None], offers: Mapping[str, Offer]) -> bool:
    (name, first), (rival, second) = one, other
    if not first or not second or {name, rival} in _SHARED:
        return False
    if {name, rival} == {"seller", "buyer"} and first.quote.casefold() == second.quote.casefold():
        return True
    # "€9.00" is one word and two values, and a free question may ask for the town within an address.
    are_facts = offers[name].is_read and offers[rival].is_read and "currency" not in (name, rival)
    if (first.quote != second.quote and not are_facts) or set(first.words).isdisjoint(second.words):
        return False
    are_questions = all(key.startswith("?") and not offers[key].is_read for key in (name, rival))
    return not (are_questions and min(first.odds, second.odds) >= BOTH_SURE)


def _chosen(name: str, value: Candidate | None, options: Sequence[tuple[float, Choices]]) -> Chosen:
    shares: dict[Candidate | None, float] = {}
    for score, choices in options:
        shares[choices[name]] = shares.get(choices[name], 0) + math.exp(score - options[0][0])
    whole = sum(shares.values())
    rivals = [(other, share / whole) for other, share in shares.items() if other and other != value]
    return Chosen([(value, shares[value] / whole)] if value else [], max(rivals, key=lambda r: r[1], default=None))


def _several(values: Sequence[Candidate]) -> Chosen:
    """Values of one field do not compete unless they overlap."""
    chosen: list[tuple[Candidate, float]] = []
    for value in values:
        if not any(_overlap(value, other) for other, _ in chosen):
            odds = sum(rival.odds for rival in values if _overlap(value, rival))
            if odds <= 1 or value.odds < FURTHER_VALUE * min(values[0].odds, 100):
                return Chosen(chosen, (value, value.odds / (1 + odds)))
            chosen.append((value, value.odds / (1 + odds)))
    return Chosen(chosen)


def _overlap(first: Candidate, second: Candidate) -> bool:
    """They share words, or one is a short form of the other."""
    shorter, longer = sorted((f" {first.quote.casefold()} ", f" {second.quote.casefold()} "), key=len)
    return shorter in longer.replace(", ", " , ") or shorter in longer or not set(first.words).isdisjoint(second.words)
