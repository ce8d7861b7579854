"""A parsed document's words in another order."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from ..document import FURNITURE, Block, Box, Document, Line, Role, Word
from ..geometry.boxes import union
from ..geometry.rows import is_level_with
from .graph import edges_between

#: Takes a page's words and boxes, and returns their indices in the order in which to read them.
Ordering = Callable[[Sequence[str], Sequence[Box]], Sequence[int]]

NEXT_ROW = 0.8  # heights of a word; more white than this opens a block


def reorder(document: Document, ordering: Ordering) -> Document:
    """Furniture keeps its role; other structure is the parser's, and goes."""
    block_ids, line_ids, pages = count(), count(), []
    for page in document.pages:
        words = page.words
        roles: list[Role] = [b.role if b.role in FURNITURE else "text" for b in page.blocks for _ in b.words]
        order = [int(n) for n in ordering([word.text for word in words], [word.box for word in words])] if words else []
        if sorted(order) != list(range(len(words))):
            raise ValueError(f"the ordering did not return each of page {page.number}'s {len(words)} indices once")
        pages.append(replace(page, blocks=reordered_blocks(words, roles, order, block_ids, line_ids)))
    return replace(document, pages=tuple(pages), edges=edges_between(pages, {}, {}))


def reordered_blocks(
    words: Sequence[Word], roles: list[Role], order: list[int], block_ids: Iterator[int], line_ids: Iterator[int]
) -> tuple[Block, ...]:
    """Runs of neighbouring rows whose words have one role."""
    runs: list[tuple[Role, list[list[Word]]]] = []
    for n, following in zip(order, [*order[1:], None], strict=False):
        word = words[n] if following == n + 1 else replace(words[n], join="space")
        last = runs[-1][1][-1][-1].box if runs else word.box
        height = last.y1 - last.y0
        if not runs or runs[-1][0] != roles[n] or not -2 * height < word.box.y0 - last.y1 < NEXT_ROW * height:
            runs.append((roles[n], [[]]))
        elif not is_level_with(last, word.box):
            runs[-1][1].append([])
        runs[-1][1][-1].append(word)
    blocks = []
    for (role, rows), block in zip(runs, block_ids, strict=False):
        lines = tuple(
            Line(line, union(w.box for w in row), tuple(replace(w, block=block, line=line) for w in row))
            for row, line in zip(rows, line_ids, strict=False)
        )
        blocks.append(Block(block, role, union(line.box for line in lines), lines))
    return tuple(blocks)
