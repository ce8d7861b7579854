"""Runs a job over files and folders into an output folder."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import Any

from ..extras import require
from .engines import EngineChoice
from .errors import InputError
from .executor import Executor, running
from .inputs import discover
from .job import DEFAULT_FORMATS, Job
from .local import LocalExecutor
from .locations import Location
from .quick import quick_record
from .report import ReportFile, Summary, tally
from .stage import Stage
from .steps import Delivery
from .store import open_store


def run_batch(
    inputs: Location | Iterable[Location],
    output: Location,
    *,
    stage: Stage | None = None,
    formats: Sequence[str] = DEFAULT_FORMATS,
    workers: int | None = None,
    force: bool = False,
    executor: str = "local",
    ray_address: str | None = None,
    progress: bool = False,
    keep_stored: bool = False,
    **options: Any,
) -> Summary:
    """Parse every file into `output`, and run `stage` on it. A file that fails is reported, not raised.

    `options` are `strict`, `timeout`, `page_timeout`, `max_memory_mb`, the keyword arguments of `parse`, and for the
    Markdown `page_markers`, `furniture`, `tables`, `figures` ("files" or "embed") and `split_pages`.
    `keep_stored` is for a training that resumes, which needs its documents as they were parsed when it began.
    """
    job = Job.from_options(stage=stage, formats=tuple(formats), **options)
    if executor not in ("local", "ray"):
        raise InputError(f"unknown executor {executor!r}: choose local or ray")
    if ray_address and executor != "ray":
        raise InputError("a Ray address needs --executor ray")
    if executor == "ray":
        require("ray")
    items, passed_over = discover(inputs, output)
    items.sort(key=lambda item: -item.size)  # so that no worker is left alone with a long file at the end
    store = open_store(output)
    delivery = Delivery(store, job.recipes(), job.settings.limits.file_bytes, force, job.strict, keep_stored)
    summary, choice = Summary(passed_over_files=passed_over), EngineChoice(job.settings)

    def machines() -> Executor:
        if executor == "local":
            return LocalExecutor(job, workers, len(items))
        from .cluster import RayExecutor

        return RayExecutor(job, workers, len(items), ray_address, store.location)

    with store.claim():
        report = ReportFile(store, summary)
        with tally(summary, len(items), progress) as count:
            quick = quick_record(job, delivery, items) if executor == "local" else None
            with nullcontext([quick]) if quick else running(machines(), delivery, items, choice) as records:
                for record in records:
                    count(record)
                    report.add(record)
        report.rewrite()
    summary.engine = choice.engine.name if choice.engine else None
    return summary
