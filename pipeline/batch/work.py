"""The work itself, as it runs in the worker processes. It reads one input and writes nothing."""

import gc
import pickle
from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ernie_layout.parser import Document, ParseError
from ernie_layout.parser.api import build
from ernie_layout.parser.read.ocr_results.formats import SIGNATURES
from ernie_layout.parser.read.office.kinds import is_markup

from . import child
from .engines import TO_BE_CHOSEN, ChosenEngine, Engine, Undecided
from .errors import EngineNeeded, FileError, Step
from .inputs import PAGE_SUFFIXES
from .job import Job
from .outputs import LONG_FILE, write_outputs
from .stage import Parsed, Stage


class Result(NamedTuple):
    #: Content by suffix.
    outputs: dict[str, bytes]
    pages: int
    #: Causes by page number.
    failures: dict[int, str]
    ocr: dict[str, int]
    #: The document and what the stage prepared, pickled, so that processes on the way need not unpack it.
    handover: bytes | None
    seconds: float = 0.0
    #: By page number, what the page shows and the outputs lack.
    unread: dict[int, str] = {}  # noqa: RUF012 (never changed)
    #: The run's OCR engine, if this file asked for it.
    engine: str | None = None


class Parsing:
    def __init__(self, job: Job) -> None:
        for stage in ("read.source", "assemble"):  # now, so that no file's deadline pays for it
            import_module(f"ernie_layout.parser.{stage}")
        # A document is a great many small objects and no cycles, so looking for cycles often is wasted time.
        gc.freeze()
        gc.set_threshold(200_000, 20, 20)

        self.job = job

    def __call__(
        self, name: str, source: Path | bytes, engine: Engine | None, lost: Mapping[Step, str], own: Job | None = None
    ) -> Result:
        job = own or self.job
        if isinstance(source, bytes) and Path(name).suffix.lower() in SIGNATURES:
            raise FileError("a file of OCR results is read only from a local path, by the local executor")
        from ernie_layout.parser.read.opening import HEAD, SAVED_ERROR_PAGE, name_of

        if isinstance(source, bytes) and name.lower().endswith(PAGE_SUFFIXES) and is_markup(source[:HEAD]):
            raise FileError(SAVED_ERROR_PAGE)
        chosen: Any = ChosenEngine(engine, job.settings)
        settings = replace(job.settings, ocr=chosen) if job.settings.ocr in TO_BE_CHOSEN else job.settings
        try:
            document, incomplete = self._parse(source, replace(job, settings=settings), lost)
            outputs = write_outputs(name, source, document, job)
            outputs |= job.writer(Parsed(name, source, document, job.settings)) if job.writer else {}
        except Undecided:
            raise EngineNeeded from None
        except ParseError as error:  # the report names the file itself
            raise FileError(str(error).removeprefix(f"{name_of(source)}: ")) from error
        handover = None
        if job.stage:
            handover = pickle.dumps((document, job.stage.prepare(Parsed(name, source, document, job.settings))))
        unread = {page.number: "; ".join(page.unread) for page in document.pages if page.unread}
        failures = {number: text for number, text in unread.items() if job.strict or number in incomplete}
        failures |= {page.number: page.error for page in document.pages if page.error}
        ocr = Counter(page.source for page in document.pages if page.source not in ("text-layer", "none"))
        result = Result(outputs, len(document.pages), dict(sorted(failures.items())), dict(ocr), handover)
        return result._replace(unread=unread, engine=chosen.name if chosen.was_needed else None)

    def _parse(self, source: Path | bytes, job: Job, lost: Mapping[Step, str]) -> tuple[Document, set[int]]:
        """The document, and the pages that lack content which the user did not choose to leave out."""
        from ernie_layout.parser.content import NoticeKind
        from ernie_layout.parser.read.source import read_pages

        def begin(step: Step, pages: int = 1) -> None:
            child.now_at(step, 1 if step.page else pages)
            if step.page % LONG_FILE == LONG_FILE - 1:
                child.return_free_memory()
            if step in lost:
                raise ParseError(lost[step])

        read = read_pages(source, job.settings, lambda page: begin(Step(page, False)), child.note_pages_read)
        contents = deque(read)
        count = len(contents)
        incomplete = {page.number for page in contents for notice in page.notices if notice.kind is NoticeKind.UNREAD}
        handed_over = (contents.popleft() for _ in range(count))
        return build(handed_over, job.order, job.explain, lambda page: begin(Step(page, True), count)), incomplete


class Inference:
    def __init__(self, job: Job) -> None:
        assert job.stage is not None
        self.stage: Stage = job.stage
        self.settings = job.settings
        self.stage.load()

    def __call__(self, name: str, source: Path | bytes, handover: bytes) -> dict[str, bytes]:
        document, prepared = pickle.loads(handover)
        outputs = self.stage.run(Parsed(name, source, document, self.settings), prepared)
        return {suffix: outputs[suffix] for suffix in self.stage.suffixes}
