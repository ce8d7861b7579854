"""Telling tables from what else has rows and columns: prose, lists, contents pages, forms, formulas and charts."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ..content import FIELD, MATH, MONOSPACE
from ..document import Box
from . import thresholds as limit
from . import wording
from .charts import is_chart
from .grid import Grid
from .sheet import Sheet

#: What suggested the table, from the strongest evidence to the weakest.
Evidence = Literal["detector", "lattice", "rules", "alignment"]


@dataclass(slots=True)
class Candidate:
    sheet: Sheet
    grid: Grid
    evidence: Evidence
    #: The texts of the filled cells, by the column and by the row where they start.
    columns: list[list[str]]
    rows: list[list[str]]
    captioned: bool

    @property
    def texts(self) -> list[str]:
        return [text for column in self.columns for text in column]


def objection(sheet: Sheet, grid: Grid, evidence: Evidence) -> str | None:
    """What the grid is, if it is not a table."""
    words = sheet.text.page.texts
    columns: list[list[str]] = [[] for _ in range(grid.columns)]
    rows: list[list[str]] = [[] for _ in range(grid.rows)]
    for cell in grid.cells:
        if cell.lines:
            text = " ".join([words[word] for line in cell.lines for word in line])
            columns[cell.column].append(text)
            rows[cell.row].append(text)
    candidate = Candidate(sheet, grid, evidence, columns, rows, _is_captioned(sheet))
    return next((name for name, applies in _OBJECTIONS.items() if applies(candidate)), None)


def _is_captioned(sheet: Sheet) -> bool:
    x0, y0, x1, y1 = sheet.box
    reach = limit.CAPTION_REACH * sheet.em
    near = sheet.text.touching(Box(x0 - reach, y0 - reach, x1, y0)) + sheet.text.touching(
        Box(x0, y1, x1, y1 + reach / 2)
    )
    return any(wording.TABLE_CAPTION.match(fragment.text) for fragment in near)


def _share(flags: list[bool]) -> float:
    return sum(flags) / max(len(flags), 1)


def _is_numeric(column: list[str]) -> bool:
    return len(column) > 1 and _share([bool(wording.QUANTITY.match(text)) for text in column[1:]]) > 0.6


def _is_markers(column: list[str]) -> bool:
    return _share([bool(wording.MARKER.fullmatch(text)) or len(text) < 3 for text in column]) > 0.7


def _too_empty(c: Candidate) -> bool:
    paired = sum(len(row) > 1 for row in c.rows)
    least = limit.LEAST_FILLED if c.evidence != "alignment" else 1.6 * limit.LEAST_FILLED
    return paired < 2 or 3 * paired < len(c.rows) or len(c.texts) < least * len(c.grid.cells)


def _prose(c: Candidate) -> bool:
    """Columns of running text, or text beside its markers."""
    lengths = [sum(len(text) for text in column) / max(len(column), 1) for column in c.columns]
    if c.evidence == "lattice":
        return not c.captioned and (min(lengths) > 250 or (len(c.rows) < 4 and max(lengths) > 600))
    chunks: list[list[int]] = [[] for _ in c.columns]
    for line in c.sheet.lines:
        for chunk in line:
            chunks[chunk.first].append(0 if chunk.number else len(chunk.text))
    wordy = [_share([length > 30 for length in column]) > 0.45 for column in chunks]
    if c.evidence == "detector" or c.captioned:
        return all(wordy) and len(c.sheet.lines) > 6 and sum(map(bool, c.sheet.ruled)) < 3
    rest = [column for column, long in zip(c.columns, wordy, strict=True) if not long]
    if c.evidence == "rules" and _has_header(c):
        return not rest and len(c.rows) < 3
    return any(wordy) and all(
        _is_markers(column) and not (column is c.columns[-1] and _is_numeric(column)) or 3 * len(column) < len(c.rows)
        for column in rest
    )


def _has_header(c: Candidate) -> bool:
    """Whether a rule or bold type sets the first lines apart."""
    lines = c.sheet.lines
    header = [text for row in c.rows[: c.grid.header_rows] for text in row]
    if len(header) < max(2, len(c.columns) - 1) or _share([len(text) > 60 or text[-1] == ":" for text in header]) > 0.3:
        return False
    bottom = next((cell.box.y0 for cell in c.grid.cells if cell.row == c.grid.header_rows), c.grid.box.y1)
    n = sum(line[0].y < bottom for line in lines)
    if n == len(lines):
        return False
    return len(c.sheet.ruled[n]) >= max(2, len(c.columns) - 1) or (
        all(chunk.bold for chunk in lines[n - 1]) and not lines[n][-1].bold
    )


def _contents(c: Candidate) -> bool:
    """Titles with rising page numbers, or an index."""
    if c.evidence in ("lattice", "detector") or c.captioned:
        return False
    if _share([bool(wording.INDEX_ENTRY.search(text)) for text in c.texts]) > 0.4:
        return True
    ends = [row[-1].split()[-1].lstrip(".") for row in c.rows if row]
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 5]
    if _share([bool(wording.PAGE_NUMBER.fullmatch(end)) for end in ends]) < 0.6 or len(c.columns) > 4:
        return False
    if any(_is_numeric(column) for column in c.columns[1:-1] if not _is_markers(column)) or _is_numeric(c.columns[-2]):
        return False
    return _share([a <= b for a, b in pairwise(pages)]) > 0.85 or len(pages) < 2


def _form(c: Candidate) -> bool:
    if c.captioned or c.evidence == "detector":
        return False
    texts = c.texts
    if c.evidence == "lattice":
        return (
            _share([text[-1] == ":" for text in texts]) > 0.4
            or _share([bool(wording.LABELLED.match(text)) for text in texts]) > 0.6
        )
    if _share([bool(chunk.style & FIELD) for line in c.sheet.lines for chunk in line]) > 0.2:
        return True
    labelled = _share([any(wording.LABELLED.match(text) or "___" in text for text in row) for row in c.rows])
    return labelled > 0.3 and not (_has_header(c) and len(c.columns) > 2) and sum(map(_is_numeric, c.columns)) < 2


def _formula(c: Candidate) -> bool:
    if c.captioned or c.evidence in ("lattice", "detector") or (c.evidence == "rules" and _has_header(c)):
        return False
    chunks = [chunk for line in c.sheet.lines for chunk in line]
    if _share([bool(chunk.style & MATH) or bool(wording.OPERATOR.search(chunk.text)) for chunk in chunks]) > 0.2:
        return True
    code = _share([bool(chunk.style & MONOSPACE) for chunk in chunks]) > 0.8
    return code and not _has_header(c) and _share([chunk.number for chunk in chunks]) < 0.5


def _mere_alignment(c: Candidate) -> bool:
    """Without strokes all round or a caption, a table needs a header, numbers, or many short cells."""
    if c.evidence in ("lattice", "detector"):
        return False
    rows = sum(len(row) > 1 for row in c.rows)
    used = [
        column
        for column in c.columns
        if 2 * len(column) >= rows and not (column is c.columns[0] and _is_markers(column))
    ]
    numeric = sum(
        _is_numeric(column) and not _is_markers(column) or _is_numeric(column) and column is not c.columns[0]
        for column in c.columns[1:]
        if 2 * len(column) >= rows
    )
    header = _has_header(c)
    if (
        len(c.columns) > 3
        and _share([len(row) < 2 or 2 * len(row) < len(c.columns) for row in c.rows]) > 0.6
        and not header
    ):
        return True
    points = min(len(used) - 2, 2) + min(numeric, 2) + 2 * header + 3 * c.captioned + (c.evidence == "rules")
    points += (rows > 3) + (rows > 6) - 2 * (rows < 3)
    if not (numeric or header or c.captioned):
        short = _share([len(text) < 25 for text in c.texts]) > 0.8
        listed = sum(_share([a.lower() <= b.lower() for a, b in pairwise(column)]) > 0.85 for column in c.columns) > 1
        points -= 2 * (listed or not short)
    return points < 3


_OBJECTIONS = {
    "too empty": _too_empty,
    "prose": _prose,
    "contents": _contents,
    "form": _form,
    "formula": _formula,
    "mere alignment": _mere_alignment,
    "chart": lambda c: is_chart(c.sheet, c.grid, c.evidence == "lattice", c.captioned),
}
