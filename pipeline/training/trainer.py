"""The training loop, on one device or under Accelerate's launcher."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from tqdm import tqdm

from ..batch import BatchError
from .state import SavedState

MAX_GRADIENT_NORM = 1.0


class MicroBatch(NamedTuple):
    """What one process takes through the model at once."""

    inputs: dict[str, Tensor]
    #: Its part of the step's loss. Those of all processes add up to 1.
    share: float
    #: Dropout follows the data, not the time, so resuming needs no random state. None goes on with the last seed.
    seed: int | None


class ParameterGroup(NamedTuple):
    parameters: Sequence[nn.Parameter]
    learning_rate: float
    weight_decay: float


class Schedule(NamedTuple):
    """Linear warm-up, then linear decay to zero."""

    steps: int
    warmup_steps: float

    def factor(self, step: int) -> float:
        """The share of the peak learning rate at a step, which counts from 1."""
        warmup = max(self.warmup_steps, 1)
        return min(step / warmup, (self.steps + 1 - step) / (self.steps + 1 - warmup))


#: From the model and a micro-batch's inputs to a loss, or to several that are added up.
LossFunction = Callable[[nn.Module, dict[str, Tensor]], Tensor]


class Trainer:
    """Goes on from the saved state, and ends with the same weights as a run that was never stopped."""

    def __init__(
        self,
        accelerator: Accelerator,
        model: nn.Module,
        groups: Sequence[ParameterGroup],
        schedule: Schedule,
        state: SavedState,
        say: Callable[[str], None] | None = None,
        progress: bool = True,
        optimizer: type[torch.optim.AdamW] = torch.optim.AdamW,
    ) -> None:
        self.accelerator, self.groups, self.schedule, self.state = accelerator, groups, schedule, state
        self._say = say if accelerator.is_main_process else None
        self._progress = progress and accelerator.is_main_process
        model.to(accelerator.device)
        members = [{"params": group.parameters, "weight_decay": group.weight_decay} for group in groups]
        self.model, self.optimizer = accelerator.prepare(model, optimizer(members, fused=True))
        #: Optimiser steps done.
        self.step = state.step
        if self.step:
            state.load(accelerator)

    @property
    def remaining(self) -> range:
        """The steps still to take, counted from 0."""
        return range(self.step, self.schedule.steps)

    def train(self, batches: Iterable[Sequence[MicroBatch]], loss_function: LossFunction) -> Iterator[Tensor]:
        """Takes a step for each batch and yields its losses, so that the caller can log, evaluate and save."""
        if self.step and self._say:
            self._say(f"Resuming after step {self.step}.")
        started, first = time.monotonic(), self.step + 1
        hidden = None if self._progress else True
        with tqdm(total=self.schedule.steps, initial=self.step, unit="step", leave=False, disable=hidden) as bar:
            for batch in batches:
                losses = self._take_step(batch, loss_function)
                bar.set_postfix(loss=float(losses.sum()), refresh=False)
                bar.update()
                if self.step == first and self._say:
                    seconds = time.monotonic() - started
                    rest = rough_duration(seconds * len(self.remaining))
                    self._say(f"The first step took {seconds:.1f} s, so the others will take {rest}.")
                yield losses

    def any_process(self, condition: bool) -> bool:
        """Saving takes all processes, and their clocks differ."""
        return bool(self.accelerator.reduce(torch.tensor(float(condition), device=self.accelerator.device), "sum"))

    def save(self, notes: dict[str, Any]) -> None:
        self.state.save(self.accelerator, self.step, notes)

    def _take_step(self, batch: Sequence[MicroBatch], loss_function: LossFunction) -> Tensor:
        accelerator, shares = self.accelerator, []
        self.model.train()
        for micro_batch in batch:
            if micro_batch.seed is not None:
                torch.manual_seed(micro_batch.seed)
            inputs = {
                name: value.to(accelerator.device, non_blocking=True) for name, value in micro_batch.inputs.items()
            }
            with nullcontext() if micro_batch is batch[-1] else accelerator.no_sync(self.model):
                losses = loss_function(self.model, inputs) * micro_batch.share
                # Gradients are averaged over the processes, and these are already shares of the whole batch.
                accelerator.backward(losses.sum() * accelerator.num_processes)
            shares.append(losses.detach())
        losses = accelerator.reduce(torch.stack(shares).sum(0), "sum")
        self.step += 1
        norm = accelerator.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        # With fp16 the scaler expects some gradients to overflow, and skips their step.
        if not losses.isfinite().all() or (accelerator.scaler is None and norm is not None and not norm.isfinite()):
            raise BatchError(
                f"the loss is no longer finite at step {self.step}: lower the learning rate, or use bf16 or fp32"
            )
        for members, group in zip(self.optimizer.param_groups, self.groups, strict=True):
            members["lr"] = group.learning_rate * self.schedule.factor(self.step)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return losses


def rough_duration(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60):
        if seconds >= 2 * length:
            return f"about {seconds / length:.0f} {unit}"
    return "under 2 minutes"
