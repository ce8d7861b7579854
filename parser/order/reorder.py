"""A parsed document's words in another order."""

from collections.abc import Callable, Sequence
from itertools import count, pairwise

from msgspec.structs import replace

from ..document import FURNITURE, Block, Box, Document, Edge, Line, Page, Role, Word
from ..geometry.boxes import union

#: Takes a page's words and boxes, and returns their indices in the order in which to read them.
Ordering = Callable[[Sequence[str], Sequence[Box]], Sequence[int]]


def reorder(document: Document, ordering: Ordering) -> Document:
    """Blocks become runs of neighbouring rows. Furniture keeps its role; other structure is the parser's, and goes."""
    block_ids, line_ids = count(), count()
    pages = []
    for page in document.pages:
        blocks = []
        for role, rows in _runs(page, ordering):
            block = next(block_ids)
            lines = tuple(
                Line(line, union(*(w.box for w in row)), tuple(replace(w, block=block, line=line) for w in row))
                for row, line in zip(rows, line_ids, strict=False)
            )
            blocks.append(Block(block, role, union(*(line.box for line in lines)), lines))
        pages.append(replace(page, blocks=tuple(blocks)))
    prose = [block.id for page in pages for block in page.blocks if block.role not in FURNITURE]
    return Document(tuple(pages), tuple(Edge(source, "before", target) for source, target in pairwise(prose)))


def _runs(page: Page, ordering: Ordering) -> list[tuple[Role, list[list[Word]]]]:
    words = page.words
    roles: dict[int, Role] = {block.id: block.role if block.role in FURNITURE else "text" for block in page.blocks}
    order = [int(n) for n in ordering([word.text for word in words], [word.box for word in words])] if words else []
    if sorted(order) != list(range(len(words))):
        raise ValueError(f"the ordering did not return each of page {page.number}'s {len(words)} indices once")
    runs: list[tuple[Role, list[list[Word]]]] = []
    for n, following in zip(order, [*order[1:], None], strict=False):
        word = words[n] if following == n + 1 else replace(words[n], join="space")
        last = runs[-1][1][-1][-1].box if runs else word.box
        height = last.y1 - last.y0
        if not runs or runs[-1][0] != roles[word.block] or not -2 * height < word.box.y0 - last.y1 < 0.8 * height:
            runs.append((roles[word.block], [[]]))
        elif not last.y0 <= (word.box.y0 + word.box.y1) / 2 <= last.y1:
            runs[-1][1].append([])
        runs[-1][1][-1].append(word)
    return runs
