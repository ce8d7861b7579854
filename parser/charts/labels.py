"""A chart's labels: its values, its scales, its legend and its categories."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..content import PageContent, Plot
from ..document import Box
from ..geometry.boxes import union, x_overlap, y_overlap
from ..geometry.rows import from_the_top, group_rows, runs
from ..lines.spans import Span, joined, part_of

# In font sizes.
LARGEST_KEY, KEY_GAP = 3.5, 1.3
WRAPPED = 0.45  # white between the lines of one label
CATEGORY_GAP = 2.5  # from the axis

FEWEST_TICKS = 3

#: Its lines.
Label = list[Span]

_VALUE = re.compile(r"\(?([-−–+]?)[$€£¥]?(\d+(?:[.,]\d+)*|\.\d+) ?(?:%|[kKmMB]|bn|x)?\)?,?")


class Reading(NamedTuple):
    """A chart as a table. The values go by the places of their category and their series."""

    categories: list[Label]
    series: list[Label]
    values: dict[tuple[int, int], Span]


def number_in(span: Span) -> float | None:
    """Only to check a value against its mark. A last group of three digits is taken for thousands."""
    if not (found := _VALUE.fullmatch(span.text)):
        return None
    *groups, last = re.split("[.,]", found[2])
    is_whole = not groups or (len(last) == 3 and groups[0] not in ("", "0"))
    return float("".join(groups) + "." * (not is_whole) + last) * (-1 if found[1] in ("-", "−", "–") else 1)


def parted(spans: Sequence[Span], page: PageContent) -> list[Span]:
    """Values that stand close together are one span, and so is a slice's name with its share."""
    parts = []
    for span in spans:
        words = [part_of(span, [word], page) for word in span.words]
        if len(words) > 1 and number_in(span) is None and all(number_in(word) is not None for word in words):
            parts += words
        elif len(words) > 1 and number_in(span) is None and "%" in words[-1].text and number_in(words[-1]) is not None:
            parts += [part_of(span, span.words[:-1], page), words[-1]]
        else:
            parts.append(span)
    return parts


def without_scales(numbers: list[Span], plotted: Box, is_upright: bool) -> list[Span]:
    """Ticks stand in a line beside the marks, at even steps of both place and value."""
    size = numbers[0].size if numbers else 0
    if is_upright:
        aside = [own for own in numbers if own.x1 < plotted.x0 or own.x0 > plotted.x1]
        lines = runs(sorted(aside, key=lambda own: own.x0), lambda a, b: x_overlap(a, b) > 0)
    else:
        aside = [own for own in numbers if own.y1 < plotted.y0 + size / 4 or own.y0 > plotted.y1 - size / 4]
        lines = runs(from_the_top(aside), lambda a, b: y_overlap(a, b) > size / 2)
    ticks = set[Span]()
    for line in [line for line in lines if len(line) >= FEWEST_TICKS]:
        steps = np.diff(sorted([number_in(own) or 0.0 for own in line]))
        ticks.update(line if np.ptp(steps) < 0.02 * steps.mean() else ())
    return [own for own in numbers if own not in ticks]


def are_in_proportion(values: Sequence[Span], lengths: Sequence[float], slack: float) -> bool:
    """The check that each value has found its own mark. An axis need not start at zero."""
    numbers = np.array([number_in(value) for value in values], float)
    if not np.ptp(numbers):
        return bool(np.ptp(lengths) < slack)
    slope, start = np.polyfit(numbers, lengths, 1)
    decimals = max(len(re.findall(r"[.,](\d{1,2})(?!\d)|$", value.text)[0]) for value in values)
    return bool(slope > 0 and abs(slope * numbers + start - lengths).max() < slack + slope * 0.75 * 10.0**-decimals)


def legend_of(plots: Sequence[Plot], spans: Sequence[Span]) -> dict[Plot, Span]:
    """Each key, which is a small mark just before a name. Keys stand in a row or a column, and differ in colour."""
    found: dict[Span, Plot] = {}
    for plot in sorted(plots, key=lambda plot: plot.x1 - plot.x0):
        for span in spans:
            is_small = plot.x1 - plot.x0 < LARGEST_KEY * span.size and plot.y1 - plot.y0 < 1.3 * span.size
            is_before = -0.1 < (span.x0 - plot.x1) / span.size < KEY_GAP and span.y0 < (plot.y0 + plot.y1) / 2 < span.y1
            if is_small and is_before and plot.x1 - plot.x0 > 0.25 * span.size:
                found[span] = plot
    alike: dict[tuple[int, int], dict[Plot, Span]] = {}
    for span, plot in found.items():
        alike.setdefault((round(plot.x1 - plot.x0), round(plot.y1 - plot.y0)), {})[plot] = span
    fitting = [own for own in alike.values() if len({plot.colour for plot in own}) == len(own)]
    fitting = [own for own in fitting if len(own) > 1 or number_in(*own.values()) is None]
    return max(fitting, key=len, default={})


def categories_at(
    places: list[float], edge: float, spans: Sequence[Span], page: PageContent, is_upright: bool
) -> list[Label]:
    """The label of each place: under the axis at `edge`, or left of it. None at all unless each has one."""
    step = float(np.diff(places).min())
    labels: list[Label] = [[] for _ in places]
    if is_upright:
        reach = CATEGORY_GAP
        for row in group_rows(from_the_top([span for span in spans if span.y0 > edge - span.size / 4])):
            parts = _shared_out([part_of(span, [word], page) for span in row for word in span.words], places)
            is_centred = all(abs(own.x0 + own.x1 - 2 * places[n]) < step / 2 for n, own in parts)
            if row[0].y0 - edge > reach * row[0].size or not is_centred:
                break
            for n, own in parts:
                labels[n].append(own)
            edge, reach = union(row).y1, WRAPPED
    else:
        left = [span for span in spans if span.x1 < edge + span.size / 4]
        near = max([span.x1 for span in left], default=0)
        for span in from_the_top(left):
            n = int(abs(np.array(places) - (span.y0 + span.y1) / 2).argmin())
            is_aligned = near - span.x1 < span.size or any(abs(span.x0 - own.x0) < 1 for own in left if own is not span)
            if abs(places[n] - (span.y0 + span.y1) / 2) < step / 2 and (is_aligned or labels[n]):
                labels[n].append(span)
    return labels if all(labels) else []


def _shared_out(words: list[Span], places: list[float]) -> list[tuple[int, Span]]:
    parts = []
    for n, own in groupby(words, lambda word: int(abs(2 * np.array(places) - word.x0 - word.x1).argmin())):
        first, *rest = own
        for word in rest:
            first = joined(first, word)
        parts.append((n, first))
    return parts
