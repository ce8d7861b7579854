"""Reading Order Prediction (ROP): each token points at the next one of its segment, and the last at itself."""

import numpy as np
import torch
from torch import Tensor, nn

from ..configuration import ErnieLayoutConfig
from ..losses import mean_cross_entropy
from ..windows import IGNORED


def next_tokens(segments: np.ndarray, unfinished: set[int]) -> np.ndarray:
    """The position that each token points at, from each token's segment (-1 for special tokens).

    Segments in `unfinished` go on after the window, so the last of their tokens here has no answer.
    """
    labels = np.full(len(segments), IGNORED)
    following: dict[int, int] = dict.fromkeys(unfinished, IGNORED)
    for position, segment in reversed(list(enumerate(segments.tolist()))):
        if segment >= 0:
            labels[position] = following.get(segment, position)
            following[segment] = position
    return labels


class OrderHead(nn.Module):
    """One head of plain self-attention over the text tokens."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.query = nn.Linear(config.hidden_size, config.hidden_size)
        self.key = nn.Linear(config.hidden_size, config.hidden_size, bias=False)

    def forward(self, text: Tensor, attention_mask: Tensor | None, labels: Tensor) -> Tensor:
        scores = (self.query(text) * text.shape[-1] ** -0.5) @ self.key(text).mT
        if attention_mask is not None:
            scores = scores.masked_fill(attention_mask[:, None] == 0, torch.finfo(scores.dtype).min)
        return mean_cross_entropy(scores, labels)
