"""What a run leaves in its folder while it trains: the log, and the state to resume from."""

import json
import shutil
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from ..batch import InputError

FORMAT_VERSION = 1
LOG = "log.jsonl"


class RunFolder:
    """`state/step-N` appears only when it is complete, so a run may be killed at any moment."""

    def __init__(self, folder: Path, accelerator: Accelerator, identity: dict[str, Any]) -> None:
        """`identity` is all that must be the same for a run to continue another."""
        self.folder, self.states, self.accelerator = folder, folder / "state", accelerator
        self.identity = json.loads(json.dumps({"format_version": FORMAT_VERSION, **identity}))
        #: Optimiser steps done before this process started.
        self.step = max((int(path.name.removeprefix("step-")) for path in self.states.glob("step-*")), default=0)
        if self.step:
            self._check_same_run()
        elif (folder / "config.json").exists():
            raise InputError(f"{folder} already holds a model: choose another folder")

    def restore(self) -> None:
        if self.step:
            self.accelerator.load_state(str(self._state(self.step)))
        if self.accelerator.is_main_process:
            log = self.folder / LOG
            # What was logged after the last save is about to be logged again. The last piece may be cut short.
            lines = log.read_text(encoding="utf-8").split("\n")[:-1] if self.step and log.exists() else []
            log.write_text("".join(f"{line}\n" for line in lines if json.loads(line)["step"] <= self.step), "utf-8")

    def save(self, step: int) -> None:
        unfinished = self.states / "unfinished"
        self.accelerator.save_state(str(unfinished))
        self.accelerator.wait_for_everyone()
        if self.accelerator.is_main_process:
            (unfinished / "run.json").write_text(json.dumps(self.identity, indent=2), encoding="utf-8")
            older = list(self.states.glob("step-*"))
            unfinished.rename(self._state(step))
            for state in older:
                shutil.rmtree(state)
        self.accelerator.wait_for_everyone()

    def log(self, entry: dict[str, Any]) -> None:
        if self.accelerator.is_main_process:
            with (self.folder / LOG).open("a", encoding="utf-8") as log:
                log.write(json.dumps(entry) + "\n")

    def _state(self, step: int) -> Path:
        return self.states / f"step-{step}"

    def _check_same_run(self) -> None:
        stored = json.loads((self._state(self.step) / "run.json").read_bytes())
        changes = [
            f"{key} was {stored.get(key)!r} and is {value!r}"
            for key, value in self.identity.items()
            if stored.get(key) != value
        ]
        if changes:
            raise InputError(
                f"{self.folder} holds a different run ({'; '.join(changes)}). "
                "Choose another folder; --model starts from a finished run's weights."
            )
