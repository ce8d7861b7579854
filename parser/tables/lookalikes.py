"""Grids that the evidence can take for tables, though their cells show them to be none."""

from itertools import groupby
from operator import attrgetter

from ..content import BOLD
from ..geometry.boxes import area
from ..text.vocabulary import words as vocabulary
from .grid import Grid
from .table import LayoutTable

LONG_TEXT = 30  # words
WHOLE_PAGE = 0.8  # share of its area


def is_lookalike(table: LayoutTable, grid: Grid, is_lattice: bool) -> bool:
    page = grid.evidence.upright.content
    rows = [
        [[word for line in cell.lines for word in line] for cell in own]
        for _, own in groupby(table.cells, attrgetter("row"))
    ]
    if is_lattice:
        return table.rows == table.columns == 2 and area(table.box) > WHOLE_PAGE * page.width * page.height  # panels
    is_bare = not any(grid.rules) and not grid.vertical
    if table.rows == table.columns == 2 and (is_bare or max(map(len, rows[1])) > LONG_TEXT):
        return True  # two texts side by side, perhaps under their headings
    return _is_contents([" ".join([page.texts[word] for word in row[-1]]) for row in rows]) or (
        is_bare and _are_cards(grid)
    )


def _is_contents(last_column: list[str]) -> bool:
    heading, *entries = last_column
    pages = [int(entry) for entry in entries if entry.isdecimal()]
    return heading.lower() in vocabulary("page") and len(pages) == len(entries) and pages == sorted(pages)


def _are_cards(grid: Grid) -> bool:
    """Each has a bold title, so full bold lines come again and again. No cell is a number."""
    spans = grid.evidence.spans
    is_bold = [len(line) == len(grid.columns) and all(spans[p.span].style & BOLD for p in line) for line in grid.lines]
    titles = sum(own for own, _ in groupby(is_bold))
    return titles > 1 and not is_bold[-1] and not any(phrase.is_number for line in grid.lines for phrase in line)
