"""The visual encoder: a ResNet's stem and second block, pooled to a grid."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .configuration import ErnieLayoutConfig

#: ImageNet's statistics for RGB values in 0..255.
PIXEL_MEAN = (123.675, 116.28, 103.53)
PIXEL_STD = (58.395, 57.12, 57.375)
NORM_EPS = 1e-5


class ConvNorm(nn.Module):
    """A convolution and a batch norm with frozen statistics, as in Detectron2.

    Documents come in batches too small for batch statistics, and frozen ones fold into the convolution.
    """

    def __init__(self, inputs: int, outputs: int, size: int, stride: int = 1) -> None:
        super().__init__()
        self.stride, self.padding = stride, size // 2
        self.weight = nn.Parameter(torch.empty(outputs, inputs, size, size))
        self.scale = nn.Parameter(torch.empty(outputs))
        self.bias = nn.Parameter(torch.empty(outputs))
        self.mean = nn.Buffer(torch.empty(outputs))
        self.variance = nn.Buffer(torch.empty(outputs))

    def forward(self, image: Tensor) -> Tensor:
        scale = self.scale * torch.rsqrt(self.variance + NORM_EPS)
        weight = self.weight * scale[:, None, None, None]
        return F.conv2d(image, weight, self.bias - self.mean * scale, self.stride, self.padding)


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        width = outputs // 4
        self.convs = nn.ModuleList([ConvNorm(inputs, width, 1), ConvNorm(width, width, 3), ConvNorm(width, outputs, 1)])
        self.shortcut = ConvNorm(inputs, outputs, 1) if inputs != outputs else nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        narrow = self.convs[1](self.convs[0](features).relu_()).relu_()
        return self.convs[2](narrow).add_(self.shortcut(features)).relu_()


class VisualEncoder(nn.Module):
    """RGB images in 0..255, (batch, 3, height, width), to (batch, cells, channels), row by row."""

    def __init__(self, config: ErnieLayoutConfig) -> None:
        super().__init__()
        rows, columns, channels = config.image_feature_pool_shape
        self.grid = (rows, columns)
        self.pixel_mean = nn.Buffer(torch.empty(3, 1, 1))
        self.pixel_std = nn.Buffer(torch.empty(3, 1, 1))
        self.stem = ConvNorm(3, channels // 4, 7, stride=2)
        self.blocks = nn.Sequential(*(Bottleneck(inputs, channels) for inputs in (channels // 4, channels, channels)))

    @property
    def is_random(self) -> bool:
        """Its norms are as they were made: neither loaded from a trained network nor trained here."""
        return not (self.stem.bias.any() or self.stem.mean.any())

    def forward(self, pixel_values: Tensor) -> Tensor:
        image = (pixel_values.to(self.pixel_mean.dtype) - self.pixel_mean) / self.pixel_std
        features = self.stem(image.contiguous(memory_format=torch.channels_last)).relu_()
        features = self.blocks(F.max_pool2d(features, 3, stride=2, padding=1))
        return F.adaptive_avg_pool2d(features, self.grid).flatten(2).transpose(1, 2)


def cell_boxes(rows: int, columns: int, device: torch.device | None = None) -> Tensor:
    """The boxes of the grid's cells in 0..1000, row by row."""
    xs = torch.arange(columns + 1, device=device) * 1000 // columns
    ys = torch.arange(rows + 1, device=device)[:, None] * 1000 // rows
    return torch.stack(torch.broadcast_tensors(xs[:-1], ys[:-1], xs[1:], ys[1:]), dim=-1).view(-1, 4)
