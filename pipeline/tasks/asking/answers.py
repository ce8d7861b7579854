"""From a question to its answers: reading windows, best first, and choosing among what they offer."""

import math
from collections.abc import Hashable, Iterable

from ..prediction import Span
from ..predictor import Predictor
from ..spec import Field, Spec
from ..text import Text
from ..values import interpret
from ..windows import Pictures
from .candidates import Candidate, candidates
from .ranking import reading_list

#: Below this probability the likeliest answer is not given.
MIN_PROBABILITY = 0.05
#: A long document is read no further once two windows have given an answer of this probability.
SURE = 0.9
#: A further value of a field needs this share of the first one's odds.
FURTHER_VALUE = 0.05


def answers(
    predictor: Predictor, text: Text, pictures: Pictures | None, label: str, field: Field, spec: Spec
) -> list[Span]:
    """The answer, or several for a field that has many, or none."""
    page_windows, whole = reading_list(predictor.processor, text, pictures, field, spec.max_windows)
    offered: list[Candidate] = []
    for count, (page_window, (start, end)) in enumerate(predictor.read(page_windows, "start_logits", "end_logits"), 1):
        offered += candidates(page_window, start, end, text, field)
        if not whole and count > 1 and any(share >= SURE for _, share in _chosen(offered, field.many)):
            break
    chosen = _chosen(offered, field.many)
    forced = field.expected or not spec.abstains
    return [
        Span.of(label, text, candidate.words, calibrated(probability, *spec.calibration), candidate.quote)
        for rank, (candidate, probability) in enumerate(chosen)
        if probability >= MIN_PROBABILITY or (forced and rank == 0)
    ]


def calibrated(probability: float, slope: float, intercept: float) -> float:
    """Platt scaling."""
    bounded = min(max(probability, 1e-9), 1 - 1e-9)
    return 1 / (1 + math.exp(-intercept) * (1 / bounded - 1) ** slope)


def _chosen(offered: Iterable[Candidate], many: bool) -> list[tuple[Candidate, float]]:
    """The best values with their probabilities. Values of one field do not compete unless they overlap."""
    values = _pooled(offered)
    if not many:
        return [(best, best.odds / (1 + sum(value.odds for value in values))) for best in values[:1]]
    chosen: list[tuple[Candidate, float]] = []
    for value in values:
        if value.odds >= FURTHER_VALUE * values[0].odds and not any(_overlap(value, other) for other, _ in chosen):
            chosen.append((value, value.odds / (1 + sum(rival.odds for rival in values if _overlap(value, rival)))))
    return chosen


def _pooled(offered: Iterable[Candidate]) -> list[Candidate]:
    """One candidate for each value, at its likeliest place and with the odds of all its places. The best first."""
    values: dict[Hashable, Candidate] = {}
    for candidate in sorted(offered, key=lambda candidate: -candidate.odds):
        meaning = frozenset(interpret(candidate.quote)[1].values())
        best = values.get(meaning, candidate._replace(odds=0))
        values[meaning] = best._replace(odds=best.odds + candidate.odds)
    return sorted(values.values(), key=lambda candidate: -candidate.odds)


def _overlap(first: Candidate, second: Candidate) -> bool:
    """They share words, or one is a short form of the other."""
    shorter, longer = sorted((f" {first.quote.casefold()} ", f" {second.quote.casefold()} "), key=len)
    return shorter in longer.replace(", ", " , ") or shorter in longer or not set(first.words).isdisjoint(second.words)
