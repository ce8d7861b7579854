"""What a batch asks of the machines that do its work, and the loop that keeps them busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

from .engines import Engine, EngineChoice
from .errors import EngineNeeded
from .inputs import Input
from .steps import Compute

T = TypeVar("T")
FEW = 4  # files for OCR, past which they may be the rule in a run


class Executor(Protocol):
    @property
    def window(self) -> int:
        """Files in hand at once. No file starts until another has been stored, so a slow model holds parsing back."""

    def place(self, function: Callable[[Compute, Input], Any], item: Input, /) -> Any:
        """Call `function` where it can reach the files, and wait for it. Called from `window` threads at once."""

    def cancel(self) -> None:
        """Make every call of `place` end soon."""

    def close(self) -> None: ...


class _Agenda:
    """Files are first tried without OCR. Those that need it take turns, so that they do not hold up the others."""

    def __init__(self, items: Iterable[Input]) -> None:
        self._untried, self._for_ocr = iter(items), deque[Input]()
        self._tried = self._put_off = 0

    def put_off(self, item: Input) -> None:
        self._for_ocr.append(item)
        self._put_off += 1

    def take(self, ocr_is_busy: bool) -> tuple[Input, bool] | None:
        """A file, and whether it gets the OCR engine."""
        is_the_rule = self._put_off > max(FEW, self._tried / 2)
        if (not self._for_ocr or (ocr_is_busy and not is_the_rule)) and (item := next(self._untried, None)):
            self._tried += not is_the_rule
            return item, is_the_rule
        return (self._for_ocr.popleft(), True) if self._for_ocr else None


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
    agenda = _Agenda(items)
    started: dict[Future[T], tuple[Input, bool]] = {}
    finished: SimpleQueue[Future[T]] = SimpleQueue()

    def place(item: Input, with_engine: bool) -> T:
        try:
            return executor.place(partial(function, choice.make() if with_engine else None), item)
        except EngineNeeded:
            if in_order:
                return place(item, True)
            raise

    def results() -> Iterator[T]:
        while True:
            while len(started) < executor.window and (task := agenda.take(any(own for _, own in started.values()))):
                started[future := threads.submit(place, *task)] = task
                if not in_order:
                    future.add_done_callback(finished.put)
            if not started:
                return
            item, _ = started.pop(future := next(iter(started)) if in_order else finished.get())
            if isinstance(future.exception(), EngineNeeded):
                agenda.put_off(item)
            else:
                yield future.result()

    try:
        yield results()
    finally:
        executor.cancel()
        threads.shutdown(cancel_futures=True)
        executor.close()
