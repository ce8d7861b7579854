"""A page to one corrupted window with the labels of every task."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..configuration import ErnieLayoutConfig
from ..processing import ErnieLayoutProcessor
from ..visual import cell_boxes
from ..windows import IGNORED
from .alignment import cover_lines
from .masked_words import mask_words
from .painting import touching
from .reading_order import next_tokens
from .replaced_regions import replace_regions


@dataclass(frozen=True)
class TrainingPage:
    """At least one word, in reading order, with boxes in 0..1000. Lines are both ROP's segments and TIA's lines."""

    words: Sequence[str]
    boxes: Sequence[Sequence[float]]
    lines: Sequence[int]
    #: RGB or grey. Words are blanked at its own size: in the model's small copy, their ink has already spread.
    image: Image.Image


class ExampleMaker:
    """Makes input for `ErnieLayoutForPreTraining`, for the tasks in its config."""

    def __init__(self, processor: ErnieLayoutProcessor, config: ErnieLayoutConfig) -> None:
        self.processor, self.tasks = processor, config.pretraining_tasks
        self.cells = cell_boxes(*config.image_feature_pool_shape[:2]).numpy()  # type: ignore[arg-type]

    def __call__(self, page: TrainingPage, other: Image.Image | None, random: np.random.Generator) -> dict[str, Tensor]:
        """`other` is another page's image, for RRP."""
        # A stream for each task, so that switching one off leaves the others' draws as they were.
        cropping, masking, covering, replacing = random.spawn(4)
        ids, words, rest = self._crop(page, cropping)
        lines = np.where(words >= 0, np.asarray(page.lines)[words], -1)
        bbox = np.zeros((len(ids), 4), dtype=np.int64)
        bbox[1:-1] = self.processor.boxes([page.boxes[word] for word in words[1:-1]]).numpy()
        image, labels = page.image.copy(), {}
        unseen = np.zeros(len(ids), dtype=bool)  # tokens whose place in the image another task has changed

        if "rop" in self.tasks:
            labels["rop"] = next_tokens(lines, set(page.lines[rest:]))
        if "mvlm" in self.tasks:
            labels["mvlm"] = mask_words(ids, words, bbox, image, self.processor.tokenizer, masking)
            unseen |= labels["mvlm"] != IGNORED
        if "tia" in self.tasks:
            labels["tia"] = cover_lines(lines, bbox, image, covering)
        image = image.resize((self.processor.image_size,) * 2, Image.Resampling.LANCZOS).convert("RGB")
        if "rrp" in self.tasks:
            if other is None:
                raise ValueError("Replaced Regions Prediction needs another page's image")
            labels["rrp"] = replace_regions(image, other, self.cells, replacing)
            unseen |= touching(bbox, self.cells[labels["rrp"]])
        if "tia" in self.tasks:
            labels["tia"][unseen] = IGNORED

        arrays = {"input_ids": ids, "bbox": bbox, "attention_mask": np.ones_like(ids)}
        arrays |= {f"{task}_labels": values for task, values in labels.items()}
        example = {name: torch.from_numpy(values).long() for name, values in arrays.items()}
        return example | {"pixel_values": self.processor.pixels(image)}

    def collate(self, examples: Sequence[dict[str, Tensor]]) -> dict[str, Tensor]:
        """Pad to the longest example. Pixels stay bytes until they reach the model's device."""
        fills = {"input_ids": self.processor.tokenizer.pad_token_id} | {
            f"{task}_labels": IGNORED for task in self.tasks
        }
        return {
            name: pad_sequence([example[name] for example in examples], True, fills.get(name, 0))
            for name in examples[0]
        }

    def _crop(self, page: TrainingPage, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
        """A window around a random word: its token ids, their words, and the first word with a token after it."""
        room, tokenizer = self.processor.max_length - 2, self.processor.tokenizer
        centre = int(random.integers(len(page.words)))
        first = max(min(centre - room // 2, len(page.words) - room), 0)
        pieces = self.processor.pieces(page.words[first : first + room])
        ids = np.concatenate(pieces)
        words = first + np.repeat(np.arange(len(pieces)), [len(word) for word in pieces])
        start = max(min(int(np.searchsorted(words, centre)) - room // 2, len(ids) - room), 0)
        stop = start + room
        rest = int(words[stop]) if stop < len(words) else first + len(pieces)
        framed = np.array([tokenizer.cls_token_id, *ids[start:stop], tokenizer.sep_token_id])
        return framed, np.array([-1, *words[start:stop], -1]), rest
