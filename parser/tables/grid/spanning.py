"""Which columns a heading spans."""

from .. import thresholds as limit
from ..phrases import Chunk
from .grid import Sheet


def span_enclosed(sheet: Sheet) -> None:
    """A chunk that is alone between two strokes spans the columns whose strokes stop short of it."""
    borders, lines = sheet.columns.borders, sheet.lines
    if not any(border.strokes for border in borders):
        return
    usual = [3 * sum(border.drawn_at(line[0].y) for line in lines) > len(lines) for border in borders]
    for n, line in enumerate(lines):
        if len(line) > len(borders):
            continue
        for chunk in line:
            first, last = chunk.first, chunk.last
            while first > 0 and not borders[first - 1].drawn_at(chunk.y):
                first -= 1
            while last < len(borders) and not borders[last].drawn_at(chunk.y):
                last += 1
            if last - first == chunk.last - chunk.first or not any(usual[first:last]):
                continue
            rivals = [other for other in _band(sheet, n, chunk) if other is not chunk and first <= other.first <= last]
            if not any(other.x0 > chunk.x1 or other.x1 < chunk.x0 for other in rivals):
                chunk.first, chunk.last = first, last


def _band(sheet: Sheet, n: int, chunk: Chunk) -> list[Chunk]:
    """The chunks of the nearest lines that no rule parts from this one, and that have the same strokes."""
    lines, borders = sheet.lines, sheet.columns.borders
    drawn = [border.drawn_at(chunk.y) for border in borders]
    return [
        other
        for near in range(max(n - 2, 0), min(n + 3, len(lines)))
        if not sheet.ruled_between(min(n, near), max(n, near), chunk)
        and drawn == [border.drawn_at(lines[near][0].y) for border in borders]
        for other in lines[near]
    ]


def span_headings(sheet: Sheet, header_lines: int) -> None:
    """Widen the headings of groups of columns: to the rule beneath them, or else until they are centred."""
    lines = sheet.lines
    for n in reversed(range(header_lines - 1)):
        for chunk in lines[n]:
            first, last = _room(sheet, n, chunk)
            if first == last:
                continue
            below = [other for other in lines[n + 1] if other.first <= chunk.last and other.last >= chunk.first]
            if span := _rule_beneath(sheet, n, chunk):
                chunk.first, chunk.last = min(max(span[0], first), chunk.first), max(min(span[1], last), chunk.last)
            elif len(below) == 1 and below[0].first < below[0].last and _wraps(sheet, n, chunk, below[0]):
                chunk.first, chunk.last = max(below[0].first, first), min(below[0].last, last)
            elif chunk.first < chunk.last or _over_a_group(sheet, n, chunk, header_lines):
                _centre(sheet, chunk, first, last)


def span_sections(sheet: Sheet, header_lines: int) -> None:
    """A heading in the body that is centred over the values spans them."""
    for n in range(header_lines, len(sheet.lines)):
        chunk = sheet.lines[n][0]
        if len(sheet.lines[n]) == 1 and 0 < chunk.first < chunk.last:
            _centre(sheet, chunk, *_room(sheet, n, chunk))


def _room(sheet: Sheet, n: int, chunk: Chunk) -> tuple[int, int]:
    """The columns that the chunk could span without meeting a neighbour, a stroke or the stub."""
    borders = sheet.columns.borders
    beside = [
        other
        for line in sheet.lines[max(n - 1, 0) : n + 2]
        for other in line
        if abs(other.y - chunk.y) < limit.INTERLEAVED * sheet.em
    ]
    taken = {column for other in beside if other is not chunk for column in range(other.first, other.last + 1)}
    first, last = chunk.first, chunk.last
    if last == 0:
        return 0, 0
    while first > 1 and first - 1 not in taken and not borders[first - 1].drawn_at(chunk.y):
        first -= 1
    while last < len(borders) and last + 1 not in taken and not borders[last].drawn_at(chunk.y):
        last += 1
    return first, last


def _rule_beneath(sheet: Sheet, n: int, chunk: Chunk) -> tuple[int, int] | None:
    """The columns of a short rule that is this chunk's alone."""
    columns = sheet.columns
    for below in range(n + 1, min(n + 3, len(sheet.lines))):
        for rule in sheet.rules[below]:
            if rule.start < chunk.x < rule.end:
                if sum(rule.start < other.x < rule.end for line in sheet.lines[n:below] for other in line) > 1:
                    return None
                covered = [c for c in range(len(columns)) if rule.start < columns.middle(c, c) < rule.end]
                return (covered[0], covered[-1]) if 0 < len(covered) < len(columns) else None
    return None


def _wraps(sheet: Sheet, n: int, chunk: Chunk, below: Chunk) -> bool:
    inside = below.first <= chunk.first and chunk.last <= below.last
    return inside and not sheet.ruled_between(n, n + 1, chunk) and abs(chunk.x - below.x) < 2 * sheet.em


def _over_a_group(sheet: Sheet, n: int, chunk: Chunk, header_lines: int) -> bool:
    """A heading within one column is usually that column's own, wrapped, unless something sets it apart."""
    if chunk.first in sheet.ruled[n + 1]:
        return True
    lower = [other for line in sheet.lines[n + 1 : header_lines] for other in line if other.first > 0]
    below = next((other for other in lower if other.first == chunk.first), None)
    if below is None or len({other.first for other in lower}) < 2 or below.text[0].islower():
        return False
    offset = min(abs(chunk.x0 - below.x0), abs(chunk.x - below.x), abs(chunk.x1 - below.x1))
    if offset > 0.75 * sheet.em or below.y - chunk.y > limit.LOOSEST_LEADING * sheet.em:
        return True
    values = [other for other in sheet.lines[n] if other.first > 0]
    leaves = [other for other in sheet.lines[header_lines - 1] if other.first > 0]
    repeated = len({other.text for other in leaves}) * len(values) == len(leaves)
    return 2 * len(values) <= len(leaves) and (repeated or all(other.number for other in leaves))


def _centre(sheet: Sheet, chunk: Chunk, first: int, last: int) -> None:
    """Take the widest run of columns, among `first` to `last`, that the chunk is centred on."""
    columns, borders = sheet.columns, sheet.columns.borders
    if borders[first - 1].drawn_at(chunk.y) and (last == len(borders) or borders[last].drawn_at(chunk.y)):
        chunk.first, chunk.last = first, last
        return

    def offset(span: tuple[int, int]) -> float:
        # Columns that are set flush right begin where the one before ends.
        flush = (columns.rights[span[0] - 1] + sheet.em + columns.rights[span[1]]) / 2
        return min(
            abs(columns.middle(*span) - chunk.x), abs(flush - chunk.x) + (sheet.em if span[0] > 1 else 2 * sheet.em) / 2
        )

    spans = [(a, b) for a in range(first, chunk.first + 1) for b in range(chunk.last, last + 1)]
    if abs(columns.middle(chunk.first, chunk.last) - chunk.x) > sheet.em / 2:
        spans = [(a, b) for a, b in spans if a < b]
    near = max(min(map(offset, spans)), limit.CENTRED * sheet.em)
    chunk.first, chunk.last = max([s for s in spans if offset(s) <= near], key=lambda s: (s[1] - s[0], -offset(s)))
