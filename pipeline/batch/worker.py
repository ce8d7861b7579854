"""A process that does one piece of work at a time, and is killed and replaced when it hangs, crashes or swells.

Each worker is a Pebble pool of its own. Workers of one pool share a locked pipe, which a crash can leave locked.
"""

import multiprocessing.context
import os
import pickle
import signal
import sys
import threading
import time
import types
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from . import child
from .errors import BatchError, EngineNeeded, FileError, Step
from .job import MEGABYTE

POLL_SECONDS = 0.1
_starting = threading.Lock()


class Bounds(NamedTuple):
    """Seconds for the whole call, seconds without a sign of progress on a page, and bytes of memory."""

    timeout: float | None = None
    stall: float | None = None
    memory: float | None = None
    #: Is called a few times a second meanwhile. If it raises, the process is stopped.
    on_poll: Callable[[], None] = lambda: None


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """For the processes that start in this block."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            os.environ.pop(name) if value is None else os.environ.update({name: value})


class _Process(multiprocessing.context.SpawnProcess):
    """Spawned, not forked: the caller may have threads, torch, or pdfium's lock in hand."""

    environment: Mapping[str, str]
    needs_main: bool

    def start(self) -> None:
        # multiprocessing has no arguments for these two. Running the caller's script again in each worker would
        # cost its imports, and would start another batch if it has no `if __name__ == "__main__"`.
        with _starting, environment(self.environment):
            main = sys.modules["__main__"]
            if not self.needs_main:
                sys.modules["__main__"] = types.ModuleType("__main__")
            try:
                super().start()
            finally:
                sys.modules["__main__"] = main


class _Context(multiprocessing.context.SpawnContext):
    """Lets Pebble start one process and no replacement, which would not have been set up."""

    def __init__(self, environment: Mapping[str, str], needs_main: bool) -> None:
        self.environment, self.needs_main = environment, needs_main
        self.process: _Process | None = None

    def Process(self, **arguments: Any) -> _Process:  # type: ignore[override]
        if self.process is not None:
            raise OSError("the worker has ended")
        self.process = _Process(**arguments)
        self.process.environment, self.process.needs_main = self.environment, self.needs_main
        return self.process


class Crash(FileError):
    """The process was lost, perhaps through no fault of the file."""


class Worker:
    """Calls what `factory()` returns, in a process that starts at the first call. For one thread at a time."""

    def __init__(self, factory: Callable[[], Callable[..., Any]], environment: Mapping[str, str]) -> None:
        self.factory = pickle.dumps(factory)
        self.environment = environment
        self.closed = False
        self.pool: Any = None
        self.process: _Process | None = None

    def call(self, bounds: Bounds, *arguments: Any) -> Any:
        try:
            return self._attempt(bounds, arguments)
        except Crash:
            # An earlier file may have left the process damaged or swollen, or something else may have killed it.
            # A file is blamed only for what it does to a new process.
            return self._attempt(bounds, arguments)

    def start(self) -> None:
        if self.pool is None:
            with suppress(Crash):
                return self._launch()
            try:
                self._launch()
            except Crash as error:  # no file has been near it
                raise BatchError(f"cannot start: {error}") from error

    def _launch(self) -> None:
        import pebble

        self._check_open()
        # A process that is killed cannot remove its temporary files, which may be copies of a document.
        self.scratch = TemporaryDirectory(prefix="ernie-layout-", ignore_cleanup_errors=True)
        context = _Context({**self.environment, "TMPDIR": self.scratch.name}, b"__main__" in self.factory)
        self.progress = context.RawArray("q", 6)
        self.pool = pebble.ProcessPool(1, initializer=child.begin, initargs=(self.progress,), context=context)
        try:
            future = self.pool.schedule(child.set_up, (self.factory,))
            self.process = context.process
            self._watch(future, Bounds())
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        """End the process. The next call starts another."""
        pool, self.pool = self.pool, None
        if self.process is not None and self.process.is_alive():
            child.kill_tree(self.process.pid)
        if pool is not None:
            pool.stop()
            pool.join()
            self.scratch.cleanup()

    def close(self) -> None:
        """Make the call in progress, and all later ones, raise BatchError. Safe from any thread."""
        self.closed = True

    def pages_read(self) -> tuple[int, int]:
        """Of how many, in the call in progress. Safe from any thread."""
        return (self.progress[4], self.progress[5]) if self.pool else (0, 0)

    def _check_open(self) -> None:
        if self.closed:
            raise BatchError("the run was stopped")

    def _attempt(self, bounds: Bounds, arguments: tuple[Any, ...]) -> Any:
        self._check_open()
        self.start()
        self.progress[:] = 0, 1, 0, 0, 0, 0
        if not self.pool.active:
            self.stop()
            raise Crash("the worker ended while idle")
        return self._watch(self.pool.schedule(child.call, arguments), bounds)

    def _watch(self, future: "Future[Any]", bounds: Bounds) -> Any:
        try:
            self._wait(future, bounds)
        except BaseException:
            self.stop()
            raise
        error = future.exception()
        if error is None:
            return future.result()
        if isinstance(error, FileError | BatchError | EngineNeeded):
            raise error
        self.stop()
        raise Crash(self._ending(error), self._step())

    def _step(self) -> Step:
        return Step(self.progress[2], bool(self.progress[3]))

    def _wait(self, future: "Future[Any]", bounds: Bounds) -> None:
        steps, now, progressed, clock = 0, 0.0, 0.0, time.monotonic()
        while not wait([future], POLL_SECONDS).done:
            self._check_open()
            bounds.on_poll()
            assert self.process is not None
            # A long gap means that the whole run was suspended, which is not the file's fault.
            gap = time.monotonic() - clock
            now, clock = now + min(gap, 1.0), clock + gap
            if self.progress[0] != steps:
                steps, progressed = self.progress[0], now
            pages, step = self.progress[1], self._step()
            if not self.process.is_alive():
                raise Crash(self._ending(None), step)
            if bounds.timeout and now > bounds.timeout:
                raise FileError(f"timed out after {bounds.timeout:g} s (--timeout)")
            if bounds.stall and now - progressed > bounds.stall * pages:
                raise FileError(f"timed out after {bounds.stall:g} s without progress (--page-timeout)", step)
            if bounds.memory and child.memory_in_use(self.process.pid) > bounds.memory:
                raise Crash(f"out of memory: past {bounds.memory / MEGABYTE:,.0f} MB (--max-memory-mb)", step)

    def _ending(self, error: BaseException | None) -> str:
        from pebble import ProcessExpired

        if not isinstance(error, ProcessExpired | BrokenExecutor | None):
            return child.describe(error)
        code = self.process.exitcode if self.process else None
        with suppress(ValueError, TypeError):
            name = signal.Signals(-code).name  # type: ignore[operator]
            return f"the worker crashed ({name}{', as when the machine is out of memory' * (name == 'SIGKILL')})"
        return f"the worker crashed (exit status {code})"
