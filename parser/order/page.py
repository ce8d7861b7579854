"""The order of all that is on a page, in every direction of writing."""

from ..blocks.block import Blocks, LayoutBlock
from ..document import Box
from ..geometry.arrays import as_array
from ..geometry.boxes import is_near

LABEL_REACH = 3.0  # body sizes from a figure to a turned label


def in_page_order(head: Blocks, main: Blocks, turned: Blocks, foot: Blocks) -> Blocks:
    """Turned text comes after the rest, except that labels follow their figure."""
    labels: dict[LayoutBlock, Blocks] = {block: [] for block in main if block.role == "figure"}
    figures, aside = {figure: _on_page(figure) for figure in labels if turned}, []
    for block in turned:
        box = _on_page(block)
        near = [figure for figure, place in figures.items() if is_near(box, place, LABEL_REACH * figure.upright.size)]
        if near and not block.table:
            labels[near[0]].append(block.as_role("figure", "turned text next to a figure"))
        else:
            aside.append(block)
    return [*head, *(part for block in main for part in (block, *labels.get(block, ()))), *aside, *foot]


def _on_page(block: LayoutBlock) -> Box:
    return Box(*block.upright.on_page(as_array([block.box]))[0].tolist())
