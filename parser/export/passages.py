"""A document as a reader meets it: paragraphs and tables made whole, and furniture left out."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..document import FURNITURE, Block, Cell, Document, Table, join_words
from ..text.numbers import AMOUNT
from ..text.sentences import leads_on, runs_on
from .grids import table_rows

#: A block, with the blocks in which it continues.
Passage = list[Block]


def passages(document: Document) -> Iterator[Passage]:
    return (parts for parts in chains(document) if parts[0].lines and parts[0].role not in FURNITURE)


def chains(document: Document) -> Iterator[Passage]:
    """Furniture and figures without words too."""
    blocks = document.blocks
    sequels = {edge.source: edge.target for edge in document.edges if edge.relation == "continues"}
    later_parts = set(sequels.values())
    for block in blocks:
        if block.id not in later_parts:
            parts = [block]
            while parts[-1].id in sequels:
                parts.append(blocks[sequels[parts[-1].id]])
            yield parts


def passage_text(parts: Passage) -> str:
    return join_words([word for block in parts for line in block.lines for word in line.words])


def passage_table(parts: Passage) -> Table:
    """One grid from a table's parts, without the header rows that later pages repeat."""
    first, *rest = [block.table for block in parts if block.table]
    cells, rows = list(first.cells), first.rows
    for part in rest:
        repeated = _repeated_rows(first, part)
        if _is_cut_row(
            last := [cell for cell in cells if cell.row + cell.row_span == rows], rest_of := table_rows(part)[repeated]
        ):
            whole = dict(zip(last, map(_joined, last, rest_of), strict=True))
            cells, repeated = [whole.get(cell, cell) for cell in cells], repeated + 1
        cells += [replace(cell, row=cell.row - repeated + rows) for cell in part.cells if cell.row >= repeated]
        rows += part.rows - repeated
    return Table(rows, first.columns, first.header_rows, tuple(cells))


def _is_cut_row(last: list[Cell], first: list[Cell]) -> bool:
    """Whether a page's first row is the rest of the row before: it has no stub, and each of its texts goes on."""
    shapes = [[(cell.column, cell.column_span, cell.row_span) for cell in row] for row in (last, first)]
    if shapes[0] != shapes[1] or any(cell.row_span > 1 for cell in first) or not last[0].text:
        return False
    pairs = [(a.text, b.text) for a, b in zip(last, first, strict=True) if b.text]
    is_open = [bool(a) and (runs_on(a, b) or leads_on(a)) for a, b in pairs]
    if first[0].text:
        return all(is_open) and len(pairs) < len(first) and last[0].text[0].isupper() and first[0].text[0].islower()
    return any(is_open) and all(a and not (AMOUNT.search(a) or AMOUNT.search(b)) for a, b in pairs)


def _joined(cell: Cell, rest: Cell) -> Cell:
    return replace(cell, text=f"{cell.text} {rest.text}".strip(), lines=cell.lines + rest.lines)


def _repeated_rows(first: Table, part: Table) -> int:
    count = 0
    rows = table_rows(first)[: first.header_rows + 2] if first.header_rows else []
    for own, other in zip(rows, table_rows(part)[:-1], strict=False):
        texts = [cell.text for cell in own]
        # Two entries of a ledger may be the very same, and the first may have been taken for a header.
        is_data = any(map(AMOUNT.search, texts[1:])) or (
            count >= first.header_rows and any(map(str.isdigit, "".join(texts)))
        )
        if is_data or texts != [cell.text for cell in other]:
            break
        count += 1
    while any(cell.row < count < cell.row + cell.row_span for cell in part.cells):
        count -= 1
    return count
