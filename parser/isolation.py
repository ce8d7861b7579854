"""Runs the layout stages a page at a time, so that one bad page costs one page."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .errors import describe

T = TypeVar("T")

#: Values by page number, in the order of the pages.
ByPage = dict[int, T]
#: Is told a page's number before each piece of work on it, and 0 before work on all. It may fail the page by raising.
Watcher = Callable[[int], None] | None


class EachPage:
    """Maps a stage over pages. A page that it fails on is left out from then on, with the cause in `errors`."""

    def __init__(self, watcher: Watcher = None) -> None:
        self.errors: ByPage[str] = {}
        self._watch = watcher or (lambda number: None)

    def __call__(self, stage: Callable[..., T], *inputs: Mapping[int, Any]) -> ByPage[T]:
        """The stage gets the page's value from each of the inputs."""
        results = {}
        for number in [number for number in inputs[0] if number not in self.errors]:
            try:
                self._watch(number)
                results[number] = stage(*[values[number] for values in inputs])
            except Exception as error:
                self.errors[number] = describe(error)
        self._watch(0)
        return results
