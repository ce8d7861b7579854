"""Pie charts and rings."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..content import Floats, PageContent, Plot
from ..geometry.boxes import union
from ..geometry.rows import from_the_top
from ..lines.spans import Span
from .labels import Label, Reading, are_in_proportion, legend_of, number_in

SLACK = 4.0  # degrees by which a slice may miss its value's share
SMALLEST = 2.0  # font sizes; a smaller shape is a marker
REACH = 3.5  # font sizes from the rim to a slice's label


def read_slices(plots: Sequence[Plot], spans: Sequence[Span], page: PageContent) -> Reading | None:
    legend, size = legend_of(plots, spans), spans[0].size
    slices = [plot for plot in plots if plot.is_filled and not plot.is_square and plot not in legend]
    slices = [plot for plot in slices if max(plot.x1 - plot.x0, plot.y1 - plot.y0) > SMALLEST * size / 2]
    if len(slices) < 2:
        return None
    x0, y0, x1, y1 = union(slices)
    middle, radius = np.array([x0 + x1, y0 + y1]) / 2, (x1 - x0) / 2
    arcs = np.array([_arc(plot.points - middle, radius) for plot in slices])
    if abs(arcs[:, 1].sum() - 360) > 2 * SLACK or abs(x1 - x0 - y1 + y0) > 0.1 * radius:
        return None
    names = {key.colour: name for key, name in legend.items() if key.colour in {own.colour for own in slices}}
    labels: list[Label] = [[names[own.colour]] if own.colour in names else [] for own in slices]
    values: dict[int, Span] = {}
    for span in from_the_top([span for span in spans if span not in names.values()]):
        nearest = middle.clip((span.x0, span.y0), (span.x1, span.y1)) - middle
        is_outside = np.hypot(*nearest) > radius
        x, y = (
            (nearest[0], (span.y0 + span.y1) / 2 - middle[1])
            if is_outside
            else np.array([span.x0 + span.x1, span.y0 + span.y1]) / 2 - middle
        )
        turn = (np.degrees(np.arctan2(x, -y)) - arcs[:, 0]) % 360
        n = int(np.minimum((turn - arcs[:, 1]).clip(0), 360 - turn).argmin())
        is_value, is_mid = number_in(span) is not None, abs(turn[n] - arcs[n, 1] / 2) < 12 + arcs[n, 1] / 8
        if np.hypot(*nearest) > radius + REACH * size or np.hypot(x, y) < 0.2 * radius:
            continue
        if is_value and values.setdefault(n, span) is not span:
            return None
        if not is_value and not names and (is_mid or not is_outside):
            labels[n].append(span)
    is_wrapped = all(b.y0 - a.y1 < 1.5 * size for label in labels for a, b in pairwise(label))
    if len(values) < 2 or not all(labels) or not is_wrapped:
        return None
    if not are_in_proportion(list(values.values()), arcs[list(values), 1].tolist(), SLACK):
        return None
    order = sorted(range(len(slices)), key=lambda n: (arcs[n, 0] + SLACK) % 360)
    return Reading([labels[n] for n in order], [[]], {(order.index(n), 0): value for n, value in values.items()})


def _arc(points: Floats, radius: float) -> tuple[float, float]:
    """Where a slice starts, clockwise from the top, and its angle."""
    x, y = points[np.hypot(*points.T) > 0.8 * radius].T
    angles = np.sort(np.degrees(np.arctan2(x, -y)) % 360) if len(x) else np.zeros(1)
    gaps = np.diff(angles, append=angles[0] + 360)
    return angles[(gaps.argmax() + 1) % len(angles)], 360 - gaps.max()
