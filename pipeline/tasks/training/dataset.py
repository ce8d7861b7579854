"""Training windows: which there are, in what order they come, and their tensors."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby, islice
from operator import attrgetter
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.inference import batches_by_length
from ernie_layout.model.windows import IGNORED, Window

from ..asking.ranking import reading_list
from ..examples import Example
from ..kinds import Task
from ..kinds.base import Annotation, Search, Target
from ..text import Order, Text
from ..windows import PageWindow, cut, pictures_of


class Feature(NamedTuple):
    """The address of a window, with its target. The window is cut again when needed, to save memory."""

    example: int
    question: str | None
    page: int
    window: int
    target: Target


def features_of(
    task: Task, processor: ErnieLayoutProcessor, examples: Sequence[Example], search: Search
) -> Iterator[Feature]:
    for number, example in enumerate(examples):
        text = example.text(task.spec.order)
        for annotation in task.annotations(example, text, search):
            for window, page_window in _windows(processor, text, annotation, task.spec.max_windows):
                if (target := annotation.target(page_window)).weight:
                    yield Feature(number, annotation.question, page_window.page, window, target)


def _windows(
    processor: ErnieLayoutProcessor, text: Text, annotation: Annotation, limit: int | None
) -> Iterator[tuple[int, PageWindow]]:
    """Each with its number on its page. For a field that is asked for, only those that prediction would read."""
    read = reading_list(processor, text, None, annotation.field, limit)[0] if annotation.field else None
    pages, held = (None, None) if read is None else ({w.page for w in read}, {w.held for w in read})
    for _, own in groupby(cut(processor, text, question=annotation.question, only_pages=pages), attrgetter("page")):
        yield from ((number, window) for number, window in enumerate(own) if held is None or window.held in held)


@dataclass
class WindowDataset(torch.utils.data.Dataset):
    """It is pickled to the data loader's workers, so it holds no model."""

    examples: Sequence[Example]
    features: Sequence[Feature]
    processor: ErnieLayoutProcessor
    order: Order
    images: bool
    password: str | None
    #: The most that a micro-batch holds, with its padding.
    tokens_at_once: int

    def __post_init__(self) -> None:
        self._full = [i for i, feature in enumerate(self.features) if not feature.target.empty]
        self._empty = [i for i, feature in enumerate(self.features) if feature.target.empty]
        # In a long contract most windows hold nothing, so an epoch draws no more of those than of the others.
        self.per_epoch = len(self._full) + min(len(self._empty), len(self._full))

    def stream(self, seed: int) -> Iterator[int]:
        """The features' numbers, epoch after epoch."""
        for epoch in count():
            rng = random.Random(f"{seed}/{epoch}")
            chosen = self._full + rng.sample(self._empty, self.per_epoch - len(self._full))
            yield from rng.sample(chosen, len(chosen))

    def __getitem__(self, number: int) -> tuple[Window, Target]:
        feature = self.features[number]
        example = self.examples[feature.example]
        page_windows = cut(
            self.processor,
            example.text(self.order),
            question=feature.question,
            pictures=pictures_of(example.source(), self.password) if self.images else None,
            only_pages=[feature.page],
        )
        return next(islice(page_windows, feature.window, None)).window, feature.target

    def collate(self, items: Sequence[tuple[Window, Target]]) -> list[tuple[dict[str, Tensor], int]]:
        """The inputs and the weight of each micro-batch. Windows of like length share one."""
        micro_batches = []
        for chosen in batches_by_length([len(window) for window, _ in items], self.tokens_at_once):
            windows, targets = zip(*(items[number] for number in chosen), strict=True)
            inputs = self.processor.collate(windows)
            for name in targets[0].values:
                rows = [torch.as_tensor(target.values[name]).long() for target in targets]
                inputs[name] = pad_sequence(rows, True, IGNORED) if rows[0].ndim else torch.stack(rows)
            micro_batches.append((inputs, sum(target.weight for target in targets)))
        return micro_batches
