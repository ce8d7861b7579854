"""What a batch does to every file, as one value that travels to the workers."""

import hashlib
import os
import pickle
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any

import ernie_layout.parser
from ernie_layout.parser.api import ORDERS
from ernie_layout.parser.export.markdown import MarkdownOptions
from ernie_layout.parser.settings import Settings

from .errors import InputError
from .stage import Stage, model_fingerprint

MEGABYTE = 1024**2
PAGE_TIMEOUT = 600.0

#: Each format's name is also its suffix.
FORMATS = ("json", "md", "txt")
FIGURE_CHOICES = ("files", "embed")
DEFAULT_FORMATS = ("json", "md")

#: Settings that decide whether and how fast a file is read, but not what a finished output holds.
NOT_IN_OUTPUT = ("password", "limits", "threads")


@dataclass(frozen=True, kw_only=True)
class Job:
    settings: Settings
    order: Any = "parser"
    explain: bool = False
    #: Whether a page with unread content counts as failed.
    strict: bool = False
    formats: tuple[str, ...] = ()
    markdown: MarkdownOptions = field(default_factory=MarkdownOptions)
    #: One of FIGURE_CHOICES, or None to leave figures out of the Markdown.
    figures: str | None = None
    #: Whether each page's Markdown gets a file of its own too.
    split_pages: bool = False
    stage: Stage | None = None
    timeout: float | None = None
    page_timeout: float | None = PAGE_TIMEOUT
    max_memory_mb: int | None = None

    @classmethod
    def from_options(cls, **options: Any) -> "Job":
        """Options that are neither the job's own nor the Markdown's are those of `parse`."""
        own, markdown = (
            {f.name: options.pop(f.name) for f in fields(kind) if f.name in options} for kind in (cls, MarkdownOptions)
        )
        try:
            job = cls(settings=Settings(**options), markdown=MarkdownOptions(**markdown), **own)
        except ValueError as error:
            raise InputError(str(error)) from error
        if unknown := set(job.formats) - set(FORMATS):
            raise InputError(f"unknown format {min(unknown)!r}: choose from {', '.join(FORMATS)}")
        if job.figures not in (None, *FIGURE_CHOICES):
            raise InputError(f"unknown choice of figures {job.figures!r}: choose from {', '.join(FIGURE_CHOICES)}")
        if isinstance(job.order, str) and job.order not in ORDERS:
            raise InputError(f"unknown order {job.order!r}: choose from {', '.join(ORDERS)}, or pass a function")
        try:
            pickle.dumps(job)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(f"define orderings, engines and stages at the top level of a module: {error}") from error
        return job

    def with_threads(self, threads: int) -> "Job":
        return replace(self, settings=replace(self.settings, threads=self.settings.threads or threads))

    def recipes(self) -> dict[str, str]:
        """For each output's suffix, a digest of all that the output depends on besides the input file."""
        chosen = {f.name: getattr(self.settings, f.name) for f in fields(Settings) if f.name not in NOT_IN_OUTPUT}
        if folder := self.settings.ocr_models:
            chosen["ocr_models"] = tuple(
                model_fingerprint(model) for model in [folder, *sorted(Path(folder).glob("*/"))]
            )
        if isinstance(self.settings.layout, str):
            chosen["layout"] = tuple(map(model_fingerprint, self.settings.layout.split(":", 1)))
        if self.explain:
            chosen["explain"] = True
        parsing = repr([_parser_version(), _describe(self.order), {k: _describe(v) for k, v in chosen.items()}])
        recipes = {f".{name}": parsing for name in self.formats}
        if ".md" in recipes:
            recipes[".md"] += repr((self.markdown, self.figures, self.split_pages))
        if self.stage:
            recipes |= dict.fromkeys(self.stage.suffixes, parsing + self.stage.fingerprint())
        return {suffix: hashlib.sha256(ascii(text).encode()).hexdigest()[:16] for suffix, text in recipes.items()}


def _describe(value: object) -> str:
    """The same text in every run. The repr of a caller's own engine or function would hold its address."""
    return repr(value if isinstance(value, str | int | range | tuple | None) else pickle.dumps(value))


@cache
def _parser_version() -> str:
    """A digest of the parser's source: installs from git change what it writes without changing its version."""
    digest = hashlib.sha256()
    for path in sorted(Path(ernie_layout.parser.__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
