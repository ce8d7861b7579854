"""Which lines are the header."""

from itertools import zip_longest

from .. import thresholds as limit
from .. import wording
from ..detector import detected_header_end
from ..phrases import Line
from .grid import Sheet


def count_header_lines(sheet: Sheet) -> int:
    lines = sheet.lines
    most = min(len(lines) - 1, limit.MOST_HEADER_LINES)
    data = [n for n, line in enumerate(lines[: most + 2]) if holds_data(line)]
    # Headings may be numbers too, but not on two lines that each have a stub.
    labelled = [n for n in data if lines[n][0].first == 0]
    end = min([most, *labelled[1:2], *data[3:4]])
    rules = [n for n in range(1, end + 1) if len(sheet.ruled[n] | {0}) == len(sheet.columns)]
    for n, following in zip_longest(rules, rules[1:]):
        if following is None or not _header_goes_on(sheet, n, following):
            if n <= 4 or 2 * n < len(lines) or sheet.columns.ruled:
                return n - _ends_with_data(sheet, n)
            break
    if (bottom := detected_header_end(sheet.text.page, sheet.box)) is not None:
        return min(sum(line[0].y < bottom for line in lines), most)
    if sheet.columns.ruled and sum(map(bool, sheet.ruled[1:-1])) > 2 and not any(sheet.ruled[1 : most + 1]):
        return 0
    return _unruled_header(sheet, data[0] if data and data[0] <= most else None)


def _ends_with_data(sheet: Sheet, rule: int) -> bool:
    """Whether the first row of data lies above the first rule, as when it is shaded like the header."""
    *above, last = sheet.lines[:rule]
    if not above or last[0].first > 0 or not holds_data(last) or last[-1].text[0] == "(":
        return False
    headed = {chunk.first for line in above for chunk in line if chunk.first == chunk.last}
    plainer = above[-1][-1].bold and not last[-1].bold
    apart = last[0].y - above[-1][0].y > limit.LOOSEST_LEADING * sheet.em
    return (plainer or apart) and all(chunk.first in headed for chunk in last[1:])


def _unruled_header(sheet: Sheet, first_data: int | None) -> int:
    lines = sheet.lines
    bold = next((n for n, line in enumerate(lines) if not all(chunk.bold for chunk in line)), 0)
    count = bold if first_data is None else first_data
    if 0 < bold < count and len(lines[bold]) > 1 and lines[bold][0].first == 0:
        count = bold
    if first_data == 0:
        return int(bold == 1)
    if not 0 < count <= limit.MOST_HEADER_LINES // 3:
        return _first_row(sheet)
    while count > 1 and _is_section(sheet, count - 1):
        count -= 1
    return count


def _header_goes_on(sheet: Sheet, rule: int, following: int) -> bool:
    """Whether the lines between two rules head columns that have no heading of their own yet."""
    above = [chunk for line in sheet.lines[:rule] for chunk in line]
    below = [chunk for line in sheet.lines[rule:following] for chunk in line]
    own = {chunk.first for chunk in above if chunk.first == chunk.last} | {0}
    new = {chunk.first for chunk in below} - own
    if not sheet.fully_ruled(rule):
        return bool(new) or (sheet.fully_ruled(following) and not any(map(holds_data, sheet.lines[rule:following])))
    if any(holds_data(line) and line[0].first == 0 for line in sheet.lines[rule:following]) and len(own) > 2:
        return False
    return len(new) > 1 or (len(own) == 1 and len(below) > 1)


def _is_section(sheet: Sheet, n: int) -> bool:
    """Whether the line is in the stub alone, and is not the end of the stub's heading."""
    line, above = sheet.lines[n], sheet.lines[n - 1]
    if len(line) > 1 or line[0].first > 0:
        return False
    interleaved = line[0].y - above[0].y < limit.INTERLEAVED * sheet.em
    return not interleaved and not (above[0].first == 0 and line[0].text[0].islower())


def _first_row(sheet: Sheet) -> int:
    """The first line, with those that wrap from it and the headings below a group's."""
    count = 1
    while count < min(len(sheet.lines) - 1, 4):
        line, above = sheet.lines[count], sheet.lines[count - 1]
        interleaved = line[0].y - above[0].y < limit.INTERLEAVED * sheet.em
        wrapped = all(chunk.text[0].islower() or chunk.text[0] == "(" for chunk in line) and above[0].text[0].isupper()
        if not (interleaved or wrapped or len(above) == 1 or any(chunk.first < chunk.last for chunk in above)):
            break
        count += 1
    return count


def holds_data(line: Line) -> bool:
    values = [chunk for chunk in line if chunk.first > 0]
    numbers = sum(chunk.number and not wording.YEAR.fullmatch(chunk.text) for chunk in values)
    return numbers > 0 and 3 * numbers >= len(values) and (line[0].first == 0 or line[-1].text[0] != "(")
