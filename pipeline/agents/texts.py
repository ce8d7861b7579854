"""What the tools say about a parsed document, and how a long answer is cut into parts."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ernie_layout.parser import Document
from ernie_layout.parser.document import join_words
from ernie_layout.parser.export.markdown.tables import write_table
from ernie_layout.parser.export.passages import passage_table, passage_text, passages

from ..tasks.dates import folded

#: The characters of a part, and of a passage that a search quotes.
PART, QUOTE = 20_000, 500


class Hit(NamedTuple):
    is_phrase: bool
    pages: tuple[int, ...]
    text: str


def part_of(text: str, number: int, warning: str | None = None) -> str:
    """Cut between lines where it can be. Every part says what is missing, and whether more follows."""
    parts = []
    start = 0
    while len(text) - start > PART:
        cuts = (text.rfind(gap, start + PART // 2, start + PART) for gap in ("\n\n", "\n", " "))
        end = next((cut + 1 for cut in cuts if cut > 0), start + PART)
        parts.append(text[start:end])
        start = end
    parts.append(text[start:])
    if not 1 <= number <= len(parts):
        raise ValueError(f"there is no part {number}; the last is {len(parts)}")
    following = f" Call again with part={number + 1} for the next." * (number < len(parts))
    notes = [f"Warning: {warning}."] * bool(warning) + [f"Part {number} of {len(parts)}.{following}"] * (len(parts) > 1)
    return parts[number - 1] + "".join(f"\n[{note}]" for note in notes)


def outline(document: Document) -> str:
    headings = (parts for parts in passages(document) if parts[0].role == "heading")
    lines = [
        f"{'  ' * ((own[0].level or 1) - 1)}- {passage_text(own)} (page {own[0].words[0].page})" for own in headings
    ]
    return "\n".join([f"Pages: {len(document.pages)}", *(lines or ["It has no headings."])])


def tables(document: Document) -> str:
    found = []
    for number, parts in enumerate((own for own in passages(document) if own[0].table), 1):
        words = [word for block in parts for word in block.words]
        written = write_table(passage_table(parts), words, "auto", {})
        found.append(f"Table {number}, {cited([word.page for word in words])}:\n\n{written}\n")
    return "\n".join(found) or "No table was found."


def hits(document: Document, query: str) -> Iterator[Hit]:
    """The paragraphs and the rows of tables that have all of the query's words, whatever their case and accents."""
    terms = re.findall(r"\w+", folded(query))
    if not terms:
        raise ValueError("the query has no word")
    phrase = re.compile(r"\W+".join(map(re.escape, terms)))
    for pieces in _searched(document):
        text = " ".join(piece for _, piece in pieces)
        if all(term in folded(text) for term in terms):
            match = phrase.search(folded(text))
            start = max((match.start() if match else folded(text).find(terms[0])) - QUOTE // 3, 0)
            pages = [page for page, piece in pieces if phrase.search(folded(piece))] or [page for page, _ in pieces]
            quoted = "…" * bool(start) + text[start : start + QUOTE] + "…" * (start + QUOTE < len(text))
            yield Hit(bool(match), tuple(pages), quoted)


def _searched(document: Document) -> Iterator[list[tuple[int, str]]]:
    """Each paragraph or row, as its text on each page."""
    for parts in passages(document):
        if not parts[0].table:
            words = (word for block in parts for word in block.words)
            yield [(page, join_words(own)) for page, own in groupby(words, attrgetter("page"))]
        for block in parts:
            rows = groupby(block.table.cells, attrgetter("row")) if block.table and block.lines else ()
            yield from ([(block.lines[0].words[0].page, " | ".join(cell.text for cell in row))] for _, row in rows)


def cited(pages: Sequence[int]) -> str:
    return f"page {min(pages)}" if min(pages) == max(pages) else f"pages {min(pages)}-{max(pages)}"
