"""The relative-position parameters that all layers share."""

import math

import torch
from torch import Tensor, nn

from ..configuration import ErnieLayoutConfig
from .geometry import Geometry, buckets

WAVE_AMPLITUDE = 0.3
SHORTEST_WAVE = 3


def limits(config: ErnieLayoutConfig) -> tuple[int, int, int]:
    return config.max_rel_pos, config.max_rel_2d_pos, config.max_rel_2d_pos


class RelativeTables(nn.Module):
    """The paper's P, X and Y: a vector for each clipped distance."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        width = config.relative_size or config.hidden_size
        self.p, self.x, self.y = (nn.Parameter(torch.empty(2 * k, width)) for k in limits(config))

    def forward(self) -> tuple[Tensor, ...]:
        return self.p, self.x, self.y


def random_waves(rows: int, width: int) -> Tensor:
    """A random table whose neighbouring rows are alike, so that what is learned at one distance holds near it."""
    wavelengths = torch.empty(width).uniform_(math.log(SHORTEST_WAVE), math.log(2 * rows)).exp()
    turns = torch.arange(rows)[:, None] / wavelengths + torch.rand(width)
    return WAVE_AMPLITUDE * torch.cos(2 * math.pi * turns)


class RelativeBias(nn.Module):
    """LayoutLMv2's spatial-aware bias, which the released checkpoint uses: a scalar for each head and bucket."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        counts = config.rel_pos_bins, config.rel_2d_pos_bins, config.rel_2d_pos_bins
        self.p, self.x, self.y = (nn.Parameter(torch.empty(count, config.num_attention_heads)) for count in counts)

    def forward(self, geometry: Geometry) -> Tensor:
        """(batch, heads, length, length)."""
        terms = []
        for axis, table in enumerate((self.p, self.x, self.y)):
            along = geometry.coordinates[:, axis]
            rows = buckets(along[:, None, :] - along[:, :, None], len(table), geometry.limits[axis])
            terms.append(nn.functional.embedding(rows, table))
        return (terms[0] + terms[1] + terms[2]).permute(0, 3, 1, 2).contiguous()
