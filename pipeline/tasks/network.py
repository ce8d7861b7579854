"""Running a model with a task head over a document's windows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from PIL.Image import Image
from torch import Tensor

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.inference import choose_device, choose_precision
from ernie_layout.model.windows import Window
from ernie_layout.parser.document import Box
from ernie_layout.parser.geometry.boxes import union
from ernie_layout.parser.read.source import page_images

from ..batch import InputError
from .locate import Locator
from .text import Text

#: Gives the picture of a page, by its number.
Pictures = Callable[[int], Image]
GPU_WINDOWS = 8


class Piece(NamedTuple):
    """A window, and the page that it lies on."""

    window: Window
    page: int
    #: The positions of the page's words in the Text.
    words: range


def cut(
    processor: ErnieLayoutProcessor,
    text: Text,
    *,
    question: str | None = None,
    pictures: Pictures | None = None,
    only_page: int | None = None,
) -> Iterator[Piece]:
    """The windows of every page that has words. A document without words has one empty window."""
    spans = text.page_spans() or dict.fromkeys(list(text.pages)[:1], range(0))
    for number, span in spans.items():
        if only_page in (None, number):
            page, words = text.pages[number], text.words[span.start : span.stop]
            texts, boxes = [word.text for word in words], [page.model_box(word.box) for word in words]
            windows = processor.windows(texts, boxes, pictures(number) if pictures else None, question=question)
            if question and (printed := Locator(texts).find(question)):
                _place_question(windows, processor.boxes([union(Box(*boxes[n]) for n in printed[0])]))
            yield from (Piece(window, number, span) for window in windows)


def _place_question(windows: Iterable[Window], box: Tensor) -> None:
    """A question that is printed on the page, like a form's label, gets that place as its box.

    A warm start knows what lies near what, but not to look for the question's words.
    """
    for window in windows:
        asked = window.token_type_ids == 1
        asked[-1] = False  # [SEP]
        window.bbox[asked] = box


@dataclass
class Network:
    model: Any
    processor: ErnieLayoutProcessor
    device: torch.device
    password: str | None = None

    @property
    def windows_at_once(self) -> int:
        """A CPU gains nothing from a batch, and pays for its padding."""
        return 1 if self.device.type == "cpu" else GPU_WINDOWS

    def precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=has_fast_bf16(self.device))

    def pictures(self, file: Path) -> Pictures | None:
        if not self.model.config.trained_with_images:
            return None
        return lru_cache(maxsize=4)(lambda number: next(page_images(file, [number], password=self.password)))

    def read(self, pieces: Iterable[Piece], *outputs: str) -> Iterator[tuple[Piece, list[Tensor]]]:
        """Each piece with the log-probabilities of the model's named outputs."""
        batch: list[Piece] = []
        for piece in pieces:
            batch.append(piece)
            if len(batch) == self.windows_at_once:
                yield from self._read(batch, outputs)
                batch = []
        if batch:
            yield from self._read(batch, outputs)

    def _read(self, pieces: Sequence[Piece], outputs: Sequence[str]) -> list[tuple[Piece, list[Tensor]]]:
        inputs = self.processor.collate([piece.window for piece in pieces])
        with torch.no_grad(), self.precision():
            result = self.model(**{name: tensor.to(self.device) for name, tensor in inputs.items()})
        values = [result[name].float().log_softmax(-1).cpu() for name in outputs]
        return [(piece, [value[row] for value in values]) for row, piece in enumerate(pieces)]


def named_device(name: str | None) -> torch.device:
    try:
        return choose_device(name)
    except (ValueError, RuntimeError) as error:
        raise InputError(str(error)) from error


@cache
def has_fast_bf16(device: torch.device) -> bool:
    if device.type == "cpu":
        return torch.cpu._is_avx512_bf16_supported()
    return choose_precision("auto", device) == "bf16"
