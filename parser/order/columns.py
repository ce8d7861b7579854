"""Where columns begin and end: each gap is followed up and down through the bands for as long as it stays white."""

from typing import NamedTuple

from ..blocks.block import Blocks
from ..content import BOLD, Floats
from ..document import FLOATS
from ..geometry.gutters import Gap, gaps_between, narrowed
from .bands import white_between
from .links import BlockLinks

# In body sizes.
SECTION_BREAK = 2.5  # white across all columns, after which they may start afresh
LONG_RULE = 12.0
NARROWEST = 0.1
ATTACHED = 1.5  # a short block this close above a column belongs to it

ENOUGH = 1.0  # log odds
SOLID = 0.4  # share of a column's height
MOST_RULES = 200  # more are a grid or a hatching, not dividers

_SOLID = ("figure", "table", "caption", "contents", "code", "footnote")


class Columns(NamedTuple):
    """Bands `first` to `end` are divided by `gutter`."""

    first: int
    end: int
    gutter: Gap


class ColumnFinder:
    def __init__(self, rulings: Floats, size: float, links: BlockLinks) -> None:
        self.size, self.links = size, links
        level = rulings[rulings[:, 2] - rulings[:, 0] > LONG_RULE * size]
        self.rules: list[list[float]] = level.tolist() if len(level) < MOST_RULES else []

    def find(self, bands: list[Blocks]) -> list[Columns]:
        """From the top. Of two that overlap, the surer stands."""
        candidates = []
        followed: list[Columns] = []
        for start, band in enumerate(bands):
            if len(band) < 2:
                continue
            followed = [run for run in followed if run.end > start]
            for gap in gaps_between(band):
                if not any(gap[0] <= run.gutter[0] and run.gutter[1] <= gap[1] for run in followed):
                    followed.append(self._follow(bands, start, gap))
                    if weighed := self._weigh(bands, followed[-1]):
                        candidates.append(weighed)
        chosen: list[Columns] = []
        for _, run in sorted(candidates, key=lambda candidate: -candidate[0]):
            if all(run.end <= other.first or run.first >= other.end for other in chosen):
                chosen.append(run)
        return sorted(chosen)

    def divides(self, region: Blocks, gap: Gap) -> bool:
        """Running text on both sides makes a gutter. Else the evidence decides."""
        return _is_between_texts(region, gap) or self.links.gutter_score(region, gap) > ENOUGH

    def _weigh(self, bands: list[Blocks], run: Columns) -> tuple[float, Columns] | None:
        """Its height, and the part of it that is columns."""
        if not _is_between_texts([block for band in bands[run.first : run.end] for block in band], run.gutter):
            if not (found := self._best_part(bands, run)):
                return None
            run = found
        return max(block.y1 for block in bands[run.end - 1]) - min(block.y0 for block in bands[run.first]), run

    def _best_part(self, bands: list[Blocks], run: Columns) -> Columns | None:
        """The bands that together speak most for the gutter."""
        best, found, total, first = ENOUGH, None, 0.0, run.first
        for n in range(run.first, run.end):
            total += (score := self.links.gutter_score(bands[n], run.gutter))
            if total < 0:
                total, first = 0.0, n + 1
            elif total >= best or (not score and found and found.end == n):
                best, found = total, Columns(first, n + 1, run.gutter)
        return found

    def _follow(self, bands: list[Blocks], start: int, gap: Gap) -> Columns:
        end = start + 1
        while end < len(bands) and (rest := self._past(gap, bands[end])):
            if self._is_break(bands[end - 1], bands[end], gap):
                break
            gap, end = rest, end + 1
        while end - 1 > start and self._opens_what_follows(bands, end - 1, gap):
            end -= 1
        first = start
        while first and (rest := self._past(gap, band := bands[first - 1])):
            is_solid = any(block.is_prose or block.role in FLOATS for block in band)
            is_flush = abs(band[0].x0 - gap[1]) < self.size and band[0].x1 > gap[1] + LONG_RULE * self.size
            tops_a_column = is_solid or is_flush or white_between(band, bands[first]) < ATTACHED * self.size
            if not tops_a_column or self._is_break(band, bands[first], gap):
                break
            gap, first = rest, first - 1
        return Columns(first, end, gap)

    def _past(self, gap: Gap, band: Blocks) -> Gap | None:
        start, end = narrowed(gap, band)
        return (start, end) if end - start > NARROWEST * self.size else None

    def _opens_what_follows(self, bands: list[Blocks], index: int, gap: Gap) -> bool:
        """A short heading under the columns fits in the left one, but is nearer to the text that it heads."""
        band = bands[index]
        if index + 1 == len(bands) or any(b.x0 >= gap[1] or b.is_prose or b.role in FLOATS for b in band):
            return False
        return white_between(bands[index - 1], band) > max(white_between(band, bands[index + 1]), 0.8 * self.size)

    def _is_break(self, above: Blocks, below: Blocks, gap: Gap) -> bool:
        """Whether the columns end although the gutter goes on: at a rule across it, or a new row of headings."""
        size, white = self.size, white_between(above, below)
        if white < size / 2:
            return False
        top = min([block.y0 for block in below])
        if any(top - white < y < top and x0 < gap[0] - size and x1 > gap[1] + size for x0, y, x1, _ in self.rules):
            return True
        openers = [block for block in below if block.y0 < top + 0.3 * size]
        on_both_sides = any(b.x1 <= gap[0] for b in openers) and any(b.x0 >= gap[1] for b in openers)
        are_headings = all(b.size > 1.1 * size or (b.style & BOLD and not b.is_prose) for b in openers)
        return white > SECTION_BREAK * size and on_both_sides and are_headings


def _is_between_texts(region: Blocks, gap: Gap) -> bool:
    """Whether prose, figures, tables or entries of a list make up much of each side's height."""
    solid, whole = [0.0, 0.0], [0.0, 0.0]
    for block in region:
        side = block.x0 + block.x1 >= gap[0] + gap[1]
        solid[side] += (block.y1 - block.y0) * (block.is_prose or block.role in _SOLID)
        whole[side] += (block.y1 - block.y0) * (block.role != "formula")
    return solid[0] > SOLID * whole[0] and solid[1] > SOLID * whole[1]
