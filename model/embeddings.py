"""Input representation (section 3.2): text, layout and visual embeddings."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration import ErnieLayoutConfig


class Embeddings(nn.Module):
    """Text tokens, and the position and layout tables that visual tokens share with them."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        width, extent = config.hidden_size, config.max_2d_position_embeddings
        self.word_embeddings = nn.Embedding(config.vocab_size, width, padding_idx=config.pad_token_id)
        self.position_embeddings = nn.Embedding(config.max_position_embeddings, width)
        self.token_type_embeddings = nn.Embedding(config.type_vocab_size, width)
        self.x_position_embeddings = nn.Embedding(extent, width)
        self.y_position_embeddings = nn.Embedding(extent, width)
        self.w_position_embeddings = nn.Embedding(extent, width)
        self.h_position_embeddings = nn.Embedding(extent, width)
        self.LayerNorm = nn.LayerNorm(width, eps=config.layer_norm_eps)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)

    def place(self, position_ids: Tensor, bbox: Tensor) -> Tensor:
        """Where a token is: in the sequence and on the page."""
        x0, y0, x1, y1 = bbox.unbind(-1)
        across = self.x_position_embeddings(x0) + self.x_position_embeddings(x1) + self.w_position_embeddings(x1 - x0)
        down = self.y_position_embeddings(y0) + self.y_position_embeddings(y1) + self.h_position_embeddings(y1 - y0)
        return self.position_embeddings(position_ids) + across + down

    def forward(self, words: Tensor, token_type_ids: Tensor, position_ids: Tensor, bbox: Tensor) -> Tensor:
        total = words + self.token_type_embeddings(token_type_ids) + self.place(position_ids, bbox)
        return self.dropout(self.LayerNorm(total))


class VisualEmbeddings(nn.Module):
    """Grid features to tokens. The paper adds a type vector; the released checkpoint applies GELU instead."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.projection = nn.Linear(config.image_feature_pool_shape[2], config.hidden_size)
        self.token_type = nn.Parameter(torch.empty(config.hidden_size)) if config.variant == "paper" else None
        self.LayerNorm = nn.LayerNorm(config.hidden_size, eps=config.layer_norm_eps)
        self.dropout = nn.Dropout(config.hidden_dropout_prob)

    def forward(self, features: Tensor | None, place: Tensor) -> Tensor:
        if features is not None:
            projected = self.projection(features)
            place = place + (F.gelu(projected) if self.token_type is None else projected + self.token_type)
        return self.dropout(self.LayerNorm(place))


def check_boxes(bbox: Tensor, extent: int) -> None:
    """A bad box would otherwise end in an index error or, on a GPU, in a device-side assertion."""
    if bbox.is_floating_point():
        raise ValueError("bbox must hold integers in 0..1000; ErnieLayoutProcessor makes them")
    if torch.compiler.is_compiling():
        return
    bad = ((bbox < 0) | (bbox >= extent)).any(-1) | (bbox[..., 2:] < bbox[..., :2]).any(-1)
    if bad.any():
        raise ValueError(f"boxes must be (x0, y0, x1, y1), ordered and in 0..1000, not {bbox[bad][0].tolist()}")
