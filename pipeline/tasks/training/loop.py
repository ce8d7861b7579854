"""The training loop, on one device or under Accelerate's launcher."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from itertools import islice
from statistics import fmean

import torch
from accelerate import Accelerator
from torch.utils.data import DataLoader
from tqdm import tqdm

from ernie_layout.model.loading import is_checkpoint

from ..metrics import Scores
from ..network import Network
from ..spec import Spec
from .augmentation import augment
from .folder import Record, RunFolder, Validation
from .lessons import Lessons
from .recipe import Recipe

WARM_UP = 0.1
MAX_GRADIENT_NORM = 1.0
SECONDS_BETWEEN_SAVES = 600
GPU_LOADERS = 4


def train(
    accelerator: Accelerator,
    network: Network,
    spec: Spec,
    lessons: Lessons,
    validate: Callable[[], Scores],
    record: Record,
    folder: RunFolder,
    say: Callable[[str], None],
) -> None:
    """Goes on from the folder's saved state, and ends with the same weights as a run that was never stopped."""
    recipe, model, main = record.recipe, network.model, accelerator.is_main_process
    frozen = _freeze(model, recipe.freeze)
    trained = {name: parameter for name, parameter in model.named_parameters() if parameter.requires_grad}
    optimizer = _optimizer(trained, recipe, network.device)
    done, losses = 0, []
    if state := folder.load_state():
        model.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        done, losses = state["step"], state["losses"]
        say(f"Resuming after step {done}.")
    record.validations = [validation for validation in record.validations if validation.step <= done]
    parallel = accelerator.prepare_model(model, device_placement=False) if accelerator.num_processes > 1 else model

    stream = lessons.stream(recipe.seed)
    batches = [list(islice(stream, recipe.batch_size)) for _ in range(record.steps)]
    loader = DataLoader(
        lessons,
        batch_sampler=[batch[accelerator.process_index :: accelerator.num_processes] for batch in batches[done:]],
        collate_fn=lessons.collate,
        num_workers=GPU_LOADERS if network.device.type == "cuda" else 0,
    )
    every = recipe.validate_every or -(-lessons.per_epoch // recipe.batch_size)
    saved = time.monotonic()
    bar = tqdm(loader, initial=done, total=record.steps, unit="step", leave=False, disable=not main or None)
    for step, passes in enumerate(bar, done + 1):
        # Dropout and augmentation depend on the step alone, so there is no random state to save.
        torch.manual_seed(hash((recipe.seed, step, accelerator.process_index)))
        model.train()
        frozen.eval()
        total = sum(lessons.lessons[number].target.weight for number in batches[step - 1])
        losses.append(0.0)
        for number, (inputs, weight) in enumerate(passes, 1):
            if recipe.augment:
                inputs = augment(inputs, network.processor.tokenizer.mask_token_id)
            with accelerator.no_sync(parallel) if number < len(passes) else nullcontext():
                with network.precision():
                    loss = parallel(**{name: tensor.to(network.device) for name, tensor in inputs.items()}).loss
                loss = loss * (weight * accelerator.num_processes / total)
                loss.backward()
            losses[-1] += loss.item()
        torch.nn.utils.clip_grad_norm_(trained.values(), MAX_GRADIENT_NORM)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * schedule(step, record.steps)
        optimizer.step()
        optimizer.zero_grad()

        if validating := step % every == 0 or step == record.steps:
            model.eval()
            validation = Validation(step, round(fmean(losses), 4), validate())
            record.validations.append(validation)
            losses = []
            metric, improved = next(iter(validation.scores)), record.best is validation
            say(
                f"Step {step} of {record.steps}: loss {validation.loss:.4f}, validation {metric} {validation.score:.4f}"
            )
            if main and improved:
                folder.save_model(network, spec)
            if main:
                folder.save_record(record)
        if main and step < record.steps and (validating or time.monotonic() > saved + SECONDS_BETWEEN_SAVES):
            weights = {name: parameter.detach() for name, parameter in trained.items()}
            folder.save_state({"step": step, "losses": losses, "weights": weights, "optimizer": optimizer.state_dict()})
            saved = time.monotonic()
    accelerator.wait_for_everyone()


def schedule(step: int, steps: int) -> float:
    """The share of the peak learning rate at a step, from 1: linearly up, then linearly down."""
    warm = max(WARM_UP * steps, 1)
    return min(step / warm, (steps + 1 - step) / (steps + 1 - warm))


def _freeze(model: torch.nn.Module, layers: int | None) -> torch.nn.ModuleList:
    """The parts that are not trained."""
    encoder = model.get_submodule("ernie_layout")
    frozen = torch.nn.ModuleList()
    if layers is not None:
        lowest = list(encoder.get_submodule("encoder.layer").children())[:layers]
        frozen.extend([encoder.get_submodule("embeddings"), *lowest])
        for layer in lowest:
            # Otherwise the relative tables, which all layers share, would draw the backward pass through them.
            layer.forward = torch.no_grad()(layer.forward)  # type: ignore[method-assign]
    if layers or not model.config.trained_with_images:  # type: ignore[union-attr]
        frozen.extend([encoder.get_submodule("visual"), encoder.get_submodule("visual_embeddings")])
    return frozen.requires_grad_(False)


def _optimizer(parameters: dict[str, torch.nn.Parameter], recipe: Recipe, device: torch.device) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    warm_start = not is_checkpoint(recipe.model)
    for name, parameter in parameters.items():
        peak = recipe.learning_rate
        if warm_start and ".relative_bias" in name:
            peak *= recipe.bias_boost
        elif (warm_start and ".relative" in name) or not name.startswith("ernie_layout."):
            peak *= recipe.boost
        groups.setdefault((peak, recipe.weight_decay if parameter.ndim > 1 else 0), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": members, "peak": peak, "weight_decay": decay} for (peak, decay), members in groups.items()],
        fused=device.type in ("cpu", "cuda"),
    )
