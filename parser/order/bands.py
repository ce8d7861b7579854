"""Horizontal white space: the bands that it divides blocks into."""

from ..blocks.block import Draft

# In font sizes, at each end of a block: by how much blocks of neighbouring bands may overlap.
TOUCH = 0.05
LOOSE_TOUCH = 0.35


def bands_of(region: list[Draft], loosely: bool = False) -> list[list[Draft]]:
    """From the top. Loosely, single lines that overlap in a staircase do not chain into one band."""
    bands: list[list[Draft]] = []
    bottom = float("-inf")
    share = LOOSE_TOUCH if loosely else TOUCH
    for draft in sorted(region, key=lambda draft: (draft.y0 + share * draft.size, draft.x0)):
        slack = share * draft.size
        if draft.y0 + slack > bottom:
            bands.append([])
        bands[-1].append(draft)
        if not loosely or len(bands[-1]) == 1 or len(draft.lines) != 1:
            bottom = max(bottom, draft.y1 - slack)
    return bands


def white_between(above: list[Draft], below: list[Draft]) -> float:
    return min([draft.y0 for draft in below]) - max([draft.y1 for draft in above])
