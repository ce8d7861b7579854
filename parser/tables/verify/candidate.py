"""A grid that may be a table, and what can be measured of it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from ...text.labels import names_a_table
from ...text.markers import MARKER
from ...text.numbers import QUANTITY
from .. import thresholds as limit
from ..detector import is_detected
from ..grid.grid import Grid
from ..grid.header import holds_data
from ..phrases import Phrase, is_bold
from ..table import LayoutTable

Evidence = Literal["lattice", "rules", "header", "alignment", "headings", "detector", "tags"]
#: What may suggest a table, the strongest first.
EVIDENCE: dict[Evidence, str] = {
    "tags": "the file's tags say so, and its cells lie as they say",
    "lattice": "rulings part its rows and its columns",
    "rules": "it lies between rules of one width",
    "header": "a rule runs under a line of short headings",
    "alignment": "gutters run down between short texts",
    "headings": "texts start under a line of bold headings",
    "detector": "the layout detector found it",
}


def share(items: Iterable[object]) -> float:
    flags = list(map(bool, items))
    return sum(flags) / max(len(flags), 1)


class Candidate:
    def __init__(self, grid: Grid, table: LayoutTable, evidence: Evidence) -> None:
        self.grid, self.table, self.evidence = grid, table, evidence
        words = grid.text.page.texts
        #: The texts of the filled cells, by the column and by the row where they start.
        self.columns: list[list[str]] = [[] for _ in range(table.columns)]
        self.rows: list[list[str]] = [[] for _ in range(table.rows)]
        self.texts: list[str] = []
        for cell in table.cells:
            if cell.lines:
                self.texts.append(text := " ".join([words[word] for line in cell.lines for word in line]))
                self.columns[cell.column].append(text)
                self.rows[cell.row].append(text)
        self.body_top = next((cell.box.y0 for cell in table.cells if cell.row == table.header_rows), table.box.y1)
        self.phrases: list[Phrase] = [phrase for line in grid.lines for phrase in line]

    @cached_property
    def lattice(self) -> bool:
        """Whether rulings really part its columns. Those of a form enclose a box here and there."""
        if self.evidence != "lattice":
            return False
        walls = [border for border in self.grid.columns.borders if border.rulings]
        drawn = [wall.drawn_at(line[0].y) for line in self.grid.lines for wall in walls]
        return share(drawn) > 0.45

    @cached_property
    def announced(self) -> bool:
        """Whether a caption or a detector calls it a table."""
        grid, (x0, y0, x1, y1) = self.grid, self.grid.box
        reach = limit.CAPTION_REACH * grid.em
        near = grid.text.touching((x0 - reach, y0 - reach, x1, y0)) + grid.text.touching((x0, y1, x1, y1 + reach / 2))
        is_named = any(names_a_table(span.text) for span in near)
        return is_named or self.evidence == "detector" or is_detected(grid.text.page, grid.box)

    @cached_property
    def headed(self) -> bool:
        """Whether a rule or bold type sets a line of headings apart."""
        table, lines = self.table, self.grid.lines
        header = [text for row in self.rows[: table.header_rows] for text in row]
        least = max(1 if self.evidence == "rules" and not self.markers[0] else 2, table.columns - 1)
        if len(header) < least or share([len(text) > 60 or text[-1] == ":" for text in header]) > 0.3:
            return False
        n = sum(line[0].y < self.body_top for line in lines)
        if not 0 < n < len(lines):
            return False
        bold = is_bold(lines[n - 1]) and not lines[n][-1].is_bold and not holds_data(lines[n - 1])
        return bold or len(self.grid.ruled[n]) >= least

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [len(column) > 1 and share(map(QUANTITY.match, column[1:12])) > 0.6 for column in self.columns]

    @cached_property
    def statistical(self) -> bool:
        """Whether row after row holds several numbers, which no running text does."""
        counts = [sum(phrase.is_number for phrase in line[1:]) for line in self.grid.lines]
        return sum(count > 1 for count in counts) > max(2, 0.4 * len(self.rows)) and sum(self.numeric[1:]) > 1

    @cached_property
    def markers(self) -> list[bool]:
        """For each column, whether it holds the bullets or numbers of a list."""
        return [
            share([len(text) < 3 or bool(MARKER.fullmatch(text)) for text in column]) > 0.7
            and not (n > 0 and self.numeric[n] and (n + 1 == len(self.columns) or self.numeric[n + 1]))
            for n, column in enumerate(self.columns)
        ]

    @cached_property
    def wordy(self) -> list[bool]:
        """For each column, whether its lines are as long as those of prose."""
        long: list[list[bool]] = [[] for _ in self.columns]
        for phrase in self.phrases:
            long[phrase.first].append(len(phrase.text) > limit.PROSE_LETTERS and not phrase.is_number)
        return [share(flags) > 0.45 for flags in long]
