"""The tables of a page: find an area, give it a grid, fill the cells, and verify that the result is a table."""

from collections.abc import Iterator
from typing import NamedTuple

from ..content import PageContent
from ..document import Box
from ..geometry.boxes import shared_part
from ..lines.spans import Span
from . import thresholds as limit
from .cells import fill_cells
from .detector import detected
from .find.aligned import find_aligned
from .find.fit import fit_grids
from .find.header_rule import find_under_bold_headings, find_under_header_rules
from .find.ruled import Frame, find_frames, is_another_table
from .grid.grid import Grid
from .grid.header import count_header_lines
from .grid.rows import body_starts, header_starts
from .grid.spanning import span_enclosed, span_headings
from .page_text import PageText, page_text
from .rulings import Rulings, find_rulings
from .table import LayoutTable
from .tagged import tagged_tables
from .verify.candidate import EVIDENCE, Candidate, Evidence
from .verify.objections import objection, too_little_for_bare_words


class Trial(NamedTuple):
    """An area that was tried, and what it is if it is not a table."""

    table: LayoutTable
    evidence: Evidence
    objection: str | None

    @property
    def reason(self) -> str:
        return f"not a table: {self.objection}" if self.objection else EVIDENCE[self.evidence]


def try_areas(page: PageContent, spans: list[Span], is_bare: bool = False) -> Iterator[Trial]:
    """The strongest evidence is tried first, and a table's words are then out of the running."""
    if len(spans) < 2 or not (em := sorted([span.size for span in spans])[len(spans) // 2]) > 0:
        return
    text, typed_rules = page_text(page, spans)
    rulings = find_rulings(page, typed_rules, em)
    frames = find_frames(rulings, text, em)
    taken: list[Box] = []
    for evidence in EVIDENCE:
        for table in tagged_tables(page, spans, em) if evidence == "tags" else ():
            taken.append(table.box)
            text = text.without(table.words)
            yield Trial(table, evidence, None)
        for box in _areas(evidence, frames, rulings, text, em):
            inner = [table for table in taken if shared_part(box, table) > limit.TAKEN]
            if inner and not (evidence == "lattice" and all(_lies_in_a_cell(table, box, em) for table in inner)):
                continue
            others = taken + [frame.box for frame in frames if is_another_table(frame, box, text)]
            for grid in fit_grids(box, evidence, rulings.without(inner, em * limit.TOUCH), text, others, em):
                candidate = Candidate(*_build(grid), evidence)
                table, fault = candidate.table, objection(candidate)
                if not fault:
                    taken.append(table.box)
                    text = text.without(table.words)
                yield Trial(table, evidence, fault or (too_little_for_bare_words(candidate) if is_bare else None))


def _lies_in_a_cell(table: Box, frame: Box, em: float) -> bool:
    return min(table.x0 - frame.x0, table.y0 - frame.y0, frame.x1 - table.x1, frame.y1 - table.y1) > limit.TOUCH * em


def _areas(evidence: Evidence, frames: list[Frame], rulings: Rulings, text: PageText, em: float) -> list[Box]:
    if evidence == "header":
        return find_under_header_rules(rulings.horizontal, text, em)
    if evidence == "alignment":
        return find_aligned(text.spans, em)
    if evidence == "headings":
        return find_under_bold_headings(text.spans, text, em)
    if evidence == "tags":
        return []
    if evidence == "detector":
        return detected(text.page, "table")
    return [frame.box for frame in frames if frame.lattice == (evidence == "lattice")]


def _build(grid: Grid) -> tuple[Grid, LayoutTable]:
    grid = span_enclosed(grid)
    header_lines = count_header_lines(grid)
    grid = span_headings(grid, header_lines)
    header = header_starts(grid, header_lines)
    return grid, fill_cells(grid, header + body_starts(grid, header_lines), len(header))
