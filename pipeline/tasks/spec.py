"""task.json: what a fine-tuned checkpoint was trained to do."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from .datasets.files import read_json
from .errors import TaskError
from .examples import TaskName
from .text import Order
from .values import Kind

FILE = "task.json"


class Field(Struct, frozen=True):
    """What the training labels say about a field."""

    kind: Kind
    #: Some document has several values.
    many: bool
    #: Nearly every document has a value, so the likeliest one is given even when it is unlikely.
    expected: bool


class Spec(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    task: TaskName
    order: Order
    #: Entity types, field names or classes.
    labels: tuple[str, ...] = ()
    fields: dict[str, Field] = {}
    #: Some training questions had no answer, so the model may give none.
    abstains: bool = False

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @staticmethod
    def load(folder: Path) -> "Spec":
        if not (folder / FILE).is_file():
            raise TaskError(f"{folder}: no {FILE}, so this is not a folder that `ernie-layout finetune` wrote")
        return read_json(folder / FILE, Spec)
