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


def mean_span_loss(start: Tensor, end: Tensor, start_positions: Tensor, end_positions: Tensor) -> Tensor:
    """The mean of the start's and the end's cross-entropy. Several right places add up their probabilities."""
    starts, ends = start_positions.reshape(len(start), -1), end_positions.reshape(len(end), -1)
    if starts.shape[1] == 1:
        return (mean_cross_entropy(start, starts) + mean_cross_entropy(end, ends)) / 2
    counted = starts != IGNORED
    places = start.log_softmax(-1).gather(1, starts * counted) + end.log_softmax(-1).gather(1, ends * counted)
    likelihoods = places.masked_fill(~counted, -1e8).logsumexp(1) * counted.any(1)
    return -likelihoods.sum() / counted.any(1).sum().clamp(min=1) / 2
