"""One file's way through a batch: is it finished already, compute it, store it, and say what happened."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from .child import describe
from .errors import FileError
from .inputs import Input, digest_of
from .job import MEGABYTE
from .locations import without_secrets
from .outputs import main_suffix
from .report import Record
from .store import RECEIPT_VERSION, Output, Receipt, Store
from .work import Result

Compute = Callable[[str, Path | bytes], Result]


@dataclass(frozen=True)
class Delivery:
    """Takes a file from the input to the output folder."""

    store: Store
    recipes: Mapping[str, str]
    max_bytes: int
    force: bool
    strict: bool = False

    def __call__(self, compute: Compute, item: Input) -> Record:
        try:
            return self._deliver(compute, item)
        except (FileError, OSError) as error:
            return failure(item, error)

    def _deliver(self, compute: Compute, item: Input) -> Record:
        source = fetch(item, self.max_bytes)
        digest = digest_of(source)
        stored = self.store.receipt(item.name)
        earlier = stored if stored and stored.sha256 == digest else None
        # What this run makes again, with the figures and pages that the last one made.
        ours = [suffix for suffix in (stored.outputs if stored else ()) if main_suffix(suffix) in self.recipes]
        recipes = {suffix: self.recipes[main_suffix(suffix)] for suffix in [*self.recipes, *ours]}
        redo = self.force or (self.strict and earlier and earlier.unread)
        if earlier and not redo and self.store.holds(item.name, earlier, recipes):
            return Record(
                file=item.name,
                input=without_secrets(item.location),
                status="skipped",
                pages=earlier.pages,
                ocr=earlier.ocr,
                unread=dict(earlier.unread),
            )
        result = compute(item.name, source)
        receipt = None
        if not result.failures:  # a partial file gets another try in the next run
            written = {own: Output(self.recipes[main_suffix(own)], len(data)) for own, data in result.outputs.items()}
            # Outputs of other commands on this folder stay valid.
            outputs = {own: earlier.outputs[own] for own in earlier.outputs.keys() - ours} if earlier else {}
            outputs |= written
            receipt = Receipt(RECEIPT_VERSION, digest, result.pages, result.ocr, outputs, tuple(result.unread.items()))
        self.store.commit(item.name, result.outputs, receipt, [own for own in ours if own not in result.outputs])
        return success(item, result)


def fetch(item: Input, max_bytes: int) -> Path | bytes:
    if item.problem:
        raise FileError(item.problem)
    if item.size > max_bytes:  # before it is downloaded or hashed
        raise FileError(
            f"{item.size / MEGABYTE:,.1f} MB is past the limit of {max_bytes / MEGABYTE:,g} MB (--max-file-mb)"
        )
    return item.source()


def success(item: Input, result: Result) -> Record:
    error = None
    if result.failures:
        first = min(result.failures)
        error = f"{len(result.failures)} of {result.pages} pages failed; page {first}: {result.failures[first]}"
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
