"""A whole pre-training run: parse, split, train, save."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from accelerate.utils import broadcast_object_list

from ernie_layout.model.inference import choose_device, choose_precision
from ernie_layout.model.pretraining.examples import ExampleMaker

from ..batch import BatchError, InputError, Summary, run_batch
from ..batch.locations import Location
from .cache import SUFFIX, CacheStage, Corpus
from .data import Examples
from .recipe import Recipe, Running
from .start import initial_model
from .state import RunFolder
from .trainer import Trainer

#: The other processes wait this long for the first one to parse.
PARSING_TIME = timedelta(days=30)


def pretrain(
    inputs: Iterable[Location],
    output: str | os.PathLike[str],
    recipe: Recipe,
    running: Running | None = None,
    *,
    cache: str | os.PathLike[str] | None = None,
    **parsing: Any,
) -> Summary | None:
    """Train, or go on training, into `output`. The first process returns what became of the input files.

    `parsing` are options of `run_batch`.
    """
    running, folder = running or Running(), Path(output)
    pages = Path(cache) if cache else folder / "pages"
    accelerator = _accelerator(running)
    if recipe.batch_size < accelerator.num_processes:
        raise InputError(f"a batch of {recipe.batch_size} cannot be shared by {accelerator.num_processes} processes")
    try:  # before hours of parsing
        model, processor = initial_model(recipe)
    except (OSError, ValueError, RuntimeError) as error:
        raise BatchError(f"cannot start from {recipe.model or recipe.tokenizer}: {error}") from error

    summary, names = None, []
    if accelerator.is_main_process:
        summary = run_batch(inputs, pages, stage=CacheStage(), progress=running.progress, **parsing)
        names = [record.file for record in summary.records if record.status != "failed"]
    names = broadcast_object_list([names])[0]
    training, held_out = split(pages, names, recipe.holdout)
    needed = 2 if "rrp" in recipe.tasks else 1
    for corpus, name in [(training, "to train on"), *([(held_out, "held out")] if recipe.holdout else [])]:
        if len(corpus) < needed:
            raise BatchError(
                f"too few pages with words {name}: {len(corpus)}, and {needed} are needed\n{summary or ''}"
            )

    folder.mkdir(parents=True, exist_ok=True)
    identity = asdict(recipe) | {"pages": len(training), "documents": _digest(training, pages)}
    run = RunFolder(folder, accelerator, identity)
    maker = ExampleMaker(processor, model.config)
    examples, unseen = (Examples(corpus, maker, recipe.order, recipe.seed) for corpus in (training, held_out))
    trainer = Trainer(model, recipe, running, accelerator)
    trainer.train(examples, unseen if recipe.holdout else None, run)

    weights = accelerator.get_state_dict(trainer.model)
    if accelerator.is_main_process:
        model.save_pretrained(folder, state_dict=weights)
        processor.save_pretrained(folder)
    accelerator.wait_for_everyone()
    accelerator.end_training()
    return summary


def split(pages: Path, names: Iterable[str], holdout: float) -> tuple[Corpus, Corpus]:
    """Training and held-out pages. Whole documents are held out, because their pages resemble each other."""
    shuffled = sorted(names, key=lambda name: hashlib.sha256(os.fsencode(name)).digest())
    files = [pages / (name + SUFFIX) for name in shuffled]
    count = max(round(holdout * len(files)), 1) if holdout else 0
    return Corpus(files[count:]), Corpus(files[:count])


def _digest(corpus: Corpus, pages: Path) -> str:
    digest = hashlib.sha256()
    for file in corpus.files:
        digest.update(repr((file.relative_to(pages).as_posix(), file.stat().st_size)).encode())
    return digest.hexdigest()[:16]


def _accelerator(running: Running) -> Accelerator:
    try:
        device = choose_device(running.device)
    except (ValueError, RuntimeError) as error:
        raise InputError(str(error)) from error
    if device.index is not None:
        os.environ["ACCELERATE_TORCH_DEVICE"] = str(device)
    precision = choose_precision(running.precision, device)
    if precision == "fp16" and device.type == "cpu":
        raise InputError("fp16 training needs a GPU; a CPU takes bf16 or fp32")
    # Accelerate keeps the first run's precision for the life of the process. transformers' Trainer does the same.
    AcceleratorState._reset_state()
    return Accelerator(
        cpu=device.type == "cpu",
        mixed_precision="no" if precision == "fp32" else precision,
        gradient_accumulation_steps=1,  # the trainer weighs its own micro-batches
        kwargs_handlers=[InitProcessGroupKwargs(timeout=PARSING_TIME)],
    )
