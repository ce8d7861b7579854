"""Running a model with a task head over a document's windows."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.inference import has_fast_bf16

from .asking.reader.reading import Reader
from .examples import Example
from .windows import PageWindow, Pictures, pictures_of

GPU_WINDOWS = 8


@dataclass
class Predictor:
    #: None where the reader knows all that is asked.
    model: Any
    processor: ErnieLayoutProcessor
    device: torch.device
    password: str | None = None
    #: Keeps to fp32 on a device that has bf16.
    exact: bool = False
    #: `ask`'s own model has one. It finds the facts that it knows, all at once.
    reader: Reader | None = None

    @property
    def sees_images(self) -> bool:
        return bool(self.model and self.model.config.trained_with_images)

    @property
    def windows_at_once(self) -> int:
        """A CPU gains nothing from a batch, and pays for its padding."""
        return 1 if self.device.type == "cpu" else GPU_WINDOWS

    def precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=has_fast_bf16(self.device) and not self.exact)

    def pictures(self, example: Example) -> Pictures | None:
        return pictures_of(example.source(), self.password) if self.sees_images else None

    def read(self, page_windows: Iterable[PageWindow], *outputs: str) -> Iterator[tuple[PageWindow, list[Tensor]]]:
        """Each window with the log-probabilities of the model's named outputs."""
        batch: list[PageWindow] = []
        for page_window in page_windows:
            batch.append(page_window)
            if len(batch) == self.windows_at_once:
                yield from self._read(batch, outputs)
                batch = []
        if batch:
            yield from self._read(batch, outputs)

    def _read(
        self, page_windows: Sequence[PageWindow], outputs: Sequence[str]
    ) -> list[tuple[PageWindow, list[Tensor]]]:
        inputs = self.processor.collate([page_window.window for page_window in page_windows])
        with torch.no_grad(), self.precision():
            result = self.model(**{name: tensor.to(self.device) for name, tensor in inputs.items()})
        values = [result[name].float().log_softmax(-1).cpu() for name in outputs]
        return [(page_window, [value[row] for value in values]) for row, page_window in enumerate(page_windows)]
