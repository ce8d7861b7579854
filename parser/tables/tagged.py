"""Tables as the file's tags give them, if their cells really lie in those rows and columns."""

from collections.abc import Iterator
from itertools import pairwise

from ..content import PageContent, TaggedCell
from ..document import Box
from ..geometry.boxes import holds, union
from ..geometry.rows import group_rows
from ..lines.spans import Span, part_of
from .table import LayoutCell, LayoutTable

SLACK = 0.5  # font sizes by which neighbouring cells may overlap
LONGEST_CELL = 60  # words of the usual cell; a table with longer ones only lays text out
STRAYS = 0.1  # share of the words in its area that may be no part of it

Cells = dict[TaggedCell, list[Span]]


def tagged_tables(page: PageContent, spans: list[Span], em: float) -> Iterator[LayoutTable]:
    if page.tags is None or not any(element.cell for element in page.elements):
        return
    tables: dict[int, Cells] = {}
    places = [page.elements[tag].cell for tag in page.tags.tolist()]
    for span in spans:
        for cell in dict.fromkeys(places[word] for word in span.words):
            if cell:
                part = part_of(span, [word for word in span.words if places[word] == cell], page)
                tables.setdefault(cell.table, {}).setdefault(cell, []).append(part)
    for cells in tables.values():
        if not _lays_out_text(cells, page) and (table := _as_table(cells, em)):
            inside = sum(len(s.words) for s in spans if holds(table.box, (s.x0 + s.x1) / 2, (s.y0 + s.y1) / 2))
            if inside <= (1 + STRAYS) * len(table.words):
                yield table


def _lays_out_text(cells: Cells, page: PageContent) -> bool:
    assert page.tags is not None
    if page.has_all_tags and any(cell.is_header for cell in cells):
        return False
    words = [[word for span in own for word in span.words] for own in cells.values()]
    has_headings = any(page.elements[page.tags[own[0]]].role == "heading" for own in words)
    return (has_headings and not any(cell.is_header for cell in cells)) or sum(map(len, words)) > LONGEST_CELL * len(
        words
    )


def _as_table(cells: Cells, em: float) -> LayoutTable | None:
    """Rows and columns in which no text starts are left out."""
    rows, columns = sorted({cell.row for cell in cells}), sorted({cell.column for cell in cells})
    if len(rows) < 2 or len(columns) < 2:
        return None
    places = {
        cell: (_among(rows, cell.row, cell.row_span), _among(columns, cell.column, cell.column_span)) for cell in cells
    }
    boxes = {cell: union(own) for cell, own in cells.items()}
    ys = _borders([(places[cell][0], box.y0, box.y1) for cell, box in boxes.items()], len(rows), em)
    xs = _borders([(places[cell][1], box.x0, box.x1) for cell, box in boxes.items()], len(columns), em)
    owners = {(row, column): cell for cell, (down, across) in places.items() for row in down for column in across}
    if not xs or not ys or len(owners) != sum(len(down) * len(across) for down, across in places.values()):
        return None
    tiles = []
    for row, column in [(row, column) for row in range(len(rows)) for column in range(len(columns))]:
        cell = owners.get((row, column))
        down, across = places[cell] if cell else (range(row, row + 1), range(column, column + 1))
        if (down.start, across.start) == (row, column):
            lines = [[word for span in line for word in span.words] for line in group_rows(cells[cell])] if cell else []
            box = Box(xs[column], ys[row], xs[across.stop], ys[down.stop])
            tiles.append(LayoutCell(row, column, len(down), len(across), box, lines))
    header_rows = min([rows.index(cell.row) for cell in cells if not cell.is_header], default=1)
    return LayoutTable(Box(xs[0], ys[0], xs[-1], ys[-1]), len(rows), len(columns), header_rows, tiles)


def _among(kept: list[int], start: int, span: int) -> range:
    return range(kept.index(start), sum(own < start + span for own in kept))


def _borders(extents: list[tuple[range, float, float]], count: int, em: float) -> list[float] | None:
    """Between the rows, or the columns. None if text reaches across one that its tags say it does not."""
    borders = [min(start for _, start, _ in extents)]
    for n in range(1, count):
        start = min(start for own, start, _ in extents if own.start == n)
        end = max([end for own, _, end in extents if own.stop == n], default=start)
        if end > start + SLACK * em:
            return None
        borders.append((start + end) / 2)
    borders.append(max(end for _, _, end in extents))
    return borders if all(a < b for a, b in pairwise(borders)) else None
