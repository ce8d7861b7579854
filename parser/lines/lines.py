"""Fragments into lines: a wide gap is a stretched space or a tab, unless it runs on down the page as a gutter."""

from itertools import pairwise

from ..blocks.block import on_one_row
from ..content import FIELD
from ..text import markers as cues
from .spans import Fragment

# In font sizes.
AFTER_MARKER = 4.5
STRETCHED = 6.0  # the widest space in a justified line
LOOSE = 1.4  # a gap that needs no evidence to be a space
NARROWEST_GUTTER = 0.6
NEXT_ROW = 1.1  # white between two rows of one text
CHANNEL = 6.0  # how far a gap is followed up and down

FEWEST_ENTRIES = 3  # of a contents page
NEARBY = 40  # fragments, among which a column's margin shows


def right_neighbours(fragments: list[Fragment]) -> dict[int, int]:
    """For each fragment that has one, the next fragment on its row. Fragments are sorted from the top."""
    neighbours: dict[int, int] = {}
    count = len(fragments)
    for i, one in enumerate(fragments):
        for j in range(i + 1, count):
            other = fragments[j]
            if other.y0 + other.y1 > 2 * one.y1 + 0.2 * one.size:
                break
            if on_one_row(one, other):
                left, right = (i, j) if one.x0 <= other.x0 else (j, i)
                if left not in neighbours or fragments[right].x0 < fragments[neighbours[left]].x0:
                    neighbours[left] = right
    return neighbours


def join_lines(fragments: list[Fragment]) -> tuple[list[Fragment], set[Fragment]]:
    """The lines from the top, and those among them that are entries of a contents page."""
    lines, entries = fragments, set[Fragment]()
    for _ in range(2):  # a line made whole may bridge a gap in the line next to it
        pairs = _facing_pairs(lines)
        numbered = _contents_entries(lines, pairs) if len(pairs) >= FEWEST_ENTRIES else set()
        entries.update(lines[right] for _, right in numbered)
        joins = [pair for pair in pairs if pair in numbered or _is_one_line(lines, *pair)]
        for left, right in sorted(joins, key=lambda pair: (-lines[pair[0]].x0, -pair[0])):
            lines[left].absorb(lines[right])
            if lines[right] in entries:
                entries.add(lines[left])
        absorbed = {right for _, right in joins}
        lines = [line for n, line in enumerate(lines) if n not in absorbed]
        lines.sort(key=lambda line: (line.y0 + line.y1, line.x0))
        if len(joins) in (0, len(pairs)):
            break
    return lines, entries | _led_entries(lines)


def _facing_pairs(fragments: list[Fragment]) -> list[tuple[int, int]]:
    nearest: dict[int, int] = {}
    for left, right in right_neighbours(fragments).items():
        if right not in nearest or fragments[left].x1 > fragments[nearest[right]].x1:
            nearest[right] = left
    return sorted((left, right) for right, left in nearest.items())


def _led_entries(lines: list[Fragment]) -> set[Fragment]:
    """Lines in which dots lead to a page number."""
    numbered = [line for line in lines if line.text[-1] in "0123456789ivx"]
    led = {line for line in numbered if cues.LEADER.search(line.text[-20:])}
    if len(led) >= FEWEST_ENTRIES:  # a long title leaves room for only a dot or two
        right = max(line.x1 for line in led)
        led |= {line for line in numbered if cues.SHORT_LEADER.search(line.text[-10:]) and line.x1 > right - line.size}
    return led


def _contents_entries(fragments: list[Fragment], pairs: list[tuple[int, int]]) -> set[tuple[int, int]]:
    """Titles that are followed, however far off, by page numbers that are aligned and do not decrease."""
    columns: list[list[tuple[int, int]]] = []
    for left, right in pairs:
        title, number = fragments[left], fragments[right]
        if cues.PAGE_LABEL.fullmatch(number.text) and number.text != "x" and sum(map(str.isalpha, title.text)) > 2:
            column = next((c for c in columns if abs(fragments[c[0][1]].x1 - number.x1) < 1.2 * number.size), None)
            if column is None:
                columns.append(column := [])
            column.append((left, right))
    entries = set()
    followed = {left for left, _ in pairs}
    for column in columns:
        pages = [int(text) if (text := fragments[right].text).isdecimal() else 0 for _, right in column]
        rising = sum(a <= b for a, b in pairwise(pages)) >= 0.9 * (len(pages) - 1) and pages[0] < pages[-1]
        leads_a_title = sum(r in followed and _has_close_neighbour(fragments, r, pairs) for _, r in column)
        if len(column) >= FEWEST_ENTRIES and rising and 2 * leads_a_title < len(column):
            entries.update(column)
    return entries


