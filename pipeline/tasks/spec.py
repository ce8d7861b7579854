"""task.json: what a fine-tuned checkpoint was trained to do."""

import zlib
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..files import replacing
from .datasets.files import read_json
from .errors import TaskError
from .examples import TaskName
from .text import Order
from .values import Kind

FILE = "task.json"
#: Words that share this many first letters count as one: "governed" and "governing".
STEM = 5
#: Few enough that each stands for hundreds of possible stems, and enough that a document's own seldom share one.
BUCKETS = 2**16


def bucket(stem: str) -> int:
    return zlib.crc32(stem.encode(errors="surrogatepass")) % BUCKETS


class Field(Struct, frozen=True, omit_defaults=True):
    """What the training labels, or the user, say about a field."""

    kind: Kind
    #: Some document has several values.
    many: bool
    #: What a question-answering model is asked for it. None where the words are tagged.
    question: str | None = None
    #: Stems of the words that stood near its values in training. With the question's, they choose the windows.
    #: They are saved as their buckets, since they are words of the training documents.
    cues: tuple[str | int, ...] = ()
    #: Of a built-in field: what the reader knows it as.
    fact: str | None = None
    #: A bill may lack it without a person having to look.
    optional: bool = False
    #: Of a list of rows. A column's question is its header.
    columns: "dict[str, Field]" = {}


class Spec(Struct, frozen=True, kw_only=True):
    #: 2 where cues are buckets.
    version: Literal[1, 2] = 1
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

    def without_words(self) -> "Spec":
        fields = {
            name: replace(field, cues=tuple(bucket(cue) if isinstance(cue, str) else cue for cue in field.cues))
            for name, field in self.fields.items()
        }
        return self if fields == self.fields else replace(self, version=2, fields=fields)

    def save(self, folder: Path) -> None:
        with replacing(folder / FILE) as path:
            path.write_bytes(msgspec.json.format(msgspec.json.encode(self.without_words())) + b"\n")

    @staticmethod
    def load(folder: Path) -> "Spec":
        if not (folder / FILE).is_file():
            raise TaskError(f"{folder}: no {FILE}, so this is not a folder that `ernie-layout finetune` wrote")
        return read_json(folder / FILE, Spec)
