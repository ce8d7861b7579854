"""Disentangled attention in one GPU kernel, which never stores the length x length scores."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .geometry import Geometry

#: Queries and keys in a tile, by kernel and by the bytes in a number. They are chosen to fit the registers: each pair
#: needs pointers into the tables' scores, and fp32 products get no help from the tensor cores.
TILES = {("forward", 2): (64, 32), ("backward", 2): (32, 32), ("forward", 4): (32, 16), ("backward", 4): (16, 16)}
LAUNCH_OPTIONS = {"num_warps": 4, "num_stages": 1}


def fused_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    tables: Sequence[Tensor],
    geometry: Geometry,
    scale: float,
    dropout: float = 0.0,
    seed: int | None = None,
) -> Tensor:
    """Takes and gives what `unfused.disentangled_attention` does."""
    if seed is None:  # from the CPU's generator, which costs no wait and which gradient checkpointing replays
        seed = int(torch.randint(2**30, ())) if dropout else 0
    query, key, value = (tensor.transpose(1, 2).contiguous() for tensor in (query, key, value))
    table_keys, table_queries = torch.cat(list(tables[:3]), dim=1), torch.cat(list(tables[3:]), dim=1)
    return _Fused.apply(query, key, value, table_keys, table_queries, geometry, (scale, dropout, seed)).transpose(1, 2)


def kernel_constants(name: str, query: Tensor, limits: tuple[int, int, int], dropout: float) -> dict[str, Any]:
    heads, size = query.shape[2:]
    wide = max(1 << (size - 1).bit_length(), 16)  # tiles are powers of two, and a product needs 16
    queries, keys = TILES[name, query.element_size()]
    shape = {"HEADS": heads, "SIZE": size, "WIDE": wide, "QUERIES": queries, "KEYS": keys}
    return shape | {"K1": limits[0], "K2": limits[1], "DROPOUT": dropout > 0}


def _by_head(content: Tensor) -> Tensor:
    """(batch, length, heads, size) as (heads, batch * length, size), without a copy."""
    return content.flatten(0, 1).transpose(0, 1)


def _launch(name: str, split: str, tensors: list[Tensor], ctx: Any) -> None:
    from . import kernels  # needs Triton

    batch, length, heads, _ = tensors[0].shape
    constants = kernel_constants(name, tensors[0], ctx.geometry.limits, ctx.numbers[1])
    kernel = getattr(kernels, name)[-(-length // constants[split]), heads, batch]
    with torch.cuda.device_of(tensors[0]):
        kernel(*tensors, length, *ctx.numbers, **constants, **LAUNCH_OPTIONS)


def _inputs(query: Tensor, key: Tensor, value: Tensor, keys: Tensor, queries: Tensor, ctx: Any) -> list[Tensor]:
    return [query, key, value, _by_head(query) @ keys.mT, _by_head(key) @ queries.mT, *ctx.geometry.packed]


class _Fused(torch.autograd.Function):
    """The scores against the tables are larger than the contents, so the backward pass computes them again."""

    @staticmethod
    def forward(
        ctx: Any,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        table_keys: Tensor,
        table_queries: Tensor,
        geometry: Geometry,
        numbers: tuple[float, float, int],
    ) -> Tensor:
        ctx.geometry, ctx.numbers = geometry, numbers
        batch, length, heads, _ = query.shape
        out, log_sums = torch.empty_like(query), query.new_empty(heads, batch, length, dtype=torch.float32)
        inputs = _inputs(query, key, value, table_keys, table_queries, ctx)
        _launch("forward", "QUERIES", [*inputs, out, log_sums], ctx)
        ctx.save_for_backward(query, key, value, table_keys, table_queries, out, log_sums)
        return out

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, d_out: Tensor) -> tuple[Tensor | None, ...]:
        query, key, value, table_keys, table_queries, out, log_sums = ctx.saved_tensors
        inputs = _inputs(query, key, value, table_keys, table_queries, ctx)
        deltas = (out.float() * d_out).sum(-1).permute(2, 0, 1).contiguous()
        d_query, d_key, d_by_query, d_by_key = (torch.zeros_like(inputs[n], dtype=torch.float32) for n in (0, 1, 3, 4))
        d_value = torch.empty_like(value)
        outputs = [d_query, d_key, d_value, d_by_query, d_by_key]
        _launch("backward", "KEYS", [*inputs, d_out.contiguous(), log_sums, deltas, *outputs], ctx)

        d_tables = []
        sides = (query, d_query, d_by_query, table_keys), (key, d_key, d_by_key, table_queries)
        for content, d_content, d_scores, table in sides:
            d_scores = d_scores.to(content.dtype)
            _by_head(d_content).add_(d_scores @ table)
            d_tables.append(d_scores.mT @ _by_head(content))
        return d_query, d_key, d_value, *d_tables, None, None
