"""The batch's workers, kept running for callers that bring one file at a time."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from .engines import Engine, EngineChoice
from .errors import BatchError
from .job import Job, cores
from .local import ModelWorker
from .parsers import Parsers, ParsingWorker
from .work import Result, Task
from .worker import Worker


class WarmWorkers:
    """Safe from any thread. `job.stage` is the model that `infer` runs, which is loaded when it is first needed."""

    def __init__(self, job: Job, workers: int | None) -> None:
        self.count = workers or cores()
        threaded = job.with_threads(max(1, cores() // self.count))
        self.job, self._choice = replace(threaded, stage=None), EngineChoice(job.settings)
        self._all = [ParsingWorker(self.job) for _ in range(self.count)]
        self._parsers, self._model, self._model_lock = Parsers(self._all), ModelWorker(threaded), threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in *self._all, self._model:
            worker.close()
        self._parsers.stop(self._model)

    def start(self) -> None:
        """Before the first file, which would otherwise wait for it."""
        with ThreadPoolExecutor(self.count) as threads:
            list(threads.map(Worker.start, self._all))

    def parse(
        self, name: str, source: Path | bytes, watch: Callable[[Worker | None], None] = lambda _: None, **changes: Any
    ) -> Result:
        """`changes` are to the job, for this file. `watch` is told the worker that has it. Raises FileError."""
        job = replace(self.job, **changes)

        def attempt(engine: Engine | None) -> Result:
            task = Task(name, source, engine, job)
            with self._parsers.lend(task.needs_models) as parser:
                watch(parser)
                try:
                    return parser.parse(task)
                finally:
                    watch(None)

        return self._choice.where_needed(attempt)

    def infer(self, name: str, source: Path | bytes, parsed: Result) -> Result:
        with self._model_lock:
            try:
                return self._model.infer(name, source, parsed)
            except BatchError:
                self._model.failure = None  # the hub may be back for the next caller
                raise
