"""The output folder of a run: the best checkpoint, the run's record, and the state to resume from."""

import os
import shutil
from pathlib import Path
from typing import Any, Literal

import msgspec
import torch
from msgspec import Struct

from ...training.state import SavedState
from ..datasets.files import read_json
from ..errors import TaskError
from ..metrics import Scores
from ..predictor import Predictor
from ..spec import FILE, Spec
from .recipe import RECORD, Recipe

OLDER_STATE = "resume.pt"


class Validation(Struct, frozen=True):
    step: int
    #: The mean training loss since the last validation.
    loss: float
    scores: Scores

    @property
    def score(self) -> float:
        return next(iter(self.scores.values()))


class Record(Struct, kw_only=True):
    version: Literal[1] = 1
    recipe: Recipe
    #: A digest of the training and validation labels, and of the windows made from them.
    data: str
    #: The identity of the model that it started from. Release 0.1 did not note it.
    start: str | None = None
    training_documents: int
    validation_documents: int
    windows_per_epoch: int
    steps: int
    validations: list[Validation] = []

    @property
    def best(self) -> Validation:
        """The latest of equals: a small validation split gives many ties."""
        return max(reversed(self.validations), key=lambda validation: validation.score)

    @property
    def finished(self) -> bool:
        return bool(self.validations) and self.validations[-1].step == self.steps


class RunFolder:
    """Every file is replaced in one move, so that a run may be killed at any time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging = path / ".staging"
        self.state = SavedState(path / "state")

    @property
    def is_unfinished(self) -> bool:
        return (self.path / RECORD).is_file() and not read_json(self.path / RECORD, Record).finished

    def earlier(self, record: Record) -> Record | None:
        """The record of the same run, if it was started here before."""
        if not (self.path / RECORD).is_file():
            if (self.path / "config.json").is_file() or self.state.step:
                raise TaskError(f"{self.path} holds another model. Choose another folder, or pass --force")
            return None
        found = read_json(self.path / RECORD, Record)
        settings = [n for n in Recipe.__struct_fields__ if getattr(found.recipe, n) != getattr(record.recipe, n)]
        if settings:
            what = f"another {settings[0].replace('_', '-')} setting"
        elif found.start not in (None, record.start):
            what = f"another version of {record.recipe.model}"
        elif found.data != record.data:
            what = "other labels or words"
        else:
            return found
        raise TaskError(f"{self.path} holds a run with {what}. Choose another folder, or pass --force to replace it")

    def start(self, record: Record) -> None:
        self._discard_state()
        (self.path / FILE).unlink(missing_ok=True)
        self.save_record(record)

    def save_record(self, record: Record) -> None:
        self._stage(RECORD).write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")
        self._publish()
        if record.finished:
            self._discard_state()

    def save_model(self, predictor: Predictor, spec: Spec) -> None:
        folder = self._stage("")
        predictor.model.save_pretrained(folder)
        predictor.processor.save_pretrained(folder)
        spec.save(folder)
        self._publish()

    def older_state(self) -> dict[str, Any] | None:
        """The state of a run that release 0.1 started, until this one has saved its own."""
        path = self.path / OLDER_STATE
        return torch.load(path, "cpu", weights_only=True) if path.is_file() and not self.state.step else None

    def _discard_state(self) -> None:
        (self.path / OLDER_STATE).unlink(missing_ok=True)
        self.state.discard()

    def _stage(self, name: str) -> Path:
        shutil.rmtree(self._staging, ignore_errors=True)
        self._staging.mkdir(parents=True)
        return self._staging / name

    def _publish(self) -> None:
        # task.json marks a usable checkpoint, so it comes last.
        for file in sorted(self._staging.iterdir(), key=lambda file: file.name == FILE):
            os.replace(file, self.path / file.name)
        self._staging.rmdir()
