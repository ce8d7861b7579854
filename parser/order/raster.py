"""Raster scan: the order that the paper compares its parser with."""

from collections.abc import Sequence


def raster_scan(words: Sequence[str], boxes: Sequence[Sequence[float]]) -> list[int]:
    """Rows from top to bottom, each from left to right."""
    rows: list[list[int]] = []
    for index in sorted(range(len(words)), key=lambda i: (boxes[i][1] + boxes[i][3], boxes[i][0])):
        if rows and (boxes[index][1] + boxes[index][3]) / 2 <= boxes[rows[-1][0]][3]:
            rows[-1].append(index)
        else:
            rows.append([index])
    return [index for row in rows for index in sorted(row, key=lambda i: boxes[i][0])]
