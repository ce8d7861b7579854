"""Readers for the paper's data sets, each known by its folder layout, and for the user's own labels."""

from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from ..errors import TaskError
from ..examples import Example, Split, TaskName
from . import cord, cord_r, docvqa, funsd, kleister, labels, rvl_cdip, spreadsheet, sroie

#: Each data set's reader, and the tasks that it has labels for.
_READERS: dict[str, tuple[ModuleType, tuple[TaskName, ...]]] = {
    "funsd": (funsd, ("tag", "qa")),
    "cord": (cord, ("tag",)),
    "cord-r": (cord_r, ("tag",)),
    "sroie": (sroie, ("extract",)),
    "kleister-nda": (kleister, ("extract",)),
    "rvl-cdip": (rvl_cdip, ("classify",)),
    "docvqa": (docvqa, ("qa",)),
}


class DataSet(NamedTuple):
    #: A known data set's, or "labels".
    name: str
    path: Path
    #: A split that the data set lacks is empty. A label file is whichever split it is used as, but for validation.
    read: Callable[[Split], list[Example]]

    def require(self, split: Split) -> list[Example]:
        if not (examples := self.read(split)):
            raise TaskError(f"{self.path}: no labelled documents" + (f" in the {split} split" * self.path.is_dir()))
        return examples


def open_data(path: Path, task: TaskName) -> DataSet:
    if not path.is_dir():
        read = spreadsheet.read if path.suffix.lower() in spreadsheet.SUFFIXES else labels.read
        return DataSet("labels", path, lambda split: [] if split == "validation" else read(path, task))
    name = next((name for name, (reader, _) in _READERS.items() if reader.recognises(path)), None)
    if name is None:
        raise TaskError(f"{path}: not the folder of a known data set ({', '.join(_READERS)}), nor a label file")
    reader, tasks = _READERS[name]
    if task not in tasks:
        raise TaskError(f"{path}: {name} has labels for the task {' or '.join(tasks)}, not {task}")
    return DataSet(name, path, lambda split: reader.read(path, split))
