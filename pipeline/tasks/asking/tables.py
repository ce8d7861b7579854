"""The parser's tables, with each cell as the positions of its words, and users' own lists of rows from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..spec import Field
from ..text import Text
from ..values import trim
from .reader.facts import fact_for, key_words


class Grid(NamedTuple):
    page: int
    header_rows: int
    #: The positions of the words of each cell, by row and column. A cell that spans columns is in each of them.
    cells: list[list[list[int]]]


class Cell(NamedTuple):
    quote: str
    words: Sequence[int]
    confidence: float


def grids(text: Text) -> list[Grid]:
    by_line = defaultdict(list)
    for position, word in enumerate(text.words):
        by_line[word.line].append(position)
    found = []
    for page in text.pages.values():
        for table in page.tables:
            cells: list[list[list[int]]] = [[[] for _ in range(table.columns)] for _ in range(table.rows)]
            for cell in table.cells:
                for column in range(cell.column, cell.column + cell.column_span):
                    cells[cell.row][column] = [position for line in cell.lines for position in by_line[line]]
            found.append(Grid(page.number, table.header_rows, cells))
    return found


def listed_rows(text: Text, columns: Mapping[str, Field]) -> tuple[list[dict[str, Cell]], list[str]]:
    """The rows of the tables whose headers name most of the columns, and what a person should know about them."""
    tables = grids(text)
    headed = [max(_headers(grid, text, columns), key=lambda found: len(found[1]), default=(0, {})) for grid in tables]
    most = max((len(places) for _, places in headed), default=0)
    if 2 * most < len(columns):
        return [], []
    rows, doubts, places, last = [], [], dict[str, int](), None
    for grid, (skipped, own) in zip(tables, headed, strict=True):
        if len(own) == most:
            places = own
        elif last and not own and grid.page == last.page + 1 and len(grid.cells[0]) == len(last.cells[0]):
            skipped = 0  # it goes on, and does not repeat its header
        else:
            last = None
            continue
        last = grid
        doubts += [f"the table on page {grid.page} has no column “{name}”" for name in columns if name not in places]
        for cells in grid.cells[skipped:]:
            whole = {name: (text.quote(cells[n]), cells[n]) for name, n in places.items() if cells[n]}
            row = {n: Cell(q, words, 1) for n, (quote, words) in whole.items() if (q := trim(quote, columns[n].kind))}
            unfit = [(name, quote) for name, (quote, _) in whole.items() if name not in row and quote.strip("-–— ")]
            doubts += [f"“{quote}” under {name} is no {columns[name].kind}" for name, quote in unfit]
            rows += [row] * bool(row)
    return rows, doubts


def _headers(grid: Grid, text: Text, columns: Mapping[str, Field]) -> Iterator[tuple[int, dict[str, int]]]:
    """For each number of rows that may be the header: where it has the columns."""
    for count in range(1, min(max(grid.header_rows, 2), len(grid.cells) - 1) + 1):
        heads = [text.quote([p for row in own for p in row]) for own in zip(*grid.cells[:count], strict=True)]
        pairs = [
            (_likeness(name, field, head), name, n) for name, field in columns.items() for n, head in enumerate(heads)
        ]
        places: dict[str, int] = {}
        for likeness, name, number in sorted(pairs, key=lambda pair: -pair[0]):
            if likeness and name not in places and number not in places.values():
                places[name] = number
        yield max(count, grid.header_rows), places


def _likeness(name: str, field: Field, head: str) -> float:
    """The share of the header's words that the column is named by. A line item's column has many names."""
    words = key_words(head)
    shares = [
        len(own) / len(words) for title in (field.question or "", name) if (own := key_words(title)) and own <= words
    ]
    fact = fact_for(field.question or name, "items")
    return max([*shares, 0.9 * bool(fact and fact == fact_for(head, "items"))])
