"""What tells a gutter between two columns from the gap between the items of rows."""

from bisect import bisect_left
from collections import namedtuple
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from ..blocks.block import Blocks
from ..content import BOLD
from ..geometry.rows import left_edge
from ..scoring.scorer import Scorer
from ..text.labels import is_label
from .fields import asks, is_value

LEVEL = 0.6  # body sizes between the tops of two blocks on one row


class Sides(NamedTuple):
    left: Blocks
    right: Blocks
    size: float


class Side(NamedTuple):
    """Lengths are in body sizes, and shares are of its blocks."""

    blocks: int
    level: float
    prose: float
    items: float
    fields: float
    labels: float
    values: float
    bold: float
    flush_left: float
    flush_right: float
    letters: float
    scale: float
    width: float
    filled: float
    has_title: bool


class Gutter(NamedTuple):
    width: float
    height: float
    #: By which the right side starts and ends lower than the left.
    starts_lower: float
    ends_lower: float
    balance: float
    #: Of the steps in the file's order, how many cross the gap, and their share of the most that could.
    crossings: int
    share_crossing: float


_SIDES = [f"{side}_{name}" for side in ("left", "right") for name in Side._fields]
Measurements = namedtuple("Measurements", [*Gutter._fields, *_SIDES])  # type: ignore[misc]


def count_level(left: Blocks, right: Blocks, size: float) -> int:
    """How many blocks face one across the gap with their tops level."""
    right = sorted(right, key=lambda block: block.y0)
    tops = [block.y0 for block in right]
    rows = [right[bisect_left(tops, b.y0 - LEVEL * size) : bisect_left(tops, b.y0 + LEVEL * size)] for b in left]
    return len({min(row, key=left_edge) for row in rows if row})


def measure_gutter(sides: Sides) -> tuple[float, ...]:
    left, right, size = sides
    tops, bottoms = [min(b.y0 for b in own) for own in sides[:2]], [max(b.y1 for b in own) for own in sides[:2]]
    drawn = sorted((block.first_word, n) for n, own in enumerate((left, right)) for block in own)
    crossings = sum(a != b for (_, a), (_, b) in pairwise(drawn)) if left[0].upright.has_fonts else -1
    fewer, level = min(len(left), len(right)), count_level(left, right, size)
    gutter = Gutter(
        width=(min(b.x0 for b in right) - max(b.x1 for b in left)) / size,
        height=(max(bottoms) - min(tops)) / size,
        starts_lower=(tops[1] - tops[0]) / size,
        ends_lower=(bottoms[1] - bottoms[0]) / size,
        balance=len(right) / len(left),
        crossings=crossings,
        share_crossing=(crossings - 1) / max(2 * fewer - 2, 1) if crossings > 0 else -1,
    )
    return Measurements._make(
        (*gutter, *_side(left, level, gutter.height, size), *_side(right, level, gutter.height, size))
    )


def _side(blocks: Blocks, level: int, height: float, size: float) -> Side:
    x0, x1, first = min(b.x0 for b in blocks), max(b.x1 for b in blocks), min(blocks, key=lambda block: block.y0)
    return Side(
        blocks=len(blocks),
        level=level / len(blocks),
        prose=fmean([b.is_prose for b in blocks]),
        items=fmean([b.role == "list_item" for b in blocks]),
        fields=fmean([bool(b.parts) or (asks(b) and not is_label(b.text)) for b in blocks]),
        labels=fmean([bool(b.text) and is_label(b.text) for b in blocks]),
        values=fmean(list(map(is_value, blocks))),
        bold=fmean([bool(b.style & BOLD) for b in blocks]),
        flush_left=fmean([b.x0 - x0 < size / 2 for b in blocks]),
        flush_right=fmean([x1 - b.x1 < size / 2 for b in blocks]),
        letters=median([len(b.text) for b in blocks]),
        scale=median([b.size for b in blocks]) / size,
        width=(x1 - x0) / size,
        filled=sum([b.y1 - b.y0 for b in blocks]) / max(height * size, size),
        has_title=bool(first.style & BOLD) or first.size > 1.1 * size or first.text.endswith(":"),
    )


IS_GUTTER = Scorer("gutters", measure_gutter)
