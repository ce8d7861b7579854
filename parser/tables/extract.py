"""The tables of a page: each area gets its columns, its header, its rows and its cells."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..document import Box
from ..evidence.network import SpanRole
from ..evidence.scores import Evidence
from ..geometry.arrays import as_array, centres, is_within
from ..geometry.boxes import shared_part
from ..geometry.neighbours import Neighbours
from ..geometry.rulings import Rulings
from ..lines.spans import Span, without_words
from . import thresholds as limit
from .areas import OVERLAPPING, Area, find_areas
from .blank_rows import with_blank_rows
from .cells import fill_cells
from .detector import with_detected_structure
from .grid import Grid, make_grid
from .lookalikes import is_lookalike
from .phrases import lines_of_phrases
from .rows import body_starts, count_header_lines, header_starts
from .spanning import span_enclosed, span_headings
from .table import LayoutTable
from .tagged import tagged_tables


class Trial(NamedTuple):
    """An area that was tried, and its table if it is one."""

    box: Box
    table: LayoutTable | None
    reason: str


def try_areas(evidence: Evidence) -> Iterator[Trial]:
    """A table's words are then out of the running."""
    page, em = evidence.upright.content, evidence.upright.size
    tagged = list(tagged_tables(page, evidence.spans, em))
    yield from (Trial(table.box, table, "the file's tags say so, and its cells lie as they say") for table in tagged)
    areas = find_areas(evidence)
    if page.has_all_tags and page.tags is not None:  # only what the author made a table, or what OCR read, may be one
        plain = np.array([element.role is not None and not element.cell for element in page.elements])[page.tags]
        middles = np.tile(centres(page.boxes), 2)
        areas = [
            area
            for area in areas
            if 2 * (inside := is_within(middles, as_array([area.box])))[plain].sum() < inside.sum()
        ]
    if not areas:
        return
    near, inner = Neighbours(evidence.spans), list[Box]()
    taken = {*evidence.upright.borders, *(word for table in tagged for word in table.words)}
    for area in [own for own in areas if all(shared_part(own.box, table.box) < OVERLAPPING for table in tagged)]:
        spans = [span for span in near.within(*area.box) if area.box.x0 <= (span.x0 + span.x1) / 2 <= area.box.x1]
        rulings = evidence.rulings.without([box for box in inner if shared_part(box, area.box) > 0.9], limit.TOUCH * em)
        if area.is_table and (table := _table(area, without_words(spans, taken, page), rulings, evidence)):
            taken.update(table.words)
            inner.append(table.box)
            yield Trial(table.box, table, f"{area.score:.2f}" + ", in a closed grid of rulings" * area.is_lattice)
        else:
            yield Trial(
                area.box, None, f"not a table: {'its cells make none' if area.is_table else f'{area.score:.2f}'}"
            )


def _table(area: Area, spans: list[Span], rulings: Rulings, evidence: Evidence) -> LayoutTable | None:
    if not spans:
        return None
    em, (x0, y0, x1, y1) = evidence.upright.size, area.box
    rulings = with_detected_structure(rulings, evidence.upright.content, area.box)
    rulings = rulings.within(Box(x0, y0 - limit.TOUCH * em, x1, y1 + limit.TOUCH * em), limit.TOUCH * em)
    grid = span_enclosed(make_grid(area.box, lines_of_phrases(spans, rulings.vertical, evidence), rulings, evidence))
    is_header_alone = _is_header_alone(grid)
    header_lines = len(grid.lines) if is_header_alone else count_header_lines(grid)
    grid = span_headings(grid, header_lines)
    header = header_starts(grid, header_lines)
    table = fill_cells(grid, header + body_starts(grid, header_lines), len(header))
    table = with_blank_rows(table, grid) if area.is_lattice else table
    is_table = table.rows > 1 or is_header_alone if table.columns > 1 else area.is_lattice and table.rows > 3
    return table if is_table and not is_lookalike(table, grid, area.is_lattice) else None


def _is_header_alone(grid: Grid) -> bool:
    """At the foot of a page's text, with its rows overleaf."""
    shares, spans = grid.evidence.shares, [phrase.span for line in grid.lines for phrase in line]
    if not any(grid.ruled) or shares[spans, SpanRole.HEADER_CELL].min() < 0.5:
        return False
    below = shares[grid.evidence.boxes[:, 1] > grid.box.y1]
    return bool((below[:, SpanRole.FURNITURE] + below[:, SpanRole.FOOTNOTE] > 0.5).all())
