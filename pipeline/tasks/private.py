"""Keeping a fine-tuned model's folder free of its documents."""

from collections.abc import Callable, Iterable
from pathlib import Path
from shutil import copyfile

from ..training.private import move_out, private_folder, unused_name
from .errors import TaskError
from .examples import Example
from .spec import FILE, Spec


def clear_of_documents(model: Path, examples: Iterable[Example], say: Callable[[str], None]) -> None:
    """Moves out what release 0.1 left there, the words among its cues included."""
    move_out(model, [example.file for example in examples], say)
    try:
        spec = Spec.load(model)
    except TaskError:  # no model yet
        return
    if spec != spec.without_words():
        copyfile(model / FILE, unused_name(private_folder(model) / FILE))
        spec.save(model)
