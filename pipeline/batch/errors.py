"""What a batch raises. A fault in one file is never raised: it goes into the report."""

from typing import NamedTuple


class Step(NamedTuple):
    """What a worker is doing: reading a page or laying it out. Page 0 stands for the file as a whole."""

    page: int
    is_layout: bool


class InputError(ValueError):
    """The inputs or options are wrong, and nothing was started."""


class BatchError(Exception):
    """The run cannot go on: the disk is full, another run holds the folder, the model does not load."""


class FileError(Exception):
    """One file failed, for the reason in the message. `lost_at` is the step that cost a worker its life."""

    def __init__(self, cause: str, lost_at: Step | None = None) -> None:
        super().__init__(cause)
        self.lost_at = lost_at
        self.seconds = 0.0


class EngineNeeded(Exception):
    """A file has a page for OCR, and the worker was not told which engine the run has."""
