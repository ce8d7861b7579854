"""Labelled documents, and the data sets that they form."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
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
    indices: Sequence[int]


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
    #: Gives the document's content, where `file` only names it: a row of a Parquet file.
    content: Callable[[], bytes] | None = None

    def source(self) -> Path | bytes:
        return self.content() if self.content else self.file

    def text(self, order: Order) -> Text:
        """No pages at all, for a file that could not be read."""
        return self.load(order) if self.load else Text((), {})


def respelled(examples: Sequence[Example], known: Iterable[str] = ()) -> list[Example]:
    """Names of classes and fields that differ only in case or spaces get one spelling: the known or the first one."""
    known = list(known)
    spellings = {_name_key(name): name for name in reversed(known)}

    def spelled(name: str) -> str:
        return name if name in known else spellings.setdefault(_name_key(name), " ".join(name.split()))

    return [
        replace(e, label=e.label and spelled(e.label), fields={spelled(name): v for name, v in e.fields.items()})
        for e in examples
    ]


def _name_key(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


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
