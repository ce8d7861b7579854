"""The page model in torch, for fitting. parser/evidence/network.py runs the same weights on numpy."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ernie_layout.parser.evidence.network import IS_NEAR, SCORED_SIDES, Relation, SpanRole, Weights

from .examples import UNKNOWN, Example

STATE, MESSAGE, HIDDEN, PAIR = 96, 24, 128, 32
DROPOUT = 0.06
#: Most spans are text, so the rarer roles count for more.
HEADING_WEIGHT, RELATION_WEIGHTS = 3.0, (2.0, 0.7, 1.0, 0.5, 2.0, 2.0, 0.7)


class Batch(NamedTuple):
    """Several pages as one graph. A missing neighbour is the row after the last."""

    spans: Tensor
    pairs: Tensor
    near: Tensor
    far: Tensor
    looks: Tensor
    pages: Tensor
    roles: Tensor
    relations: Tensor


def batch_of(examples: Sequence[Example]) -> Batch:
    sizes, looks = np.array([(len(own.spans), own.looks.max() + 1) for own in examples], np.int64).T
    spans, pairs, near, far, own_looks, roles, relations = map(np.concatenate, zip(*examples, strict=True))
    starts, pages = (sizes.cumsum() - sizes).repeat(sizes)[:, None], np.arange(len(sizes)).repeat(sizes)
    near, own_looks = np.where(near < 0, len(spans), near + starts), own_looks + (looks.cumsum() - looks)[pages]
    numbers = map(torch.from_numpy, (near, far + starts, own_looks, pages, roles, relations))
    return Batch(torch.from_numpy(spans).float(), torch.from_numpy(pairs).float(), *numbers)


class PageModel(nn.Module):
    def __init__(self, example: Example) -> None:
        super().__init__()
        _, sides, measures = example.pairs.shape
        self.read, self.embed = nn.Linear(example.spans.shape[1] + sides * measures, HIDDEN), nn.Linear(HIDDEN, STATE)
        self.say = nn.ModuleList(nn.Linear(STATE, MESSAGE) for _ in IS_NEAR)
        self.hear = nn.ModuleList(nn.Linear(STATE + sides * MESSAGE, HIDDEN) for _ in IS_NEAR)
        self.update = nn.ModuleList(nn.Linear(HIDDEN, STATE) for _ in IS_NEAR)
        self.first, self.second = nn.Linear(STATE, SCORED_SIDES * PAIR), nn.Linear(STATE, SCORED_SIDES * PAIR)
        self.pair = nn.Linear(measures, PAIR)
        self.roles, self.relations = nn.Linear(STATE, len(SpanRole)), nn.Linear(PAIR, len(Relation))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        count, measures = len(batch.spans), torch.cat([batch.spans, batch.pairs.flatten(1)], 1)
        if self.training:  # a page loses some of its measurements, so that none alone is relied on
            is_kept = torch.rand(int(batch.pages[-1]) + 1, measures.shape[1]) > DROPOUT
            measures *= (is_kept / (1 - DROPOUT)).index_select(0, batch.pages)
        state = self.embed(self.read(measures).relu_())
        for say, hear, update, is_near in zip(self.say, self.hear, self.update, IS_NEAR, strict=True):
            said = say(own := _normalised(state))
            if is_near:
                heard = [_Gather.apply(F.pad(said, (0, 0, 0, 1)), batch.near)]
            else:
                heard = [_Gather.apply(said, batch.far), _means(said, batch.looks), _means(said, batch.pages)]
            state = state + update(hear(torch.cat([own, *heard], 1)).relu_())
        state = _normalised(state)
        others = batch.near[:, :SCORED_SIDES].clamp(max=count - 1) * SCORED_SIDES + torch.arange(SCORED_SIDES)
        hidden = self.first(state) + _Gather.apply(self.second(state).view(-1, PAIR), others)
        hidden = hidden.view(count, SCORED_SIDES, PAIR) + self.pair(batch.pairs[:, :SCORED_SIDES].contiguous())
        return self.roles(state).log_softmax(1), self.relations(hidden.relu_())

    def weights(self) -> Weights:
        return {name: value.detach().numpy().T.copy() for name, value in self.state_dict().items()}


class _Gather(torch.autograd.Function):
    """As indexing, whose own gradient takes most of a step's time on a CPU."""

    @staticmethod
    def forward(context: Any, values: Tensor, indices: Tensor) -> Tensor:
        context.indices, context.shape = indices.flatten(), values.shape
        return values.index_select(0, context.indices).view(len(indices), -1)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        count, width = context.shape
        order = torch.from_numpy(context.indices.numpy().astype(np.min_scalar_type(count)).argsort(kind="stable"))
        sizes = context.indices.bincount(minlength=count)
        return F.embedding_bag(order, gradient.reshape(-1, width), sizes.cumsum(0) - sizes, mode="sum"), None


def _means(values: Tensor, groups: Tensor) -> Tensor:
    sizes = groups.bincount()
    return (values.new_zeros(len(sizes), MESSAGE).index_add(0, groups, values) / sizes[:, None]).index_select(0, groups)


def _normalised(state: Tensor) -> Tensor:
    return state * (state.square().mean(1, keepdim=True) + 1e-5).rsqrt()


def right_roles(batch: Batch) -> Tensor:
    return batch.roles[:, None] >> torch.arange(len(SpanRole)) & 1 > 0


def loss_of(batch: Batch, roles: Tensor, relations: Tensor) -> Tensor:
    """The spans of a crowded page count for less, as a page matters more than a span."""
    weights = batch.pages.bincount().float().rsqrt()[batch.pages]
    weights = weights / weights.sum()
    is_heading = batch.roles == 1 << SpanRole.HEADING
    wrong_roles = -roles.masked_fill(~right_roles(batch), -1e4).logsumexp(1) * (1 + (HEADING_WEIGHT - 1) * is_heading)
    known = (batch.relations != UNKNOWN) * torch.tensor(RELATION_WEIGHTS) * weights[:, None, None]
    wrong = F.binary_cross_entropy_with_logits(relations, batch.relations.clamp(min=0).float(), known, reduction="sum")
    return wrong_roles @ weights + wrong / 4
