"""Distances between tokens, computed once for all layers."""

import math
from dataclasses import dataclass
from functools import cache, cached_property

import torch
from torch import Tensor


@dataclass
class Geometry:
    """Where the tokens of a batch are, and which of them may be attended to."""

    #: (batch, 3, length): position in the sequence, left edge, bottom edge.
    coordinates: Tensor
    #: The paper's k for each of the three axes.
    limits: tuple[int, int, int]
    #: (batch, length), false on padding.
    visible: Tensor

    @cached_property
    def rows(self) -> Tensor:
        """(batch, 3, length, length): the paper's delta(i, j), a row in the table of each axis."""
        limits = self.coordinates.new_tensor(self.limits)[:, None, None]
        distances = self.coordinates[..., :, None] - self.coordinates[..., None, :]
        return distances.clamp_(-limits, limits - 1).add_(limits)

    @cached_property
    def packed(self) -> tuple[Tensor, Tensor]:
        """The coordinates and `visible` as the fused kernel reads them."""
        return self.coordinates.int().contiguous(), self.visible.int().contiguous()

    @property
    def may_be_padded(self) -> bool:
        """Only a CPU looks: a GPU would have to wait for the answer, and a traced graph would keep it."""
        tracing = torch.compiler.is_compiling() or torch.jit.is_tracing()
        return tracing or self.visible.device.type != "cpu" or not self.visible.all()

    def padding_bias(self, dtype: torch.dtype) -> Tensor:
        """(batch, 1, 1, length), to add to the scores."""
        bias = torch.zeros_like(self.visible, dtype=dtype)
        # Half the minimum, so that adding a negative score cannot overflow.
        return bias.masked_fill_(~self.visible, torch.finfo(dtype).min / 2)[:, None, None, :]


def buckets(distances: Tensor, count: int, limit: int) -> Tensor:
    """T5's buckets: one for each short distance, then logarithmically wider up to `limit`; half for each sign."""
    thresholds = distances.new_tensor(_thresholds(count // 2, limit))
    return torch.bucketize(distances.abs(), thresholds, right=True) + (distances > 0) * (count // 2)


@cache
def _thresholds(count: int, limit: int) -> list[int]:
    exact = count // 2
    growing = (exact * (limit / exact) ** (step / (count - exact)) for step in range(count - exact))
    # The margin keeps a threshold that is a whole number from being rounded up.
    return [*range(1, exact), *(math.ceil(threshold - 1e-9) for threshold in growing)]
