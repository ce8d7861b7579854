"""What a batch does to every file, as one value that travels to the workers."""

import hashlib
import os
import pickle
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from ernie_layout.parser.api import ORDERS
from ernie_layout.parser.export.markdown import MarkdownOptions
from ernie_layout.parser.settings import Settings

from .errors import InputError
from .fingerprints import detector_fingerprint, model_code_fingerprint, parser_fingerprint, value_fingerprint
from .stage import Parsed, Stage

MEGABYTE = 1024**2
PAGE_TIMEOUT = 600.0
LAST_PAGE = 1_000_000  # stands for the end in "5-"

#: Each format's name is also its suffix.
FORMATS = ("json", "md", "txt")
FIGURE_CHOICES = ("files", "embed")
DEFAULT_FORMATS = ("json", "md")

#: Settings that decide whether and how fast a file is read, but not what a finished output holds.
#: The OCR models count with the engine, and so only for the files that need it.
NOT_IN_OUTPUT = ("password", "limits", "threads", "ocr_models")


@dataclass(frozen=True, kw_only=True)
class Job:
    settings: Settings
    order: Any = "parser"
    explain: bool = False
    #: Whether a page counts as failed even for what was left out by turning OCR off.
    strict: bool = False
    formats: tuple[str, ...] = ()
    markdown: MarkdownOptions = field(default_factory=MarkdownOptions)
    #: One of FIGURE_CHOICES, or None to leave figures out of the Markdown.
    figures: str | None = None
    #: Whether each page's Markdown gets a file of its own too.
    split_pages: bool = False
    #: Gives further outputs by their suffixes, in the parsing process.
    writer: Callable[[Parsed], Mapping[str, bytes]] | None = None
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
        if isinstance(self.settings.layout, str):
            chosen["layout"] = detector_fingerprint(self.settings.layout)
        chosen |= {"order": self.order, "explain": self.explain}
        parsing = repr([parser_fingerprint(), {name: value_fingerprint(value) for name, value in chosen.items()}])
        recipes = {f".{name}": parsing for name in self.formats}
        if ".md" in recipes:
            recipes[".md"] += repr((self.markdown, self.figures, self.split_pages))
        if self.stage:
            recipes |= dict.fromkeys(self.stage.suffixes, parsing + model_code_fingerprint() + self.stage.fingerprint())
        return {suffix: hashlib.sha256(ascii(text).encode()).hexdigest()[:16] for suffix, text in recipes.items()}


def page_numbers(text: str) -> Collection[int]:
    """Of a list such as 1,3-5,9-. Raises ValueError."""
    runs = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d+)\s*(?:(-)\s*(\d*)\s*)?", part)
        first, last = (int(match[1]), int(match[3] or LAST_PAGE) if match[2] else int(match[1])) if match else (0, 0)
        if not 1 <= first <= last <= LAST_PAGE:
            raise ValueError(f"{part.strip()!r} is not a page or a range of pages from 1, as in 1,3-5,9-")
        runs.append(range(first, last + 1))
    return runs[0] if len(runs) == 1 else sorted(set().union(*runs))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
