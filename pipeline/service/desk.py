"""The service's work: how much it takes on, doing it in the warm workers, and keeping a job's result for its time."""

import asyncio
import secrets
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..batch.errors import BatchError, FileError
from ..batch.steps import problem_of
from ..batch.warm import WarmWorkers
from ..batch.worker import Worker
from ..tasks import prediction
from ..tasks.spec import Field
from ..tasks.stage import AskStage
from .formats import MEDIA_TYPES, job_for

#: Finished jobs whose results are kept at once.
KEPT_JOBS = 256


class Order(NamedTuple):
    name: str
    content: bytes
    format: str
    pages: Collection[int] | None = None
    password: str | None = None
    #: What to ask, if anything.
    fields: Mapping[str, Field] = {}
    locale: str | None = None


class Answer(NamedTuple):
    content: bytes
    media_type: str
    pages: int
    #: What was not read.
    problem: str | None


class Refusal(Exception):
    def __init__(self, status: int, detail: str) -> None:
        self.status, self.detail = status, detail


@dataclass
class Job:
    #: The worker that has its file now.
    worker: Worker | None = None
    is_started: bool = False
    outcome: Answer | Refusal | None = None
    #: When its result goes, on the monotonic clock.
    expiry: float | None = None
    is_fetched: bool = False

    def watch(self, worker: Worker | None) -> None:
        self.worker, self.is_started = worker, True


class Desk:
    """For the event loop's thread."""

    def __init__(self, workers: WarmWorkers, queue: int, job_seconds: float) -> None:
        self.workers, self.job_seconds = workers, job_seconds
        self.capacity, self.in_hand, self.is_closing = workers.count + queue, 0, False
        self.jobs: dict[str, Job] = {}
        # A thread for each file in hand, so that those which wait for the model hold up no other.
        self._threads, self._tasks = ThreadPoolExecutor(self.capacity), set[asyncio.Task[None]]()

    def admit(self) -> None:
        """To be followed by `release`."""
        if self.is_closing or self.in_hand >= self.capacity:
            raise Refusal(503, "the service is stopping" if self.is_closing else "the queue is full")
        self.in_hand += 1

    def release(self) -> None:
        self.in_hand -= 1

    async def answer(self, order: Order, watch: Callable[[Worker | None], None] = lambda _: None) -> Answer:
        outcome = await asyncio.get_running_loop().run_in_executor(self._threads, self._work, order, watch)
        if isinstance(outcome, Refusal):
            raise outcome
        return outcome

    def submit(self, order: Order) -> str:
        """The job's id. It keeps its request's place in the queue until it has finished."""
        if len(self.jobs) >= self.capacity + KEPT_JOBS:
            raise Refusal(503, "too many jobs are kept; delete some, or wait until they expire")
        self.jobs[key := secrets.token_urlsafe(18)] = job = Job()
        self.in_hand += 1
        self._tasks.add(task := asyncio.create_task(self._run(key, job, order)))
        task.add_done_callback(self._tasks.discard)
        return key

    async def _run(self, key: str, job: Job, order: Order) -> None:
        loop = asyncio.get_running_loop()
        try:
            job.outcome = await loop.run_in_executor(self._threads, self._work, order, job.watch)
        finally:
            job.outcome = job.outcome or Refusal(500, "the job failed")
            job.expiry = time.monotonic() + self.job_seconds
            loop.call_later(self.job_seconds, self.jobs.pop, key, None)
            self.release()

    def _work(self, order: Order, watch: Callable[[Worker | None], None]) -> Answer | Refusal:
        """A refusal is returned, since a traceback would keep the document."""
        workers, own = self.workers, self.workers.job.settings
        settings = replace(own, pages=order.pages, password=order.password or own.password)
        try:
            predicted = None
            if order.fields:
                stage = AskStage(dict(order.fields), order.locale)
                result = workers.parse(order.name, order.content, watch, settings=settings, stage=stage)
                predicted = workers.infer(order.name, order.content, result).outputs[prediction.SUFFIX]
            if predicted and order.format == "json":
                content = predicted
            else:
                result = workers.parse(
                    order.name, order.content, watch, settings=settings, **job_for(order.format, predicted)
                )
                (content,) = result.outputs.values()
        except FileError as error:
            return Refusal(422, f"{order.name}: {error}")
        except BatchError as error:
            return Refusal(503, str(error))
        return Answer(content, MEDIA_TYPES[order.format], result.pages, problem_of(result))
