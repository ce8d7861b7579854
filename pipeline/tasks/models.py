"""What `--model` names: "ask", a folder or a hub id. Finding out what it can do needs no torch."""

import os
from pathlib import Path
from typing import Any

from ..identity import pinned_revision
from .datasets.files import read_json
from .errors import TaskError
from .spec import FILE, Spec

#: The name of the model that `ask` uses by default: a text model from the hub, and our adapter.
ASKING_MODEL = "ask"
#: The adapter of its one-pass reader.
READER = Path(__file__).parent / "asking" / "reader"
#: The most windows that a question costs a model that was not trained on the user's documents: some fifteen pages.
MAX_WINDOWS = 32


def resolve(model: str | os.PathLike[str]) -> str:
    """An absolute folder, or a hub id."""
    name = os.fspath(model)
    if name == ASKING_MODEL:
        return str(Path(__file__).parent / "asking" / "default")
    return str(Path(name).resolve()) if os.path.isdir(name) else name


def is_default(model: str | os.PathLike[str]) -> bool:
    return resolve(model) == resolve(ASKING_MODEL)


def load_spec(model: str | os.PathLike[str]) -> Spec:
    """That of a fine-tuned model, or one made up for a question-answering model from elsewhere."""
    if path := _find(model, FILE):
        return Spec.load(path.parent)
    if answers_questions(model):
        return Spec(task="qa", order="parser", abstains=True, max_windows=MAX_WINDOWS)
    raise TaskError(f"{model}: no {FILE}, so `ernie-layout finetune` did not write it, and no question-answering head")


def answers_questions(model: str | os.PathLike[str]) -> bool:
    if os.fspath(model) == ASKING_MODEL or _find(model, "adapter.safetensors"):
        return True
    config = read_json(path, dict[str, Any]) if (path := _find(model, "config.json")) else {}
    return any(name.endswith("ForQuestionAnswering") for name in config.get("architectures") or ())


def _find(model: str | os.PathLike[str], filename: str) -> Path | None:
    name = resolve(model)
    if os.path.isdir(name):
        return path if (path := Path(name, filename)).is_file() else None
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return Path(hf_hub_download(name, filename, revision=pinned_revision(name)))
    except (EntryNotFoundError, OSError, ValueError) as error:
        # Every model has a config, so that is where a wrong name or a lost connection shows.
        if filename != "config.json":
            return None
        cause = str(error).strip().splitlines()[0]
        raise TaskError(f"{model} is not a folder, and cannot be had from the hub: {cause}") from error
