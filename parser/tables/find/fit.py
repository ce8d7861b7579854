"""An area that suggests a table, grown or cut until it fits the tables in it."""

from ...document import Box
from .. import thresholds as limit
from ..detector import with_detected_structure
from ..grid.grid import Grid, make_grid
from ..page_text import PageText
from ..phrases import lines_of_phrases
from ..rulings import Rulings
from .grow_columns import widen
from .grow_rows import lengthen
from .trim import split, trim


def fit_grids(box: Box, evidence: str, rulings: Rulings, text: PageText, others: list[Box], em: float) -> list[Grid]:
    def grid_of(box: Box) -> Grid | None:
        near = rulings.within(box, limit.TOUCH * em)
        lines = lines_of_phrases(text.inside(box), near.vertical, text)
        # In a lattice, cells that are centred on each other may have no line in common.
        if not any(len(line) > 1 for line in lines) and (evidence != "lattice" or len(lines) < 4):
            return None
        grid = make_grid(*trim(box, lines, near), near, text)
        return grid if len(grid.columns) > 1 else None

    if len(text.touching(box)) < 2:
        return []
    if evidence == "detector":
        rulings = with_detected_structure(rulings, text.page, box)
        grid = grid_of(box)
    else:
        wider = widen(box, text, others, em, ruled=evidence != "alignment")
        grid = grid_of(wider) if wider else None
        if grid and (longer := lengthen(grid, others, closed=evidence in ("lattice", "rules"))) != grid.box:
            grid = grid_of(widen(longer, text, others, em, ruled=True) or longer)
    parts = ([grid_of(part) for part in split(grid)] or [grid]) if grid else []
    return [part for part in parts if part and len(part.lines) > 1]
