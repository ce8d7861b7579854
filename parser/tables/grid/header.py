"""Which lines are the header."""

from itertools import zip_longest

from ...text.numbers import YEAR
from .. import thresholds as limit
from ..detector import detected_header_end
from ..phrases import Line, is_bold
from .grid import Grid


def count_header_lines(grid: Grid) -> int:
    lines = grid.lines
    most = min(len(lines) - 1, limit.MOST_HEADER_LINES)
    data = [n for n, line in enumerate(lines[: most + 2]) if holds_data(line)]
    # Headings may be numbers too, but not on two lines that each have a stub.
    labelled = [n for n in data if lines[n][0].first == 0]
    end = min([most, *labelled[1:2], *data[3:4]])
    rules = [n for n in range(1, end + 1) if len(grid.ruled[n] | {0}) == len(grid.columns)]
    for n, following in zip_longest(rules, rules[1:]):
        if following is None or not _header_goes_on(grid, n, following):
            if n <= 4 or 2 * n < len(lines) or grid.columns.ruled:
                return n - _ends_with_data(grid, n)
            break
    if (bottom := detected_header_end(grid.text.page, grid.box)) is not None:
        return min(sum(line[0].y < bottom for line in lines), most)
    if grid.columns.ruled and sum(map(bool, grid.ruled[1:-1])) > 2 and not any(grid.ruled[1 : most + 1]):
        return 0
    return _unruled_header(grid, data[0] if data and data[0] <= most else None)


def _ends_with_data(grid: Grid, rule: int) -> bool:
    """Whether the first row of data lies above the first rule, as when it is shaded like the header."""
    *above, last = grid.lines[:rule]
    if not above or last[0].first > 0 or not holds_data(last) or last[-1].text[0] == "(":
        return False
    headed = {phrase.first for line in above for phrase in line if phrase.first == phrase.last}
    plainer = above[-1][-1].is_bold and not last[-1].is_bold
    apart = last[0].y - above[-1][0].y > limit.LOOSEST_LEADING * grid.em
    return (plainer or apart) and all(phrase.first in headed for phrase in last[1:])


def _unruled_header(grid: Grid, first_data: int | None) -> int:
    lines = grid.lines
    bold = next((n for n, line in enumerate(lines) if not is_bold(line)), 0)
    count = bold if first_data is None else first_data
    if 0 < bold < count and len(lines[bold]) > 1 and lines[bold][0].first == 0:
        count = bold
    if first_data == 0:
        return int(bold == 1)
    if not 0 < count <= limit.MOST_HEADER_LINES // 3:
        return _first_row(grid)
    while count > 1 and _is_section(grid, count - 1):
        count -= 1
    return count


def _header_goes_on(grid: Grid, rule: int, following: int) -> bool:
    """Whether the lines between two rules head columns that have no heading of their own yet."""
    above = [phrase for line in grid.lines[:rule] for phrase in line]
    below = [phrase for line in grid.lines[rule:following] for phrase in line]
    own = {phrase.first for phrase in above if phrase.first == phrase.last} | {0}
    new = {phrase.first for phrase in below} - own
    if not grid.fully_ruled(rule):
        return bool(new) or (grid.fully_ruled(following) and not any(map(holds_data, grid.lines[rule:following])))
    if any(holds_data(line) and line[0].first == 0 for line in grid.lines[rule:following]) and len(own) > 2:
        return False
    return len(new) > 1 or (len(own) == 1 and len(below) > 1)


def _is_section(grid: Grid, n: int) -> bool:
    """Whether the line is in the stub alone, and is not the end of the stub's heading."""
    line, above = grid.lines[n], grid.lines[n - 1]
    if len(line) > 1 or line[0].first > 0:
        return False
    interleaved = line[0].y - above[0].y < limit.INTERLEAVED * grid.em
    return not interleaved and not (above[0].first == 0 and line[0].text[0].islower())


def _first_row(grid: Grid) -> int:
    """The first line, with those that wrap from it and the headings below a group's."""
    count = 1
    while count < min(len(grid.lines) - 1, 4):
        line, above = grid.lines[count], grid.lines[count - 1]
        interleaved = line[0].y - above[0].y < limit.INTERLEAVED * grid.em
        wrapped = all(own.text[0].islower() or own.text[0] == "(" for own in line) and above[0].text[0].isupper()
        if not (interleaved or wrapped or len(above) == 1 or any(phrase.first < phrase.last for phrase in above)):
            break
        count += 1
    return count


def holds_data(line: Line) -> bool:
    values = [phrase for phrase in line if phrase.first > 0]
    numbers = sum(phrase.is_number and not YEAR.fullmatch(phrase.text) for phrase in values)
    return numbers > 0 and 3 * numbers >= len(values) and (line[0].first == 0 or line[-1].text[0] != "(")
