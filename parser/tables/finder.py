"""Finding the tables of a page."""

from ..content import PageContent
from ..layout.fragments import Fragment
from . import thresholds as limit
from .checks import is_table
from .chunks import PageText
from .extent import trim
from .frames import find_networks, stack_frames
from .grid import Grid
from .sheet import make_sheet
from .strokes import find_strokes
from .structure import build_grid


def find_tables(page: PageContent, fragments: list[Fragment]) -> list[Grid]:
    """The tables of an upright page, from the top. No word is in two of them."""
    if len(fragments) < 2:
        return []
    em = sorted([fragment.size for fragment in fragments])[len(fragments) // 2]
    strokes = find_strokes(page, [], em)
    text = PageText(page, fragments)
    grids = []
    frames = stack_frames(find_networks(strokes, em), text, em)
    for frame in sorted(frames, key=lambda f: (f.box.x1 - f.box.x0) * (f.box.y1 - f.box.y0)):
        if not frame.lattice:
            continue
        near = strokes.within(frame.box, limit.TOUCH * em)
        lines = text.lines(frame.box, near.plumb)
        if len(lines) < 2:
            continue
        box, lines = trim(frame.box, lines, near)
        if len(lines) < 2:
            continue
        sheet = make_sheet(box, lines, near, text)
        if len(sheet.columns) < 2:
            continue
        grid = build_grid(sheet)
        if is_table(sheet, grid):
            grids.append(grid)
            text.remove({word for cell in grid.cells for line in cell.lines for word in line})
    return sorted(grids, key=lambda grid: (grid.box.y0, grid.box.x0))
