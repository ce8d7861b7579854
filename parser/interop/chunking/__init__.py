"""Chunks for retrieval, cut along the document's own structure."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from ...document import Box, Document, Role
from ...geometry.boxes import union
from .budget import MAX_CHARS, Budget
from .packing import Packer, heading_path
from .pieces import Piece, cut_up
from .texts import as_markdown, as_text

__all__ = ["MAX_CHARS", "Chunk", "chunks"]


class Chunk(Struct, frozen=True):
    #: Markdown, or plain text: a blank line between paragraphs, a line for a table's row, and " | " between its cells.
    text: str
    #: The headings that all of it stands under, outermost first.
    headings: tuple[str, ...]
    pages: tuple[int, ...]
    #: A page number and a box for its part of each block.
    boxes: tuple[tuple[int, Box], ...]
    #: The id and the role of the block of each of `boxes`.
    blocks: tuple[int, ...] = ()
    roles: tuple[Role, ...] = ()


def chunks(
    document: Document,
    *,
    max_chars: int | None = None,
    max_tokens: int | None = None,
    tokenizer: Callable[[str], int] | None = None,
    overlap: int = 0,
    markdown: bool = False,
) -> list[Chunk]:
    """Chunks in reading order, of at most `max_chars` (by default 1,500), or of `max_tokens` as `tokenizer` counts.

    A heading opens a chunk, unless that would leave a very small one, and a table has its own, with its caption. Only
    a paragraph or table that is too long for one chunk is cut: between sentences, or between rows with the caption and
    header repeated. Within a section, a chunk opens with up to `overlap` characters or tokens of the one before.
    """
    budget, write = Budget.of(max_chars, max_tokens, tokenizer, overlap), as_markdown if markdown else as_text
    packer = Packer(list(cut_up(document, lambda pieces: budget.fits(write(pieces)))), budget, write)
    roles = {block.id: block.role for block in document.blocks}
    return [_chunk(pieces, write(pieces), roles) for pieces in packer.pack()]


def _chunk(pieces: list[Piece], text: str, roles: dict[int, Role]) -> Chunk:
    words = [word for piece in pieces for word in piece.words]
    parts = [(page, n, union(w.box for w in own)) for (page, n), own in groupby(words, attrgetter("page", "block"))]
    return Chunk(
        text,
        tuple(title for _, title in heading_path(pieces)),
        tuple(sorted({page for page, _, _ in parts})),
        tuple((page, box) for page, _, box in parts),
        tuple(block for _, block, _ in parts),
        tuple(roles[block] for _, block, _ in parts),
    )
