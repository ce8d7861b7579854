"""Runs the work on this machine. A Ray node runs its share through the same workers."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from .engines import Engine
from .errors import BatchError
from .job import Job, cores
from .parsers import Parsers, ParsingWorker
from .work import Inference, Result, Task
from .worker import Bounds, Worker


class ModelWorker(Worker):
    def __init__(self, job: Job) -> None:
        super().__init__(partial(Inference, job), {})
        self.job = job
        self.failure: BatchError | None = None

    def start(self) -> None:
        if self.failure:
            raise self.failure
        try:
            super().start()
        except BatchError as error:
            self.failure = BatchError(f"the model does not load: {str(error).removeprefix('cannot start: ')}")
            raise self.failure from error

    def infer(self, name: str, source: Path | bytes, result: Result) -> Result:
        job = self.job
        self.start()
        start = time.monotonic()
        bounds = Bounds(job.timeout, job.page_timeout and job.page_timeout * result.pages)
        outputs = self.call(bounds, name, source, result.handover)
        seconds = result.seconds + time.monotonic() - start
        return result._replace(outputs=result.outputs | outputs, handover=None, seconds=seconds)


class LocalExecutor:
    """Parsing processes that feed one model process. None starts until a file needs it."""

    def __init__(self, job: Job, workers: int | None, files: int, infer: bool = True) -> None:
        at_once = min(count := workers or cores(), files)
        self.job = job = job.with_threads(max(1, cores() // at_once))
        self.parsers = Parsers([ParsingWorker(job) for _ in range(count)])
        self.model = ModelWorker(job) if job.stage and infer else None
        self.model_thread = ThreadPoolExecutor(1)
        #: Files in hand at once. Twice the workers keeps them busy while other files are read and written.
        self.window = 2 * at_once + bool(self.model)

    def compute(self, name: str, source: Path | bytes, engine: Engine | None) -> Result:
        if self.model:
            self.model_thread.submit(self.model.start)  # loads while the first file is parsed
        result = self.parsers.parse(Task(name, source, engine))
        return self.model_thread.submit(self.model.infer, name, source, result).result() if self.model else result

    def place(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(self.compute, *arguments)

    def cancel(self) -> None:
        for worker in filter(None, [*self.parsers.workers, self.model]):
            worker.close()

    def close(self) -> None:
        self.cancel()
        self.model_thread.shutdown()
        self.parsers.stop(*filter(None, [self.model]))
