"""What a batch asks of the machines that do its work, and the loop that keeps them busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from .engines import Engine, EngineChoice
from .errors import EngineNeeded
from .inputs import Input
from .steps import Compute

T = TypeVar("T")


class Executor(Protocol):
    @property
    def window(self) -> int:
        """Files in hand at once. No file starts until another has been stored, so a slow model holds parsing back."""

    def place(self, function: Callable[[Compute, Input], Any], item: Input, /) -> Any:
        """Call `function` where it can reach the files, and wait for it. Called from `window` threads at once."""

    def cancel(self) -> None:
        """Make every call of `place` end soon."""

    def close(self) -> None: ...


@contextmanager
def running(
    executor: Executor,
    function: Callable[[Engine | None, Compute, Input], T],
    items: Iterable[Input],
    choice: EngineChoice,
    *,
    in_order: bool = False,
) -> Iterator[Iterator[T]]:
    """The results for all items. However the block is left, no work or process outlives it."""
    threads = ThreadPoolExecutor(executor.window)
    waiting = iter(items)
    started: deque[Future[T]] = deque()
    finished: SimpleQueue[Future[T]] = SimpleQueue()

    def place(item: Input) -> T:
        try:
            return executor.place(partial(function, choice.engine), item)
        except EngineNeeded:
            return executor.place(partial(function, choice.make()), item)

    def results() -> Iterator[T]:
        while True:
            for item in islice(waiting, executor.window - len(started)):
                started.append(threads.submit(place, item))
                if not in_order:
                    started[-1].add_done_callback(finished.put)
            if not started:
                return
            future = started[0] if in_order else finished.get()
            started.remove(future)
            yield future.result()

    try:
        yield results()
    finally:
        executor.cancel()
        threads.shutdown(cancel_futures=True)
        executor.close()
