"""One fine-tuning run, from the labels to the checkpoint."""

import hashlib
import json
import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.state import AcceleratorState
from accelerate.utils import broadcast_object_list

from ernie_layout.model import ErnieLayoutConfig, ErnieLayoutProcessor
from ernie_layout.model.loading import is_checkpoint, load_model
from ernie_layout.model.pretrained import DEFAULT_VISUAL

from ...pretraining.run import PARSING_TIME
from ..datasets import DataSet
from ..errors import TaskError
from ..evaluation import evaluate
from ..examples import Example, TaskName, hold_out
from ..kinds import TASKS, Task
from ..kinds.base import Search
from ..network import Network, named_device
from ..parsing import with_words
from .folder import Record, RunFolder
from .lessons import Lessons
from .loop import train
from .recipe import Recipe

NOT_FOUND = "not-found.jsonl"
MISSING_SHOWN = 10


def finetune(
    name: TaskName,
    data: DataSet,
    output: Path,
    recipe: Recipe,
    *,
    validation_data: DataSet | None = None,
    device: str | None = None,
    force: bool = False,
    say: Callable[[str], None] = print,
    **parsing: Any,
) -> tuple[Record, list[str]]:
    """The run's record, and a line for each file that was not read in full. The test split is never opened."""
    place = named_device(device)
    accelerator = _accelerator(place)
    if accelerator.num_processes > 1:
        place = accelerator.device
        say = say if accelerator.is_main_process else lambda message: None
    if recipe.batch_size < accelerator.num_processes:
        raise TaskError(f"a batch of {recipe.batch_size} cannot be shared by {accelerator.num_processes} processes")

    training = data.require("train")
    validation = validation_data.require("train") if validation_data else data.read("validation")
    if shared := {example.file for example in training} & {example.file for example in validation}:
        raise TaskError(f"{min(shared)} is among both the training and the validation documents")
    examples, failures = _parsed(accelerator, training + validation, output / "parsed", parsing)
    readable = [example for example in examples if example.load]
    for failure in failures:
        say(failure)
    held = {example.file for example in validation}
    training, validation = [e for e in readable if e.file not in held], [e for e in readable if e.file in held]
    if not validation:
        training, validation = hold_out(training, recipe.validation_share, recipe.seed)
    if not validation or not training:
        raise TaskError(f"{data.path}: too few readable documents to keep some for validation")

    task = TASKS[name](TASKS[name].specify(readable, recipe.order))
    network = _network(task, recipe, place, parsing.get("password"))
    search = Search()
    lessons = Lessons(task, network, training, search)
    for example in validation:
        list(task.goals(example, example.text(recipe.order), search))
    if accelerator.is_main_process:
        output.mkdir(parents=True, exist_ok=True)
        _report(search, output / NOT_FOUND, say)
    if not lessons.per_epoch:
        raise TaskError(f"{data.path}: none of the labels was found among the words of the training documents")

    record = Record(
        recipe=recipe,
        data=_digest(name, readable, lessons),
        training_documents=len(training),
        validation_documents=len(validation),
        windows_per_epoch=lessons.per_epoch,
        steps=recipe.max_steps or math.ceil(recipe.epochs * lessons.per_epoch / recipe.batch_size),
    )
    folder = RunFolder(output)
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
        f"Training on {len(training)} documents ({lessons.per_epoch} windows an epoch) for {record.steps} steps "
        f"on {place}; validating on {len(validation)}."
    )
    shares = {"rank": accelerator.process_index, "processes": accelerator.num_processes}
    validate = partial(evaluate, task, network, validation, data.name, **shares)
    train(accelerator, network, task.spec, lessons, validate, record, folder, say)
    return record, failures


def _accelerator(device: torch.device) -> Accelerator:
    # Accelerate would keep the mixed precision of an earlier run in this process.
    AcceleratorState._reset_state()
    return Accelerator(cpu=device.type == "cpu", kwargs_handlers=[InitProcessGroupKwargs(timeout=PARSING_TIME)])


def _parsed(
    accelerator: Accelerator, examples: Sequence[Example], cache: Path, options: dict[str, Any]
) -> tuple[list[Example], list[str]]:
    """One process parses, since a batch locks its folder."""
    result = [with_words(examples, cache, **options) if accelerator.is_main_process else ([], [])]
    return broadcast_object_list(result)[0]


def _network(task: Task, recipe: Recipe, device: torch.device, password: str | None) -> Network:
    chosen = {"attention": recipe.attention, "attention_probs_dropout_prob": recipe.attention_dropout}
    settings: dict[str, Any] = {key: value for key, value in chosen.items() if value is not None}
    names = dict(enumerate(task.outputs()))
    torch.manual_seed(recipe.seed)
    try:
        if is_checkpoint(recipe.model):
            own = ErnieLayoutConfig.from_pretrained(recipe.model).attention
            if recipe.attention not in (None, own):
                raise ValueError(f"it has {own} attention, which cannot be changed to {recipe.attention}")
            settings["ignore_mismatched_sizes"] = True  # the head of an earlier task
        processor = ErnieLayoutProcessor.from_pretrained(recipe.model)
        model = load_model(
            task.head,
            recipe.model,
            visual=DEFAULT_VISUAL if recipe.images else None,
            id2label=names,
            label2id={label: number for number, label in names.items()},
            **settings,
        )
    except (OSError, ValueError) as error:
        raise TaskError(f"cannot load the model {recipe.model}: {error}") from error
    if recipe.images is not None:
        model.config.trained_with_images = recipe.images
    return Network(model.to(device, torch.float32), processor, device, password)


def _report(search: Search, path: Path, say: Callable[[str], None]) -> None:
    if not search.count:
        return
    lines = (json.dumps(missing, ensure_ascii=False) + "\n" for missing in search.missing)
    path.write_text("".join(lines), encoding="utf-8", errors="backslashreplace")
    say(f"Found {search.count - len(search.missing)} of {search.count} labelled values among the words.")
    for missing in search.missing[:MISSING_SHOWN]:
        say("  not found: {file}: {label} = {value!r}".format(**missing))
    if search.missing:
        say(f"  {len(search.missing)} not found, all listed in {path}")


def _digest(task: TaskName, examples: Sequence[Example], lessons: Lessons) -> str:
    digest = hashlib.sha256(task.encode())
    for e in examples:
        digest.update(ascii((e.file.name, e.mentions, e.fields, e.questions, e.label)).encode())
    for lesson in lessons.lessons:
        values = [torch.as_tensor(value).tolist() for value in lesson.target.values.values()]
        digest.update(ascii((lesson[:-1], values)).encode())
    return digest.hexdigest()[:16]
