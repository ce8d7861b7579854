"""Opening a fine-tuned checkpoint, and scoring a model on labelled documents."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch
from accelerate.utils import gather_object
from safetensors import SafetensorError
from tqdm import tqdm

from ernie_layout.model.inference import cast_fixed_weights, has_fast_bf16
from ernie_layout.model.loading import load_model, load_processor, trained_attention

from ..training.devices import named_device
from . import metrics
from .asking.reader.reading import Reader
from .errors import TaskError
from .examples import Example
from .kinds import Task, task_for
from .models import READER, is_default, resolve
from .predictor import Predictor
from .spec import Spec


def open_checkpoint(
    model: str | os.PathLike[str],
    spec: Spec,
    device: str | None,
    password: str | None = None,
    exact: bool = False,
    built_in_only: bool = False,
) -> tuple[Task, Predictor]:
    """With `built_in_only`, `ask`'s question-answering model is neither fetched nor loaded."""
    task, place, name = task_for(spec), named_device(device), resolve(model)
    bf16 = has_fast_bf16(place) and not exact
    try:
        reader = _reader(place, bf16) if is_default(name) else None
        if reader and built_in_only:
            return task, Predictor(None, reader.processor, place, password, exact, reader)
        # Relative terms that were never trained are zero, and only cost time.
        settings = {} if trained_attention(name) else {"attention": "plain"}
        loaded, processor = load_model(task.head, name, visual=None, **settings), load_processor(name)
    except (OSError, ValueError, SafetensorError) as error:
        raise TaskError(f"cannot load the model {model}: {error}") from error
    if bf16:
        cast_fixed_weights(loaded.requires_grad_(False), torch.bfloat16)
    return task, Predictor(loaded.to(place).eval(), processor, place, password, exact, reader)


@lru_cache(maxsize=1)
def _reader(place: torch.device, bf16: bool) -> Reader:
    return Reader.load(READER, place, bf16)


def evaluate(
    task: Task, predictor: Predictor, examples: Sequence[Example], data_set: str, *, rank: int = 0, processes: int = 1
) -> metrics.Scores:
    """Each of several processes reads its share of the examples, and all get the scores."""
    pairs: list[tuple[Any, Any]] = []
    for example in tqdm(examples[rank::processes], unit="file", leave=False, disable=rank > 0 or None):
        pairs += task.compare(predictor, example, example.text(task.spec.order))
    if processes > 1:
        pairs = gather_object(pairs)
    score = metrics.kleister_f1 if data_set == "kleister-nda" else task.score
    return score([truth for truth, _ in pairs], [prediction for _, prediction in pairs])
