"""Where the text alone suggests a table: short pieces side by side, with a gutter running down between them."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from ...document import Box
from ...geometry.boxes import overlap, union
from ...lines.spans import Fragment
from .. import thresholds as limit
from .. import wording
from ..grouping import group_rows, is_long

Pair = tuple[Fragment, Fragment]
_left = attrgetter("x0")


@dataclass(slots=True)
class River:
    """White space that runs down the page, and the pairs of cells on its banks."""

    x0: float
    x1: float
    y: float
    pairs: list[Pair]


def find_seeds(fragments: list[Fragment], em: float) -> list[Box]:
    """The cores of tables, which may lack their header and their outer columns."""
    rows = group_rows(fragments)
    pairs = [[pair for pair in pairwise(row) if _may_be_cells(*pair)] if len(row) > 1 else [] for row in rows]
    if sum(map(bool, pairs)) < 2:
        return []
    for n, cells in enumerate(pairs):
        if cells:
            above = [fragment for row in rows[max(n - 3, 0) : n] for fragment in row if is_long(fragment)]
            pairs[n] = [
                (a, b)
                for a, b in cells
                if not (_ends_prose(a, above) and not wording.NUMBER.fullmatch(b.text)) and not _ends_prose(b, above)
            ]
    boxes = []
    for river in _rivers(rows, pairs, em):
        if len(river.pairs) > 1:
            banks = [cell for pair in river.pairs for cell in pair if not is_long(cell)]
            x0, x1 = min([cell.x0 for cell in banks]), max([cell.x1 for cell in banks])
            boxes.append((Box(x0, river.pairs[0][1].y0, x1, river.pairs[-1][1].y1), len(river.pairs)))
    return [box for box, count in sorted(_merge(boxes), key=lambda seed: -seed[1]) if count > 2]


def _may_be_cells(left: Fragment, right: Fragment) -> bool:
    if len(right.words) >= limit.PROSE_WORDS or is_long(left):
        return wording.NUMBER.fullmatch(right.text) is not None
    if len(left.text) < 8 and wording.MARKER.fullmatch(left.text):
        return wording.NUMBER.fullmatch(right.text) is not None
    return True


def _ends_prose(fragment: Fragment, above: list[Fragment]) -> bool:
    """Whether it is the last line of a paragraph, or a piece of a loosely justified one."""
    return (fragment.text[0].islower() or fragment.text[-1] == ".") and any(
        line.x0 - line.size < fragment.x0 < line.x1 and fragment.y0 - line.y1 < line.size for line in above
    )


def _rivers(rows: list[list[Fragment]], pairs: list[list[Pair]], em: float) -> list[River]:
    rivers: list[River] = []
    flowing: list[River] = []
    for row, cells in zip(rows, pairs, strict=True):
        if not flowing and not cells:
            continue
        y = row[0].y0
        flowing = [river for river in flowing if y - river.y < limit.RIVER_REACH * em and _flows_past(river, row, em)]
        flowing.sort(key=_left)
        banks = list(map(_left, flowing))
        for left, right in cells:
            near = flowing[bisect_left(banks, left.x1) : bisect_left(banks, right.x0)]
            met = [river for river in near if river.x1 <= right.x0]
            if not met:
                met = [River(left.x1, right.x0, y, [])]
                flowing += met
                rivers += met
            for river in met:
                river.pairs.append((left, right))
                river.y = y
    return rivers


def _flows_past(river: River, row: list[Fragment], em: float) -> bool:
    """Narrow the river to the widest opening that the row leaves it."""
    near = row[max(bisect_left(row, river.x0, key=_left) - 2, 0) : bisect_left(row, river.x1, key=_left)]
    inside = [fragment for fragment in near if fragment.x1 > river.x0]
    if inside:
        starts = [river.x0, *(fragment.x1 for fragment in inside)]
        ends = [*(fragment.x0 for fragment in inside), river.x1]
        river.x0, river.x1 = max(zip(starts, ends, strict=True), key=lambda opening: opening[1] - opening[0])
    return river.x1 - river.x0 > limit.NUMBER_GAP * em


def _merge(seeds: list[tuple[Box, int]]) -> list[tuple[Box, int]]:
    merged: list[tuple[Box, int]] = []
    for box, count in seeds:
        while touched := [seed for seed in merged if overlap(seed[0], box)]:
            merged = [seed for seed in merged if seed not in touched]
            box, count = union(box, *(seed[0] for seed in touched)), count + sum(seed[1] for seed in touched)
        merged.append((box, count))
    return merged
