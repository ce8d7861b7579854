"""One file's way through a batch: is it finished already, compute it, store it, and say what happened."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ernie_layout.parser.unchanged import CHANGED, unchanged

from .child import describe
from .engines import Engine
from .errors import EngineNeeded, FileError
from .inputs import Input, digest_of
from .job import FORMATS, MEGABYTE
from .locations import without_secrets
from .outputs import main_suffix
from .report import Record
from .store import RECEIPT_VERSION, Output, Receipt, Store
from .work import Result

Compute = Callable[[str, Path | bytes, Engine | None], Result]


@dataclass(frozen=True)
class Delivery:
    """Takes a file from the input to the output folder."""

    store: Store
    recipes: Mapping[str, str]
    max_bytes: int
    force: bool
    strict: bool = False
    #: Whether an unchanged input's outputs stand, whichever settings or release made them.
    keep_stored: bool = False

    def __call__(self, engine: Engine | None, compute: Compute, item: Input) -> Record:
        stored = self.store.receipt(item.name)
        try:
            source = fetch(item, self.max_bytes)
            with unchanged(source, FileError(CHANGED)):  # the digest, the parse and a model each read it
                digest = digest_of(source)
                if stored and stored.sha256 == digest and self._is_finished(item, stored, engine):
                    return self._skip(item, stored)
                result = compute(item.name, source, engine)
            return self._commit(item, digest, result, stored, engine)
        except (FileError, OSError) as error:
            if stored:  # its outputs stay, and must not pass for this run's
                with suppress(FileError):
                    self.store.save_receipt(item.name, replace(stored, status="failed"))
            return failure(item, error)

    def _is_finished(self, item: Input, receipt: Receipt, engine: Engine | None) -> bool:
        if self.keep_stored and receipt.status != "failed":
            made = {suffix: receipt.outputs[suffix].recipe for suffix in self.recipes if suffix in receipt.outputs}
            return len(made) == len(self.recipes) and self.store.holds(item.name, receipt, made)
        if self.force or receipt.status != "done" or (self.strict and receipt.unread):
            return False
        recipes = {suffix: self.recipes[main_suffix(suffix)] for suffix in [*self.recipes, *self._ours(receipt)]}
        if not self.store.holds(item.name, receipt, recipes):
            return False
        if receipt.engine and engine is None:
            raise EngineNeeded
        used = receipt.engine, receipt.engine_fingerprint
        return engine is None or receipt.engine is None or used == (engine.name, engine.fingerprint)

    def _ours(self, receipt: Receipt) -> set[str]:
        """What this run makes again, with the figures and pages that the last one made."""
        return {suffix for suffix in receipt.outputs if main_suffix(suffix) in self.recipes}

    def _skip(self, item: Input, receipt: Receipt) -> Record:
        if (places := self.store.places(item.location)) != receipt.places:
            self.store.save_receipt(item.name, replace(receipt, places=places))
        return Record(
            file=item.name,
            input=without_secrets(item.location),
            status="skipped",
            pages=receipt.pages,
            ocr=receipt.ocr,
            unread=dict(receipt.unread),
        )

    def _commit(
        self, item: Input, digest: str, result: Result, stored: Receipt | None, engine: Engine | None
    ) -> Record:
        written = {own: Output.of(self.recipes[main_suffix(own)], data) for own, data in result.outputs.items()}
        kept = self._still_valid(stored, written, result) if stored and stored.sha256 == digest else {}
        receipt = Receipt(
            RECEIPT_VERSION,
            digest,
            result.pages,
            result.ocr,
            kept | written,
            tuple(result.unread.items()),
            self.store.places(item.location),
            result.engine,
            "partial" if result.failures else "done",
            engine.fingerprint if engine and result.engine else None,
        )
        stale = stored.outputs.keys() - receipt.outputs.keys() if stored else ()
        self.store.commit(item.name, result.outputs, receipt, stale)
        return success(item, result)

    def _still_valid(self, stored: Receipt, written: Mapping[str, Output], result: Result) -> dict[str, Output]:
        """What other commands made of the same input. Where the document is another now, its texts go."""
        others = {suffix: stored.outputs[suffix] for suffix in stored.outputs.keys() - self._ours(stored)}
        before, now = stored.outputs.get(".json"), written.get(".json")
        is_same = before is None or now is None or (before.size, before.crc32) == (now.size, now.crc32)
        if is_same and stored.engine == result.engine:
            return others
        # A model's outputs are dear, so they stay until its command runs again and finds their recipe void.
        return {s: replace(output, recipe="") for s, output in others.items() if main_suffix(s)[1:] not in FORMATS}


def fetch(item: Input, max_bytes: int) -> Path | bytes:
    if item.problem:
        raise FileError(item.problem)
    if item.size > max_bytes:  # before it is downloaded or hashed
        raise FileError(
            f"{item.size / MEGABYTE:,.1f} MB is past the limit of {max_bytes / MEGABYTE:,g} MB (--max-file-mb)"
        )
    return item.source()


def problem_of(result: Result) -> str | None:
    """What makes a file partial."""
    if not result.failures:
        return None
    first = min(result.failures)
    return f"{len(result.failures)} of {result.pages} pages are not fully read; page {first}: {result.failures[first]}"


def success(item: Input, result: Result) -> Record:
    error = problem_of(result)
    return Record(
        file=item.name,
        input=without_secrets(item.location),
        status="partial" if error else "done",
        pages=result.pages,
        failed_pages=tuple(result.failures),
        ocr=result.ocr,
        seconds=round(result.seconds, 3),
        error=error,
        unread=result.unread,
    )


def failure(item: Input, error: FileError | OSError) -> Record:
    if isinstance(error, OSError):
        error = FileError(f"cannot be read: {error.strerror or describe(error)}")
    return Record(
        file=item.name,
        input=without_secrets(item.location),
        status="failed",
        seconds=round(error.seconds, 3),
        error=str(error),
    )
