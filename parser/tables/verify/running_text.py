"""Telling a table from running text whose lines happen to make rows and columns."""

from itertools import pairwise
from math import inf

from .. import thresholds as limit
from .candidate import Candidate, share


def is_prose(c: Candidate) -> bool:
    """Columns of running text, panels of it, or text beside its markers."""
    if c.lattice:
        lengths = [sum(map(len, column)) / max(len(column), 1) for column in c.columns]
        return (min(lengths) > 250 or (len(c.rows) < 4 and max(lengths) > 600)) and not c.announced
    if c.statistical:
        return False
    width = c.grid.box.x1 - c.grid.box.x0
    across = [p.first < p.last and p.x1 - p.x0 > limit.PROSE_WIDTH * width for *_, p in c.grid.lines]
    if share(across) > 0.3:
        return True
    if c.announced:
        return all(c.wordy) and len(c.grid.lines) > 6 and sum(map(bool, c.grid.ruled)) < 3
    later = [phrase for line in c.grid.lines[2:] if not line[-1].is_number for phrase in line if len(phrase.text) > 8]
    if share([phrase.size > limit.HEADING_SIZE * c.grid.em for phrase in later]) > 0.1:
        return True
    if c.evidence != "alignment" and c.headed and not c.markers[0]:
        return all(c.wordy) and (len(c.rows) < 3 or sum(map(bool, c.grid.ruled)) < 3)
    columns = zip(c.columns, c.wordy, c.markers, strict=True)
    return any(c.wordy) and all(wordy or markers or 3 * len(own) < len(c.rows) for own, wordy, markers in columns)


def is_page_columns(c: Candidate) -> bool:
    """Two columns of the page, which are written one after the other and whose lines meet by chance."""
    if c.evidence not in ("header", "alignment") or len(c.grid.lines) < 6 or (c.announced and c.headed):
        return False
    first, last = [inf] * len(c.columns), [-inf] * len(c.columns)
    for phrase in c.phrases:
        first[phrase.first] = min(first[phrase.first], phrase.words[0])
        last[phrase.last] = max(last[phrase.last], phrase.words[-1])
    parted = [n for n in range(1, len(c.columns)) if max(last[:n]) < min(first[n:])]
    return any(share(line[0].first < n for line in c.grid.lines if line[-1].first >= n) < 0.85 for n in parted)


def is_paragraph(c: Candidate) -> bool:
    """One paragraph beside a list, such as an abstract beside its keywords."""
    if c.lattice or c.announced or c.table.columns > 3 or sum(map(bool, c.grid.ruled[1:-1])) > 2 or any(c.numeric):
        return False
    columns, rows = c.grid.columns, c.table.rows - c.table.header_rows
    n = max(range(len(columns)), key=lambda n: columns.rights[n] - columns.lefts[n])
    cells = [[phrase for phrase in line if phrase.first == n] for line in c.grid.lines if line[0].y > c.body_top]
    lines = [line for line in cells if line]
    width = columns.rights[n] - columns.lefts[n]
    if width < limit.PROSE_LETTERS / 2 * c.grid.em or share([not line[0].text[0].isupper() for line in lines]) < 0.4:
        return False
    if len(lines) > 4 and all(upper[-1].words[-1] + 1 == lower[0].words[0] for upper, lower in pairwise(lines)):
        return True  # written in one go
    ends = sum(
        upper[-1].x1 < columns.rights[n] - width / 5 or (upper[-1].text[-1] == "." and lower[0].text[0].isupper())
        for upper, lower in pairwise(lines)
    )
    return 2 * ends < rows - 1 or rows < 2 or max(map(len, c.columns[n]), default=0) > 500


def is_justified(c: Candidate) -> bool:
    """The stretched spaces of a narrow column may happen to line up."""
    if c.lattice or c.headed or any(c.numeric):
        return False
    gaps = [right.x0 - left.x1 for line in c.grid.lines for left, right in pairwise(line)]
    return share(gap < 2 * c.grid.em for gap in gaps) > 0.7 and share(p.text[0].islower() for p in c.phrases) > 0.4
