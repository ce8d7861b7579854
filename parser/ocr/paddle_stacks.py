"""A stamp that runs down the margin is often detected a few characters at a time. This finds such stacks of boxes."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..content import Floats


def find_stacks(lines: list[Floats], pixels: NDArray[np.uint8]) -> Iterator[tuple[list[int], Floats]]:
    """The lines of each stack, and its corners. `lines` are in order from the top."""
    boxes = np.array([(*corners.min(axis=0), *corners.max(axis=0)) for corners in lines]).reshape(-1, 4)
    stacks: list[list[int]] = []
    for n in np.flatnonzero(boxes[:, 3] - boxes[:, 1] > 0.45 * (boxes[:, 2] - boxes[:, 0])).tolist():
        stack = next((stack for stack in stacks if _follows(boxes[stack], boxes[n])), None)
        if stack:
            stack.append(n)
        else:
            stacks.append([n])
    for stack in stacks:
        (x0, y0), (x1, y1) = boxes[stack, :2].min(axis=0).clip(0), boxes[stack, 2:].max(axis=0)
        if len(stack) > 1 and y1 - y0 > 2 * (x1 - x0) and _lies_sideways(pixels[int(y0) : int(y1), int(x0) : int(x1)]):
            yield stack, np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])


def _follows(stack: Floats, box: Floats) -> bool:
    width = max(box[2] - box[0], stack[-1, 2] - stack[-1, 0])
    common = min(box[2], stack[-1, 2]) - max(box[0], stack[-1, 0])
    return bool(common > 0.5 * width and box[1] - stack[:, 3].max() < 0.7 * width)


def _lies_sideways(area: NDArray[np.uint8]) -> bool:
    """Its characters are wider than tall, unlike those in a table's column of single figures."""
    ink = area < 128
    runs = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False)).reshape(-1, 2)
    shapes = [(end - start) / ink[start:end].any(axis=0).sum() for start, end in runs]
    return bool(shapes and np.median(shapes) < 1)
