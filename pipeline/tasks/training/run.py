"""One fine-tuning run, from the labels to the checkpoint."""

import hashlib
import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from msgspec.structs import replace

from ernie_layout.model.inference import has_fast_bf16

from ...identity import model_identity
from ...training.devices import named_device, start_accelerator
from ...training.private import NOT_FOUND, PARSED, private_folder
from ...training.state import KEPT_AS_PARSED
from ..asking.cues import with_cues
from ..asking.fields import with_questions
from ..datasets import DataSet
from ..errors import TaskError
from ..evaluation import evaluate
from ..examples import Example, TaskName, hold_out, respelled
from ..kinds import TASKS, Task, task_for
from ..kinds.base import Search
from ..models import resolve
from ..parsing import with_words
from ..predictor import Predictor
from ..private import clear_of_documents
from ..spec import Field
from .absences import with_a_field_absent
from .dataset import Feature, WindowDataset, features_of
from .folder import Record, RunFolder
from .recipe import Recipe
from .start import initial_model
from .steps import train

MISSING_SHOWN = 10
#: In a micro-batch. A CPU gains from a batch only of short windows.
CPU_TOKENS, GPU_TOKENS = 512, 4096


def finetune(
    name: TaskName,
    data: DataSet,
    output: Path,
    recipe: Recipe,
    *,
    validation_data: DataSet | None = None,
    fields: Mapping[str, Field] = {},
    device: str | None = None,
    force: bool = False,
    say: Callable[[str], None] = print,
    **parsing: Any,
) -> tuple[Record, list[str]]:
    """The run's record, and a line for each file that was not read in full. The test split is never opened."""
    place = named_device(device)
    accelerator = start_accelerator(place, "bf16" if has_fast_bf16(place) else "fp32", recipe.batch_size)
    place, say = accelerator.device, say if accelerator.is_main_process else lambda message: None

    training = data.require("train")
    validation = validation_data.require("train") if validation_data else data.read("validation")
    if shared := {example.file for example in training} & {example.file for example in validation}:
        raise TaskError(f"{min(shared)} is among both the training and the validation documents")
    examples, private = respelled(training + validation, fields), private_folder(output)
    if accelerator.is_main_process:
        clear_of_documents(output, examples, say)
    if not all(example.load for example in examples):
        say(f"The parsed documents are kept in {private}, which is not for sharing.")
    folder = RunFolder(output)
    if resumes := not force and folder.is_unfinished:
        say(KEPT_AS_PARSED)
    examples, failures = _parsed(accelerator, examples, private / PARSED, parsing | {"keep_stored": resumes})
    readable = [example for example in examples if example.load]
    for failure in failures:
        say(failure)
    held = {example.file for example in validation}
    training, validation = [e for e in readable if e.file not in held], [e for e in readable if e.file in held]
    if not validation:
        training, validation = hold_out(training, recipe.validation_share, recipe.seed)
    if not validation or not training:
        raise TaskError(f"{data.path}: too few readable documents to keep some for validation")

    task, search, password = _task(name, readable, training, recipe, fields), Search(), parsing.get("password")
    model, processor, untrained = initial_model(task, recipe)
    predictor, images = Predictor(model, processor, place, password), model.config.trained_with_images
    features = list(features_of(task, processor, training, search))
    copies = list(with_a_field_absent(training, recipe.absent_share, recipe.order, recipe.seed))
    features += (f._replace(example=f.example + len(training)) for f in features_of(task, processor, copies, Search()))
    tokens = CPU_TOKENS if place.type == "cpu" else GPU_TOKENS
    dataset = WindowDataset(training + copies, features, processor, recipe.order, images, password, tokens)
    for example in validation:
        list(task.annotations(example, example.text(recipe.order), search))
    if accelerator.is_main_process:
        _report(search, private / NOT_FOUND, say)
    if not dataset.per_epoch:
        raise TaskError(f"{data.path}: none of the labels was found among the words of the training documents")

    record = Record(
        recipe=recipe,
        data=_digest(name, readable, features),
        start=model_identity(resolve(recipe.model)),
        training_documents=len(training),
        validation_documents=len(validation),
        windows_per_epoch=dataset.per_epoch,
        steps=recipe.max_steps or math.ceil(recipe.epochs * dataset.per_epoch / recipe.batch_size),
    )
    earlier = None if force else folder.earlier(record)
    accelerator.wait_for_everyone()
    if earlier and earlier.finished:
        say("This run has already finished.")
        return earlier, failures
    if not earlier and accelerator.is_main_process:
        folder.start(record)
    accelerator.wait_for_everyone()
    record = earlier or record
    say(
        f"Training on {len(training)} documents ({dataset.per_epoch} windows an epoch) for {record.steps} steps "
        f"on {place}; validating on {len(validation)}."
    )
    shares = {"rank": accelerator.process_index, "processes": accelerator.num_processes}
    validate = partial(evaluate, task_for(task.spec.without_words()), predictor, validation, data.name, **shares)
    train(accelerator, predictor, untrained, task.spec, dataset, validate, record, folder, say)
    return record, failures


def _parsed(
    accelerator: Accelerator, examples: Sequence[Example], cache: Path, options: dict[str, Any]
) -> tuple[list[Example], list[str]]:
    """One process parses, since a batch locks its folder."""
    result = [with_words(examples, cache, **options) if accelerator.is_main_process else ([], [])]
    return broadcast_object_list(result)[0]


def _task(
    name: TaskName,
    examples: Sequence[Example],
    training: Sequence[Example],
    recipe: Recipe,
    fields: Mapping[str, Field],
) -> Task:
    spec = TASKS[name].specify(examples, recipe.order)
    if recipe.asking and name == "extract":
        asked = with_cues(with_questions(spec.fields, fields), training, recipe.order)
        spec = replace(spec, fields=asked, abstains=True, max_windows=recipe.max_windows)
    return task_for(spec)


def _report(search: Search, path: Path, say: Callable[[str], None]) -> None:
    if not search.count:
        return
    lines = (json.dumps(missing, ensure_ascii=False) + "\n" for missing in search.missing)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(lines), encoding="utf-8", errors="backslashreplace")
    say(f"Found {search.count - len(search.missing)} of {search.count} labelled values among the words.")
    for missing in search.missing[:MISSING_SHOWN]:
        say("  not found: {file}: {label} = {value!r}".format(**missing))
    if search.missing:
        say(f"  {len(search.missing)} not found, all listed in {path}")


def _digest(task: TaskName, examples: Sequence[Example], features: Sequence[Feature]) -> str:
    digest = hashlib.sha256(task.encode())
    for e in examples:
        digest.update(ascii((e.file.name, e.mentions, e.fields, e.questions, e.label)).encode())
    for feature in features:
        values = [torch.as_tensor(value).tolist() for value in feature.target.values.values()]
        digest.update(ascii((feature[:-1], values)).encode())
    return digest.hexdigest()[:16]
