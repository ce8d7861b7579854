"""The orderings that `ppl` compares, by name."""

import os
import pkgutil
import random
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from operator import index

from ernie_layout.parser import Box, Page, Word
from ernie_layout.parser.order.raster import raster_scan

from .xy_cut import xy_cut

Ordering = Callable[[list[str], list[Box]], Sequence[int]]
PageOrder = Callable[[Page], Sequence[Word]]


class OrderingError(Exception):
    """An ordering cannot be loaded, or did not give a permutation."""


def as_drawn(words: list[str], boxes: list[Box]) -> list[int]:
    """Orderings are given the words as the file draws them, so this one has nothing to do."""
    return list(range(len(words)))


def shuffled(words: list[str], boxes: list[Box]) -> list[int]:
    return random.Random(0).sample(range(len(words)), len(words))


BASELINES: dict[str, Ordering] = {"raster": raster_scan, "file": as_drawn, "xycut": xy_cut, "random": shuffled}


def is_built_in(name: str) -> bool:
    return name in ("parser", *BASELINES)


def load_order(name: str) -> PageOrder:
    """The parser's order, a baseline, or the user's own `module:function`."""
    if name == "parser":
        return lambda page: page.words
    return partial(_apply, name, BASELINES.get(name) or _import(name))


def _import(name: str) -> Ordering:
    if ":" not in name:
        raise OrderingError(f"{name!r} is none of parser, {', '.join(BASELINES)} or module:function")
    if os.getcwd() not in sys.path:  # an installed command, unlike `python`, does not look there
        sys.path.append(os.getcwd())
    try:
        function = pkgutil.resolve_name(name)
    except Exception as error:
        raise OrderingError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not callable(function):
        raise OrderingError(f"{name} is not a function")
    return function


def _apply(name: str, ordering: Ordering, page: Page) -> list[Word]:
    # In the file's order, so that no ordering gains from the parser's.
    words = sorted(page.words, key=lambda word: word.index)
    try:
        result = ordering([word.text for word in words], [word.box for word in words])
    except Exception as error:
        raise OrderingError(f"{name} raised {type(error).__name__}: {error}") from error
    with suppress(TypeError):
        order = [index(position) for position in result]
        if sorted(order) == list(range(len(words))):
            return [words[position] for position in order]
    raise OrderingError(f"{name} must return each of the indices 0..{len(words) - 1} once")
