"""Finding the tables of a page: areas that may hold one, the grid of each, and a check that it is a table."""

from collections.abc import Iterator
from typing import NamedTuple

from ..content import PageContent
from ..document import Box
from ..geometry.boxes import area, overlap
from ..lines.spans import Fragment
from . import thresholds as limit
from .detector import detected_tables, with_detected_structure
from .find.aligned import find_seeds
from .find.grow_columns import widen
from .find.grow_rows import lengthen
from .find.header_rule import find_headed
from .find.ruled import Frame, find_networks, in_order_of_trial, is_another_table, stack_frames
from .find.trim import split, trim
from .grid.grid import Sheet, make_sheet
from .phrases import PageText
from .rulings import Strokes, find_strokes
from .structure import build_grid
from .table import Grid
from .typed import separate_typed_rules
from .verify.candidate import Evidence
from .verify.objections import objection


class Trial(NamedTuple):
    """An area that was tried, and what it is if it is not a table."""

    evidence: Evidence
    grid: Grid
    objection: str | None


def find_tables(page: PageContent, fragments: list[Fragment]) -> list[Grid]:
    """The tables of an upright page, from the top. No word is in two of them."""
    grids = [trial.grid for trial in try_areas(page, fragments) if not trial.objection]
    return sorted(grids, key=lambda grid: (grid.box.y0, grid.box.x0))


def try_areas(page: PageContent, fragments: list[Fragment]) -> Iterator[Trial]:
    """The strongest evidence is tried first, and a table's words are then out of the running."""
    if len(fragments) < 2:
        return
    em = sorted([fragment.size for fragment in fragments])[len(fragments) // 2]
    if not em > 0:
        return
    fragments, typed = separate_typed_rules(fragments)
    strokes = find_strokes(page, typed, em)
    text = PageText(page, fragments)
    frames = []
    if strokes.level and len(strokes.level) + len(strokes.plumb) > 1:
        paper = limit.WHOLE_PAGE * page.width * page.height
        networks = [frame for frame in find_networks(strokes, em) if frame.lattice or area(frame.box) < paper]
        frames = in_order_of_trial(stack_frames(networks, text, em))
    taken: list[Box] = []
    for box, evidence in _areas(frames, strokes, text, em):
        if any(overlap(box, table) > limit.TAKEN * min(area(box), area(table)) for table in taken):
            continue
        others = taken + [frame.box for frame in frames if is_another_table(frame, box, text)]
        for sheet in _sheets(box, evidence, strokes, text, others, em):
            grid = build_grid(sheet)
            trial = Trial(evidence, grid, objection(sheet, grid, evidence))
            if not trial.objection:
                taken.append(grid.box)
                words = {word for cell in grid.cells for line in cell.lines for word in line}
                text.remove(words, grid.box.y0 - sheet.em, grid.box.y1 + sheet.em)
            yield trial


def _areas(frames: list[Frame], strokes: Strokes, text: PageText, em: float) -> Iterator[tuple[Box, Evidence]]:
    """Lazily, so that each kind is sought among the words that the kinds before it have left."""
    yield from [(frame.box, "lattice" if frame.lattice else "rules") for frame in frames]
    yield from [(box, "header") for box in find_headed(strokes.level, text, em)]
    yield from [(box, "alignment") for box in find_seeds(text.fragments, em)]
    yield from [(box, "detector") for box in detected_tables(text.page)]


def _sheets(
    box: Box, evidence: Evidence, strokes: Strokes, text: PageText, others: list[Box], em: float
) -> list[Sheet]:
    """The area grown or cut to the tables in it."""

    def sheet_of(box: Box) -> Sheet | None:
        near = strokes.within(box, limit.TOUCH * em)
        lines = text.lines(box, near.plumb)
        if not any(len(line) > 1 for line in lines):
            return None
        box, lines = trim(box, lines, near)
        sheet = make_sheet(box, lines, near, text)
        return sheet if len(sheet.columns) > 1 else None

    if len(text.touching(box)) < 2:
        return []
    if evidence == "detector":
        strokes = with_detected_structure(strokes, text.page, box)
        sheet = sheet_of(box)
    else:
        wider = widen(box, text, others, em, ruled=evidence != "alignment")
        sheet = sheet_of(wider) if wider else None
        if sheet and (longer := lengthen(sheet, others, closed=evidence in ("lattice", "rules"))) != sheet.box:
            sheet = sheet_of(widen(longer, text, others, em, ruled=True) or longer)
    if not sheet:
        return []
    parts = [sheet_of(part) for part in split(sheet)] or [sheet]
    return [part for part in parts if part and len(part.lines) > 1]
