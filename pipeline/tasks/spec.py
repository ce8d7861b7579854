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


class Field(Struct, frozen=True, omit_defaults=True):
    """What the training labels, or the user, say about a field."""

    kind: Kind
    #: Some document has several values.
    many: bool
    #: Nearly every document has a value, so the likeliest one is given even when it is unlikely.
    expected: bool
    #: What a question-answering model is asked for it. None where the words are tagged.
    question: str | None = None
    #: Stems of the words that stood near its values in training. With the question's, they choose the windows.
    cues: tuple[str, ...] = ()


class Spec(Struct, frozen=True, kw_only=True):
    version: Literal[1] = 1
    task: TaskName
    order: Order
    #: Entity types, field names or classes.
    labels: tuple[str, ...] = ()
    fields: dict[str, Field] = {}
    #: Some training questions had no answer, so the model may give none.
    abstains: bool = False
    #: The most windows that are read for a question. None reads all.
    max_windows: int | None = None
    #: The slope and the intercept that turn an answer's log odds into its confidence's.
    calibration: tuple[float, float] = (1.0, 0.0)

    def save(self, folder: Path) -> None:
        (folder / FILE).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @staticmethod
    def load(folder: Path) -> "Spec":
        if not (folder / FILE).is_file():
            raise TaskError(f"{folder}: no {FILE}, so this is not a folder that `ernie-layout finetune` wrote")
        return read_json(folder / FILE, Spec)
