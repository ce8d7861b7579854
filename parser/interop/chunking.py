"""Chunks for retrieval, cut along the document's own structure."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec import Struct

from ..document import Box, Document, Word, join_words
from ..export.passages import Passage, passage_table, passages, table_rows
from ..export.text import plain_text
from ..geometry.boxes import union
from ..text.sentences import ends_sentence
from .table_csv import table_texts

MAX_CHARS = 1500


class Chunk(Struct, frozen=True):
    #: Plain text: a blank line between paragraphs, a line for a table's row, and " | " between its cells.
    text: str
    #: The headings that it stands under, outermost first.
    headings: tuple[str, ...]
    pages: tuple[int, ...]
    #: A page number and a box for its part of each block.
    boxes: tuple[tuple[int, Box], ...]


class _Piece(NamedTuple):
    text: str
    words: Sequence[Word]
    #: What stands between it and a piece before it in the same chunk.
    glue: str = "\n\n"
    #: A table's header rows, for a chunk that this piece opens.
    header: "_Piece | None" = None


def chunks(document: Document, *, max_chars: int = MAX_CHARS) -> list[Chunk]:
    """Chunks in reading order, none longer than `max_chars` unless a single word is.

    A heading opens a chunk, and a table has its own, with its caption. Only a paragraph or table that is too long for
    one chunk is cut: between sentences, or between rows with the header repeated.
    """
    if max_chars < 1:
        raise ValueError("max_chars must be at least 1")
    return [
        _chunk(pieces, headings)
        for headings, section in _sections(document)
        for pieces in _pack((piece for parts in section for piece in _pieces(parts, max_chars)), max_chars)
    ]


def _sections(document: Document) -> Iterator[tuple[tuple[str, ...], list[Passage]]]:
    """The runs of passages that may share a chunk, each with its heading path."""
    blocks = document.blocks
    captioned = {edge.source: blocks[edge.target] for edge in document.edges if edge.relation == "caption_of"}
    path: list[tuple[int, str]] = []
    section: list[Passage] = []
    table_before = None
    for parts in passages(document):
        block = parts[0]
        level = (block.level or 1) if block.role == "heading" else None
        subject = captioned.get(block.id, block)
        table = subject.id if subject.table else None
        if all(earlier[0].role == "heading" for earlier in section):
            ends = bool(section and level and level <= path[-1][0])
        else:
            ends = bool(level) or table != table_before
        if ends:
            yield tuple(text for _, text in path), section
            section = []
        if level:
            path = [*(heading for heading in path if heading[0] < level), (level, plain_text(parts))]
        section.append(parts)
        table_before = table
    yield tuple(text for _, text in path), section


def _pieces(parts: Passage, max_chars: int) -> Iterable[_Piece]:
    """The passage in one piece if that fits a chunk, else in the largest parts that do."""
    if parts[0].table:
        return _table_pieces(parts, max_chars)
    words = [word for block in parts for word in block.words]
    whole = _Piece(plain_text(parts), words)
    return [whole] if len(whole.text) <= max_chars else _prose_pieces(words, max_chars, "\n\n")


def _prose_pieces(words: Sequence[Word], max_chars: int, glue: str) -> Iterator[_Piece]:
    pairs = enumerate(pairwise(words), 1)
    stops = [n for n, (word, following) in pairs if ends_sentence(word.text) and not following.text[:1].islower()]
    for start, stop in pairwise([0, *stops, len(words)]):
        cuts = [start, stop]
        if len(join_words(words[start:stop])) > max_chars:
            cuts[1:1] = [n for n in range(start + 1, stop) if words[n - 1].join != "hyphen"]
        for first, end in pairwise(cuts):
            yield _Piece(join_words(words[first:end]), words[first:end], glue)
            glue = " " if words[end - 1].join == "space" else ""


def _table_pieces(parts: Passage, max_chars: int) -> Iterator[_Piece]:
    table = passage_table(parts)
    lines = {line.id: line for block in parts for line in block.lines}
    texts = table_texts(table)
    rows = [
        _Piece(" | ".join(text), [word for cell in cells for line in cell.lines for word in lines[line].words], "\n")
        for text, cells in zip(texts, table_rows(table), strict=True)
    ]
    head = [row for row in rows[: table.header_rows] if row.words]
    rows = [row for row in rows if row.words]
    if len((whole := _joined(rows)).text) <= max_chars:
        yield whole
        return
    header = _joined(head) if head else None
    for number, row in enumerate(rows):
        glue = "\n" if number else "\n\n"
        if len(row.text) > max_chars:
            yield from _prose_pieces(row.words, max_chars, glue)
        else:
            yield _Piece(row.text, row.words, glue, header if number >= len(head) else None)


def _pack(pieces: Iterable[_Piece], max_chars: int) -> Iterator[list[_Piece]]:
    packed: list[_Piece] = []
    length = 0
    for piece in pieces:
        if packed and length + len(piece.glue) + len(piece.text) > max_chars:
            yield packed
            repeat = piece.header and len(_joined([piece.header, piece]).text) <= max_chars
            packed = [piece.header] if piece.header and repeat else []
            length = len(_joined(packed).text)
        length += len(piece.text) + (len(piece.glue) if packed else 0)
        packed.append(piece)
    if packed:
        yield packed


def _joined(pieces: Sequence[_Piece]) -> _Piece:
    text = "".join(piece.glue * bool(number) + piece.text for number, piece in enumerate(pieces))
    return _Piece(text, [word for piece in pieces for word in piece.words])


def _chunk(pieces: list[_Piece], headings: tuple[str, ...]) -> Chunk:
    text, words, *_ = _joined(pieces)
    blocks = groupby(words, key=lambda word: (word.page, word.block))
    boxes = [(page, union(word.box for word in own)) for (page, _), own in blocks]
    return Chunk(text, headings, tuple(sorted({page for page, _ in boxes})), tuple(boxes))
