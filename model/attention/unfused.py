"""Attention from PyTorch's own operations: the CPU's path, and the reference for the fused kernel."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from .geometry import Geometry
from .scores import relative_scores


def attend(
    query: Tensor, key: Tensor, value: Tensor, bias: Tensor, scale: float, dropout: float, keep_weights: bool = False
) -> tuple[Tensor, Tensor | None]:
    """softmax(scale * query.key + bias) value, and the weights if they are asked for."""
    # For these cases a CPU has no fused kernel, and PyTorch's fallback leaves bf16 for fp32.
    by_hand = query.device.type == "cpu" and (dropout > 0 or bias.requires_grad)
    if not (keep_weights or by_hand):
        return F.scaled_dot_product_attention(query, key, value, bias, dropout_p=dropout, scale=scale), None
    weights = torch.softmax(((query * scale) @ key.mT).add_(bias), dim=-1)
    return F.dropout(weights, dropout).to(value.dtype) @ value, weights if keep_weights else None


def disentangled_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    tables: Sequence[Tensor],
    geometry: Geometry,
    scale: float,
    dropout: float = 0.0,
    keep_weights: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """`tables` holds the three axes' projected keys and then their queries."""
    # Scaling the contents is cheaper than scaling the scores.
    bias = relative_scores(query * scale, key * scale, tables[:3], tables[3:], geometry.rows)
    if geometry.may_be_padded:
        bias += geometry.padding_bias(bias.dtype)
    return attend(query, key, value, bias, scale, dropout, keep_weights)
