"""The scores of the six data sets. Each takes the truth and the predictions, an item for each document or question."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rapidfuzz.distance import Levenshtein

from .examples import Entity
from .values import interpret, same_value, without_full_stop

#: The first entry is the one that picks the best checkpoint.
Scores = dict[str, float]
Fields = Mapping[str, Sequence[str]]
#: As Kleister's training labels spell them.
_LEGAL_FORMS = {"inc": "Inc.", "incorporated": "Inc.", "ltd": "Ltd.", "limited": "Ltd.", "llc": "LLC", "lp": "LP"}


def entity_f1(truths: Sequence[Sequence[Entity]], predictions: Sequence[Sequence[Entity]]) -> Scores:
    """Micro F1. An entity is right when its label and its whole set of words are. `word_f1` asks only each word's."""
    true, predicted = (
        {
            (number, entity.label, word)
            for number, entities in enumerate(side)
            for entity in entities
            for word in entity.words
        }
        for side in (truths, predictions)
    )
    by_word = _share(2 * len(true & predicted), len(true) + len(predicted))
    return _f1(truths, predictions, operator.eq) | {"word_f1": by_word}


def field_f1(truths: Sequence[Fields], predictions: Sequence[Fields]) -> Scores:
    """Micro F1 over values. `f1` allows for case, spaces and the spelling of dates and amounts; `exact_f1` does not."""
    true, predicted = [_pairs(fields) for fields in truths], [_pairs(fields) for fields in predictions]
    return _f1(true, predicted, same_value) | {"exact_f1": _f1(true, predicted, operator.eq)["f1"]}


def kleister_f1(truths: Sequence[Fields], predictions: Sequence[Fields]) -> Scores:
    """GEval's MultiLabel-F1 on upper-cased values, once the predictions are in Kleister's notation."""
    true = [[(name, _kleister_token(value)) for name, value in _pairs(fields)] for fields in truths]
    predicted = [{(name, _kleister_notation(value)) for name, value in _pairs(fields)} for fields in predictions]
    return _f1(true, predicted, operator.eq)


def accuracy(truths: Sequence[str | None], predictions: Sequence[str | None]) -> Scores:
    return {"accuracy": _share(sum(a == b for a, b in zip(truths, predictions, strict=True)), len(truths))}


def anls(truths: Sequence[Sequence[str]], predictions: Sequence[str]) -> Scores:
    """Average normalized Levenshtein similarity to the nearest answer. Below 0.5 it is 0, as in DocVQA's script."""
    total = 0.0
    for answers, prediction in zip(truths, predictions, strict=True):
        distance = min(
            Levenshtein.normalized_distance(answer, prediction, processor=lambda text: " ".join(text.lower().split()))
            for answer in answers or [""]
        )
        total += 1 - distance if distance <= 0.5 else 0
    return {"anls": _share(total, len(truths))}


def _f1(
    truths: Iterable[Iterable[tuple[str, Any]]],
    predictions: Iterable[Iterable[tuple[str, Any]]],
    same: Callable[[Any, Any], bool],
) -> Scores:
    true: Counter[str] = Counter()
    predicted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for truth, prediction in zip(truths, predictions, strict=True):
        unmatched = list(truth)
        true.update(name for name, _ in unmatched)
        for name, value in prediction:
            predicted[name] += 1
            if match := next((pair for pair in unmatched if pair[0] == name and same(pair[1], value)), None):
                unmatched.remove(match)
                right[name] += 1
    return {
        "f1": _share(2 * right.total(), true.total() + predicted.total()),
        "precision": _share(right.total(), predicted.total()),
        "recall": _share(right.total(), true.total()),
    } | {f"f1/{name}": _share(2 * right[name], true[name] + predicted[name]) for name in sorted(true | predicted)}


def _pairs(fields: Fields) -> list[tuple[str, str]]:
    return [(name, value) for name, values in fields.items() for value in values]


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 0.0


def _kleister_token(value: str) -> str:
    return re.sub(r"[\s:]", "_", value).upper()


def _kleister_notation(value: str) -> str:
    """Dates as 2001-04-18 (month first if in doubt), terms as 2_years, names as Moss and Sons LP, states bare."""
    kind, readings = interpret(value)
    meaning = next(iter(readings.values()))
    if kind == "date":
        value = str(meaning)
    elif isinstance(meaning, tuple):
        value = f"{meaning[0]} {meaning[1]}{'' if meaning[0] == 1 else 's'}"
    else:
        value = without_full_stop(value.replace(",", "").replace(" & ", " and "))
        name, space, form = value.rpartition(" ")
        value = name + space + _LEGAL_FORMS.get(form.replace(".", "").casefold(), form)
        value = re.sub(r"(?i)^(?:the )?(?:state|commonwealth) of ", "", value)
    return _kleister_token(value)
