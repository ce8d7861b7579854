"""The stage behind `encode`: a vector for every word and page."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from ernie_layout.parser import Page
from ernie_layout.parser.interop.layoutlm import visible

from .batch import Parsed, Stage
from .identity import model_identity

if TYPE_CHECKING:
    from torch import Tensor


DEFAULT_MODEL = "microsoft/layoutlm-base-uncased"
FORMAT_VERSION = 1
#: Pages whose windows are sorted into batches together.
PAGES_AT_ONCE = 32


@dataclass
class EncodeStage(Stage):
    model: str = DEFAULT_MODEL
    device: str | None = None
    precision: str = "auto"
    suffixes = (".safetensors",)

    def fingerprint(self) -> str:
        return f"encode {FORMAT_VERSION} {model_identity(self.model)} {self.precision}"

    def load(self) -> None:
        from transformers.utils.logging import disable_progress_bar

        from ernie_layout.model.inference import PageEncoder

        disable_progress_bar()  # it would draw over the batch's own
        self._encoder: PageEncoder = PageEncoder.load(self.model, self.device, self.precision)

    def run(self, parsed: Parsed, prepared: Any) -> Mapping[str, bytes]:
        import torch
        from safetensors.torch import save

        width = self._encoder.model.config.hidden_size
        seen = list(self._word_vectors(parsed))
        words = list(map(_with_hidden_words, seen, parsed.document.pages))
        # No model that loads here has a trained pooler, so a page is the mean of its words.
        pages = [vectors.mean(0, keepdim=True) if len(vectors) else torch.zeros(1, width) for vectors in seen]
        nothing = torch.empty(0, width)
        tensors = {"words": torch.cat([nothing, *words]), "pages": torch.cat([nothing, *pages])}
        # One key, because safetensors writes several in a random order.
        about = {"ernie_layout": json.dumps({"version": FORMAT_VERSION, "model": self.model})}
        return {".safetensors": save(tensors, about)}

    def _word_vectors(self, parsed: Parsed) -> Iterator["Tensor"]:
        pages = parsed.document.pages
        images = parsed.page_images() if self._encoder.model.config.trained_with_images else (None for _ in pages)
        processor = self._encoder.processor
        windows = (processor.windows(*_words_and_boxes(page), image) for page, image in zip(pages, images, strict=True))
        while some := list(islice(windows, PAGES_AT_ONCE)):
            yield from self._encoder(some)


def _words_and_boxes(page: Page) -> tuple[Sequence[str], Sequence[tuple[int, int, int, int]]]:
    words = visible(page).words
    return [word.text for word in words], [page.model_box(word.box) for word in words]


def _with_hidden_words(vectors: "Tensor", page: Page) -> "Tensor":
    """The model never sees them, so their rows are zeros."""
    rows = vectors.new_zeros(len(page.words), vectors.shape[1])
    rows[[n for n, seen in enumerate(b.role != "hidden" for b in page.blocks for _ in b.words) if seen]] = vectors
    return rows
