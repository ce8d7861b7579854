"""The training loop, on Accelerate."""

import time
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

import torch
from accelerate import Accelerator
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

from ernie_layout.model import ErnieLayoutForPreTraining

from ..batch import BatchError
from .data import Examples, Shares
from .recipe import Recipe, Running
from .state import RunFolder

MAX_GRADIENT_NORM = 1.0
#: Held-out examples in each evaluation: this many passes over the pages, up to a limit.
EVAL_EPOCHS, MAX_EVAL_EXAMPLES = 4, 512


def learning_rate(recipe: Recipe, step: int, steps: int) -> float:
    """Linear warm-up, then linear decay to zero. `step` counts from 0."""
    warmup = max(round(recipe.warmup * steps), 1)
    return recipe.learning_rate * min((step + 1) / warmup, (steps - step) / (steps - warmup + 1))


def eval_size(pages: int) -> int:
    return min(EVAL_EPOCHS * pages, MAX_EVAL_EXAMPLES)


class Trainer:
    def __init__(
        self, model: ErnieLayoutForPreTraining, recipe: Recipe, running: Running, accelerator: Accelerator
    ) -> None:
        self.recipe, self.running, self.accelerator = recipe, running, accelerator
        if running.gradient_checkpointing:
            model.activation_checkpointing_enable()
        trained = [weight for weight in model.to(accelerator.device).parameters() if weight.requires_grad]
        groups = [
            {"params": [weight for weight in trained if weight.ndim > 1], "weight_decay": recipe.weight_decay},
            {"params": [weight for weight in trained if weight.ndim <= 1], "weight_decay": 0.0},
        ]
        self.model, self.optimizer = accelerator.prepare(model, torch.optim.AdamW(groups, fused=True))

    def train(self, examples: Examples, held_out: Examples | None, folder: RunFolder) -> None:
        running, steps = self.running, self.recipe.steps(len(examples.corpus))
        folder.restore()
        shares, remaining = self._shares(self.recipe.batch_size), range(folder.step, steps)
        batches = self._batches(examples, shares.of_steps(remaining))
        if held_out is not None and folder.step == 0:
            folder.log({"step": 0, "split": "held-out", **self._evaluate(held_out)})
        shown = running.progress and self.accelerator.is_main_process
        recent, since = [], time.monotonic()
        with tqdm(total=steps, initial=folder.step, unit="step", disable=None if shown else True) as bar:
            for step in remaining:
                rate, done = learning_rate(self.recipe, step, steps), step + 1
                recent.append(self._step(shares.of_step(step), batches, rate))
                bar.update()
                saving = done % running.save_every == 0 or done == steps
                if saving or done % running.log_every == 0:
                    losses = self._named(torch.stack(recent).mean(0))
                    speed = round(len(recent) * self.recipe.batch_size / (time.monotonic() - since), 2)
                    folder.log({"step": done, "split": "train", **losses, "rate": rate, "pages_per_second": speed})
                    bar.set_postfix(losses)
                    recent, since = [], time.monotonic()
                if held_out is not None and (done % running.eval_every == 0 or done == steps):
                    folder.log({"step": done, "split": "held-out", **self._evaluate(held_out)})
                if saving:
                    folder.save(done)

    def _step(self, micro_batches: list[range], batches: Iterator[dict[str, Tensor]], rate: float) -> Tensor:
        self.model.train()
        total = torch.zeros(len(self.recipe.tasks), device=self.accelerator.device)
        for numbers in micro_batches:
            # Dropout follows the examples, not the process or the time, so resuming needs no random state.
            torch.manual_seed(hash((self.recipe.seed, numbers.start)))
            with nullcontext() if numbers is micro_batches[-1] else self.accelerator.no_sync(self.model):
                losses = self._losses(next(batches)) * (len(numbers) / self.recipe.batch_size)
                # Gradients are averaged over the processes, and these are already shares of the whole batch.
                self.accelerator.backward(losses.sum() * self.accelerator.num_processes)
            total += losses.detach()
        self.accelerator.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        for group in self.optimizer.param_groups:
            group["lr"] = rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        return total

    @torch.no_grad()
    def _evaluate(self, examples: Examples) -> dict[str, float]:
        """The same examples every time."""
        self.model.eval()
        size = max(eval_size(len(examples.corpus)), self.accelerator.num_processes)
        batches = self._batches(examples, self._shares(size).of_step(0))
        shares = [self._losses(batch) * (len(batch["input_ids"]) / size) for batch in batches]
        return self._named(torch.stack(shares).sum(0))

    def _losses(self, batch: dict[str, Tensor]) -> Tensor:
        output = self.model(**batch)
        return torch.stack([output[f"{task}_loss"] for task in self.recipe.tasks])

    def _named(self, share: Tensor) -> dict[str, float]:
        """Each task's loss and their sum, over all processes."""
        losses = self.accelerator.reduce(share, "sum")
        if not losses.isfinite().all():
            raise BatchError("the loss is no longer finite: lower the learning rate, or use bf16 or fp32")
        return {"loss": losses.sum().item(), **dict(zip(self.recipe.tasks, losses.tolist(), strict=True))}

    def _shares(self, size: int) -> Shares:
        return Shares(size, self.running.micro_batch, self.accelerator.process_index, self.accelerator.num_processes)

    def _batches(self, examples: Examples, micro_batches: Iterable[range]) -> Iterator[dict[str, Tensor]]:
        device = self.accelerator.device
        loader = DataLoader(
            examples,
            batch_sampler=(list(numbers) for numbers in micro_batches),
            collate_fn=examples.maker.collate,
            num_workers=self.running.loader_workers,
            pin_memory=device.type == "cuda",
            generator=torch.Generator(),  # or starting the loader would draw from dropout's generator
        )
        return ({name: values.to(device, non_blocking=True) for name, values in batch.items()} for batch in loader)
