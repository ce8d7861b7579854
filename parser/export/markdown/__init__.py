"""Markdown. The document's own text is escaped, so that it stays text."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from os import PathLike
from typing import Any, get_args

from ...document import Document, TableStyle
from ..items import items
from .blocks import write_items
from .notes import one_note_each, tie_notes


@dataclass(frozen=True, kw_only=True)
class MarkdownOptions:
    page_markers: bool = False
    furniture: bool = False
    tables: TableStyle = "auto"

    def __post_init__(self) -> None:
        if self.tables not in get_args(TableStyle):
            raise ValueError(f"unknown style of tables {self.tables!r}: choose from {', '.join(get_args(TableStyle))}")


def prepared(
    document: Document,
    *,
    figures: str | PathLike[str] | None = None,
    source: Any = None,
    password: str | None = None,
    **options: Any,
) -> tuple[MarkdownOptions, dict[int, str]]:
    """From the arguments of `Document.to_markdown`: its options, and the destinations of its pictures."""
    chosen = MarkdownOptions(**options)
    if figures is None:
        return chosen, {}
    from ..figures import place_figures  # which loads the readers

    return chosen, place_figures(document, figures, source, password)


def to_markdown(document: Document, options: MarkdownOptions, pictures: Mapping[int, str]) -> str:
    """`pictures` holds a destination by the id of a figure's block."""
    if options.page_markers:
        return "\n".join(to_markdown_pages(document, options, pictures))
    found = one_note_each(items(document, furniture=options.furniture, also=pictures))
    return write_items(found, options.tables, tie_notes(found, options.tables, by_page=False), pictures)


def to_markdown_pages(document: Document, options: MarkdownOptions, pictures: Mapping[int, str]) -> list[str]:
    found = one_note_each(items(document, furniture=options.furniture, by_page=True, also=pictures))
    notes = tie_notes(found, options.tables, by_page=True)
    texts = {n: write_items(own, options.tables, notes, pictures) for n, own in groupby(found, attrgetter("page"))}
    return [
        "\n".join(filter(None, [f"<!-- page {page.number} -->\n" * options.page_markers, texts.get(page.number)]))
        for page in document.pages
    ]
