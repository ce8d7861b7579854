"""Horizontal white space: the bands that it divides blocks into."""

from ..blocks.block import Blocks

# In font sizes, at each end of a block: by how much blocks of neighbouring bands may overlap.
TOUCH = 0.05
LOOSE_TOUCH = 0.35


def bands_of(region: Blocks, loosely: bool = False) -> list[Blocks]:
    """From the top. Loosely, single lines that overlap in a staircase do not chain into one band."""
    bands: list[Blocks] = []
    bottom, share = float("-inf"), LOOSE_TOUCH if loosely else TOUCH
    for block in sorted(region, key=lambda block: (block.y0 + share * block.size, block.x0)):
        slack = share * block.size
        if block.y0 + slack > bottom:
            bands.append([])
        bands[-1].append(block)
        if not loosely or len(bands[-1]) == 1 or len(block.lines) != 1:
            bottom = max(bottom, block.y1 - slack)
    return bands


def white_between(above: Blocks, below: Blocks) -> float:
    return min([block.y0 for block in below]) - max([block.y1 for block in above])
