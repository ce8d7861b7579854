"""Telling tables from what else has rows and columns: prose, lists, contents pages, forms, formulas and charts."""

from itertools import pairwise
from math import inf

from ..content import FIELD, MATH, MONOSPACE
from . import thresholds as limit
from . import wording
from .boxes import area
from .candidate import Candidate, Evidence, share
from .charts import is_chart
from .grid import Grid
from .sheet import Sheet


def objection(sheet: Sheet, grid: Grid, evidence: Evidence) -> str | None:
    """What the grid is, if it is not a table."""
    candidate = Candidate(sheet, grid, evidence)
    return next((name for name, applies in _OBJECTIONS.items() if applies(candidate)), None)


def _too_empty(c: Candidate) -> bool:
    paired = sum(len(row) > 1 for row in c.rows)
    labelled = len(c.columns[0]) >= 0.8 * (len(c.rows) - c.grid.header_rows)
    if c.lattice and c.headed and len(c.rows) > 2 and labelled:
        return False  # a matrix with few marks in it
    least = limit.LEAST_FILLED * (1.6 if c.evidence == "alignment" else 1)
    return paired < 2 or 3 * paired < len(c.rows) or len(c.texts) < least * len(c.grid.cells)


def _prose(c: Candidate) -> bool:
    """Columns of running text, panels of it, or text beside its markers."""
    if c.lattice:
        lengths = [sum(map(len, column)) / max(len(column), 1) for column in c.columns]
        return (min(lengths) > 250 or (len(c.rows) < 4 and max(lengths) > 600)) and not c.announced
    width = c.sheet.box.x1 - c.sheet.box.x0
    across = [
        line[-1].first < line[-1].last and line[-1].x1 - line[-1].x0 > limit.PROSE_WIDTH * width
        for line in c.sheet.lines
    ]
    if share(across) > 0.3:
        return True
    if c.announced:
        return all(c.wordy) and len(c.sheet.lines) > 6 and sum(map(bool, c.sheet.ruled)) < 3
    if (
        share([chunk.size > 1.25 * c.sheet.em for line in c.sheet.lines[2:] for chunk in line if len(chunk.text) > 8])
        > 0.1
    ):
        return True
    if c.evidence != "alignment" and c.headed and not c.markers[0]:
        return all(c.wordy) and (len(c.rows) < 3 or sum(map(bool, c.sheet.ruled)) < 3)
    return any(c.wordy) and all(
        wordy or markers or 3 * len(column) < len(c.rows)
        for column, wordy, markers in zip(c.columns, c.wordy, c.markers, strict=True)
    )


def _page_columns(c: Candidate) -> bool:
    """Two columns of the page, which are written one after the other and whose lines meet by chance."""
    if c.evidence not in ("header", "alignment") or len(c.sheet.lines) < 6:
        return False
    first, last = [inf] * len(c.columns), [-inf] * len(c.columns)
    for chunk in c.chunks:
        first[chunk.first] = min(first[chunk.first], chunk.words[0])
        last[chunk.last] = max(last[chunk.last], chunk.words[-1])
    return any(
        max(last[:n]) < min(first[n:]) and share([line[0].first < n <= line[-1].first for line in c.sheet.lines]) < 0.7
        for n in range(1, len(c.columns))
    )


def _cards(c: Candidate) -> bool:
    """A grid of panels or of authors, each with a bold title of its own over its text."""
    if c.announced or any(c.numeric):
        return False
    lines = c.sheet.lines
    titles = [
        n
        for n, line in enumerate(lines)
        if len(line) == len(c.columns) and all(chunk.bold and wording.WORD.search(chunk.text) for chunk in line)
    ]
    if len(titles) < 2 or titles[0] > 0 or len({lines[n][-1].text for n in titles}) < 2:
        return False
    text_size = max(c.chunks, key=lambda chunk: len(chunk.text)).size
    if all(lines[n][0].size > limit.TITLE_SIZE * text_size for n in titles):
        return True
    return len(lines) <= 8 * len(titles) and all(
        n + 1 < len(lines) and not lines[n + 1][0].bold and not c.sheet.ruled[n + 1] for n in titles[1:]
    )


