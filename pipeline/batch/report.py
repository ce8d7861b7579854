"""What became of each file: a line in report.jsonl, a progress bar, and the closing summary."""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

import msgspec

from .errors import BatchError, FileError
from .store import LocalStore, Store

REPORT = "report.jsonl"
Status = Literal["done", "partial", "failed", "skipped"]
PROBLEMS_SHOWN, PASSED_OVER_SHOWN = 10, 30
UPLOAD_SECONDS = 60  # between copies of the report to a URL, where a file cannot be added to


class Record(msgspec.Struct, frozen=True, kw_only=True):
    """One line of the report."""

    version: int = 1
    #: The input's name in the output folder.
    file: str
    input: str
    status: Status
    pages: int = 0
    failed_pages: tuple[int, ...] = ()
    #: Pages read by each OCR engine.
    ocr: dict[str, int] = {}
    seconds: float = 0.0
    error: str | None = None
    #: By page number, what the page shows and the outputs lack.
    unread: dict[int, str] = {}

    def line(self) -> bytes:
        # A file name that is not valid UTF-8 comes out as JSON escapes.
        return json.dumps(msgspec.structs.asdict(self), ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


@dataclass
class Summary:
    """The records of a run, in order of name once it has ended. `str` gives the closing summary."""

    records: list[Record] = field(default_factory=list, repr=False)
    #: Hidden files and files of other types in the input folders.
    passed_over_files: list[str] = field(default_factory=list, repr=False)
    seconds: float = 0.0
    report: str | None = None
    #: The OCR engine that was chosen for the run, if a page needed one.
    engine: str | None = None

    @property
    def passed_over(self) -> int:
        return len(self.passed_over_files)

    @property
    def ok(self) -> bool:
        """Whether no file failed, and none was read only in part."""
        return all(record.status in ("done", "skipped") for record in self.records)

    def __str__(self) -> str:
        counts = Counter(record.status for record in self.records)
        worked = [record for record in self.records if record.status != "skipped"]
        problems = [record for record in worked if record.error]
        lines = [f"{record.status}: {record.input}: {record.error}" for record in problems[:PROBLEMS_SHOWN]]
        if len(problems) > PROBLEMS_SHOWN:
            lines.append(f"and {len(problems) - PROBLEMS_SHOWN:,} more")
        lacking = [record for record in self.records if record.unread]
        for record in [record for record in lacking if not record.error][:PROBLEMS_SHOWN]:
            lines.append(f"unread: {record.input}: page {min(record.unread)}: {record.unread[min(record.unread)]}")
        statuses: tuple[Status, ...] = ("done", "skipped", "partial", "failed")
        pages, ocr = sum(record.pages for record in worked), sum(sum(record.ocr.values()) for record in worked)
        lines.append(
            f"{_count(len(self.records), 'file')}: {', '.join(f'{counts[s]:,} {s}' for s in statuses if counts[s])}. "
            f"{_count(pages, 'page')} ({ocr:,} by OCR) in {self.seconds:.1f} s."
        )
        if self.engine:
            lines.append(f"OCR engine: {self.engine}.")
        if lacking:
            unread = _count(sum(len(record.unread) for record in lacking), "page")
            lines.append(f"Warning: content was not read on {unread} of {_count(len(lacking), 'file')}.")
        if self.passed_over:
            lines.append(f"Passed over {_count(self.passed_over, 'file')}, hidden or of a type that is not read:")
            lines += (f"  {name}" for name in self.passed_over_files[:PASSED_OVER_SHOWN])
            if rest := Counter(PurePath(name).suffix or "other" for name in self.passed_over_files[PASSED_OVER_SHOWN:]):
                lines.append(f"  and {', '.join(f'{count:,} {suffix}' for suffix, count in rest.most_common())}")
        if self.report:
            lines.append(f"Report: {self.report}")
        return "\n".join(lines).encode(errors="backslashreplace").decode()


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def tally(summary: Summary, total: int, progress: bool) -> Iterator[Callable[[Record], None]]:
    """Yields a function that counts a finished file into the summary and the progress bar."""
    bar = None
    if progress and total > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        bar = tqdm(total=total, unit="file", leave=False, dynamic_ncols=True)

    def add(record: Record) -> None:
        summary.records.append(record)
        if bar is not None:
            bar.update()

    start = time.monotonic()
    try:
        yield add
    finally:
        summary.seconds = time.monotonic() - start
        summary.records.sort(key=lambda record: record.file)
        if bar is not None:
            bar.close()


class ReportFile:
    """Grows a line at a time, so that it can be watched and outlives a kill, and is put in order at the end."""

    def __init__(self, store: Store, summary: Summary) -> None:
        self.store, self.summary = store, summary
        summary.report = f"{store.location.rstrip('/')}/{REPORT}"
        self.rewrite()

    def add(self, record: Record) -> None:
        if isinstance(self.store, LocalStore):
            with (self.store.root / REPORT).open("ab", buffering=0) as file:
                start, line = file.tell(), record.line()
                try:
                    whole = file.write(line) == len(line)
                except OSError:
                    whole = False
                if not whole:  # the disk is full: leave no half line. The next output or `rewrite` says so.
                    file.truncate(start)
        elif time.monotonic() > self.written + UPLOAD_SECONDS:
            self.rewrite()

    def rewrite(self) -> None:
        try:
            self.store.write(REPORT, b"".join(record.line() for record in self.summary.records))
        except FileError as error:
            raise BatchError(str(error)) from error
        self.written = time.monotonic()
