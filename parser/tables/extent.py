"""Where a table begins and ends: without its caption and notes, and with the rows that its rules leave outside."""

from itertools import pairwise

from ..document import Box
from . import thresholds as limit
from . import wording
from .chunks import Line, line_y
from .sheet import Sheet
from .strokes import Strokes


def trim(box: Box, lines: list[Line], strokes: Strokes) -> tuple[Box, list[Line]]:
    """Leave out the title and the notes that share the table's frame."""
    inner = [wall for wall in strokes.plumb if box.x0 + lines[0][0].size < wall.at < box.x1 - lines[0][0].size]

    def undivided(line: Line) -> bool:
        if any(wall.start < line[0].y < wall.end for wall in inner):
            return False
        labelled = wording.CAPTION.match(line[0].text) or wording.NOTE.match(line[0].text) or len(line[0].text) < 3
        return len(line) == 1 or (len(line) == 2 and bool(labelled) and len(line[1].words) > 3)

    def is_prose(line: Line) -> bool:
        long = len(line[-1].words) >= limit.PROSE_WORDS and line[-1].x1 - line[0].x0 > limit.PROSE_WIDTH * (
            box.x1 - box.x0
        )
        return long or bool(wording.CAPTION.match(line[0].text) or wording.NOTE.match(line[0].text))

    def rules_between(upper: Line, lower: Line) -> list[float]:
        wide = (box.x1 - box.x0) / 2
        return [rule.at for rule in strokes.level if upper[0].y < rule.at < lower[0].y and rule.end - rule.start > wide]

    divided = [n for n, line in enumerate(lines) if not undivided(line)]
    if not divided:
        return box, lines
    title_size = limit.TITLE_SIZE * max(chunk.size for n in divided[:3] for chunk in lines[n])
    start, end, (x0, y0, x1, y1) = 0, len(lines), box
    if prose := [n for n in range(divided[0]) if is_prose(lines[n]) or lines[n][0].size > title_size]:
        ruled = (n for n in range(prose[-1] + 1, divided[0] + 1) if rules_between(lines[n - 1], lines[n]))
        start = next(ruled, divided[0])
        y0 = max(rules_between(lines[start - 1], lines[start]), default=line_y(lines[start]) - lines[start][0].size / 2)
    after = [n for n in range(divided[-1] + 1, len(lines)) if not _is_under_a_value(lines[n], lines[: divided[-1] + 1])]
    if prose := [n for n in after if is_prose(lines[n])]:
        end = next((n for n in after if n <= prose[0] and rules_between(lines[n - 1], lines[n])), prose[0])
        y1 = min(rules_between(lines[end - 1], lines[end]), default=line_y(lines[end - 1]) + lines[end - 1][0].size / 2)
    return Box(x0, y0, x1, y1), lines[start:end]


def _is_under_a_value(line: Line, rows: list[Line]) -> bool:
    """Whether it starts where a cell right of the stub does, as the end of a wordy cell."""
    opening = line[0]
    return not wording.NOTE.match(opening.text) and any(
        abs(chunk.x0 - opening.x0) < opening.size / 4 and row[0].x1 - row[0].x0 > opening.size
        for row in rows[-limit.MOST_ROW_LINES :]
        for chunk in row[1:]
    )


def split(sheet: Sheet) -> list[Box]:
    """The tables in a sheet that holds several, one below the other. Each starts at a caption or with the header."""
    lines, em = sheet.lines, sheet.em
    heading = next((line for line in lines[:4] if len(line) > 1 and line[0].first == 0), lines[0])
    above = lines.index(heading)
    cuts = []
    for n in range(above + 3, len(lines)):
        line = lines[n]
        if len(line) == 1 and line[0].first < line[0].last and wording.CAPTION.match(line[0].text):
            cuts.append(n)
        elif line[0].text == heading[0].text and len(line) > 1 and not line[0].number:
            start = n - above
            spaced = line_y(lines[start]) - line_y(lines[start - 1]) > limit.NEAR * em * 0.9
            same = [chunk.text for chunk in lines[start]] == [chunk.text for chunk in lines[0]]
            if spaced and same and len(sheet.rules[start]) != 1 and (not cuts or start > cuts[-1] + 3):
                cuts.append(start)
    if not cuts:
        return []
    x0, y0, x1, y1 = sheet.box
    ys = [y0, *((line_y(lines[n - 1]) + line_y(lines[n])) / 2 for n in cuts), y1]
    return [Box(x0, top, x1, bottom) for top, bottom in pairwise(ys)]
