"""Where the file's own order differs from that of the geometry, a score decides which block is next."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..blocks.block import Blocks, LayoutBlock
from ..content import BOLD, Flags
from ..geometry.arrays import as_array, centres
from ..geometry.boxes import corners, x_overlap, y_overlap
from ..scoring.scorer import Scorer
from ..text.labels import is_label
from ..text.sentences import ends_sentence, runs_on
from .fields import asks, is_value

MOST_BLOCKS = 300
TAGGED = 2.0  # log odds that the order of tags adds to that of drawing
FAR = 40.0  # font sizes; stands for no block at all
SECTION = 1.5  # font sizes
SURE = 0.5  # log odds; when in doubt, the geometry decides
ASIDE = ("figure", "caption", "footnote")  # files draw these wherever they like


class Orders:
    """Some blocks in the order of the geometry, and their places in the file's order."""

    def __init__(self, blocks: Blocks, in_file: list[int]) -> None:
        self.blocks, self.places, self.size = blocks, np.argsort(in_file), blocks[0].upright.size
        self.boxes, self.agreement = as_array(map(corners, blocks)), float(np.mean(np.diff(in_file) == 1))
        # For each two: whether the first lies above the second, or to the left of it.
        (x0, y0, x1, y1), slack = self.boxes.T, 0.3 * self.size
        self.is_above = (x0[:, None] < x1 - slack) & (x1[:, None] > x0 + slack) & (y1[:, None] < y0 + slack)
        self.is_left = (y0[:, None] < y1 - slack) & (y1[:, None] > y0 + slack) & (x1[:, None] < x0 + slack)
        is_later = self.places[:, None] > self.places
        self.backwardness = float(((self.is_above | self.is_left) & is_later).any(axis=0).mean())
        # For each: the lowest foot of those that start higher.
        bottoms = np.where(y0[:, None] < y0 - slack, y1[:, None], 0).max(axis=0)
        self.sections = np.sort(y0[y0 - bottoms > SECTION * self.size]).searchsorted(y0 + slack)
        fills = blocks[0].upright.content.fills[:MOST_BLOCKS]
        middles = centres(self.boxes)[:, None]
        self.panels: Flags = np.asarray(((middles > fills[:, :2]) & (middles < fills[:, 2:])).all(axis=2))

    def allows(self, m: int, n: int) -> bool:
        """No step goes up its own column, or crosses white that runs across the whole page and leaves blocks above."""
        if self.sections[m] == self.sections[n]:
            return not self.is_above[n, m]
        skipped = (self.sections < self.sections[n]) & (self.places > self.places[n])
        return self.sections[m] < self.sections[n] and not skipped.any()


class Step(NamedTuple):
    """From a block to the next in the file. Lengths are in font sizes."""

    #: Of the page: the share of its steps that the geometry takes too, and of its blocks that are drawn out of turn.
    agreement: float
    backwardness: float
    places_on: int
    down: float
    down_from_top: float
    right: float
    right_from_left: float
    shared_width: float
    shared_height: float
    blocks_between: int
    #: Blocks that the file has not given yet, above the second and left of it; and how near one is to the first.
    unread_above: int
    unread_left: int
    unread_below: float
    unread_right: float
    unread_right_is_value: bool
    unread_right_is_level: bool
    unread_right_is_label: bool
    leaves_label_unanswered: bool
    #: How near the second is to what the geometry puts before it.
    rival_distance: float
    changes_panel: bool
    runs_on: bool
    first_is_open: bool
    first_is_label: bool
    first_is_bold: bool
    first_is_prose: bool
    first_is_item: bool
    first_width: float
    second_is_value: bool
    second_is_prose: bool
    second_is_item: bool
    second_width: float
    size_step: float


