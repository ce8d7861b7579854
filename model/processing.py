"""Words, boxes and a page image to model inputs."""

import json
import os
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, BatchFeature

from .checkpoints.released import stored_config
from .checkpoints.text_encoders import MODEL_TYPES, answers_questions
from .configuration import FORMAT_VERSION, is_paddlenlp
from .hub import find_file, hub_options
from .tokenization import ReleasedTokenizer
from .windows import IGNORED, Window, spans, to_words

SETTINGS_FILE = "processor_config.json"
MAX_LENGTH = 512
#: OCR engines let a box stick out of the page by a little.
BOX_SLACK = 10
_SETTINGS = ("max_length", "overlap", "image_size", "variant", "question_first", "separator_box")


class PageInputs(BatchFeature):
    """A page's model inputs, a row for each window: `model(**inputs)`."""

    windows: list[Window]

    def to_words(self, values: Tensor, pool: Literal["mean", "first"] = "mean") -> Tensor:
        """A row for each word, from hidden states or logits."""
        return to_words(self.windows, values, pool)


class ErnieLayoutProcessor:
    """Cuts a page into overlapping windows, so that no word is lost, and maps tokens back to words."""

    def __init__(
        self,
        tokenizer: Any,
        *,
        max_length: int = MAX_LENGTH,
        overlap: int = 128,
        image_size: int = 224,
        variant: str = "paper",
        question_first: bool = False,
        separator_box: int = 0,
    ) -> None:
        if max_length < 3 or overlap < 0:
            raise ValueError(f"max_length must be at least 3 and overlap at least 0, not {max_length} and {overlap}")
        self.tokenizer, self.max_length, self.overlap = tokenizer, max_length, overlap
        self.image_size, self.variant = image_size, variant
        self.question_first, self.separator_box = question_first, separator_box

    def __call__(
        self,
        words: Sequence[str],
        boxes: Sequence[Sequence[float]],
        image: Image.Image | None = None,
        *,
        question: str | None = None,
        word_labels: Sequence[int] | None = None,
    ) -> PageInputs:
        """One page as a batch. `boxes` are (x0, y0, x1, y1) in 0..1000, origin top left."""
        windows = self.windows(words, boxes, image, question=question, word_labels=word_labels)
        inputs = PageInputs(self.collate(windows))
        inputs.windows = windows
        return inputs

    def windows(
        self,
        words: Sequence[str],
        boxes: Sequence[Sequence[float]],
        image: Image.Image | None = None,
        *,
        question: str | None = None,
        word_labels: Sequence[int] | None = None,
    ) -> list[Window]:
        """One page as windows of `[CLS] words [SEP]`, followed by `question [SEP]` if there is one.

        With `question_first` they are `[CLS] question [SEP] words [SEP]`, as a SQuAD model was trained on.
        """
        for name, given in ("boxes", boxes), ("labels", word_labels):
            if given is not None and len(given) != len(words):
                raise ValueError(f"there are {len(words)} words but {len(given)} {name}")
        pieces = self.pieces(words)
        ids = _integers([piece for word in pieces for piece in word])
        word_ids = torch.repeat_interleave(_integers([len(word) for word in pieces]))
        first = word_ids.diff(prepend=_integers([-1])) > 0
        bbox = self.boxes(boxes)[word_ids]
        labels = None if word_labels is None else _integers(word_labels)[word_ids].masked_fill(~first, IGNORED)
        pixels = None if image is None else self.pixels(image)
        before, after, types_before, types_after = self._frame(question)
        room = self.max_length - len(before) - len(after)
        if room < 1:
            asked = len(before) + len(after) - 2
            raise ValueError(f"a question of {asked} tokens leaves no room in windows of {self.max_length}")

        def framed(values: Tensor, span: range, fill: int) -> Tensor:
            edges = [values.new_full((len(edge), *values.shape[1:]), fill) for edge in (before, after)]
            return torch.cat([edges[0], values[span.start : span.stop], edges[1]])

        windows, index = [], torch.arange(len(ids))
        for span, owned in spans(len(ids), room, min(self.overlap, room // 2)):
            input_ids = torch.cat([_integers(before), ids[span.start : span.stop], _integers(after)])
            types, positions = _integers(types_before + [0] * len(span) + types_after), torch.arange(len(input_ids))
            separators = input_ids[:, None] == self.tokenizer.sep_token_id
            windows.append(
                Window(
                    input_ids=input_ids,
                    bbox=framed(bbox, span, 0).masked_fill(separators, self.separator_box),
                    token_type_ids=types,
                    position_ids=positions - (len(span) + 2) * types if self.variant == "released" else positions,
                    word_ids=framed(word_ids, span, -1),
                    first=framed(first, span, False),
                    owned=framed((index >= owned.start) & (index < owned.stop), span, False),
                    pixel_values=pixels,
                    labels=None if labels is None else framed(labels, span, IGNORED),
                )
            )
        return windows

    def _frame(self, question: str | None) -> tuple[list[int], list[int], list[int], list[int]]:
        """The tokens before and after a window's words, and then their types."""
        cls, sep = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        if question is None:
            return [cls], [sep], [0], [0]
        if not self.question_first:
            asked = [*self.pieces([question])[0], sep]
            return [cls], [sep, *asked], [0], [0] + [1] * len(asked)
        tokens = self.tokenizer(question, add_special_tokens=False, split_special_tokens=True)["input_ids"]
        asked = [cls, *tokens, *[sep] * (self.tokenizer.num_special_tokens_to_add(pair=True) - 2)]
        return asked, [sep], [1] * len(asked), [0]

    def collate(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        """Windows of any pages as one batch, padded to the longest of them."""

        def padded(rows: Iterable[Any], fill: int = 0) -> Tensor:
            return pad_sequence(list(rows), batch_first=True, padding_value=fill)

        batch = {
            "input_ids": padded((window.input_ids for window in windows), self.tokenizer.pad_token_id),
            "attention_mask": padded(torch.ones_like(window.input_ids) for window in windows),
        }
        for name in "bbox", "token_type_ids", "position_ids":
            batch[name] = padded(getattr(window, name) for window in windows)
        images = [window.pixel_values for window in windows if window.pixel_values is not None]
        if images:
            if len(images) < len(windows):
                raise ValueError("either every window of a batch has an image, or none has")
            batch["pixel_values"] = torch.stack(images).float()
        if any(window.labels is not None for window in windows):
            batch["labels"] = padded((window.labels for window in windows), IGNORED)
        return batch

    def pixels(self, image: Image.Image) -> Tensor:
        """The page squashed to (3, size, size) RGB bytes, on white where it is transparent."""
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        small = image.convert("RGB").resize((self.image_size, self.image_size), Image.Resampling.LANCZOS)
        return torch.from_numpy(np.array(small)).permute(2, 0, 1)

    def pieces(self, words: Sequence[str]) -> list[list[int]]:
        """The token ids of each word; at least one, so that no word is lost."""
        if len(words) == 0:
            return []
        # The space marks a word's start for byte-level vocabularies. A "[SEP]" on the page is text like any other.
        texts = [" " + word for word in words]
        encoded = self.tokenizer(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return [pieces or [self.tokenizer.unk_token_id] for pieces in encoded["input_ids"]]

    def boxes(self, boxes: Sequence[Sequence[float]]) -> Tensor:
        """Boxes as the model takes them: ordered integers on the page."""
        corners = np.asarray(boxes, dtype=np.float64)
        if len(corners) and (corners.shape[1:] != (4,) or not np.isfinite(corners).all()):
            raise ValueError("each box must be four finite numbers: x0, y0, x1, y1")
        if len(corners) and not -BOX_SLACK <= corners.min() <= corners.max() <= 1000 + BOX_SLACK:
            warnings.warn(
                f"Boxes must be in 0..1000, and these run from {corners.min():g} to {corners.max():g}, so they are "
                "clipped. For pixels, multiply by 1000 and divide by the page's width and height.",
                stacklevel=2,
            )
        ordered = np.sort(corners.reshape(-1, 2, 2), axis=1).reshape(-1, 4)
        return torch.from_numpy(ordered.clip(0, 999 if self.variant == "released" else 1000)).long()

    def save_pretrained(self, folder: str | os.PathLike[str]) -> None:
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.tokenizer.save_pretrained(folder)
        settings = {name: getattr(self, name) for name in _SETTINGS}
        stored = {"processor_class": type(self).__name__, "format_version": FORMAT_VERSION, **settings}
        Path(folder, SETTINGS_FILE).write_text(json.dumps(stored, indent=2) + "\n", encoding="utf-8")

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], **options: Any) -> Self:
        """The processor of one of our checkpoints, of the released one, or of an encoder that `from_encoder` takes."""
        hub = hub_options(name, options)
        if stored := find_file(name, SETTINGS_FILE, **hub):
            settings = json.loads(stored.read_bytes())
        else:
            config = stored_config(name, **hub)
            unused = config.get("pad_token_id", 1) + 1 if "roberta" in config.get("model_type", "") else 0
            longest = min(config.get("max_position_embeddings", 514) - unused, MAX_LENGTH)
            variant = "released" if is_paddlenlp(config) else config.get("variant", "paper")
            settings = {"max_length": longest, "variant": variant}
            if config.get("model_type") in MODEL_TYPES and answers_questions(config):
                # transformers' document pipeline puts LayoutLM's separators in the page's far corner.
                settings |= {"question_first": True, "separator_box": 1000 * (config["model_type"] == "layoutlm")}
        settings = {key: value for key, value in (settings | options).items() if key in _SETTINGS}
        tokenizer = ReleasedTokenizer if settings.get("variant") == "released" else AutoTokenizer
        return cls(tokenizer.from_pretrained(name, **hub), **settings)


def _integers(values: Sequence[int]) -> Tensor:
    return torch.as_tensor(values, dtype=torch.long)
