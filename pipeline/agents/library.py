"""The documents under one folder, parsed when they are first asked for."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ernie_layout.parser import Document

from ..batch.errors import FileError
from ..batch.inputs import SUFFIXES, Input
from ..batch.job import page_numbers
from ..batch.steps import fetch, problem_of
from ..batch.warm import WarmWorkers
from ..batch.work import Result
from ..tasks import prediction
from ..tasks.spec import Field
from ..tasks.stage import AskStage

#: Parsed documents that stay in memory.
KEPT = 64


class Read(NamedTuple):
    document: Document
    #: What was not read.
    problem: str | None


class Library:
    """Raises FileError or ValueError, with words for the agent. No message tells what lies outside the root."""

    def __init__(self, root: Path, workers: WarmWorkers) -> None:
        self.root, self.workers = root, workers
        self._parsed = lru_cache(KEPT)(self._parse)

    def names(self, path: str) -> list[str]:
        """The documents that a file or a folder stands for."""
        place = self._resolved(path)
        return (
            [path] if place.is_file() else sorted(file.relative_to(self.root).as_posix() for file in self._walk(place))
        )

    def read(self, path: str, pages: str | None = None) -> Read:
        status = (file := self._file(path)).stat()
        return self._parsed(file, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns), pages)

    def ask(self, path: str, fields: Mapping[str, Field], locale: str | None) -> bytes:
        file = self._file(path)
        content, parsed = self._run(file, stage=AskStage(dict(fields), locale))
        return self.workers.infer(file.name, content, parsed).outputs[prediction.SUFFIX]

    def _parse(self, file: Path, version: tuple[int, ...], pages: str | None) -> Read:
        settings = replace(self.workers.job.settings, pages=page_numbers(pages) if pages else None)
        result = self._run(file, settings=settings, formats=("json",))[1]
        return Read(Document.from_json(result.outputs[".json"]), problem_of(result))

    def _run(self, file: Path, **changes: Any) -> tuple[bytes, Result]:
        """A worker gets the bytes and no path, so it reads nothing that lies beside the file."""
        fetch(Input(file.name, str(file), file.stat().st_size), self.workers.job.settings.limits.file_bytes)
        content = file.read_bytes()
        return content, self.workers.parse(file.name, content, **changes)

    def _file(self, path: str) -> Path:
        if not (file := self._resolved(path)).is_file():
            raise FileError("this is no file; list_documents names them")
        return file

    def _resolved(self, path: str) -> Path:
        place = Path(os.path.realpath(self.root / path))
        if not place.is_relative_to(self.root):
            raise FileError("this is outside the folder that may be read")
        if not place.exists():
            raise FileError("no such file or folder; list_documents names them")
        return place

    def _walk(self, top: Path) -> Iterator[Path]:
        """A link to a folder is not followed: what it holds is outside the root, or is found anyway."""
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for file in (Path(folder, name) for name in names if not name.startswith((".", "~$"))):
                is_inside = Path(os.path.realpath(file)).is_relative_to(self.root)
                if file.suffix.lower() in SUFFIXES and is_inside and file.is_file():
                    yield file
