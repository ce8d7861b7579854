"""A grid that may be a table, and what can be measured of it."""

from functools import cached_property
from typing import Literal

from ...document import Box
from .. import thresholds as limit
from .. import wording
from ..detector import is_detected
from ..grid.grid import Sheet
from ..grid.header import holds_data
from ..phrases import Chunk
from ..table import Grid

#: What suggested it: strokes both ways, a stack of rules, one rule under headings, its text alone, or a model.
Evidence = Literal["lattice", "rules", "header", "alignment", "detector"]


def share(flags: list[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


class Candidate:
    def __init__(self, sheet: Sheet, grid: Grid, evidence: Evidence) -> None:
        self.sheet, self.grid, self.evidence = sheet, grid, evidence
        words = sheet.text.page.texts
        #: The texts of the filled cells, by the column and by the row where they start.
        self.columns: list[list[str]] = [[] for _ in range(grid.columns)]
        self.rows: list[list[str]] = [[] for _ in range(grid.rows)]
        self.texts: list[str] = []
        for cell in grid.cells:
            if cell.lines:
                self.texts.append(text := " ".join([words[word] for line in cell.lines for word in line]))
                self.columns[cell.column].append(text)
                self.rows[cell.row].append(text)
        self.body_top = next((cell.box.y0 for cell in grid.cells if cell.row == grid.header_rows), grid.box.y1)
        self.chunks: list[Chunk] = [chunk for line in sheet.lines for chunk in line]

    @cached_property
    def lattice(self) -> bool:
        """Whether strokes really part its columns. Those of a form enclose a box here and there."""
        if self.evidence != "lattice":
            return False
        walls = [border for border in self.sheet.columns.borders if border.strokes]
        drawn = [wall.drawn_at(line[0].y) for line in self.sheet.lines for wall in walls]
        return share(drawn) > 0.45

    @cached_property
    def announced(self) -> bool:
        """Whether a caption or a detector calls it a table."""
        sheet, (x0, y0, x1, y1) = self.sheet, self.sheet.box
        reach = limit.CAPTION_REACH * sheet.em
        near = sheet.text.touching(Box(x0 - reach, y0 - reach, x1, y0)) + sheet.text.touching(
            Box(x0, y1, x1, y1 + reach / 2)
        )
        if any(
            wording.TABLE_CAPTION.match(fragment.text) and not wording.MENTION.match(fragment.text) for fragment in near
        ):
            return True
        return self.evidence == "detector" or is_detected(sheet.text.page, sheet.box)

    @cached_property
    def headed(self) -> bool:
        """Whether a rule or bold type sets a line of headings apart."""
        grid, lines = self.grid, self.sheet.lines
        header = [text for row in self.rows[: grid.header_rows] for text in row]
        least = max(1 if self.evidence == "rules" and not self.markers[0] else 2, grid.columns - 1)
        if len(header) < least or share([len(text) > 60 or text[-1] == ":" for text in header]) > 0.3:
            return False
        n = sum(line[0].y < self.body_top for line in lines)
        if not 0 < n < len(lines):
            return False
        bold = all(chunk.bold for chunk in lines[n - 1]) and not lines[n][-1].bold and not holds_data(lines[n - 1])
        return bold or len(self.sheet.ruled[n]) >= least

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        return [
            len(column) > 1 and share([bool(wording.QUANTITY.match(text)) for text in column[1:12]]) > 0.6
            for column in self.columns
        ]

    @cached_property
    def statistical(self) -> bool:
        """Whether row after row holds several numbers, which no running text does."""
        counts = [sum(chunk.number for chunk in line[1:]) for line in self.sheet.lines]
        return sum(count > 1 for count in counts) > max(2, 0.4 * len(self.rows)) and sum(self.numeric[1:]) > 1

    @cached_property
    def markers(self) -> list[bool]:
        """For each column, whether it holds the bullets or numbers of a list."""
        return [
            share([len(text) < 3 or bool(wording.MARKER.fullmatch(text)) for text in column]) > 0.7
            and not (n > 0 and self.numeric[n] and (n + 1 == len(self.columns) or self.numeric[n + 1]))
            for n, column in enumerate(self.columns)
        ]

    @cached_property
    def wordy(self) -> list[bool]:
        """For each column, whether its lines are as long as those of prose."""
        long: list[list[bool]] = [[] for _ in self.columns]
        for chunk in self.chunks:
            long[chunk.first].append(len(chunk.text) > limit.PROSE_LETTERS and not chunk.number)
        return [share(flags) > 0.45 for flags in long]
