"""The pages to score, each with what other tools' texts have of it."""

import hashlib
import heapq
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ernie_layout.parser import Document, Page

from ..batch import Parsed
from .alignment import Kept, align
from .texts import TextError, read_text


class Candidate(NamedTuple):
    #: A file cut down to this one page, so that keeping it does not keep the whole document.
    parsed: Parsed
    texts: Mapping[str, Kept]
    #: Why some text is missing.
    problem: str | None = None

    @property
    def page(self) -> Page:
        return self.parsed.document.pages[0]


def single_pages(
    files: Iterable[Parsed], folders: Mapping[str, Path], numbers: Collection[int] | None = None
) -> Iterator[Candidate]:
    """Each page with words, or only those of `numbers`. `folders` holds the other tools' texts, by name."""
    for parsed in files:
        pages, texts, problems = parsed.document.pages, {}, []
        for name, folder in folders.items():
            try:
                texts[name] = align(pages, read_text(folder, parsed.name))
            except TextError as error:
                texts[name] = [Kept()] * len(pages)
                problems.append(f"no text from {name}: {error}")
        for place, page in enumerate(pages):
            own = {name: kept[place] for name, kept in texts.items()}
            if (page.words or any(kept.added for kept in own.values())) and (not numbers or page.number in numbers):
                yield Candidate(replace(parsed, document=Document((page,), ())), own, "; ".join(problems) or None)


def sample(pages: Iterable[Candidate], count: int) -> list[Candidate]:
    """The same pages in every run. A larger sample holds the smaller ones, so their scores are reused."""

    def place(candidate: Candidate) -> tuple[str, int]:
        return candidate.parsed.name, candidate.page.number

    chosen = heapq.nsmallest(count, pages, key=lambda page: hashlib.sha256(ascii(place(page)).encode()).digest())
    return sorted(chosen, key=place)
