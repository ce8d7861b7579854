"""The text of a run of pieces."""

from collections.abc import Iterator, Sequence

from ...document import join_words
from ...export.grids import outside, some_rows, table_texts
from ...export.items import Item, later_part
from ...export.listings import code_text
from ...export.markdown.blocks import write_items
from ...geometry.rows import runs
from .pieces import Piece


def as_text(pieces: Sequence[Piece]) -> str:
    return "\n\n".join(map(_plain, _items(pieces)))


def as_markdown(pieces: Sequence[Piece]) -> str:
    """A note's mark stays raised type, as the note may be in another chunk."""
    return write_items(_items(pieces), "pipes").rstrip("\n")


def _items(pieces: Sequence[Piece]) -> Iterator[Item]:
    for own in runs(pieces, lambda piece, following: piece.item is following.item):
        item, grid, words = own[0].item, own[0].grid, [word for piece in own for word in piece.words]
        if item.table and grid:
            yield item._replace(words=words, table=some_rows(grid, item.table.header_rows, [p.row for p in own]))
        else:
            yield (item if words[0] is item.words[0] else later_part(item))._replace(words=words)


def _plain(item: Item) -> str:
    if item.table:
        return "\n".join(map(" | ".join, table_texts(item.table)))
    if chart := item.chart:
        return "\n".join([join_words(outside(chart, item.words)), *map(" | ".join, table_texts(chart))]).lstrip("\n")
    if item.latex:
        return f"$${item.latex}$$"
    return code_text(item.words) if item.role == "code" else join_words(item.words)
