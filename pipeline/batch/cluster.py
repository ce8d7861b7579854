"""Runs the work on Ray. Each task and model actor watches a worker process of its own, as a local run does.

So a file that hangs or crashes is handled on its node, and what Ray itself retries is the loss of a node.
"""

import logging
import pickle
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from .engines import Engine
from .errors import BatchError, EngineNeeded, FileError
from .inputs import Input
from .job import Job, cores
from .local import ModelWorker
from .locations import is_url
from .loopback import loopback_only, starting_here
from .parsers import ParsingWorker
from .steps import Compute
from .work import Result, Task

#: Lost nodes that one file may outlive.
RETRIES = 8
POLL_SECONDS = 0.5

_parsers: dict[bytes, ParsingWorker] = {}  # in a Ray worker, kept from one task to the next


class _Model:
    def __init__(self, job: bytes) -> None:
        self.worker = ModelWorker(pickle.loads(job))

    def infer(self, name: str, source: bytes, result: Result) -> Result | Exception:
        return _caught(self.worker.infer, name, source, result)


def _compute(job: bytes, model: Any, name: str, source: Path | bytes, engine: Engine | None) -> Result:
    if job not in _parsers:
        while _parsers:
            _parsers.popitem()[1].stop()
        _parsers[job] = ParsingWorker(pickle.loads(job))
    result = _parsers[job].parse(Task(name, source, engine))
    # While it waits here, Ray lends this task's core to another.
    return _fetch(model.infer.remote(name, source, result), threading.Event()) if model else result


def _caught(function: Callable[..., Any], *arguments: Any) -> Any:
    """Our errors travel as values: raised, they would arrive wrapped in Ray's traceback."""
    try:
        return function(*arguments)
    except (FileError, BatchError, EngineNeeded) as error:
        return error


def _fetch(reference: Any, cancelled: threading.Event) -> Any:
    while not ray.wait([reference], timeout=POLL_SECONDS)[0]:
        if cancelled.is_set():
            ray.cancel(reference)
            raise BatchError("the run was stopped")
    try:
        value = ray.get(reference)
    except RayTaskError as error:
        raise BatchError(f"a Ray node cannot run the job: {error.cause!r}") from error
    except RayError as error:
        raise FileError(f"lost on the cluster: {str(error).splitlines()[0]}") from error
    if isinstance(value, Exception):
        raise value
    return value


def _nodes_can_reach(location: str) -> bool:
    return is_url(location) and not location.startswith("memory://")


def _connect(address: str | None, cpus: int, home: Path) -> None:
    quiet: dict[str, Any] = {"logging_level": logging.ERROR}
    try:
        if address is None:
            with starting_here(home) as options:
                ray.init("local", num_cpus=cpus, **options, **quiet)
        elif address.rpartition(":")[0] in ("127.0.0.1", "localhost", "[::1]"):
            with loopback_only():  # or Ray would look for the cluster at this machine's outward address
                ray.init(address, **quiet)
        else:
            ray.init(address, **quiet)
    except (ConnectionError, ValueError, RayError) as error:
        raise BatchError(f"cannot {f'reach Ray at {address}' if address else 'start Ray'}: {error}") from error


class RayExecutor:
    def __init__(self, job: Job, workers: int | None, files: int, address: str | None, output: str) -> None:
        self.owns_session, self.home = not ray.is_initialized(), TemporaryDirectory(prefix="ernie-layout-")
        if self.owns_session:
            _connect(address, min(workers or cores(), files), Path(self.home.name))
        resources = ray.cluster_resources()
        self.job = pickle.dumps(job.with_threads(1))
        self.output = output
        self.task = ray.remote(num_cpus=1, max_retries=RETRIES)(_caught)
        #: Each model actor, with the files that are on their way to it.
        self.models: dict[Any, int] = {}
        if job.stage:
            gpus = 0 if job.stage.device == "cpu" else int(resources.get("GPU", 0))
            nodes = sum(1 for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU"))
            actor: Any = ray.remote(
                num_cpus=0,
                num_gpus=min(gpus, 1),
                max_restarts=-1,
                max_task_retries=RETRIES,
                scheduling_strategy="SPREAD",
            )(_Model)
            self.models = {actor.remote(self.job): 0 for _ in range(min(gpus or nodes or 1, files))}
        cpus = max(1, int(resources.get("CPU", 0)))
        # On a cluster that others use, or that grows on demand, `workers` is how many cores to ask for.
        self.window = (workers if workers and workers != cpus else 2 * cpus) + len(self.models)
        self.lock = threading.Lock()
        self.cancelled = threading.Event()

    def place(self, function: Callable[[Compute, Input], Any], item: Input) -> Any:
        with self.lock:
            model = min(self.models, key=self.models.__getitem__, default=None)
            if model is not None:
                self.models[model] += 1
        try:
            compute = partial(_compute, self.job, model)
            if _nodes_can_reach(item.location) and _nodes_can_reach(self.output):
                try:
                    return self._run(function, compute, item)
                except FileError as error:  # `function` knows how to report it
                    return function(compute, item._replace(problem=str(error)))
            return function(partial(self._relay, compute), item)
        finally:
            with self.lock:
                if model is not None:
                    self.models[model] -= 1

    def _relay(self, compute: Compute, name: str, source: Path | bytes, engine: Engine | None) -> Result:
        """Nodes share no disk with this machine, so a file's bytes go out and its outputs come back."""
        return self._run(compute, name, source.read_bytes() if isinstance(source, Path) else source, engine)

    def _run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return _fetch(self.task.remote(function, *arguments), self.cancelled)

    def cancel(self) -> None:
        self.cancelled.set()

    def close(self) -> None:
        for model in self.models:
            ray.kill(model)
        if self.owns_session:
            ray.shutdown()
        self.home.cleanup()
