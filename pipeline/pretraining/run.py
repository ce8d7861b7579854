"""A whole pre-training run: parse, split, train, save."""

import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from accelerate.utils import broadcast_object_list

from ernie_layout.model.inference import choose_precision
from ernie_layout.model.pretraining.examples import ExampleMaker

from ..batch import BatchError, Summary, run_batch
from ..batch.locations import Location
from ..identity import model_identity
from ..training.devices import named_device, start_accelerator
from ..training.private import PAGES, move_out, private_folder
from ..training.state import KEPT_AS_PARSED, SavedState
from .cache import SUFFIX, CacheStage, Corpus
from .data import Examples
from .estimate import Estimate, default_micro_batch
from .folder import RunFolder
from .recipe import Recipe, Running
from .start import initial_model
from .steps import Pretraining


def pretrain(
    inputs: Iterable[Location],
    output: str | os.PathLike[str],
    recipe: Recipe,
    running: Running | None = None,
    *,
    cache: str | os.PathLike[str] | None = None,
    say: Callable[[str], None] | None = None,
    **parsing: Any,
) -> Summary | None:
    """Train, or go on training, into `output`. The first process returns what became of the input files.

    `parsing` are options of `run_batch`.
    """
    running, folder = running or Running(), Path(output)
    pages = Path(cache) if cache else private_folder(folder) / PAGES
    device = named_device(running.device)
    accelerator = start_accelerator(device, choose_precision(running.precision, device), recipe.batch_size)
    tell = say if say and accelerator.is_main_process else lambda message: None
    tell(f"Pre-training from {recipe.model or 'random weights'} on {accelerator.device}: {', '.join(recipe.tasks)}.")
    try:  # before hours of parsing
        model, processor = initial_model(recipe)
    except (OSError, ValueError, RuntimeError) as error:
        raise BatchError(f"cannot start from {recipe.model or recipe.tokenizer}: {error}") from error
    length = processor.max_length
    if length < recipe.max_length:
        tell(f"The model takes at most {length} tokens, so windows hold {length} and not {recipe.max_length}.")
    estimate = Estimate(model.config, length, accelerator.device, accelerator.num_processes)
    tell(" ".join([f"It has {model.num_parameters() / 1e6:,.1f} million weights.", *estimate.advice()]))

    summary, names = None, []
    if accelerator.is_main_process:
        move_out(folder, [pages], tell)
        tell(f"The parsed pages are kept in {pages}, which is not for sharing.")
        if resumes := bool(SavedState(folder / "state").step):
            tell(KEPT_AS_PARSED)
        summary = run_batch(
            inputs, pages, stage=CacheStage(), progress=running.progress, keep_stored=resumes, **parsing
        )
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
    start = [model_identity(name) for name in (recipe.model, recipe.visual, recipe.tokenizer) if name]
    identity = asdict(recipe) | {"start": start, "pages": len(training), "documents": _digest(training, pages)}
    run = RunFolder(folder, identity, accelerator.is_main_process)
    maker = ExampleMaker(processor, model.config)
    examples, unseen = (Examples(corpus, maker, recipe.order, recipe.seed) for corpus in (training, held_out))
    steps = recipe.steps(len(training)) - run.state.step
    duration = estimate.duration(steps * recipe.batch_size)
    tell(f"{len(training)} pages; {steps} steps of {recipe.batch_size} will take {duration}.")
    micro_batch = running.micro_batch or default_micro_batch(device, length)
    pretraining = Pretraining(recipe, running, accelerator, micro_batch)
    weights = accelerator.get_state_dict(
        pretraining.train(model, examples, unseen if recipe.holdout else None, run, say)
    )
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