def _page_design(c: Candidate) -> bool:
    """The bars and panels that a slide is painted in."""
    page, tallest = c.sheet.text.page, max(cell.box.y1 - cell.box.y0 for cell in c.grid.cells)
    return area(c.grid.box) > limit.WHOLE_PAGE * page.width * page.height and tallest > page.height / 3


def _outline(c: Candidate) -> bool:
    """Numbered titles, indented by their depth."""
    if c.lattice or c.announced or c.headed or len(c.columns) < 3:
        return False
    return (
        share(
            [
                len(row) == 2 and bool(wording.SECTION.fullmatch(row[0]) and wording.WORD.search(row[1]))
                for row in c.rows
            ]
        )
        > 0.7
    )


def _paragraph(c: Candidate) -> bool:
    """One paragraph beside a list, such as an abstract beside its keywords."""
    if c.lattice or c.announced or c.grid.columns > 3 or sum(map(bool, c.sheet.ruled[1:-1])) > 2 or any(c.numeric):
        return False
    columns, rows = c.sheet.columns, c.grid.rows - c.grid.header_rows
    n = max(range(len(columns)), key=lambda n: columns.rights[n] - columns.lefts[n])
    cells = [[chunk for chunk in line if chunk.first == n] for line in c.sheet.lines if line[0].y > c.body_top]
    lines = [line for line in cells if line]
    width = columns.rights[n] - columns.lefts[n]
    if width < limit.PROSE_LETTERS / 2 * c.sheet.em or share([not line[0].text[0].isupper() for line in lines]) < 0.4:
        return False
    ends = sum(
        upper[-1].x1 < columns.rights[n] - width / 5 or (upper[-1].text[-1] == "." and lower[0].text[0].isupper())
        for upper, lower in pairwise(lines)
    )
    return 2 * ends < rows - 1 or rows < 2 or max(map(len, c.columns[n]), default=0) > 500


def _ragged(c: Candidate) -> bool:
    """Pieces that line up here and there, with no rows and columns that hold throughout."""
    if c.lattice or c.announced:
        return False
    grid = c.grid
    body = [cell for cell in grid.cells if cell.lines and cell.row >= grid.header_rows]
    most_headers = 4 if sum(c.numeric) > 1 else min(4, grid.rows - grid.header_rows)
    if grid.header_rows > most_headers or share([cell.column_span > 1 for cell in body]) > 0.25:
        return True
    if share([len(row) > 1 for row in c.rows]) < 0.55 and not (c.headed and any(c.numeric)):
        return True
    return grid.columns > 3 and share([2 * len(row) < grid.columns for row in c.rows]) > 0.6 and not c.headed


def _justified(c: Candidate) -> bool:
    """The stretched spaces of a narrow column may happen to line up."""
    if c.lattice or c.headed or any(c.numeric):
        return False
    gaps = [right.x0 - left.x1 for line in c.sheet.lines for left, right in pairwise(line)]
    return (
        share([gap < 2 * c.sheet.em for gap in gaps]) > 0.7
        and share([chunk.text[0].islower() for chunk in c.chunks]) > 0.4
    )


def _contents(c: Candidate) -> bool:
    """Titles with rising page numbers, or an index."""
    if c.lattice or (c.announced and c.headed):
        return False
    lines = [" ".join(row) for row in c.rows if row]
    if share([bool(wording.INDEX_ENTRY.search(line)) for line in lines]) > 0.4 and not c.headed:
        return sum(c.numeric) < 2 or share(c.numeric) <= 0.6 or not c.numeric[-2]
    ends = [line.rsplit(None, 1)[-1].rsplit("..")[-1].lstrip(".") for line in lines]
    if share([bool(wording.PAGE_NUMBER.fullmatch(end)) for end in ends]) < 0.6 or len(c.columns) > 5:
        return False
    if c.numeric[-2] or (
        c.headed and not any(wording.PAGE_HEADING.match(text) for text in c.rows[0] + c.columns[-1][:1])
    ):
        return False
    pages = [int(end) for end in ends if end.isdecimal() and len(end) < 5]
    return len(pages) < 2 or share([a <= b for a, b in pairwise(pages)]) > 0.85


