"""The stream of training examples. Each depends only on the seed and its number, so any of them can be made alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from torch import Tensor
from torch.utils.data import Dataset

from ernie_layout.model.pretraining.examples import ExampleMaker, TrainingPage

from .cache import Corpus


@dataclass
class Examples(Dataset):
    """Endless: each epoch goes through the pages in a new order, with new windows and masks."""

    corpus: Corpus
    maker: ExampleMaker
    order: str
    seed: int

    def __getitem__(self, number: int) -> dict[str, Tensor]:
        count = len(self.corpus)
        epoch, place = divmod(number, count)
        index = int(_shuffled(count, self.seed, epoch)[place])
        random = np.random.default_rng([self.seed, epoch, place, 1])
        other = (index + int(random.integers(1, max(count, 2)))) % count
        donor = self.corpus.picture(other) if "rrp" in self.maker.tasks else None
        return self.maker(self._page(index), donor, random)

    def _page(self, index: int) -> TrainingPage:
        page, image = self.corpus.page(index), self.corpus.picture(index)
        if self.order == "parser":
            return TrainingPage(page.words, page.boxes, page.lines, image)
        words, boxes, lines = zip(*((page.words[n], page.boxes[n], page.lines[n]) for n in page.raster), strict=True)
        return TrainingPage(words, boxes, lines, image)


@lru_cache(maxsize=4)
def _shuffled(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)


@dataclass(frozen=True)
class Shares:
    """How the examples of each step are cut into micro-batches and dealt to the processes."""

    batch_size: int
    largest: int
    process: int
    processes: int

    def of_step(self, step: int) -> list[range]:
        """This process's micro-batches. Every process gets some, as long as the batch has a page for each."""
        each = -(-self.batch_size // (self.largest * self.processes))
        count = min(each * self.processes, self.batch_size)
        cuts = [step * self.batch_size + self.batch_size * part // count for part in range(count + 1)]
        return [range(cuts[part], cuts[part + 1]) for part in range(self.process, count, self.processes)]

    def of_steps(self, steps: range) -> Iterator[range]:
        return (micro_batch for step in steps for micro_batch in self.of_step(step))
