"""Masked Visual-Language Modelling (MVLM): restore words that are hidden in both the text and the image."""

from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.activations import ACT2FN

from ..configuration import ErnieLayoutConfig
from ..losses import mean_cross_entropy
from ..windows import IGNORED
from .painting import paint

RATE = 0.15
#: Of the chosen words, these shares become [MASK] and random tokens. The others stay as they are.
MASKED, RANDOM = 0.8, 0.1


def mask_words(
    ids: np.ndarray,
    words: np.ndarray,
    bbox: np.ndarray,
    image: Image.Image,
    tokenizer: Any,
    random: np.random.Generator,
) -> np.ndarray:
    """Hide words in `ids` and `image`, in place, and return the labels. `words` is -1 on special tokens.

    Words are chosen whole, because their pieces share one box in the image.
    """
    distinct, word_of_token = np.unique(words, return_inverse=True)
    choice, treatment = random.random((2, len(distinct)))[:, word_of_token]
    chosen = (choice < RATE) & (words >= 0)
    labels = np.where(chosen, ids, IGNORED)
    ids[chosen & (treatment < MASKED)] = tokenizer.mask_token_id
    swapped = chosen & (treatment >= MASKED) & (treatment < MASKED + RANDOM)
    drawn = random.integers(len(tokenizer), size=swapped.sum())
    ids[swapped] = np.where(np.isin(drawn, tokenizer.all_special_ids), tokenizer.mask_token_id, drawn)
    paint(image, bbox[chosen], "white")
    return labels


class WordHead(nn.Module):
    """BERT's head. It decodes with the word embeddings, and only where there is a label."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.dense = nn.Linear(config.hidden_size, config.hidden_size)
        self.activation = ACT2FN[config.hidden_act]
        eps = 1e-5 if config.variant == "released" else config.layer_norm_eps
        self.LayerNorm = nn.LayerNorm(config.hidden_size, eps=eps)
        self.bias = nn.Parameter(torch.empty(config.vocab_size))

    def forward(self, text: Tensor, word_embeddings: Tensor, labels: Tensor) -> Tensor:
        chosen = labels != IGNORED
        hidden = self.LayerNorm(self.activation(self.dense(text[chosen])))
        return mean_cross_entropy(F.linear(hidden, word_embeddings, self.bias), labels[chosen])
