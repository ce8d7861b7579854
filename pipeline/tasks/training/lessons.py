"""Training windows: which there are, in what order they come, and their tensors."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ernie_layout.model.windows import IGNORED, Window

from ..examples import Example
from ..kinds import Task
from ..kinds.base import Search, Target
from ..network import Network, cut


class Lesson(NamedTuple):
    """The address of a window, with its target. The window is cut again when needed, to save memory."""

    example: int
    question: str | None
    page: int
    window: int
    target: Target


class Lessons(torch.utils.data.Dataset):
    def __init__(self, task: Task, network: Network, examples: Sequence[Example], search: Search) -> None:
        self.order, self.network, self.examples = task.spec.order, network, examples
        self.lessons = []
        for number, example in enumerate(examples):
            text = example.text(self.order)
            for goal in task.goals(example, text, search):
                windows: Counter[int] = Counter()
                for piece in cut(network.processor, text, question=goal.question):
                    if (target := goal.target(piece)).weight:
                        self.lessons.append(Lesson(number, goal.question, piece.page, windows[piece.page], target))
                    windows[piece.page] += 1
        self.full = [i for i, lesson in enumerate(self.lessons) if not lesson.target.empty]
        self.empty = [i for i, lesson in enumerate(self.lessons) if lesson.target.empty]
        # In a long contract most windows hold nothing, so an epoch draws no more of those than of the others.
        self.per_epoch = len(self.full) + min(len(self.empty), len(self.full))

    def stream(self, seed: int) -> Iterator[int]:
        """The lessons' numbers, epoch after epoch."""
        for epoch in count():
            rng = random.Random(f"{seed}/{epoch}")
            chosen = self.full + rng.sample(self.empty, self.per_epoch - len(self.full))
            yield from rng.sample(chosen, len(chosen))

    def __getitem__(self, number: int) -> tuple[Window, Target]:
        lesson = self.lessons[number]
        example = self.examples[lesson.example]
        pieces = cut(
            self.network.processor,
            example.text(self.order),
            question=lesson.question,
            pictures=self.network.pictures(example.file),
            only_page=lesson.page,
        )
        return next(islice(pieces, lesson.window, None)).window, lesson.target

    def collate(self, items: Sequence[tuple[Window, Target]]) -> list[tuple[dict[str, Tensor], int]]:
        """The inputs and the weight of each pass through the model. Windows of like length share a pass."""
        ordered, size = sorted(items, key=lambda item: len(item[0])), self.network.windows_at_once
        passes = []
        for start in range(0, len(ordered), size):
            windows, targets = zip(*ordered[start : start + size], strict=True)
            inputs = self.network.processor.collate(windows)
            for name in targets[0].values:
                rows = [torch.as_tensor(target.values[name]).long() for target in targets]
                inputs[name] = pad_sequence(rows, True, IGNORED) if rows[0].ndim else torch.stack(rows)
            passes.append((inputs, sum(target.weight for target in targets)))
        return passes
