"""The six content-position terms of disentangled attention, in plain PyTorch.

Each token is scored against every row of a table, and each pair of tokens then picks its row from those scores, so no
length x length x hidden tensor exists. Both terms of an axis pick with the same matrix of rows: the content key's
term needs delta(j, i), which is that matrix read with j as the row.

`query` and `key` are (batch, heads, length, size). `table_keys` and `table_queries` hold a (heads, 2k, size) tensor for
each axis. `rows` is `Geometry.rows`.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

#: Up to this many scores against one table fit a CPU's cache, and a loop over heads only adds overhead.
CACHED_SCORES = 2**20


def relative_scores(
    query: Tensor, key: Tensor, table_keys: Sequence[Tensor], table_queries: Sequence[Tensor], rows: Tensor
) -> Tensor:
    """(batch, heads, length, length), before the divisor."""
    small = query[..., 0].numel() * table_keys[1].shape[1] <= CACHED_SCORES
    if query.device.type == "cpu" and not small and not torch.compiler.is_compiling():
        return _HeadByHead.apply(query, key, rows, *table_keys, *table_queries)
    return all_heads_at_once(query, key, table_keys, table_queries, rows)


def all_heads_at_once(
    query: Tensor, key: Tensor, table_keys: Sequence[Tensor], table_queries: Sequence[Tensor], rows: Tensor
) -> Tensor:
    def picked(content: Tensor, tables: Sequence[Tensor]) -> Tensor:
        p, x, y = (
            (content @ table.mT).gather(-1, rows[:, axis, None].expand(-1, content.shape[1], -1, -1))
            for axis, table in enumerate(tables)
        )
        return p + x + y

    return picked(query, table_keys) + picked(key, table_queries).mT


class _HeadByHead(torch.autograd.Function):
    """The same sum for a CPU. One head's scores stay in the cache, and none are kept for the backward pass."""

    @staticmethod
    def forward(ctx: Any, query: Tensor, key: Tensor, rows: Tensor, *tables: Tensor) -> Tensor:
        ctx.save_for_backward(query, key, rows, *tables)
        batch, heads, length, _ = query.shape
        scores = query.new_empty(batch, heads, length, length)
        by_key, picked = query.new_empty(2, length, length)
        against = [query.new_empty(length, table.shape[1]) for table in tables[:3]]
        for sample in range(batch):
            for head in range(heads):
                for content, side, total in (query, tables[:3], scores[sample, head]), (key, tables[3:], by_key):
                    for axis, table in enumerate(side):
                        torch.mm(content[sample, head], table[head].mT, out=against[axis])
                        torch.gather(against[axis], 1, rows[sample, axis], out=picked if axis else total)
                        if axis:
                            total += picked
                scores[sample, head] += by_key.mT  # a transposing copy first would run on one thread
        return scores

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        query, key, rows, *tables = ctx.saved_tensors
        batch, heads, length, _ = query.shape
        # A clipped row sums hundreds of terms, too many for 16 bits.
        exact = torch.promote_types(grad.dtype, torch.float32)
        content_grads = [torch.zeros_like(content, dtype=exact) for content in (query, key)]
        table_grads = [torch.zeros_like(table, dtype=exact) for table in tables]
        against = [grad.new_empty(length, table.shape[1], dtype=exact) for table in tables[:3]]
        by_side = grad.new_empty(2, length, length, dtype=exact)
        for sample in range(batch):
            for head in range(heads):
                by_side[1].copy_(by_side[0].copy_(grad[sample, head]).mT)
                for number, table in enumerate(tables):
                    side, axis = divmod(number, 3)
                    spread = against[axis].zero_().scatter_add_(1, rows[sample, axis], by_side[side]).to(grad.dtype)
                    content_grads[side][sample, head] += spread @ table[head]
                    table_grads[number][head] += spread.mT @ (query, key)[side][sample, head]
        return *content_grads, None, *table_grads
