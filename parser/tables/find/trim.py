"""Cutting an area down to its tables: without captions and notes, and apart where it holds several."""

from itertools import pairwise

from ...document import Box
from ...lines.prose import is_long
from ...text.labels import CAPTION_START, opens_caption_or_note
from .. import thresholds as limit
from ..grid.grid import Grid
from ..phrases import Line, line_y
from ..rulings import Ruling, Rulings


def trim(box: Box, lines: list[Line], rulings: Rulings) -> tuple[Box, list[Line]]:
    """Leave out the title and the notes that share the table's frame."""
    x0, y0, x1, y1 = box
    inner = [wall for wall in rulings.vertical if x0 + lines[0][0].size < wall.at < x1 - lines[0][0].size]
    divided = [n for n, line in enumerate(lines) if _is_divided(line, inner)]
    if not divided:
        return box, lines

    def rules_above(n: int) -> list[float]:
        upper, lower = lines[n - 1][0].y, lines[n][0].y
        return [y for y, start, end in rulings.horizontal if upper < y < lower and 2 * (end - start) > x1 - x0]

    start, end, first, last = 0, len(lines), divided[0], divided[-1]
    rows = [lines[n] for n in divided[:8] + divided[-8:]]
    title_size = limit.TITLE_SIZE * max(phrase.size for line in rows[:3] for phrase in line)
    if titles := [n for n in range(first) if _is_prose(lines[n], rows, box) or lines[n][0].size > title_size]:
        start = next(filter(rules_above, range(titles[-1] + 1, first + 1)), first)
        y0 = max(rules_above(start), default=line_y(lines[start]) - lines[start][0].size / 2)
    if notes := [n for n in range(last + 1, end) if _is_prose(lines[n], rows, box) or _stands_apart(lines, n, rows)]:
        cells = [n for n in range(last + 1, notes[0]) if _is_in_a_value_column(lines[n], rows)]
        end = next(filter(rules_above, range(max([last, *cells]) + 1, notes[0])), notes[0])
        y1 = min(rules_above(end), default=line_y(lines[end - 1]) + lines[end - 1][0].size / 2)
    return Box(x0, y0, x1, y1), lines[start:end]


def _is_divided(line: Line, walls: list[Ruling]) -> bool:
    """Whether it holds cells, and not one text or a label and its text."""
    if len(line) > 2 or any(wall.start < line[0].y < wall.end for wall in walls):
        return True
    return len(line) == 2 and not (
        (opens_caption_or_note(line[0].text) or len(line[0].text) < 3) and len(line[1].words) > 3
    )


def _is_prose(line: Line, rows: list[Line], box: Box) -> bool:
    wide = line[-1].x1 - line[0].x0 > limit.PROSE_WIDTH * (box.x1 - box.x0)
    long = wide and is_long(line[-1])
    return opens_caption_or_note(line[0].text) or (long and not _is_in_a_value_column(line, rows))


def _stands_apart(lines: list[Line], n: int, rows: list[Line]) -> bool:
    """A long line after a blank one, which starts where no column does."""
    line, size = lines[n], lines[n][0].size
    is_aligned = _is_in_a_value_column(line, rows) or any(abs(row[0].x0 - line[0].x0) < 2 * size for row in rows)
    return is_long(line[0]) and line[0].y - lines[n - 1][0].y > limit.NEAR * size and not is_aligned


def _is_in_a_value_column(line: Line, rows: list[Line]) -> bool:
    """Whether it starts where a cell right of the stub does, as part of a wordy cell."""
    return any(abs(phrase.x0 - line[0].x0) < phrase.size / 4 for row in rows for phrase in row[1:])


def _is_a_title(line: Line, em: float) -> bool:
    return len(line) == 1 and line[0].first == 0 and line[0].size > limit.TITLE_SIZE * em


def split(grid: Grid) -> list[Box]:
    """The tables in a grid that holds several, one below the other. Each starts at a title, a caption or the header."""
    lines, em = grid.lines, grid.em
    x0, y0, x1, y1 = grid.box
    if not any(grid.ruled) and (titles := [line[0] for line in lines[1:] if _is_a_title(line, em)]):
        edges = [y0, *(y for title in titles for y in (title.y0, title.y1)), y1]
        return [Box(x0, top, x1, bottom) for top, bottom in zip(edges[::2], edges[1::2], strict=True) if top < bottom]
    heading = next((line for line in lines[:4] if len(line) > 1 and line[0].first == 0), lines[0])
    above = lines.index(heading)
    cuts = []
    for n in range(above + 3, len(lines)):
        line = lines[n]
        if len(line) == 1 and line[0].first < line[0].last and CAPTION_START.match(line[0].text):
            cuts.append(n)
        elif line[0].text == heading[0].text and len(line) > 1 and not line[0].is_number:
            start = n - above
            spaced = line_y(lines[start]) - line_y(lines[start - 1]) > limit.NEAR * em * 0.9
            same = [phrase.text for phrase in lines[start]] == [phrase.text for phrase in lines[0]]
            if spaced and same and len(grid.rules[start]) != 1 and (not cuts or start > cuts[-1] + 3):
                cuts.append(start)
    if not cuts:
        return []
    ys = [y0, *((line_y(lines[n - 1]) + line_y(lines[n])) / 2 for n in cuts), y1]
    return [Box(x0, top, x1, bottom) for top, bottom in pairwise(ys)]
