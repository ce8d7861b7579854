"""One OCR engine for a whole run, chosen when the first page needs it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ernie_layout.parser.ocr.protocol import Lines, Unavailable
from ernie_layout.parser.settings import Settings

from .errors import EngineNeeded
from .fingerprints import engine_fingerprint

if TYPE_CHECKING:
    from PIL.Image import Image

T = TypeVar("T")

#: The choices of `ocr` for which the run picks an engine.
TO_BE_CHOSEN = ("auto", "paddleocr", "tesseract")


class Engine(NamedTuple):
    name: str
    #: Why there is none.
    problem: str | None = None
    #: It changes with the engine's program and models.
    fingerprint: str | None = None


class EngineChoice:
    """The supervisor's side. Workers that chose for themselves would differ whenever the hub is slow."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._lock = settings, threading.Lock()
        self.engine: Engine | None = None

    def make(self) -> Engine:
        from ernie_layout.parser.read.models import choose_engine

        lang, folder = self._settings.lang, Path(self._settings.ocr_models) if self._settings.ocr_models else None
        with self._lock:
            try:
                if self.engine is None:
                    name = choose_engine(str(self._settings.ocr), lang, folder)
                    self.engine = Engine(name, fingerprint=engine_fingerprint(name, lang, folder))
            except Unavailable as error:
                self.engine = Engine("none", str(error))
            return self.engine

    def where_needed(self, attempt: Callable[[Engine | None], T]) -> T:
        """Tries without an engine first, as choosing one may take a download."""
        with suppress(EngineNeeded):
            return attempt(None)
        return attempt(self.make())


class Undecided(BaseException):
    """Not an Exception, which the parser would record as one page's fault."""


class ChosenEngine:
    """The worker's side: it stands in for the engine while one file is read, and notes whether it was needed."""

    def __init__(self, engine: Engine | None, settings: Settings) -> None:
        self._engine, self._settings = engine, settings
        self.was_needed = False

    @property
    def name(self) -> str:
        """It is asked for before the work on a scan begins, so a file that has to wait for the choice loses little."""
        self.was_needed = True
        if self._engine is None:
            raise Undecided
        return self._engine.name

    def read(self, image: "Image") -> Lines:
        from ernie_layout.parser.read.models import engine_for

        name = self.name
        if self._engine and self._engine.problem:
            raise Unavailable(self._engine.problem)
        return engine_for(replace(self._settings, ocr=name)).read(image)
