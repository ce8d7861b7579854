"""What fine-tuning gives the trainer, and what it does between steps: validating and keeping the best model."""

import time
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from statistics import fmean

from accelerate import Accelerator
from torch import Tensor, nn
from torch.utils.data import DataLoader

from ...training.trainer import MicroBatch, Schedule, Trainer
from ..metrics import Scores
from ..predictor import Predictor
from ..spec import Spec
from .augmentation import augment
from .dataset import WindowDataset
from .folder import Record, RunFolder, Validation
from .recipe import Recipe
from .start import freeze, parameter_groups

WARMUP = 0.1
SECONDS_BETWEEN_SAVES = 600
GPU_LOADERS = 4


def train(
    accelerator: Accelerator,
    predictor: Predictor,
    untrained: Collection[str],
    spec: Spec,
    dataset: WindowDataset,
    validate: Callable[[], Scores],
    record: Record,
    folder: RunFolder,
    say: Callable[[str], None],
) -> None:
    recipe, model, main = record.recipe, predictor.model, accelerator.is_main_process
    older = folder.older_state()
    notes = {"trained": list(older["weights"]), "losses": older["losses"]} if older else folder.state.notes()
    frozen = freeze(model, recipe.freeze, untrained, resumed=notes.get("trained", ()))
    trained = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
    schedule = Schedule(record.steps, WARMUP * record.steps)
    trainer = Trainer(accelerator, model, parameter_groups(trained, recipe), schedule, folder.state, say)
    if older:
        model.load_state_dict(older["weights"], strict=False)
        trainer.optimizer.load_state_dict(older["optimizer"])
        trainer.step = older["step"]
    record.validations = [validation for validation in record.validations if validation.step <= trainer.step]

    def loss(parallel: nn.Module, inputs: dict[str, Tensor]) -> Tensor:
        frozen.eval()
        return parallel(
            **augment(inputs, predictor.processor.tokenizer.mask_token_id) if recipe.augment else inputs
        ).loss

    every = recipe.validate_every or -(-dataset.per_epoch // recipe.batch_size)
    losses, saved = notes.get("losses", []), time.monotonic()
    for step_loss in trainer.train(_batches(trainer, dataset, recipe), loss):
        losses.append(float(step_loss))
        if validating := trainer.step % every == 0 or not trainer.remaining:
            model.eval()
            validation = Validation(trainer.step, round(fmean(losses), 4), validate())
            record.validations.append(validation)
            losses = []
            score = f"{next(iter(validation.scores))} {validation.score:.4f}"
            say(f"Step {trainer.step} of {record.steps}: loss {validation.loss:.4f}, validation {score}")
            if main and record.best is validation:
                folder.save_model(predictor, spec)
            if main:
                folder.save_record(record)
        if trainer.remaining and (validating or trainer.any_process(time.monotonic() > saved + SECONDS_BETWEEN_SAVES)):
            trainer.save({"format_version": 1, "trained": list(trained), "losses": losses})
            saved = time.monotonic()
    accelerator.wait_for_everyone()


def _batches(trainer: Trainer, dataset: WindowDataset, recipe: Recipe) -> Iterator[list[MicroBatch]]:
    process, processes = trainer.accelerator.process_index, trainer.accelerator.num_processes
    stream, steps = dataset.stream(recipe.seed), trainer.remaining
    batches = [list(islice(stream, recipe.batch_size)) for _ in range(steps.stop)]
    loader = DataLoader(
        dataset,
        batch_sampler=[batches[step][process::processes] for step in steps],
        collate_fn=dataset.collate,
        num_workers=GPU_LOADERS if trainer.accelerator.device.type == "cuda" else 0,
    )
    for step, micro_batches in zip(steps, loader, strict=True):
        total = sum(dataset.features[number].target.weight for number in batches[step])
        seed = hash((recipe.seed, step + 1, process))
        yield [
            MicroBatch(inputs, weight / total, None if n else seed) for n, (inputs, weight) in enumerate(micro_batches)
        ]
