"""Bar charts and line charts."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..content import PageContent, Plot
from ..document import Box
from ..geometry.boxes import holds, union, x_overlap, y_overlap
from ..geometry.rows import runs
from ..lines.spans import Span
from .labels import Reading, are_in_proportion, categories_at, legend_of, number_in, without_scales

# In font sizes.
REACH = 1.8  # from a mark to its value
SLACK = 0.25  # by which a mark may miss its value's length

SAME = 0.6  # points
NO_COLOUR = -1


def read_bars(plots: Sequence[Plot], spans: Sequence[Span], page: PageContent) -> Reading | None:
    legend = legend_of(plots, spans)
    boxes = [plot for plot in plots if plot.is_filled and plot.is_square and plot not in legend]
    spans = [span for span in spans if span not in legend.values()]
    return _find_bars(boxes, legend, spans, page, True) or _find_bars(boxes, legend, spans, page, False)


def _find_bars(
    boxes: list[Plot], legend: dict[Plot, Span], spans: list[Span], page: PageContent, is_upright: bool
) -> Reading | None:
    """Bars are boxes of one width."""
    shapes: list[Plot | Span] = [*boxes, *spans]
    frames = {own: _standing(own, is_upright) for own in shapes}
    widths = {own: _width(frames[own]) for own in boxes}
    for alike in runs(sorted(boxes, key=widths.__getitem__), lambda a, b: widths[b] - widths[a] < SAME):
        bars = list({frames[bar]: bar for bar in alike}.values())
        if len(bars) > 1 and (reading := _bars(bars, frames, legend, spans, page, is_upright)):
            return reading
    return None


def _standing(own: Plot | Span, is_upright: bool) -> Box:
    """A lying chart is turned, so that all bars stand side by side and grow toward larger y."""
    return Box(own.x0, -own.y1, own.x1, -own.y0) if is_upright else Box(own.y0, own.x0, own.y1, own.x1)


def _width(box: Box) -> float:
    return box.x1 - box.x0


def _bars(
    bars: list[Plot],
    frames: dict[Plot | Span, Box],
    legend: dict[Plot, Span],
    spans: list[Span],
    page: PageContent,
    is_upright: bool,
) -> Reading | None:
    plotted, ends = union(bars), np.array([frames[bar][1::2] for bar in bars]).ravel()
    axis = ends.item((abs(ends[:, None] - ends) < SAME).sum(axis=1).argmax())
    names = {key.colour: name for key, name in legend.items()}
    numbers = without_scales([span for span in spans if number_in(span) is not None], plotted, is_upright)
    zeros = _bars_of_zeros(bars, numbers, frames, axis)
    bars, frames = [*bars, *zeros], frames | zeros
    stacks = list(runs(sorted(bars, key=lambda bar: frames[bar].x0), lambda a, b: frames[b].x0 - frames[a].x0 < SAME))
    is_one_series = len(bars) == len(stacks) and len(names) < 2 and _are_even([frames[own[0]].x0 for own in stacks])
    if not is_one_series and not {bar.colour for bar in bars} <= {*names, NO_COLOUR}:
        return None
    groups = [[own[0]] for own in stacks] if is_one_series else _groups(stacks, frames)
    places = [(frames[own[0]].x0 + frames[own[-1]].x1) / 2 for own in groups]
    if len(places) < 2:
        return None
    values = _values_at(bars, numbers, frames, axis)
    lengths = [_length(frames[bar], axis) for bar in values]
    if len(values) < max(len(bars) / 2, 2) or not are_in_proportion(
        list(values.values()), lengths, SLACK * spans[0].size
    ):
        return None
    rest = [span for span in spans if span not in values.values()]
    edge = (
        max([plotted.y1, *(own.y1 for own in values.values())])
        if is_upright
        else min([plotted.x0, *(own.x0 for own in values.values())])
    )
    categories = categories_at(places, edge, rest, page, is_upright)
    colours = (
        [] if is_one_series else [colour for colour in _in_order(legend) if colour in {bar.colour for bar in bars}]
    )
    cells = {}
    for n, group in enumerate(groups):
        spare = [colour for colour in colours if colour not in {bar.colour for bar in group}]
        for bar in [bar for bar in group if bar in values]:
            colour = spare[0] if bar in zeros and len(spare) == 1 else bar.colour
            if colour in colours or not colours:
                cells[n, colours.index(colour) if colours else 0] = values[bar]
    series = [[names[colour]] for colour in colours] or [[names[own] for own in names if own == bars[0].colour]]
    return Reading(categories, series, cells) if categories and len(cells) >= len(values) - len(zeros) else None


def _bars_of_zeros(
    bars: list[Plot], numbers: list[Span], frames: dict[Plot | Span, Box], axis: float
) -> dict[Plot, Box]:
    """A value that stands on the axis, as a zero does, has no bar, so it is given a flat one."""
    zeros, half = {}, _width(frames[bars[0]]) / 2
    left, _, right, _ = union([frames[bar] for bar in bars])
    for own, size in [(frames[number], number.size) for number in numbers]:
        x, is_free = (own.x0 + own.x1) / 2, all(x_overlap(own, frames[bar]) < 0 for bar in bars)
        if is_free and 0 < own.y0 - axis < REACH * size and left - 3 * half < x < right + 3 * half:
            zeros[Plot(0, 0, 0, 0, NO_COLOUR, True, True, np.empty((0, 2)))] = Box(x - half, axis, x + half, axis)
    return zeros


def _length(bar: Box, axis: float) -> float:
    return (bar.y1 - bar.y0) * (1 if bar.y1 + bar.y0 > 2 * axis else -1)


def _are_even(places: list[float]) -> bool:
    return bool(np.ptp(np.diff(places)) < 2 * SAME) if len(places) > 1 else False


def _in_order(legend: dict[Plot, Span]) -> list[int]:
    return [key.colour for key in sorted(legend, key=lambda key: (round(legend[key].y0), key.x0))]


def _groups(stacks: list[list[Plot]], frames: dict[Plot | Span, Box]) -> list[list[Plot]]:
    """A category's bars are stacked, or stand closer together than two categories do."""
    if any(len(stack) > 1 for stack in stacks):
        return stacks
    gaps = [frames[b].x0 - frames[a].x1 for (a,), (b,) in pairwise(stacks)]
    if np.ptp(gaps) < 2 * SAME:
        return stacks
    return list(runs([bar for (bar,) in stacks], lambda a, b: frames[b].x0 - frames[a].x1 < min(gaps) + 2 * SAME))


