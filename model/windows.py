"""Overlapping windows over a page's tokens, and the way back from tokens to words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

#: The label that losses skip.
IGNORED = -100


@dataclass(frozen=True)
class Window:
    """One row of model input. Every tensor but `pixel_values` has an entry for each token."""

    input_ids: Tensor
    bbox: Tensor
    token_type_ids: Tensor
    position_ids: Tensor
    #: The index of the token's word on the page; -1 for special tokens and the question.
    word_ids: Tensor
    #: True on the first piece of a word.
    first: Tensor
    #: True where this window is the one to read the token from. Each token of the page is owned once.
    owned: Tensor
    #: (3, 224, 224) bytes, shared by the page's windows.
    pixel_values: Tensor | None = None
    #: The word's label on its first piece, and -100 elsewhere.
    labels: Tensor | None = None

    def __len__(self) -> int:
        return len(self.input_ids)


def spans(count: int, size: int, overlap: int) -> list[tuple[range, range]]:
    """Cover `count` tokens with windows of at most `size`: each window's tokens, and those that it owns.

    The windows are as few as the overlap allows and equally long, so a batch of them needs no padding.
    """
    if count <= size:
        return [(range(count), range(count))]
    windows = -(-(count - overlap) // (size - overlap))
    length = -(-(count + (windows - 1) * overlap) // windows)
    starts = [number * (count - length) // (windows - 1) for number in range(windows)]
    # Halfway through an overlap, the next window becomes the more central one.
    cuts = [0, *((starts[number] + length + starts[number + 1]) // 2 for number in range(windows - 1)), count]
    return [(range(start, start + length), range(cuts[n], cuts[n + 1])) for n, start in enumerate(starts)]


def to_words(windows: Sequence[Window], values: Iterable[Tensor], pool: Literal["mean", "first"] = "mean") -> Tensor:
    """A row for each word of a page, from (tokens, features) values for each of its windows.

    Padding and visual tokens at the end of the values are skipped.
    """
    if pool not in ("mean", "first"):
        raise ValueError(f"pool must be 'mean' or 'first', not {pool!r}")
    rows, words = [], []
    for window, value in zip(windows, values, strict=True):
        chosen = window.owned & window.first if pool == "first" else window.owned
        rows.append(value[: len(window)][chosen.to(value.device)])
        words.append(window.word_ids[chosen])
    pieces = torch.cat(rows)
    if pool == "first":
        return pieces
    word_ids = torch.cat(words).to(pieces.device)
    counts = torch.bincount(word_ids)
    sums = pieces.new_zeros(len(counts), pieces.shape[1], dtype=torch.float32).index_add(0, word_ids, pieces.float())
    return sums / counts[:, None]
