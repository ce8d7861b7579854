"""Whether a line of a table goes on with the cells above it, or starts a row."""

from . import thresholds as limit
from . import wording
from .chunks import Chunk, Line
from .sheet import Sheet

#: The chunks of a row so far, by their first column.
Row = dict[int, list[Chunk]]


def continuation(sheet: Sheet, cell: list[Chunk], chunk: Chunk) -> float:
    """Above 0 where the chunk reads as the next line of the cell, below 0 where it reads as a new cell."""
    above, em = cell[-1], sheet.em
    score = 0.0
    if above.bold != chunk.bold or abs(above.size - chunk.size) > 0.15 * em:
        score -= 2
    room = sheet.columns.rights[above.last] - sheet.columns.lefts[above.first]
    next_word = sheet.text.rights[chunk.words[0]] - chunk.x0
    indent = above.x0 - sheet.columns.lefts[above.first]
    if above.x1 - above.x0 + next_word + em / 4 + min(indent, em) < room:
        score -= 1.5  # it would have fitted on the line above
    elif len(above.words) > 1:
        score += 0.5
    opening = chunk.text[0]
    if opening.islower():
        score += 2.5 if not cell[0].text[0].islower() else 0.75 if len(above.words) > 2 else 0
    elif opening in "([" and cell[0].text[0] not in "([":
        score += 2
    if wording.OPEN_END.search(above.text[-6:]):
        score += 2
    elif above.text[-1] in ":." and not opening.islower():
        score -= 1
    if chunk.x0 < cell[0].x0 - em / 3 and abs(chunk.x - cell[0].x) > em / 3 and abs(chunk.x1 - cell[0].x1) > em / 3:
        score -= 2  # set further left than the cell began
    return score


def stacks_numbers(row: Row, line: Line) -> bool:
    """Numbers do not wrap: two in one column are in two rows."""
    return any(
        chunk.number and (cell := row.get(chunk.first)) and cell[0].number and cell[-1].text[-1] not in ",/"
        for chunk in line
    )


def goes_on(sheet: Sheet, row: Row, n: int, row_step: float) -> bool:
    """`row_step` is the usual distance between the last line of a row and the first of the next."""
    line, em = sheet.lines[n], sheet.em
    if stacks_numbers(row, line):
        return False
    step = line[0].y - sheet.lines[n - 1][0].y
    if step < limit.INTERLEAVED * em:
        return True
    pairs = [(row[chunk.first], chunk) for chunk in line if chunk.first in row]
    if any(cell[-1].last != chunk.last for cell, chunk in pairs) and len(line) + len(row) > 2:
        return False
    score = sum(continuation(sheet, cell, chunk) for cell, chunk in pairs) / max(len(pairs), 1)
    if step * limit.PADDING < row_step:
        score += 2.5
    elif step > max(limit.LOOSEST_LEADING * em, 0) or step > row_step * limit.PADDING:
        score -= 2.5
    return score + _shape(sheet, row, n) > 0


def _shape(sheet: Sheet, row: Row, n: int) -> float:
    """What the filled and blank columns say, whatever their text."""
    line = sheet.lines[n]
    stub = line[0].first == 0
    if not stub:
        if any(chunk.number for chunk in line) and len(row) > 1:
            return -0.5
        return 1.75 if len(line) < len(sheet.columns) - 1 or len(line) == 1 else 0.25
    if len(line) == 1 or list(row) == [0]:
        hangs = 0 in row and line[0].x0 > row[0][0].x0 + sheet.em / 4
        following = next((later[0] for later in sheet.lines[n + 1 : n + 3] if later[0].first == 0), None)
        alone = following is None or following.x0 < line[0].x0 - sheet.em / 4
        return (0.75 if hangs and alone else 0) - (0.6 if len(line) > 1 else 0.25)
    if 0 not in row:
        return 0
    numbers = any(cell[0].number for cell in row.values()) or any(chunk.number for chunk in line)
    return 0.5 if numbers and len(line) != len(row) else -0.75 if len(line) < len(row) else -1.5
