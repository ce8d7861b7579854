"""Where the text alone suggests a table: short pieces side by side, with a gutter running down between them."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from ...document import Box
from ...geometry.boxes import overlap, union
from ...geometry.gutters import narrowed
from ...geometry.rows import group_rows, left_edge
from ...lines.prose import is_long
from ...lines.spans import Span
from ...text.markers import MARKER
from ...text.numbers import NUMBER
from .. import thresholds as limit

Pair = tuple[Span, Span]


@dataclass(slots=True)
class Gutter:
    """White space that runs down the page, and the pairs of cells at its sides."""

    x0: float
    x1: float
    y: float
    pairs: list[Pair]


def find_aligned(spans: list[Span], em: float) -> list[Box]:
    """The cores of tables, which may lack their header and their outer columns."""
    rows = group_rows(spans)
    pairs = [[pair for pair in pairwise(row) if _may_be_cells(*pair)] if len(row) > 1 else [] for row in rows]
    if sum(map(bool, pairs)) < 2:
        return []
    for n, cells in enumerate(pairs):
        if cells:
            above = [span for row in rows[max(n - 3, 0) : n] for span in row if is_long(span)]
            cells = [(a, b) for a, b in cells if not _ends_prose(b, above)]
            pairs[n] = [(a, b) for a, b in cells if not _ends_prose(a, above) or NUMBER.fullmatch(b.text)]
    boxes = []
    for gutter in _gutters(rows, pairs, em):
        if len(gutter.pairs) > 1:
            sides = [cell for pair in gutter.pairs for cell in pair if not is_long(cell)]
            x0, x1 = min([cell.x0 for cell in sides]), max([cell.x1 for cell in sides])
            boxes.append((Box(x0, gutter.pairs[0][1].y0, x1, gutter.pairs[-1][1].y1), len(gutter.pairs)))
    return [box for box, count in sorted(_merge(boxes), key=lambda seed: -seed[1]) if count > 2]


def _may_be_cells(left: Span, right: Span) -> bool:
    if is_long(right) or is_long(left):
        return NUMBER.fullmatch(right.text) is not None
    if len(left.text) < 8 and MARKER.fullmatch(left.text):
        return NUMBER.fullmatch(right.text) is not None
    return True


def _ends_prose(span: Span, above: list[Span]) -> bool:
    """Whether it is the last line of a paragraph, or a piece of a loosely justified one."""
    may_end = span.text[0].islower() or span.text[-1] == "."
    return may_end and any(s.x0 - s.size < span.x0 < s.x1 and span.y0 - s.y1 < s.size for s in above)


def _gutters(rows: list[list[Span]], pairs: list[list[Pair]], em: float) -> list[Gutter]:
    gutters: list[Gutter] = []
    running: list[Gutter] = []
    for row, cells in zip(rows, pairs, strict=True):
        if not running and not cells:
            continue
        y = row[0].y0
        running = [own for own in running if y - own.y < limit.GUTTER_REACH * em and _runs_past(own, row, em)]
        running.sort(key=left_edge)
        sides = list(map(left_edge, running))
        for left, right in cells:
            near = running[bisect_left(sides, left.x1) : bisect_left(sides, right.x0)]
            met = [gutter for gutter in near if gutter.x1 <= right.x0]
            if not met:
                met = [Gutter(left.x1, right.x0, y, [])]
                running += met
                gutters += met
            for gutter in met:
                gutter.pairs.append((left, right))
                gutter.y = y
    return gutters


def _runs_past(gutter: Gutter, row: list[Span], em: float) -> bool:
    """Narrow the gutter to the widest opening that the row leaves it."""
    near = row[max(bisect_left(row, gutter.x0, key=left_edge) - 2, 0) : bisect_left(row, gutter.x1, key=left_edge)]
    inside = [span for span in near if span.x1 > gutter.x0]
    gutter.x0, gutter.x1 = narrowed((gutter.x0, gutter.x1), inside)
    return gutter.x1 - gutter.x0 > limit.NUMBER_GAP * em


def _merge(seeds: list[tuple[Box, int]]) -> list[tuple[Box, int]]:
    merged: list[tuple[Box, int]] = []
    for box, count in seeds:
        while touched := [seed for seed in merged if overlap(seed[0], box)]:
            merged = [seed for seed in merged if seed not in touched]
            box, count = union([box, *(seed[0] for seed in touched)]), count + sum(seed[1] for seed in touched)
        merged.append((box, count))
    return merged
