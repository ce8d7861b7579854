"""Finding the tables of a page: areas that may hold one, the grid of each, and a check that it is a table."""

from collections.abc import Iterator
from typing import NamedTuple

from ..content import PageContent
from ..document import Box
from ..layout.fragments import Fragment
from . import thresholds as limit
from .aligned import find_seeds
from .boxes import area, overlap
from .checks import Evidence, objection
from .chunks import PageText
from .extent import split, trim
from .frames import find_networks, stack_frames
from .grid import Grid
from .growth import lengthen, widen
from .sheet import Sheet, make_sheet
from .strokes import Strokes, find_strokes
from .structure import build_grid
from .typed import separate_typed_rules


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
    fragments, typed = separate_typed_rules(fragments)
    strokes = find_strokes(page, typed, em)
    text = PageText(page, fragments)
    frames = (
        stack_frames(find_networks(strokes, em), text, em)
        if strokes.level and len(strokes.level + strokes.plumb) > 1
        else []
    )
    frames.sort(key=lambda frame: (not frame.lattice, area(frame.box)))
    taken: list[Box] = []

    def areas() -> Iterator[tuple[Box, Evidence]]:
        yield from [(frame.box, "lattice" if frame.lattice else "rules") for frame in frames]
        yield from [(seed, "alignment") for seed in find_seeds(text.fragments, em)]

    for box, evidence in areas():
        if any(overlap(box, table) > 0.3 * min(area(box), area(table)) for table in taken):
            continue
        others = taken + [frame.box for frame in frames if frame.lattice and not overlap(frame.box, box)]
        for sheet in _sheets(box, evidence, strokes, text, others, em):
            grid = build_grid(sheet)
            trial = Trial(evidence, grid, objection(sheet, grid, evidence))
            if not trial.objection:
                taken.append(grid.box)
                text.remove({word for cell in grid.cells for line in cell.lines for word in line})
            yield trial


def _sheets(
    box: Box, evidence: Evidence, strokes: Strokes, text: PageText, others: list[Box], em: float
) -> list[Sheet]:
    if len(text.touching(box)) < 2:
        return []
    ruled = evidence != "alignment"
    wider = widen(box, text, others, em, ruled)
    sheet = _sheet(wider, strokes, text, em) if wider else None
    if sheet and (longer := lengthen(sheet, others, ruled)) != sheet.box:
        sheet = _sheet(longer, strokes, text, em)
    if not sheet or len(sheet.lines) < 2:
        return []
    parts = split(sheet)
    return [part for box in parts if (part := _sheet(box, strokes, text, em))] if parts else [sheet]


def _sheet(box: Box, strokes: Strokes, text: PageText, em: float) -> Sheet | None:
    near = strokes.within(box, limit.TOUCH * em)
    lines = text.lines(box, near.plumb)
    if not any(len(line) > 1 for line in lines):
        return None
    box, lines = trim(box, lines, near)
    sheet = make_sheet(box, lines, near, text)
    return sheet if len(sheet.columns) > 1 else None
