"""Runs the work on this machine. A Ray node runs its share through the same two classes."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

from .engines import Engine
from .errors import BatchError, FileError, Step
from .job import MEGABYTE, Job, cores
from .work import Inference, Parsing, Result
from .worker import Bounds, Crash, Worker

#: Each page that costs a worker means reading the file again. After so many, the fault is taken to be the file's.
#: Pages whose layout takes too long do not count: the file was read, so its words can be had.
MOST_LOST_PAGES = 3
#: Files after which a parsing process is replaced, since native libraries leak.
FILES_PER_PROCESS = 1000
#: About as long as PaddleOCR takes to load. Once files have waited so long in all, another worker loads it too.
LOAD_SECONDS = 5.0


class ParsingWorker(Worker):
    def __init__(self, job: Job) -> None:
        threads = str(job.settings.threads)
        super().__init__(
            partial(Parsing, job), {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": threads, "MKL_NUM_THREADS": threads}
        )
        self.job = job
        self.files = 0

    def parse(self, name: str, source: Path | bytes, engine: Engine | None, own: Job | None = None) -> Result:
        """`own` replaces the worker's job, for this file."""
        self.files += 1
        if self.files % FILES_PER_PROCESS == 0:
            self.stop()
        job = self.job
        memory = job.max_memory_mb * MEGABYTE if job.max_memory_mb else _machine_memory() / 2
        self.start()
        start = time.monotonic()
        lost: dict[Step, str] = {}
        counted = 0
        while True:
            try:
                result = self.call(Bounds(job.timeout, job.page_timeout, memory), name, source, engine, lost, own)
            except FileError as error:
                step = error.lost_at or Step(0, False)
                counted += isinstance(error, Crash) or not step.is_layout
                if not step.page or step in lost or counted > MOST_LOST_PAGES:
                    error.seconds = time.monotonic() - start
                    raise
                lost[step] = str(error)
            else:
                return result._replace(seconds=time.monotonic() - start)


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


@cache
def _machine_memory() -> int:
    import psutil

    memory = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # a container's share, which reads "max" if it has none
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory


class Parsers:
    """Lends out the parsing workers, so that few of them have to load PaddleOCR."""

    def __init__(self, workers: list[ParsingWorker]) -> None:
        self._idle, self._with_models = list(workers), set[ParsingWorker]()
        self._waiting_for_models, self._waited, self._changed = 0, 0.0, threading.Condition()

    @contextmanager
    def lend(self, needs_models: bool) -> Iterator[ParsingWorker]:
        with self._changed:
            if needs_models and self._with_models:
                self._wait_for_models()
            free = self._changed.wait_for(lambda: self._free(needs_models))
            parser = max(reversed(free), key=lambda own: (own in self._with_models) == needs_models)
            self._idle.remove(parser)
            if needs_models and parser not in self._with_models:
                self._with_models.add(parser)
                self._waited = 0.0
        try:
            yield parser
        finally:
            with self._changed:
                self._idle.append(parser)
                self._changed.notify_all()

    def _wait_for_models(self) -> None:
        start = time.monotonic()
        self._waiting_for_models += 1
        self._changed.wait_for(lambda: self._with_models.intersection(self._idle), LOAD_SECONDS - self._waited)
        self._waiting_for_models -= 1
        self._changed.notify_all()
        self._waited += time.monotonic() - start

    def _free(self, needs_models: bool) -> list[ParsingWorker]:
        reserved = self._with_models if self._waiting_for_models and not needs_models else ()
        return [parser for parser in self._idle if parser not in reserved]


class LocalExecutor:
    """Parsing processes that feed one model process. None starts until a file needs it."""

    def __init__(self, job: Job, workers: int | None, files: int, infer: bool = True) -> None:
        count = min(workers or cores(), files)
        self.job = job = job.with_threads(max(1, cores() // count))
        parsers = [ParsingWorker(job) for _ in range(count)]
        self.parsers, self.workers = Parsers(parsers), list[Worker](parsers)
        self.model = ModelWorker(job) if job.stage and infer else None
        self.model_thread = ThreadPoolExecutor(1)
        self.workers += [self.model] if self.model else []
        #: Files in hand at once. Twice the workers keeps them busy while other files are read and written.
        self.window = 2 * count + bool(self.model)

    def compute(self, name: str, source: Path | bytes, engine: Engine | None) -> Result:
        if self.model:
            self.model_thread.submit(self.model.start)  # loads while the first file is parsed
        with self.parsers.lend(engine is not None and engine.name == "paddleocr") as parser:
            result = parser.parse(name, source, engine)
        return self.model_thread.submit(self.model.infer, name, source, result).result() if self.model else result

    def place(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return function(self.compute, *arguments)

    def cancel(self) -> None:
        for worker in self.workers:
            worker.close()

    def close(self) -> None:
        self.cancel()
        self.model_thread.shutdown()
        with ThreadPoolExecutor(len(self.workers)) as threads:  # a pool takes a moment to wind down
            list(threads.map(Worker.stop, self.workers))
