"""What a run leaves in its folder while it trains: the log, and the state to resume from."""

import json
from pathlib import Path
from typing import Any

from ..batch import InputError
from ..training.state import SavedState

FORMAT_VERSION = 1
LOG = "log.jsonl"


class RunFolder:
    def __init__(self, folder: Path, identity: dict[str, Any], writes: bool) -> None:
        """`identity` is all that must be the same for a run to continue another. One process `writes` the log."""
        self.folder, self.state, self._writes = folder, SavedState(folder / "state"), writes
        self.identity = json.loads(json.dumps({"format_version": FORMAT_VERSION, **identity}))
        if self.state.step:
            self._check_same_run()
        elif (folder / "config.json").exists():
            raise InputError(f"{folder} already holds a model: choose another folder")

    def rewind_log(self) -> None:
        """What was logged after the last save is about to be logged again. The last line may be cut short."""
        if self._writes:
            log, step = self.folder / LOG, self.state.step
            lines = log.read_text(encoding="utf-8").split("\n")[:-1] if step and log.exists() else []
            log.write_text("".join(f"{line}\n" for line in lines if json.loads(line)["step"] <= step), "utf-8")

    def log(self, entry: dict[str, Any]) -> None:
        if self._writes:
            with (self.folder / LOG).open("a", encoding="utf-8") as log:
                log.write(json.dumps(entry) + "\n")

    def _check_same_run(self) -> None:
        stored = {"start": self.identity["start"]} | self.state.notes()  # release 0.1 did not note it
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