def _has_close_neighbour(fragments: list[Fragment], index: int, pairs: list[tuple[int, int]]) -> bool:
    one = fragments[index]
    return any(left == index and fragments[right].x0 - one.x1 < 2 * one.size for left, right in pairs)


def _is_one_line(fragments: list[Fragment], left_index: int, right_index: int) -> bool:
    left, right = fragments[left_index], fragments[right_index]
    size = max(left.size, right.size)
    gap = (right.x0 - left.x1) / size
    if gap > STRETCHED:
        return False
    if (
        len(left.text) < 16
        and gap < AFTER_MARKER
        and (cues.MARKER_ALONE.match(left.text) or cues.CAPTION.fullmatch(left.text))
    ):
        return not _ends_a_column(fragments, left_index) and (gap < LOOSE or not _ends_a_line(fragments, left_index))
    if size > 1.6 * min(left.size, right.size):
        return gap < 0.3 and min(len(left.text), len(right.text)) < 4 and left.y1 - left.y0 < 1.8 * right.size
    if left.text.isdecimal() and len(left.text) < 3 and gap < 2.5 and right.text[0].isupper():
        return not _ends_a_line(fragments, left_index)
    if right.style & FIELD and gap < 2 * LOOSE:
        return True
    bridges, flanks = 0, 0
    for step in (-1, 1):
        is_bridged, rows = _follow_gap(fragments, left_index, right, step)
        bridges, flanks = bridges + is_bridged, flanks + rows
    if flanks >= 2 or (flanks and not bridges):
        return False
    return gap < LOOSE or (bridges == 1 and gap < STRETCHED / 2) or bridges == 2


def _ends_a_line(fragments: list[Fragment], index: int) -> bool:
    """Whether something like a marker is really the last word of a stretched line to its left."""
    one = fragments[index]
    nearby = fragments[max(index - 6, 0) : index + 7]
    return any(0 < one.x0 - other.x1 < LOOSE * one.size and on_one_row(one, other) for other in nearby) and any(
        other.x0 < one.x0 - 3 * one.size and abs(other.x1 - one.x1) < 0.2 * one.size for other in nearby
    )


def _ends_a_column(fragments: list[Fragment], index: int) -> bool:
    """Whether something like a marker stands at the right margin of a column, as an equation's number does."""
    one = fragments[index]
    nearby = fragments[max(index - NEARBY, 0) : index + NEARBY]
    return sum(other.x0 < one.x0 - 10 * one.size and abs(other.x1 - one.x1) < 0.15 * one.size for other in nearby) > 2


def _follow_gap(fragments: list[Fragment], index: int, right: Fragment, step: int) -> tuple[bool, int]:
    """Follow a gap up or down: whether the very next row covers it, and how many rows have an edge at it."""
    left = fragments[index]
    size = left.size
    start, end = left.x1, right.x0
    flanks: list[Fragment] = []
    for n in range(index + step, len(fragments) if step > 0 else -1, step):
        other = fragments[n]
        distance = other.y0 - left.y1 if step > 0 else left.y0 - other.y1
        if distance > CHANNEL * size:
            break
        if distance < -0.5 * size or other is right or other.x1 < start - size or other.x0 > end + 2.5 * size:
            continue
        if other.x0 - start > end - other.x1:
            end = min(end, other.x0)
            is_edge = abs(other.x0 - right.x0) < 0.35 * size or (len(other.words) > 3 and other.x0 < right.x1)
        else:
            start = max(start, other.x1)
            is_edge = abs(other.x1 - left.x1) < 0.15 * size and len(other.words) > 3
        if end - start < NARROWEST_GUTTER * size:
            return distance < NEXT_ROW * size, sum(not on_one_row(flank, other) for flank in flanks)
        if is_edge and not (flanks and on_one_row(flanks[-1], other)):
            flanks.append(other)
    return False, len(flanks)
