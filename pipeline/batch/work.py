"""The work itself, as it runs in the worker processes. It reads one input and writes nothing."""

import gc
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ernie_layout.parser import Document, ParseError
from ernie_layout.parser.api import in_order
from ernie_layout.parser.document import NoticeKind
from ernie_layout.parser.read.ocr_results.formats import SIGNATURES
from ernie_layout.parser.read.office.kinds import is_markup

from . import child
from .engines import TO_BE_CHOSEN, ChosenEngine, Engine, Undecided
from .errors import EngineNeeded, FileError, Step
from .inputs import PAGE_SUFFIXES
from .job import Job
from .outputs import LONG_FILE, write_outputs
from .shared_pages import SharedPages
from .stage import Parsed, Stage

if TYPE_CHECKING:
    from ernie_layout.parser.scratch import Scratch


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


class Task(NamedTuple):
    name: str
    source: Path | bytes
    engine: Engine | None
    #: In place of the worker's own.
    job: Job | None = None
    shared: SharedPages | None = None

    @property
    def needs_models(self) -> bool:
        return self.engine is not None and self.engine.name == "paddleocr"


class Parsing:
    def __init__(self, job: Job) -> None:
        for stage in ("read.source", "assemble"):  # now, so that no file's deadline pays for it
            import_module(f"ernie_layout.parser.{stage}")
        # A document is a great many small objects and no cycles, so looking for cycles often is wasted time.
        gc.freeze()
        gc.set_threshold(200_000, 20, 20)

        self.job = job

    def __call__(self, method: Callable[..., Any], *arguments: Any) -> Any:
        return method(self, *arguments)

    def help(self, task: Task) -> None:
        from ernie_layout.parser.read.source import read_from_the_end

        job, chosen = self._with_engine(task)
        assert task.shared is not None
        with suppress(Undecided):
            for page in read_from_the_end(task.source, job.settings, task.shared.take):
                task.shared.leave(page, chosen.was_needed)

    def _with_engine(self, task: Task) -> tuple[Job, ChosenEngine]:
        job = task.job or self.job
        chosen: Any = ChosenEngine(task.engine, job.settings)
        is_open = job.settings.ocr in TO_BE_CHOSEN
        return replace(job, settings=replace(job.settings, ocr=chosen)) if is_open else job, chosen

    def parse(self, task: Task, lost: Mapping[Step, str]) -> Result:
        name, source, job = task.name, task.source, task.job or self.job
        if isinstance(source, bytes) and Path(name).suffix.lower() in SIGNATURES:
            raise FileError("a file of OCR results is read only from a local path, by the local executor")
        from ernie_layout.parser.read.opening import HEAD, SAVED_ERROR_PAGE, name_of

        if isinstance(source, bytes) and name.lower().endswith(PAGE_SUFFIXES) and is_markup(source[:HEAD]):
            raise FileError(SAVED_ERROR_PAGE)
        from ernie_layout.parser.scratch import Scratch

        reading, chosen = self._with_engine(task)
        try:
            with closing(Scratch()) as scratch:
                document, incomplete = _document(task, reading, lost, scratch)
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
        used_ocr = chosen.was_needed or (task.shared and task.shared.used_ocr)
        return result._replace(unread=unread, engine=chosen.name if used_ocr else None)


def _document(task: Task, job: Job, lost: Mapping[Step, str], scratch: "Scratch") -> tuple[Document, set[int]]:
    """With the pages that lack content which the user did not choose to leave out."""
    from ernie_layout.parser.assemble import assemble
    from ernie_layout.parser.read.source import read_pages
    from ernie_layout.parser.scratch import StoredPages

    def begin(is_layout: bool, page: int) -> None:
        child.now_at(step := Step(page, is_layout), 1 if page else len(contents))
        if page % LONG_FILE == LONG_FILE - 1:
            child.return_free_memory()
        if step in lost:
            raise ParseError(lost[step])

    contents, incomplete = StoredPages(scratch), set()
    already_read = task.shared.find if task.shared else lambda number: None
    for page in read_pages(task.source, job.settings, partial(begin, False), child.note_pages_read, already_read):
        contents.add(page)
        if any(notice.kind is NoticeKind.UNREAD for notice in page.notices):
            incomplete.add(page.number)
    if job.order == "parser" and not (job.stage or job.writer):  # nobody but the writers sees it
        return assemble(contents, job.explain, partial(begin, True), scratch.with_stored_words), incomplete
    return in_order(assemble(contents, job.explain, partial(begin, True)), job.order), incomplete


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
