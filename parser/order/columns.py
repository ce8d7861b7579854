"""Where columns begin and end: each gap is followed up and down through the bands for as long as it stays white."""

from typing import NamedTuple

from ..blocks.block import FLOATS, Draft
from ..content import BOLD, Floats
from .bands import white_between
from .form_columns import best_run
from .gutters import Span, divides_columns, free_spans, narrow

# In body sizes.
SECTION_BREAK = 2.5  # white across all columns, after which they may start afresh
LONG_RULE = 12.0
ATTACHED = 1.5  # a short block this close above a column belongs to it

MOST_RULES = 200  # more are a grid or a hatching, not dividers


class Columns(NamedTuple):
    """Bands `first` to `end` are divided by `gutter`."""

    first: int
    end: int
    gutter: Span


class ColumnFinder:
    def __init__(self, rulings: Floats, size: float) -> None:
        self.size = size
        level = rulings[rulings[:, 2] - rulings[:, 0] > LONG_RULE * size]
        self.rules: list[list[float]] = level.tolist() if len(level) < MOST_RULES else []

    def find(self, bands: list[list[Draft]], of_lists: bool) -> list[Columns]:
        """Columns of text, and optionally of short items, from the top. Of two that overlap, the surer stands."""
        candidates = []
        followed: list[Columns] = []
        for start, band in enumerate(bands):
            if len(band) < 2:
                continue
            followed = [run for run in followed if run.end > start]
            for gap in free_spans(band):
                if not any(gap[0] <= run.gutter[0] and run.gutter[1] <= gap[1] for run in followed):
                    followed.append(self._follow(bands, start, gap))
                    if weighed := self._weigh(bands, followed[-1], of_lists):
                        candidates.append(weighed)
        chosen: list[Columns] = []
        for _, run in sorted(candidates, key=lambda candidate: -candidate[0]):
            if all(run.end <= other.first or run.first >= other.end for other in chosen):
                chosen.append(run)
        return sorted(chosen)

    def _weigh(self, bands: list[list[Draft]], run: Columns, of_lists: bool) -> tuple[float, Columns] | None:
        own = bands[run.first : run.end]
        verdict = divides_columns([draft for band in own for draft in band], run.gutter, self.size)
        if verdict:
            return (max(draft.y1 for draft in own[-1]) - min(draft.y0 for draft in own[0])) / self.size, run
        if of_lists and verdict is None and len(own) > 1 and (lists := best_run(own, sum(run.gutter) / 2, self.size)):
            return lists.margin, Columns(run.first + lists.first, run.first + lists.end, run.gutter)
        return None

    def _follow(self, bands: list[list[Draft]], start: int, gap: Span) -> Columns:
        end = start + 1
        while end < len(bands) and (narrowed := narrow(gap, bands[end], self.size)):
            if self._is_break(bands[end - 1], bands[end], gap):
                break
            gap, end = narrowed, end + 1
        while end - 1 > start and self._opens_what_follows(bands, end - 1, gap):
            end -= 1
        first = start
        while first and (narrowed := narrow(gap, band := bands[first - 1], self.size)):
            is_solid = any(draft.is_prose or draft.role in FLOATS for draft in band)
            is_flush = all(
                abs(draft.x0 - gap[1]) < self.size and draft.x1 > gap[1] + 12 * self.size for draft in band[:1]
            )
            tops_a_column = is_solid or is_flush or white_between(band, bands[first]) < ATTACHED * self.size
            if not tops_a_column or self._is_break(band, bands[first], gap):
                break
            gap, first = narrowed, first - 1
        return Columns(first, end, gap)

    def _opens_what_follows(self, bands: list[list[Draft]], index: int, gap: Span) -> bool:
        """A short heading under the columns fits in the left one, but is nearer to the text that it heads."""
        band = bands[index]
        if index + 1 == len(bands) or any(d.x0 >= gap[1] or d.is_prose or d.role in FLOATS for d in band):
            return False
        return white_between(bands[index - 1], band) > max(white_between(band, bands[index + 1]), 0.8 * self.size)

    def _is_break(self, above: list[Draft], below: list[Draft], gap: Span) -> bool:
        """Whether the columns end although the gutter goes on: at a rule across it, or a new row of headings."""
        size, white = self.size, white_between(above, below)
        if white < 0.5 * size:
            return False
        top = min([draft.y0 for draft in below])
        if any(top - white < y < top and x0 < gap[0] - size and x1 > gap[1] + size for x0, y, x1, _ in self.rules):
            return True
        openers = [draft for draft in below if draft.y0 < top + 0.3 * size]
        on_both_sides = any(d.x1 <= gap[0] for d in openers) and any(d.x0 >= gap[1] for d in openers)
        are_headings = all(d.size > 1.1 * size or (d.style & BOLD and not d.is_prose) for d in openers)
        return white > SECTION_BREAK * size and on_both_sides and are_headings
