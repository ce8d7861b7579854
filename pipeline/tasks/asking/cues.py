"""Learning from labelled documents which words stand near a field's values, and so which windows to read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ..examples import Example
from ..locate import Locator
from ..spec import Field
from ..text import Order
from .ranking import rarity, stems

#: The most cues of a field.
CUES = 20
#: Words on either side of a value.
NEAR = 20
#: The words that a window holds, roughly.
PASSAGE = 250


def with_cues(fields: Mapping[str, Field], examples: Iterable[Example], order: Order) -> dict[str, Field]:
    """A cue is near the value in many documents, and rare in the rest of each."""
    weights: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in fields}
    for example in examples:
        words = [word.text for word in example.text(order).words]
        passages = [_stems(words[start : start + PASSAGE]) for start in range(0, len(words), PASSAGE)]
        locator, holding = Locator(words), Counter(stem for passage in passages for stem in passage)
        for name, values in example.fields.items():
            for stem in _around([place for value in values for place in locator.find(value)], words):
                weights[name][stem].append(rarity(holding[stem], len(passages)))
    return {name: replace(field, cues=_best(weights[name])) for name, field in fields.items()}


def _around(places: Sequence[range], words: Sequence[str]) -> set[str]:
    near = _stems(word for place in places for word in words[max(place.start - NEAR, 0) : place.stop + NEAR])
    return near - _stems(words[position] for place in places for position in place)


def _stems(words: Iterable[str]) -> set[str]:
    return set(stems(" ".join(words)))


def _best(weights: Mapping[str, Sequence[float]]) -> tuple[str, ...]:
    """What only one document has says nothing of the next."""
    shared = (stem for stem, own in weights.items() if len(own) > 1)
    return tuple(sorted(shared, key=lambda stem: (-sum(weights[stem]), stem))[:CUES])
