"""One pass over a document: every place that may be a fact, and the values of the labels that were asked for."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.facts import KINDS, LONGEST, ErnieLayoutForFacts
from ernie_layout.model.inference import cast_fixed_weights
from ernie_layout.model.loading import load_model, load_processor

from ...text import Text
from .inputs import ReaderWindow, page_windows

#: A place with lower log odds is not kept.
FLOOR = -9.0
#: The most places that a window gives for one fact.
PLACES = 120


class Place(NamedTuple):
    #: Positions in the Text.
    words: range
    #: Against its being no such thing.
    odds: float


class Reading(NamedTuple):
    #: One of the model's KINDS.
    kind: str
    #: The likeliest first.
    facts: Mapping[str, list[Place]]
    values: Mapping[str, list[Place]]


@dataclass
class Reader:
    model: Any
    processor: ErnieLayoutProcessor
    device: torch.device
    bf16: bool

    @classmethod
    def load(cls, folder: Path, device: torch.device, bf16: bool) -> Self:
        model: Any = load_model(ErnieLayoutForFacts, folder, visual=None).requires_grad_(False)
        if bf16:
            cast_fixed_weights(model.ernie_layout, torch.bfloat16)
        return cls(model.to(device).eval(), load_processor(folder), device, bf16)

    @torch.inference_mode()
    def read(self, text: Text, labels: Mapping[str, Sequence[range]]) -> Reading:
        """`labels` has the places where each is printed."""
        names = [name for _, name in sorted(self.model.config.id2label.items())]
        facts: dict[str, list[Place]] = defaultdict(list)
        values: dict[str, list[Place]] = defaultdict(list)
        kinds = []
        for count, page in enumerate(text.page_spans().values()):
            for window in page_windows(self.processor, text.words[page.start : page.stop], first_page=not count):
                with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16):
                    output = self.model(**{name: tensor.to(self.device) for name, tensor in window.inputs.items()})
                held, owned = (page[part.start : part.stop] for part in (window.held, window.owned))
                kinds.append(output.kind_logits.softmax(-1).cpu())
                for name, places in zip(names, _places(output.spans, held), strict=True):
                    facts[name] += (place for place in places if place.words.start in owned)
                asked = [(name, own) for name, places in labels.items() for own in places if own.start in owned]
                for name, places in self._values(output.words, window, held, asked):
                    values[name] += places
        for places in *facts.values(), *values.values():
            places.sort(key=lambda place: -place.odds)
        return Reading(_kind(kinds), facts, values)

    def _values(
        self, words: Tensor, window: ReaderWindow, held: range, asked: Sequence[tuple[str, range]]
    ) -> Iterator[tuple[str, list[Place]]]:
        if asked:
            ends = torch.tensor([[own[0], min(own[-1], held[-1])] for _, own in asked]) - held.start
            scores = self.model.values(words, window.boxes.to(self.device), ends.to(self.device))
            yield from zip((name for name, _ in asked), _places(scores, held), strict=True)


def _places(scores: Tensor, held: range) -> Iterator[list[Place]]:
    best = scores.flatten(1).topk(min(PLACES, scores[0].numel()))
    for row, cells in zip(best.values.tolist(), best.indices.tolist(), strict=True):
        found = ((*divmod(cell, LONGEST), score) for cell, score in zip(cells, row, strict=True) if score > FLOOR)
        yield [Place(held[start : start + more + 1], math.exp(min(score, 30))) for start, more, score in found]


def _kind(windows: Sequence[Tensor]) -> str:
    """An invoice may follow a covering letter, and bring its terms of sale along."""
    if not windows:
        return "other"
    shares = torch.stack(list(windows))
    if shares[:3, KINDS.index("bill")].max() > 0.5:
        return "bill"
    return "agreement" if shares[:, KINDS.index("agreement")].mean() > 0.3 else "other"
