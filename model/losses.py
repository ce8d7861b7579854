"""Losses that skip unlabelled entries."""

from torch import Tensor
from torch.nn import functional as F

from .windows import IGNORED


def mean_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The mean over labels other than -100; zero, not NaN, if there are none."""
    total = F.cross_entropy(logits.flatten(0, -2).float(), labels.flatten(), ignore_index=IGNORED, reduction="sum")
    return total / (labels != IGNORED).sum().clamp(min=1)


def mean_binary_cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The same for labels of 0 and 1."""
    counted = labels != IGNORED
    total = F.binary_cross_entropy_with_logits(logits.float(), (labels == 1).float(), counted.float(), reduction="sum")
    return total / counted.sum().clamp(min=1)
