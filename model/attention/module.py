"""One layer's self-attention."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..configuration import ErnieLayoutConfig
from .fused import fused_attention
from .geometry import Geometry
from .unfused import attend, disentangled_attention

#: The paper's W^kp, W^kx, W^ky, W^qp, W^qx and W^qy, stored (out, in) as a Linear's weight is.
PROJECTIONS = ("key_p", "key_x", "key_y", "query_p", "query_x", "query_y")


@dataclass(frozen=True)
class Pass:
    """What is the same for all layers in one forward pass."""

    geometry: Geometry
    fused: bool = False
    keep_weights: bool = False


class TableProjections(nn.Module):
    """A layer's keys and queries for the rows of the three shared tables. Inference computes them once."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.heads = config.num_attention_heads
        shape = config.hidden_size, config.relative_size or config.hidden_size
        for name in PROJECTIONS:
            self.register_parameter(name, nn.Parameter(torch.empty(shape)))
        self._cache: tuple[object, list[Tensor]] | None = None

    def train(self, mode: bool = True) -> Self:
        self._cache = None
        return super().train(mode)

    def forward(self, tables: Sequence[Tensor], dtype: torch.dtype) -> list[Tensor]:
        """Three keys and then three queries, each (heads, 2k, size)."""
        if self.training or torch.is_grad_enabled() or torch.compiler.is_compiling():
            self._cache = None
            return self._project(tables)
        sources = (*tables, *self.parameters())
        state = dtype, [(source.data_ptr(), 0 if source.is_inference() else source._version) for source in sources]
        if self._cache is None or self._cache[0] != state:
            self._cache = state, self._project(tables)
        return self._cache[1]

    def _project(self, tables: Sequence[Tensor]) -> list[Tensor]:
        return [
            F.linear(table, getattr(self, name)).unflatten(1, (self.heads, -1)).transpose(0, 1).contiguous()
            for table, name in zip([*tables, *tables], PROJECTIONS, strict=True)
        ]


class SelfAttention(nn.Module):
    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        self.config = config
        self.query = nn.Linear(config.hidden_size, config.hidden_size)
        self.key = nn.Linear(config.hidden_size, config.hidden_size)
        self.value = nn.Linear(config.hidden_size, config.hidden_size)
        self.relative = TableProjections(config) if config.attention == "disentangled" else None

    def forward(self, hidden: Tensor, this: Pass, shared: Sequence[Tensor]) -> tuple[Tensor, Tensor | None]:
        """`shared` holds the three tables in disentangled mode, and otherwise one bias to add to the scores."""
        config = self.config
        query, key, value = (
            projection(hidden).unflatten(-1, (config.num_attention_heads, -1)).transpose(1, 2)
            for projection in (self.query, self.key, self.value)
        )
        dropout = config.attention_probs_dropout_prob if self.training else 0.0
        if self.relative is None:
            context, weights = attend(query, key, value, shared[0], query.shape[-1] ** -0.5, dropout, this.keep_weights)
        else:
            tables = self.relative(shared, query.dtype)
            scale = (config.attention_divisor * query.shape[-1]) ** -0.5
            inputs = query, key, value, tables, this.geometry, scale, dropout
            if this.fused:
                context, weights = fused_attention(*inputs), None
            else:
                context, weights = disentangled_attention(*inputs, this.keep_weights)
        return context.transpose(1, 2).flatten(2), weights
