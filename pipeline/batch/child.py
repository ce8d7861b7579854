"""The side of a worker that runs in its own process."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ernie_layout.parser import ParseError

from .errors import BatchError, FileError

_page: Any = None
_work: Callable[..., Any]


def begin(page: Any) -> None:
    global _page
    _page = page
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for native code that may never return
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
    except (MemoryError, FileError):
        raise
    except Exception as error:
        raise FileError(describe(error)) from error


def now_at(page: int) -> None:
    """Tell the watching process which page is being read, or 0 for none."""
    _page.value = page


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, ParseError | BatchError) else f"{type(error).__name__}: {error}"


def _tree(pid: int | None) -> list[Any]:
    import psutil

    try:
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    except psutil.Error:
        return []


def kill_tree(pid: int | None) -> None:
    """Kill a worker together with the Tesseract or Poppler that it is waiting for."""
    import psutil

    for process in _tree(pid):
        with suppress(psutil.Error):
            process.kill()


def memory_in_use(pid: int | None) -> int:
    import psutil

    try:
        return psutil.Process(pid).memory_info().rss
    except psutil.Error:
        return 0
