"""The parsed documents of files and folders, handed to the caller and not written anywhere."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .engines import Engine, EngineChoice
from .errors import FileError
from .executor import running
from .inputs import Input, discover
from .job import Job
from .local import LocalExecutor
from .locations import Location
from .report import Record, Summary, tally
from .stage import Parsed, Stage
from .steps import Compute, failure, fetch, success


class _HandBack(Stage):
    """Makes the parsing workers send their documents on."""

    suffixes = ()

    def fingerprint(self) -> str:
        return ""

    def load(self) -> None:
        pass

    def run(self, parsed: Parsed, prepared: Any) -> Mapping[str, bytes]:
        return {}


class Documents:
    """Iterates over the files that could be parsed, in order of name. `summary` tells of the others too."""

    def __init__(
        self, items: list[Input], passed_over: list[str], job: Job, workers: int | None, progress: bool
    ) -> None:
        self._items, self._job, self._workers, self._progress = items, job, workers, progress
        self.summary = Summary(passed_over_files=passed_over)

    def __len__(self) -> int:
        """How many files there are, counting those that will fail."""
        return len(self._items)

    def __iter__(self) -> Iterator[Parsed]:
        self.summary.records.clear()
        executor = LocalExecutor(self._job, self._workers, len(self), infer=False)
        with (
            running(executor, self._parse, self._items, EngineChoice(self._job.settings), in_order=True) as results,
            tally(self.summary, len(self), self._progress) as count,
        ):
            for record, source, handover in results:
                count(record)
                if handover:
                    yield Parsed(record.file, source, pickle.loads(handover)[0], self._job.settings)

    def _parse(self, engine: Engine | None, compute: Compute, item: Input) -> tuple[Record, Path | bytes, bytes | None]:
        try:
            source = fetch(item, self._job.settings.limits.file_bytes)
            result = compute(item.name, source, engine)
        except (FileError, OSError) as error:
            return failure(item, error), b"", None
        return success(item, result), source, result.handover


def parse_documents(
    inputs: Location | Iterable[Location], *, workers: int | None = None, progress: bool = False, **options: Any
) -> Documents:
    """Parse in isolated worker processes, a few files ahead of the caller. `options` are those of `run_batch`."""
    job = Job.from_options(stage=_HandBack(), **options)
    return Documents(*discover(inputs), job, workers, progress)
