"""Copies of training documents that lack a field, so that a model learns not to take the value beside it."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ernie_layout.parser.geometry.boxes import y_overlap

from ..examples import Example
from ..locate import Locator
from ..text import Order, Text

#: The most words before a value that go with it, as its label.
LABEL_WORDS = 4


def with_a_field_absent(examples: Sequence[Example], share: float, order: Order, seed: int) -> Iterator[Example]:
    """For that share of the documents. The fields take turns."""
    rng = random.Random(f"absences/{seed}")
    names = sorted({name for example in examples for name in example.fields})
    for turn, example in enumerate(rng.sample(examples, round(share * len(examples))) if names else ()):
        name, text = names[turn % len(names)], example.text(order)
        locator = Locator([word.text for word in text.words])
        places = [place for value in example.fields.get(name, ()) for place in locator.find(value)]
        omitted = {position for place in places for position in (*_label(text, place.start), *place)}
        if example.load and 0 < len(omitted) < len(text.words):
            load = partial(_without, example.load, order, frozenset(omitted))
            yield replace(example, load=load, fields=example.fields | {name: ()})


def _label(text: Text, start: int) -> Iterator[int]:
    for position in range(start - 1, max(start - LABEL_WORDS, 0) - 1, -1):
        word = text.words[position]
        if y_overlap(word.box, text.words[start].box) <= 0 or any(map(str.isdigit, word.text)):
            return
        yield position


def _without(load: Callable[[Order], Text], order: Order, omitted: Collection[int], _: Order) -> Text:
    text = load(order)
    return text._replace(words=tuple(word for n, word in enumerate(text.words) if n not in omitted))