def measure_step(step: tuple[Orders, int, int]) -> Step:
    orders, m, n = step
    blocks, size, boxes, unread = orders.blocks, orders.size, orders.boxes, orders.places > orders.places[n]
    a, b, rival = blocks[m], blocks[n], blocks[n - 1]
    below, right = (orders.is_above[m] & unread).nonzero()[0], (orders.is_left[m] & unread).nonzero()[0]
    beside = blocks[right[boxes[right, 0].argmin()]] if len(right) else None
    between = (orders.is_above[m] & orders.is_above[:, n]) | (orders.is_left[m] & orders.is_left[:, n])
    return Step(
        agreement=orders.agreement,
        backwardness=orders.backwardness,
        places_on=n - m,
        down=(b.y0 - a.y1) / size,
        down_from_top=(b.y0 - a.y0) / size,
        right=(b.x0 - a.x1) / size,
        right_from_left=(b.x0 - a.x0) / size,
        shared_width=x_overlap(a, b) / max(min(a.x1 - a.x0, b.x1 - b.x0), size),
        shared_height=y_overlap(a, b) / size,
        blocks_between=int(between.sum()),
        unread_above=int((orders.is_above[:, n] & unread).sum()),
        unread_left=int((orders.is_left[:, n] & unread).sum()),
        unread_below=(boxes[below, 1].min() - a.y1) / size if len(below) else FAR,
        unread_right=(beside.x0 - a.x1) / size if beside else FAR,
        unread_right_is_value=beside is not None and is_value(beside),
        unread_right_is_level=beside is not None and abs(beside.y0 - a.y0) < size / 2,
        unread_right_is_label=beside is not None and asks(beside),
        leaves_label_unanswered=beside is not None and is_label(a.text or " ") and not asks(beside),
        rival_distance=-min(x_overlap(rival, b), y_overlap(rival, b)) / size if n else FAR,
        changes_panel=bool((orders.panels[m] != orders.panels[n]).any()),
        runs_on=bool(a.text and b.text and runs_on(a.text, b.text)),
        first_is_open=a.is_prose and not ends_sentence(a.text),
        first_is_label=bool(a.text) and is_label(a.text),
        first_is_bold=bool(a.style & BOLD),
        first_is_prose=a.is_prose,
        first_is_item=a.role == "list_item",
        first_width=(a.x1 - a.x0) / size,
        second_is_value=is_value(b),
        second_is_prose=b.is_prose,
        second_is_item=b.role == "list_item",
        second_width=(b.x1 - b.x0) / size,
        size_step=b.size / a.size,
    )


IS_NEXT = Scorer("next_block", measure_step)


def with_file_order(ordered: Blocks, explain: bool) -> Blocks:
    """Steps that both orders take, and those of the file's that score well, make chains. The geometry orders those."""
    groups: list[Blocks] = [[]]  # each block of the flow, with its value and what stands aside after it
    for before, block in zip([None, *ordered], ordered, strict=False):
        if block.role not in ASIDE and not (before and _answers(block, before)):
            groups.append([])
        groups[-1].append(block)
    chained, *groups = groups
    flow = [group[0] for group in groups]
    if not 1 < len(flow) <= MOST_BLOCKS or not flow[0].upright.has_fonts:
        return ordered
    tags = [block.tag for block in flow]
    is_tagged = all(tags)
    in_file = sorted(range(len(flow)), key=lambda n: (tags[n] * is_tagged, flow[n].first_word))
    if not (others := [(m, n) for m, n in pairwise(in_file) if n != m + 1]):
        return ordered
    orders, nexts = Orders(flow, in_file), {m: n for m, n in pairwise(in_file) if n == m + 1}
    others = [(m, n) for m, n in others if orders.allows(m, n)]
    for (m, n), verdict in zip(others, IS_NEXT([(orders, m, n) for m, n in others], explain), strict=True):
        if (verdict := verdict.given(TAGGED * is_tagged, "tags")).score > SURE:
            nexts[m], groups[n][0] = n, flow[n].noting(f"next: it is next in the file, and {verdict}")
    for start in sorted(set(range(len(flow))) - set(nexts.values())):
        place: int | None = start
        while place is not None:
            chained += groups[place]
            place = nexts.get(place)
    return chained


def _answers(block: LayoutBlock, label: LayoutBlock) -> bool:
    """A form's labels are often drawn apart from its values."""
    is_beside = abs(block.y0 - label.y0) < label.size / 2 and block.x0 > label.x1
    return is_beside and label.text.endswith(":") and not (label.is_prose or asks(block))
