"""BIO tags. Tag 0 is O; type number n has B at 2n + 1 and I at 2n + 2."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from .examples import Entity


def tag_names(types: Sequence[str]) -> list[str]:
    return ["O", *(f"{prefix}-{name}" for name in types for prefix in "BI")]


def encode(entities: Iterable[Entity], types: Sequence[str], length: int) -> list[int]:
    """Each unbroken run of an entity's words starts with B. Of two entities that overlap, the first is kept."""
    tags = [0] * length
    for label, words in entities:
        if not any(tags[word] for word in words):
            begin = 2 * types.index(label) + 1
            for previous, word in zip((-2, *words), words, strict=False):
                tags[word] = begin + (word == previous + 1)
    return tags


def decode(log_probabilities: NDArray[np.floating], types: Sequence[str]) -> list[Entity]:
    """The entities on the likeliest path on which every I follows the B or I of its own type (Viterbi)."""
    length, count = log_probabilities.shape
    inside = np.arange(2, count, 2)
    best = np.full(count, -np.inf)
    best[0] = 0
    sources = np.empty((length, count), dtype=np.intp)
    for word in range(length):
        sources[word] = best.argmax()
        sources[word, inside] = inside - (best[inside - 1] > best[inside])
        best = best[sources[word]] + log_probabilities[word]

    entities = []
    tag, stop = int(best.argmax()), length
    for word in reversed(range(length)):
        if tag % 2:
            entities.append(Entity(types[tag // 2], tuple(range(word, stop))))
        if tag % 2 or not tag:
            stop = word
        tag = int(sources[word, tag])
    return entities[::-1]


def confidence(log_probabilities: NDArray[np.floating], types: Sequence[str], entity: Entity) -> float:
    """The geometric mean of the probabilities of the entity's tags."""
    begin = 2 * types.index(entity.label) + 1
    tags = [begin] + [begin + 1] * (len(entity.words) - 1)
    return float(np.exp(log_probabilities[list(entity.words), tags].mean()))
