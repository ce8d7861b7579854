"""Spans into lines: a wide gap is a stretched space or a tab, unless it runs on down the page as a gutter."""

from collections import defaultdict
from itertools import accumulate
from statistics import median_high

from ..content import FIELD, MONOSPACE
from ..geometry.gutters import narrowed
from ..geometry.neighbours import Neighbours
from ..geometry.rows import from_the_top, on_one_row
from ..text.labels import CAPTION
from ..text.markers import MARKER
from .contents import led_entries, page_numbers
from .prose import PHRASE_WORDS
from .spans import Span, joined

# In font sizes.
AFTER_MARKER = 4.5
AFTER_NUMBER = 2.5
STRETCHED = 6.0  # the widest space in a justified line
LOOSE = 1.4  # a gap that needs no evidence to be a space
NARROWEST_GUTTER = 0.6
NEXT_ROW = 1.1  # white between two rows of one text
CHANNEL = 6.0  # how far a gap is followed up and down
FLUSH_LEFT, FLUSH_RIGHT = 0.35, 0.15

LONGEST_MARKER, MOST_SPACES = 15, 16  # characters
SIZE_STEP = 1.6  # between two spans of a line, unless one is a mark
NEARBY = 40  # spans, among which a column's margin shows


def right_neighbours(spans: list[Span]) -> dict[int, int]:
    """For each span that has one, the next span on its row. Spans are sorted from the top."""
    band = max(median_high([span.size for span in spans]), (spans[-1].y1 - spans[0].y0) / len(spans)) if spans else 1
    seen: dict[int, list[int]] = defaultdict(list)  # by band of the page, from the right
    neighbours: dict[int, int] = {}
    reaches = accumulate([2 * span.y1 + 0.2 * span.size for span in spans[:-1]], max)
    level = [n for n, reach in enumerate(reaches, 1) if spans[n].y0 + spans[n].y1 <= reach]
    for n in sorted({*level, *[n - 1 for n in level]}, key=lambda n: (spans[n].x0, n), reverse=True):
        one = spans[n]
        for row in range(int(one.y0 // band), int(one.y1 // band) + 1):
            for m in reversed(seen[row]):
                upper, lower = (one, spans[m]) if n < m else (spans[m], one)
                if lower.y0 + lower.y1 <= 2 * upper.y1 + 0.2 * upper.size and on_one_row(upper, lower):
                    if n not in neighbours or (spans[m].x0, m) < (spans[neighbours[n]].x0, neighbours[n]):
                        neighbours[n] = m
                    break
            seen[row].append(n)
    return dict(sorted(neighbours.items()))


def join_lines(spans: list[Span]) -> tuple[list[Span], set[Span]]:
    """The lines from the top, and those among them that are entries of a contents page."""
    lines, entries = spans, set[Span]()
    for _ in range(2):  # a line made whole may bridge a gap in the line next to it
        if not (pairs := _facing_pairs(lines)):
            break
        numbers, near = page_numbers({lines[left]: lines[right] for left, right in pairs}), Neighbours(lines)
        entries |= numbers
        joins = [(left, right) for left, right in pairs if lines[right] in numbers or _is_one_line(near, left, right)]
        parts = dict(enumerate(lines))
        for left, right in sorted(joins, key=lambda pair: (-lines[pair[0]].x0, -pair[0])):
            is_entry = parts[left] in entries or parts[right] in entries
            parts[left] = joined(parts[left], parts.pop(right))
            if is_entry:
                entries.add(parts[left])
        lines = from_the_top(parts.values())
        if len(joins) in (0, len(pairs)):
            break
    return lines, entries | led_entries(lines)


def _facing_pairs(spans: list[Span]) -> list[tuple[int, int]]:
    nearest: dict[int, int] = {}
    for left, right in right_neighbours(spans).items():
        if right not in nearest or spans[left].x1 > spans[nearest[right]].x1:
            nearest[right] = left
    return sorted((left, right) for right, left in nearest.items())


def _is_one_line(near: Neighbours[Span], index: int, right_index: int) -> bool:
    left, right = near.shapes[index], near.shapes[right_index]
    size = max(left.size, right.size)
    gap = (right.x0 - left.x1) / size
    if left.style & right.style & MONOSPACE and _is_padded(left, right):
        return True
    if gap > STRETCHED:
        return False
    may_mark = len(left.text) <= LONGEST_MARKER and gap < AFTER_MARKER
    if may_mark and (MARKER.match(left.text) or CAPTION.fullmatch(left.text)):
        return not _ends_a_column(near, index) and (gap < LOOSE or not _ends_a_line(near, index))
    if size > SIZE_STEP * min(left.size, right.size):
        return gap < 0.3 and min(len(left.text), len(right.text)) < 4 and left.y1 - left.y0 < 1.8 * right.size
    if left.text.isdecimal() and len(left.text) <= 2 and gap < AFTER_NUMBER and right.text[0].isupper():
        return not _ends_a_line(near, index)
    if right.style & FIELD and gap < 2 * LOOSE:
        return True
    bridges, flanks = map(sum, zip(*(_follow_gap(near, index, right, step) for step in (-1, 1)), strict=True))
    if flanks >= 2 or (flanks and not bridges):
        return False
    return gap < LOOSE or (bridges == 1 and gap < STRETCHED / 2) or bridges == 2


def _is_padded(left: Span, right: Span) -> bool:
    """Whether typewriter text goes straight on after a whole number of spaces, as in a listing."""
    spaces = (right.x0 - left.x1) * len(left.text) / max(left.x1 - left.x0, 1e-6)
    return right.words[0] == left.words[-1] + 1 and spaces < MOST_SPACES and abs(spaces - round(spaces)) < 0.1


def _ends_a_line(near: Neighbours[Span], index: int) -> bool:
    """Whether something like a marker is really the last word of a stretched line to its left."""
    one, nearby = near.shapes[index], near.shapes[max(index - 6, 0) : index + 7]
    return any(0 < one.x0 - other.x1 < LOOSE * one.size and on_one_row(one, other) for other in nearby) and any(
        other.x0 < one.x0 - 3 * one.size and abs(other.x1 - one.x1) < 0.2 * one.size for other in nearby
    )


def _ends_a_column(near: Neighbours[Span], index: int) -> bool:
    """Whether something like a marker stands at the right margin of a column, as an equation's number does."""
    one, nearby = near.shapes[index], near.shapes[max(index - NEARBY, 0) : index + NEARBY]
    return sum(o.x0 < one.x0 - 10 * one.size and abs(o.x1 - one.x1) < FLUSH_RIGHT * one.size for o in nearby) > 2


def _follow_gap(near: Neighbours[Span], index: int, right: Span, step: int) -> tuple[bool, int]:
    """Follow a gap up or down: whether the very next row covers it, and how many rows have an edge at it."""
    left = near.shapes[index]
    size, start, end = left.size, left.x1, right.x0
    flanks: list[Span] = []
    for n in near.onward(index, step, start - size, end + AFTER_NUMBER * size):
        other = near.shapes[n]
        distance = other.y0 - left.y1 if step > 0 else left.y0 - other.y1
        if distance > CHANNEL * size:
            break
        if distance < -size / 2 or other is right or other.x1 < start - size or other.x0 > end + AFTER_NUMBER * size:
            continue
        is_long = len(other.words) >= PHRASE_WORDS
        if other.x0 - start > end - other.x1:
            is_edge = abs(other.x0 - right.x0) < FLUSH_LEFT * size or (is_long and other.x0 < right.x1)
        else:
            is_edge = abs(other.x1 - left.x1) < FLUSH_RIGHT * size and is_long
        start, end = narrowed((start, end), [other])
        if end - start < NARROWEST_GUTTER * size:
            return distance < NEXT_ROW * size, sum(not on_one_row(flank, other) for flank in flanks)
        if is_edge and not (flanks and on_one_row(flanks[-1], other)):
            flanks.append(other)
    return False, len(flanks)
