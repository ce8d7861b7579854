"""The side of a worker that runs in its own process."""

import ctypes
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ernie_layout.parser import errors

from .errors import BatchError, EngineNeeded, FileError, Step

_progress: Any = [0] * 6  # nobody reads it until `begin` shares one
_work: Callable[..., Any]


def begin(progress: Any) -> None:
    global _progress
    _progress = progress
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for native code that may never return
    if "fork" in multiprocessing.get_all_start_methods():
        # A worker starts no process, and is killed at the end. With "spawn", a library's locks would outlive it.
        multiprocessing.set_start_method("fork", force=True)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    kill_tree(os.getpid())


def set_up(factory: bytes) -> None:
    global _work
    try:
        _work = pickle.loads(factory)()
    except Exception as error:
        raise BatchError(f"cannot start: {describe(error)}") from error


def call(*arguments: Any) -> Any:
    try:
        return _work(*arguments)
    except (MemoryError, FileError, EngineNeeded):
        raise
    except Exception as error:
        raise FileError(describe(error)) from error


def now_at(step: Step, pages: int = 1) -> None:
    """Tell the watching process that a step has begun, and how many pages it is for."""
    _progress[:4] = _progress[0] + 1, pages, *step


def note_pages_read(read: int, total: int) -> None:
    _progress[4:] = read, total


def return_free_memory() -> None:
    """glibc keeps what arrays have freed, and Python's small objects cannot use it."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, BatchError) else errors.describe(error)


def _tree(pid: int | None) -> list[Any]:
    import psutil

    try:
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    except psutil.Error:
        return []


def kill_tree(pid: int | None) -> None:
    """Kill a worker together with the Tesseract, Poppler or LibreOffice that it is waiting for."""
    import psutil

    for process in _tree(pid):
        with suppress(psutil.Error):
            process.kill()


def memory_in_use(pid: int | None) -> int:
    """With the programs that work for it, such as LibreOffice."""
    import psutil

    used = 0
    for process in _tree(pid):
        with suppress(psutil.Error):
            used += process.memory_info().rss
    return used