def _values_at(bars: list[Plot], numbers: list[Span], frames: dict[Plot | Span, Box], axis: float) -> dict[Plot, Span]:
    """A value stands within its bar, or just past its end. One past the end of a stack is a total."""
    found: dict[Plot, tuple[float, Span]] = {}
    for number in numbers:
        own = frames[number]
        x, y = (own.x0 + own.x1) / 2, (own.y0 + own.y1) / 2
        stack = [bar for bar in bars if frames[bar].x0 < x < frames[bar].x1]
        within = [bar for bar in stack if holds(frames[bar], x, y)]
        is_past = len(stack) == 1 and (y - axis) * _length(frames[stack[0]], axis) >= 0
        for bar in within or stack * is_past:
            distance = max(-y_overlap(frames[bar], own), 0)
            if distance < min(REACH * number.size, found.get(bar, (1e9,))[0]):
                found[bar] = distance, number
    return {bar: number for bar, (_, number) in found.items()}


def read_lines(plots: Sequence[Plot], spans: Sequence[Span], page: PageContent) -> Reading | None:
    legend = legend_of(plots, spans)
    spans, names = (
        [span for span in spans if span not in legend.values()],
        {key.colour: own for key, own in legend.items()},
    )
    lines = [
        plot for plot in plots if not plot.is_filled and len(plot.points) > 2 and (np.diff(plot.points[:, 0]) > 1).all()
    ]
    lines = [line for line in lines if line not in legend]
    if not lines or (len(lines) > 1 and sorted([line.colour for line in lines]) != sorted(names)):
        return None
    lines.sort(key=lambda line: _in_order(legend).index(line.colour) if line.colour in names else 0)
    places = max([line.points[:, 0] for line in lines], key=len).tolist()
    points = {
        (int(abs(np.array(places) - x).argmin()), n): Box(x, y, x, y)
        for n, line in enumerate(lines)
        for x, y in line.points.tolist()
    }
    numbers = without_scales([span for span in spans if number_in(span) is not None], plotted := union(lines), True)
    numbers = [
        own
        for own in numbers
        if any(min(x_overlap(own, at), y_overlap(own, at)) > -REACH * own.size for at in points.values())
    ]
    values: dict[tuple[int, int], Span] = {}
    for n, own in _by_place(numbers, places).items():  # where lines run close, the larger value is the upper line's
        cells = sorted([cell for cell in points if cell[0] == n], key=lambda cell: points[cell].y0)
        if len(own) > len(cells):
            own = sorted(own, key=lambda span: span.y0)[: len(cells)]  # the lowest is the category
        if len(own) == len(cells):
            values |= zip(cells, sorted(own, key=lambda span: -(number_in(span) or 0)), strict=True)
    heights = [-points[cell].y0 for cell in values]
    if len(values) < max(len(points) / 2, 3) or not are_in_proportion(
        list(values.values()), heights, SLACK * spans[0].size
    ):
        return None
    rest = [span for span in spans if span not in values.values()]
    for edge in sorted({span.y0 for span in rest if span.y0 > plotted.y1 and x_overlap(span, plotted) > 0}):
        below = [span for span in rest if x_overlap(span, plotted) > 0 or abs(span.y0 - edge) < 1]
        if categories := categories_at(places, edge, below, page, True):
            return Reading(categories, [[names[line.colour]] if line.colour in names else [] for line in lines], values)
    return None


def _by_place(numbers: list[Span], places: list[float]) -> dict[int, list[Span]]:
    found: dict[int, list[Span]] = {}
    for number in numbers:
        found.setdefault(int(abs(2 * np.array(places) - number.x0 - number.x1).argmin()), []).append(number)
    return found
