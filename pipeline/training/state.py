"""The state that a run resumes from."""

import json
import shutil
from pathlib import Path
from typing import Any

from accelerate import Accelerator

NOTES = "run.json"
#: Another release or other options could give other words, and so another run.
KEPT_AS_PARSED = "The run goes on with its documents as they were parsed when it began."


class SavedState:
    """`step-N` appears in the folder only when it is complete, so a run may be killed at any moment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @property
    def step(self) -> int:
        """The optimiser steps done; 0 if nothing is saved."""
        return max((int(path.name.removeprefix("step-")) for path in self.folder.glob("step-*")), default=0)

    def notes(self) -> dict[str, Any]:
        """What the caller saved beside the weights."""
        return json.loads((self._latest / NOTES).read_bytes()) if self.step else {}

    def load(self, accelerator: Accelerator) -> None:
        accelerator.load_state(str(self._latest))

    def save(self, accelerator: Accelerator, step: int, notes: dict[str, Any]) -> None:
        unfinished = self.folder / "unfinished"
        accelerator.save_state(str(unfinished))
        accelerator.wait_for_everyone()
        if accelerator.is_main_process:
            (unfinished / NOTES).write_text(json.dumps(notes, indent=2), encoding="utf-8")
            older = list(self.folder.glob("step-*"))
            unfinished.rename(self.folder / f"step-{step}")
            for state in older:
                shutil.rmtree(state)
        accelerator.wait_for_everyone()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def _latest(self) -> Path:
        return self.folder / f"step-{self.step}"
