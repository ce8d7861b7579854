"""What pre-training gives the trainer, and what it does between steps: logging, evaluating and saving."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import torch
from accelerate import Accelerator
from torch import Tensor, nn
from torch.utils.data import DataLoader

from ernie_layout.model import ErnieLayoutForPreTraining

from ..training.trainer import MicroBatch, ParameterGroup, Schedule, Trainer
from .data import Examples, Shares
from .folder import RunFolder
from .recipe import Recipe, Running

#: Held-out examples in each evaluation: this many passes over the pages, up to a limit.
EVAL_EPOCHS, MAX_EVAL_EXAMPLES = 4, 512


def eval_size(pages: int) -> int:
    return min(EVAL_EPOCHS * pages, MAX_EVAL_EXAMPLES)


def schedule(recipe: Recipe, steps: int) -> Schedule:
    return Schedule(steps, round(recipe.warmup * steps))


@dataclass
class Pretraining:
    recipe: Recipe
    running: Running
    accelerator: Accelerator
    micro_batch: int

    def train(
        self,
        model: ErnieLayoutForPreTraining,
        examples: Examples,
        held_out: Examples | None,
        folder: RunFolder,
        say: Callable[[str], None] | None,
    ) -> nn.Module:
        """Returns the model as the accelerator wrapped it."""
        recipe, running = self.recipe, self.running
        if running.gradient_checkpointing:
            model.activation_checkpointing_enable()
        trained = [weight for weight in model.parameters() if weight.requires_grad]
        groups = [
            ParameterGroup(
                [weight for weight in trained if weight.ndim > 1], recipe.learning_rate, recipe.weight_decay
            ),
            ParameterGroup([weight for weight in trained if weight.ndim <= 1], recipe.learning_rate, 0.0),
        ]
        plan = schedule(recipe, recipe.steps(len(examples.corpus)))
        trainer = Trainer(self.accelerator, model, groups, plan, folder.state, say, running.progress)
        folder.rewind_log()
        if held_out is not None and trainer.step == 0:
            folder.log({"step": 0, "split": "held-out", **self._evaluate(trainer.model, held_out)})
        recent, since = [], time.monotonic()
        for losses in trainer.train(self._batches(examples, recipe.batch_size, trainer.remaining), self._losses):
            recent.append(losses)
            step, last = trainer.step, not trainer.remaining
            saving = step % running.save_every == 0 or last
            if saving or step % running.log_every == 0:
                speed = round(len(recent) * recipe.batch_size / (time.monotonic() - since), 2)
                facts = {"rate": recipe.learning_rate * plan.factor(step), "pages_per_second": speed}
                folder.log({"step": step, "split": "train", **self._named(torch.stack(recent).mean(0)), **facts})
                recent, since = [], time.monotonic()
            if held_out is not None and (step % running.eval_every == 0 or last):
                folder.log({"step": step, "split": "held-out", **self._evaluate(trainer.model, held_out)})
            if saving:
                trainer.save(folder.identity)
        return trainer.model

    @torch.no_grad()
    def _evaluate(self, model: nn.Module, examples: Examples) -> dict[str, float]:
        """The same examples every time."""
        model.eval()
        size, device = max(eval_size(len(examples.corpus)), self.accelerator.num_processes), self.accelerator.device
        shares = [
            self._losses(model, {name: values.to(device) for name, values in inputs.items()}) * share
            for inputs, share, _ in next(self._batches(examples, size, range(1)))
        ]
        return self._named(self.accelerator.reduce(torch.stack(shares).sum(0), "sum"))

    def _losses(self, model: nn.Module, inputs: dict[str, Tensor]) -> Tensor:
        output = model(**inputs)
        return torch.stack([output[f"{task}_loss"] for task in self.recipe.tasks])

    def _named(self, losses: Tensor) -> dict[str, float]:
        return {"loss": losses.sum().item(), **dict(zip(self.recipe.tasks, losses.tolist(), strict=True))}

    def _batches(self, examples: Examples, size: int, steps: range) -> Iterator[list[MicroBatch]]:
        shares = Shares(size, self.micro_batch, self.accelerator.process_index, self.accelerator.num_processes)
        loaded = iter(self._loader(examples, shares.of_steps(steps)))
        for step in steps:
            yield [
                MicroBatch(next(loaded), len(numbers) / size, hash((self.recipe.seed, numbers.start)))
                for numbers in shares.of_step(step)
            ]

    def _loader(self, examples: Examples, micro_batches: Iterable[range]) -> DataLoader:
        return DataLoader(
            examples,
            batch_sampler=(list(numbers) for numbers in micro_batches),
            collate_fn=examples.maker.collate,
            num_workers=self.running.loader_workers,
            pin_memory=self.accelerator.device.type == "cuda",
            generator=torch.Generator(),  # or starting the loader would draw from dropout's generator
        )
