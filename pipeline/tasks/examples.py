"""Labelled documents, and the data sets that they form."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from .text import Order, Text

TaskName = Literal["tag", "extract", "qa", "classify"]
Split = Literal["train", "validation", "test"]


class Entity(NamedTuple):
    """A labelled set of words, by their positions in a Text. An order that splits the entity leaves gaps in them."""

    label: str
    words: tuple[int, ...]


class Mention(NamedTuple):
    """An entity of a one-page data set, by the places of its words in file order."""

    label: str
    indices: range


class Question(NamedTuple):
    """Any one of `answers` is right."""

    text: str
    answers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Example:
    """A document and its truth. Words are loaded on demand, since a data set may outgrow memory."""

    file: Path
    #: Gives the words in an order. None until the file has been parsed, unless the data set has its own.
    load: Callable[[Order], Text] | None = None
    mentions: tuple[Mention, ...] = ()
    #: Values by name: fields for `extract`, or the texts of entities for `tag`.
    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)
    questions: tuple[Question, ...] = ()
    label: str | None = None

    def text(self, order: Order) -> Text:
        """No pages at all, for a file that could not be read."""
        return self.load(order) if self.load else Text((), {})


def hold_out(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """Splits into training and validation examples, class by class, and never within one file."""
    files: dict[str | None, list[Path]] = defaultdict(list)
    for file, label in {example.file: example.label for example in examples}.items():
        files[label].append(file)
    rng = random.Random(seed)
    held: set[Path] = set()
    for group in files.values():
        held.update(rng.sample(group, min(max(round(share * len(group)), 1), len(group) - 1)))
    return [e for e in examples if e.file not in held], [e for e in examples if e.file in held]
