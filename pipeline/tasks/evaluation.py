"""Opening a fine-tuned checkpoint, and scoring a model on labelled documents."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from accelerate.utils import gather_object
from safetensors import SafetensorError
from tqdm import tqdm

from ernie_layout.model import ErnieLayoutProcessor

from . import metrics
from .errors import TaskError
from .examples import Example
from .kinds import TASKS, Task
from .network import Network, named_device
from .spec import Spec


def open_checkpoint(folder: Path, spec: Spec, device: str | None, password: str | None = None) -> tuple[Task, Network]:
    task, place = TASKS[spec.task](spec), named_device(device)
    try:
        model, processor = task.head.from_pretrained(folder), ErnieLayoutProcessor.from_pretrained(folder)
    except (OSError, ValueError, SafetensorError) as error:
        raise TaskError(f"cannot load the model {folder}: {error}") from error
    return task, Network(model.to(place).eval(), processor, place, password)


def evaluate(
    task: Task, network: Network, examples: Sequence[Example], data_set: str, *, rank: int = 0, processes: int = 1
) -> metrics.Scores:
    """Each of several processes reads its share of the examples, and all get the scores."""
    pairs: list[tuple[Any, Any]] = []
    for example in tqdm(examples[rank::processes], unit="file", leave=False, disable=rank > 0 or None):
        pairs += task.compare(network, example, example.text(task.spec.order))
    if processes > 1:
        pairs = gather_object(pairs)
    score = metrics.kleister_f1 if data_set == "kleister-nda" else task.score
    return score([truth for truth, _ in pairs], [prediction for _, prediction in pairs])