def _form(c: Candidate) -> bool:
    if c.announced:
        return False
    if c.lattice:
        labels = share([text[-1] == ":" for text in c.texts])
        return labels > 0.4 or share([bool(wording.LABELLED.match(text)) for text in c.texts]) > 0.6
    if share([bool(chunk.style & FIELD) or chunk.text[0] in "☐☑☒" for chunk in c.chunks]) > 0.15:
        return True
    if sum(c.numeric) > 1:
        return False
    body = c.sheet.lines[1:] if len(c.rows) > 3 else c.sheet.lines
    if sum(bool(wording.SIGNING.search(chunk.text)) for line in body for chunk in line) > 1:
        return True
    if not c.headed and share([bool(wording.HINT.fullmatch(chunk.text)) for chunk in c.chunks]) > 0.35:
        return True
    labelled = share([any(wording.LABELLED.match(text) or "___" in text for text in row) for row in c.rows])
    return labelled > 0.3 and not (c.headed and len(c.columns) > 2)


def _formula(c: Candidate) -> bool:
    """Displayed mathematics, or a program and its output."""
    worded = share([bool(wording.WORD.search(text)) for text in c.rows[0]]) > 0.3 or any(c.numeric)
    if c.lattice or c.announced or (c.evidence == "rules" and c.headed and worded):
        return False
    if (
        share(
            [bool(chunk.style & MATH or wording.OPERATOR.search(chunk.text)) and not chunk.number for chunk in c.chunks]
        )
        > 0.2
    ):
        return True
    monospaced = share([bool(chunk.style & MONOSPACE) for chunk in c.chunks])
    if monospaced < 0.6 or (c.headed and (monospaced < 1 or any(c.numeric))):
        return False
    typewritten = share([bool(fragment.style & MONOSPACE) for fragment in c.sheet.text.fragments]) > 0.95
    return not typewritten or (not c.headed and share([chunk.number for chunk in c.chunks]) < 0.5)


def _mere_alignment(c: Candidate) -> bool:
    """Without a lattice, a table needs some of these: a caption, a header, rules, numbers, many short cells."""
    if c.lattice:
        return False
    rows = sum(len(row) > 1 for row in c.rows) + (c.headed and len(c.rows[0]) == 1)
    used = [n for n, column in enumerate(c.columns) if 2 * len(column) >= rows and (n > 0 or not c.markers[0])]
    numeric = sum(c.numeric[n] for n in used if n > 0)
    if c.markers[0] and len(used) < 2 and not (numeric or c.announced or (c.headed and c.evidence != "alignment")):
        return True  # a list
    points = min(len(used) - 2, 2) + min(numeric, 2) + 2 * c.headed + 4 * c.announced + (c.evidence == "rules")
    points += (rows > 3) + (rows > 6) - 2 * (rows < 3)
    if not (numeric or c.headed or c.announced):
        sorted_columns = sum(
            share([a.lower() <= b.lower() for a, b in pairwise(column)]) > 0.85 for column in c.columns
        )
        points -= 2 * (sorted_columns > 1 or share([len(text) < 25 for text in c.texts]) < 0.8)
    return points < limit.LEAST_POINTS


_OBJECTIONS = {
    "too empty": _too_empty,
    "prose": _prose,
    "page columns": _page_columns,
    "page design": _page_design,
    "cards": _cards,
    "outline": _outline,
    "paragraph": _paragraph,
    "ragged": _ragged,
    "justified text": _justified,
    "contents": _contents,
    "form": _form,
    "formula": _formula,
    "mere alignment": _mere_alignment,
    "chart": is_chart,
}
