"""The parsing processes of one machine, and which of them gets a file or helps with one."""

import shutil
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import BatchError, FileError, Step
from .inputs import PAGE_SUFFIXES
from .job import MEGABYTE, Job
from .shared_pages import SharedPages
from .work import Parsing, Result, Task
from .worker import POLL_SECONDS, Bounds, Crash, Worker

#: Each page that costs a worker means reading the file again. After so many, the fault is taken to be the file's.
#: Pages whose layout takes too long do not count: the file was read, so its words can be had.
MOST_LOST_PAGES = 3
#: Files after which a parsing process is replaced, since native libraries leak.
FILES_PER_PROCESS = 1000
#: About as long as PaddleOCR takes to load. Once files have waited so long in all, another worker loads it too.
LOAD_SECONDS = 5.0
#: Another worker helps with a file if each has about so long still to read.
WORTH_HELP = 1.0


class ParsingWorker(Worker):
    def __init__(self, job: Job) -> None:
        threads = str(job.settings.threads)
        super().__init__(
            partial(Parsing, job), {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": threads, "MKL_NUM_THREADS": threads}
        )
        self.job = job
        self.files = 0

    def bounds(self, on_poll: Callable[[], None]) -> Bounds:
        job = self.job
        memory = job.max_memory_mb * MEGABYTE if job.max_memory_mb else _machine_memory() / 2
        return Bounds(job.timeout, job.page_timeout, memory, on_poll)

    def parse(self, task: Task, on_poll: Callable[[], None] = lambda: None) -> Result:
        self.files += 1
        if self.files % FILES_PER_PROCESS == 0:
            self.stop()
        self.start()
        start = time.monotonic()
        lost: dict[Step, str] = {}
        counted = 0
        while True:
            try:
                result = self.call(self.bounds(on_poll), Parsing.parse, task, lost)
            except FileError as error:
                step = error.lost_at or Step(0, False)
                counted += isinstance(error, Crash) or not step.is_layout
                if not step.page or step in lost or counted > MOST_LOST_PAGES:
                    error.seconds = time.monotonic() - start
                    raise
                lost[step] = str(error)
            else:
                return result._replace(seconds=time.monotonic() - start)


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
        self.workers, self._idle, self._with_models = workers, list(workers), set[ParsingWorker]()
        self._waiting_for_models, self._waited, self._changed = 0, 0.0, threading.Condition()

    def parse(self, task: Task) -> Result:
        """With the help of any workers that have nothing else to do."""
        with self.lend(task.needs_models) as parser:
            settings = parser.job.settings
            # A network already runs on all of this worker's cores. An office file would be converted twice.
            has_threads = (task.needs_models or settings.layout is not None) and (settings.threads or 1) > 1
            if len(self.workers) == 1 or has_threads or not task.name.lower().endswith(PAGE_SUFFIXES):
                return parser.parse(task)
            with self._helping(parser, task) as (shared_task, recruit):
                return parser.parse(shared_task, recruit)

    @contextmanager
    def _helping(self, parser: ParsingWorker, task: Task) -> Iterator[tuple[Task, Callable[[], None]]]:
        with self._changed:
            folder = Path(self._folder.name, uuid.uuid4().hex)
        task, start = task._replace(shared=SharedPages(folder)), None
        helpers, is_over = list[threading.Thread](), threading.Event()
        least = LOAD_SECONDS if task.needs_models else WORTH_HELP

        def recruit() -> None:
            nonlocal start
            start, (read, total) = start or time.monotonic() - POLL_SECONDS, parser.pages_read()
            left = (time.monotonic() - start) / (read + 1) * (total - read - 1)
            if len(helpers) + 1 < min(len(self.workers), left / least, total - read) and (spare := self._take_spare()):
                folder.mkdir(exist_ok=True)
                helpers.append(threading.Thread(target=self._help, args=(spare, task, is_over)))
                helpers[-1].start()

        try:
            yield task, recruit
        finally:
            is_over.set()
            for helper in helpers:
                helper.join()
            if helpers:
                shutil.rmtree(folder, ignore_errors=True)

    def _help(self, helper: ParsingWorker, task: Task, is_over: threading.Event) -> None:
        def check() -> None:
            if is_over.is_set():
                raise BatchError("the file is finished")

        try:
            with suppress(BatchError, FileError):  # the file's own worker meets the same fault, and reports it
                helper.call(helper.bounds(check)._replace(stall=None), Parsing.help, task)
        finally:
            self._give_back(helper)

    @cached_property
    def _folder(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="ernie-layout-")

    def _take_spare(self) -> ParsingWorker | None:
        with self._changed:
            return self._idle.pop() if self._idle and not self._waiting_for_models else None

    def _give_back(self, parser: ParsingWorker) -> None:
        with self._changed:
            self._idle.append(parser)
            self._changed.notify_all()

    def stop(self, *others: Worker) -> None:
        """For good, with these workers too."""
        workers = [*self.workers, *others]
        with ThreadPoolExecutor(len(workers)) as threads:  # a pool takes a moment to wind down
            list(threads.map(Worker.stop, workers))
        if "_folder" in vars(self):
            self._folder.cleanup()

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
            self._give_back(parser)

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
