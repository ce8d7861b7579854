"""From the evidence on a page to what the page is."""

from typing import NamedTuple

from .blocks.block import Blocks
from .blocks.page import find_blocks
from .blocks.run_in_headings import split_run_in_headings
from .document import FURNITURE
from .evidence.scores import Evidence
from .geometry.boxes import share_inside
from .order.cuts import arrange


class PageLayout(NamedTuple):
    """Each list is in reading order. A block has its role, words and grid, and why it is not something else."""

    #: In the page's main direction of writing, and in others.
    flow: Blocks
    turned: Blocks
    #: The furniture that the page shows by itself, in its upper half and in its lower.
    head: Blocks
    foot: Blocks


def resolve(directions: list[Evidence], explain: bool) -> PageLayout:
    layout = PageLayout([], [], [], [])
    for evidence in [own for own in directions if own.spans or own.upright.kind == "main"]:
        upright = evidence.upright
        blocks, rejected = find_blocks(evidence, explain)
        for box, reason in rejected if explain else ():
            blocks = [block.noting(reason) if 2 * share_inside(block, box) > 1 else block for block in blocks]
        for block in sorted(
            [block for block in blocks if block.role in FURNITURE], key=lambda b: (round(b.y1 / b.size), b.x0)
        ):
            (layout.head if block.y1 < upright.content.height / 2 else layout.foot).append(block)
        ordered = arrange([block for block in blocks if block.role not in FURNITURE], evidence)
        (layout.flow if upright.kind == "main" else layout.turned).extend(split_run_in_headings(ordered))
    return layout
