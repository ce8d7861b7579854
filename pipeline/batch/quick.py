"""One small PDF in a fork of this process, which saves starting a pool. Whatever goes amiss, a worker tries again."""

import os
import pickle
import select
import signal
import sys
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn

from . import child
from .engines import Engine
from .errors import EngineNeeded
from .inputs import Input
from .job import MEGABYTE, PAGE_TIMEOUT, Job
from .report import Record
from .steps import Delivery
from .work import Parsing, Result, Task

SMALL, MOST_MEMORY = MEGABYTE, 1000 * MEGABYTE
PATIENCE, POLL_SECONDS = 5, 0.5


class _NotQuick(Exception):
    pass


def quick_record(job: Job, delivery: Delivery, items: Sequence[Input]) -> Record | None:
    """None leaves the work to the workers."""
    # A fork is safe only without threads, and native libraries bring their own.
    may_fork = sys.platform == "linux" and threading.active_count() == 1 and "numpy" not in sys.modules
    has_bounds = job.timeout or job.max_memory_mb or job.page_timeout != PAGE_TIMEOUT
    has_models = job.stage or job.settings.layout or not isinstance(job.settings.ocr, str)
    is_small = len(items) == 1 and items[0].size < SMALL and items[0].name.lower().endswith(".pdf")
    if not may_fork or has_bounds or has_models or not is_small:
        return None
    try:
        return delivery(None, partial(_in_a_fork, job), items[0])
    except (_NotQuick, EngineNeeded):
        return None


def _in_a_fork(job: Job, name: str, source: Path | bytes, engine: Engine | None) -> Result:
    start, (reader, writer) = time.monotonic(), os.pipe()
    if not (pid := os.fork()):
        _answer(writer, job, name, source)
    os.close(writer)
    with open(reader, "rb") as pipe:
        try:
            while not select.select([pipe], [], [], POLL_SECONDS)[0]:
                if time.monotonic() - start > PATIENCE or child.memory_in_use(pid) > MOST_MEMORY:
                    raise _NotQuick
            answer = pipe.read()
        except BaseException:
            child.kill_tree(pid)
            raise
        finally:
            status = os.waitpid(pid, 0)[1]
    if status:
        raise _NotQuick
    return pickle.loads(answer)._replace(seconds=time.monotonic() - start)


def _answer(writer: int, job: Job, name: str, source: Path | bytes) -> NoReturn:
    try:
        signal.alarm(2 * PATIENCE)  # ends it even if nobody is left to watch
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        result = Parsing(job).parse(Task(name, source, None), {})
        with open(writer, "wb") as pipe:
            pickle.dump(result, pipe)
        os._exit(0)
    finally:
        os._exit(1)
