"""A document as the largest pieces that each fit a chunk: passages, else sentences or rows, else words."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from ...document import Cell, Document, Word, join_words
from ...export.grids import covering_cells, table_rows
from ...export.items import Item, items
from ...geometry.boxes import x_overlap
from ...geometry.rows import runs
from ...text.sentences import ends_sentence
from .budget import most_that_hold

#: A line over a table that gives its title or its units.
LONGEST_LEAD, MOST_LEADS = 120, 2  # characters, lines
LEAD_REACH = 2.5  # heights of that line

#: The level and the text of each heading over a place, outermost first.
Path = tuple[tuple[int, str], ...]


class Piece(NamedTuple):
    item: Item
    words: Sequence[Word]
    #: The number of its section: a heading with its text, or a table with what leads it.
    section: int
    path: Path
    #: Of a table that is cut: its `covering_cells`, and which row this is.
    grid: list[list[Cell | None]] | None = None
    row: int = 0
    #: What to repeat before it if it opens a chunk, from the best choice to the shortest.
    contexts: Sequence[Sequence["Piece"]] = ()


Fits = Callable[[Sequence[Piece]], bool]


def cut_up(document: Document, fits: Fits) -> Iterator[Piece]:
    found = items(document)
    tables = _tables_led(document, found)
    path: Path = ()
    leads: list[Piece] = []
    section, has_text = 0, False
    for n, item in enumerate(found):
        level = (item.block.level or 1) if item.role == "heading" else 0
        if has_text:
            opens = bool(level) or tables.get(n) != tables.get(n - 1)
        else:
            opens = bool(path and level and level <= path[-1][0])
        if opens:
            section, leads = section + 1, []
        if level:
            path = (*(heading for heading in path if heading[0] < level), (level, join_words(item.words)))
        has_text, whole = not level, Piece(item, item.words, section, path)
        pieces = list(_table_pieces(whole, leads, fits) if item.table else _prose_pieces(whole, fits))
        leads += pieces if n < tables.get(n, 0) else []
        yield from pieces


def sentence_starts(words: Sequence[Word]) -> list[int]:
    pairs = enumerate(pairwise(words), 1)
    return [n for n, (word, following) in pairs if ends_sentence(word.text) and not following.text[:1].islower()]


def _tables_led(document: Document, found: list[Item]) -> dict[int, int]:
    """By place, the table that each item goes with: as its caption, its line of units, or a note under it."""
    subjects = {edge.source: edge.target for edge in document.edges if edge.relation == "caption_of"}
    tables = {n: n for n, item in enumerate(found) if item.table}
    for place in list(tables):
        table, lines, n = found[place], 0, place - 1
        while n >= 0 and n not in tables:
            is_caption = (
                found[n].role == "caption" and subjects.get(found[n].block.id, table.block.id) == table.block.id
            )
            lines += not is_caption
            if not is_caption and (lines > MOST_LEADS or not _stands_over(found[n], found[n + 1 : place + 1])):
                break
            tables[n], n = place, n - 1
        n = place + 1
        while n < len(found) and found[n].role == "footnote" and _stands_over(found[n - 1], [found[n]], is_short=False):
            tables[n], n = place, n + 1
    return tables


def _stands_over(item: Item, others: list[Item], is_short: bool = True) -> bool:
    block, word = item.block, item.words[-1]
    if is_short and (item.role not in ("text", "footnote", "formula") or len(join_words(item.words)) > LONGEST_LEAD):
        return False
    reach = LEAD_REACH * (word.box.y1 - word.box.y0)
    return any(
        other.page == word.page
        and x_overlap(block.box, other.block.box) > 0
        and abs(other.block.box.y0 - word.box.y1) < reach
        for other in others
    )


def _prose_pieces(whole: Piece, fits: Fits) -> Iterator[Piece]:
    if fits([whole]):
        yield whole
        return
    words = whole.words
    if whole.item.role == "code":
        parts: list[Sequence[Word]] = list(runs(words, lambda word, following: word.line == following.line))
    else:
        parts = [words[start:stop] for start, stop in pairwise([0, *sentence_starts(words), len(words)])]
    for part in parts:
        if fits([sentence := whole._replace(words=part)]):
            yield sentence
            continue
        for run in runs(part, lambda word, _: word.join == "hyphen"):
            yield from [own] if fits([own := whole._replace(words=run)]) else _parts_of_a_word(own, fits)


def _parts_of_a_word(whole: Piece, fits: Fits) -> Iterator[Piece]:
    """A long address, or a line of a script without spaces."""
    for word in whole.words:
        is_broken = word.join == "hyphen"
        rest = replace(word, text=word.text[:-1], join="tight") if is_broken else word
        while rest.text:
            if not (length := most_that_hold(partial(_opening_fits, whole, rest, fits), len(rest.text))):
                raise ValueError(f"the budget is too small for one character, {rest.text[0]!r} on page {word.page}")
            yield _opening(whole, rest, length)
            rest = replace(rest, text=rest.text[length:])


def _opening(whole: Piece, word: Word, length: int) -> Piece:
    """It loses its link, as the target may be what does not fit."""
    join = word.join if length == len(word.text) else "tight"
    return whole._replace(words=[replace(word, text=word.text[:length], join=join, link=None)])


def _opening_fits(whole: Piece, word: Word, fits: Fits, length: int) -> bool:
    return fits([_opening(whole, word, length)])


def _table_pieces(whole: Piece, leads: list[Piece], fits: Fits) -> Iterator[Piece]:
    table = whole.item.table
    assert table is not None
    lines = {line[0].line: line for line in runs(whole.words, lambda word, following: word.line == following.line)}
    words = [[word for cell in cells for line in cell.lines for word in lines[line]] for cells in table_rows(table)]
    grid = covering_cells(table)
    rows = [whole._replace(words=own, grid=grid, row=row) for row, own in enumerate(words) if own]
    header = [piece for piece in rows if piece.row < table.header_rows]
    for piece in rows:
        is_body = piece.row >= table.header_rows
        if fits([piece]):
            yield piece._replace(contexts=([*leads, *header], header, leads) if is_body else (leads,))
        else:
            prose = whole.item._replace(role="text", table=None, words=piece.words)
            yield from _prose_pieces(whole._replace(item=prose, words=piece.words, contexts=(leads,)), fits)
