"""What tells a table from text, cards and forms whose pieces happen to make rows and columns."""

from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ...scoring.scorer import Scorer
from ...text.labels import LABELLED
from ...text.markers import BULLET
from .. import thresholds as limit
from ..phrases import is_bold
from .candidate import Candidate, share


class Tabular(NamedTuple):
    has_lattice: bool
    is_framed: bool
    has_header_rule: bool
    has_caption: bool
    has_header: bool
    rows: int
    columns: int
    header_rows: int
    numeric_columns: int
    is_statistical: bool
    starts_with_markers: bool
    #: Shares of the rows, cells, columns or lines.
    ruled_rows: float
    filled_cells: float
    paired_rows: float
    full_rows: float
    spanning_cells: float
    wordy_columns: float
    labelled_cells: float
    bulleted_cells: float
    cells_starting_small: float
    lines_across: float
    bold_lines: float
    large_phrases: float
    #: Of the steps in the file's order from one cell to the next, those that go along a row.
    drawn_by_rows: float
    usual_letters: float
    most_letters: int
    lines_in_a_row: float
    usual_gap: float
    unevenness: float


def measure_table(c: Candidate) -> Tabular:
    table, grid, lines = c.table, c.grid, c.grid.lines
    cells, width = [cell for cell in table.cells if cell.lines], grid.box.x1 - grid.box.x0
    drawn, lengths = sorted(cells, key=lambda cell: cell.lines[0][0]), list(map(len, c.texts))
    gaps = [right.x0 - left.x1 for line in lines for left, right in pairwise(line)]
    steps = [lower[0].y - upper[0].y for upper, lower in pairwise(lines)]
    is_drawn = grid.text.page.fonts is not None  # only a text layer has an order of drawing
    return Tabular(
        has_lattice=c.lattice,
        is_framed=c.evidence in ("lattice", "rules"),
        has_header_rule=c.evidence == "header",
        has_caption=c.announced,
        has_header=c.headed,
        rows=min(table.rows, 12),
        columns=min(table.columns, 7),
        header_rows=table.header_rows,
        numeric_columns=sum(c.numeric[1:]),
        is_statistical=c.statistical,
        starts_with_markers=c.markers[0],
        ruled_rows=sum(map(bool, grid.ruled[1:-1])) / max(table.rows - 1, 1),
        filled_cells=len(cells) / len(table.cells),
        paired_rows=share([len(row) > 1 for row in c.rows]),
        full_rows=share([len(row) == table.columns for row in c.rows]),
        spanning_cells=share([cell.column_span > 1 for cell in cells if cell.row >= table.header_rows]),
        wordy_columns=share(c.wordy),
        labelled_cells=share(map(LABELLED.match, c.texts)),
        bulleted_cells=share([len(text) > 3 and BULLET.match(text) for text in c.texts]),
        cells_starting_small=share([text[0].islower() for text in c.texts]),
        lines_across=share([p.first < p.last and p.x1 - p.x0 > limit.PROSE_WIDTH * width for *_, p in lines]),
        bold_lines=share([is_bold(line) for line in lines if line[0].y > c.body_top]),
        large_phrases=share([abs(phrase.size / grid.em - 1) > 0.15 for phrase in c.phrases]),
        drawn_by_rows=share([a.row == b.row or b.column < a.column for a, b in pairwise(drawn)]) if is_drawn else -1,
        usual_letters=median(lengths),
        most_letters=max(lengths),
        lines_in_a_row=len(lines) / table.rows,
        usual_gap=median(gaps or [0]) / grid.em,
        unevenness=(max(steps) - median(steps)) / grid.em if steps else 0,
    )


IS_TABLE = Scorer("tables", measure_table)
