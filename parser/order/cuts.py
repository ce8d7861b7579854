"""Blocks into reading order, by cutting the page along white space: into columns where it has them, else into bands."""

from ..content import BOLD, Floats
from ..layout.draft import FLOATS, Draft, x_overlap, y_overlap
from .gutters import Span, divides_columns, free_spans, narrow

# In body sizes.
TOUCH = 0.22  # by which blocks of neighbouring bands may overlap, at each end
SECTION_BREAK = 2.5  # white across all columns, after which they may start afresh


def arrange(drafts: list[Draft], rulings: Floats, size: float) -> list[Draft]:
    if len(drafts) < 2:
        return drafts
    insets = _insets(drafts)
    ordered = _Cutter(rulings, size).order([draft for draft in drafts if draft not in insets])
    for inset, host in insets.items():
        ordered.insert(ordered.index(host) + 1, inset)
    return _captions_first(ordered)


def _insets(drafts: list[Draft]) -> dict[Draft, Draft]:
    """Figures and quotations that the text flows around, each with the last paragraph that does."""
    insets: dict[Draft, Draft] = {}
    prose = [draft for draft in drafts if draft.is_prose and len(draft.lines) > 2]
    usual = min((draft.size for draft in prose), default=0)
    for draft in drafts:
        if draft.role in FLOATS or draft.size > 1.2 * usual:
            reach = 1.5 * usual
            hosts = [
                p
                for p in prose
                if p is not draft and p not in insets and y_overlap(p, draft) > reach < x_overlap(p, draft)
            ]
            if hosts and draft not in insets.values():
                insets[draft] = max(hosts, key=lambda host: (host.x0 > draft.x0, host.y0))
    return insets


def _captions_first(ordered: list[Draft]) -> list[Draft]:
    """A caption is read just before what it describes, so that every edge of the graph points forward."""
    captions: dict[Draft, list[Draft]] = {}
    for draft in ordered:
        if draft.caption_of:
            captions.setdefault(draft.caption_of, []).append(draft)
    return [part for draft in ordered if not draft.caption_of for part in (*captions.get(draft, ()), draft)]


class _Cutter:
    def __init__(self, rulings: Floats, size: float) -> None:
        self.size = size
        level = rulings[rulings[:, 2] - rulings[:, 0] > 12 * size]
        self.rules: list[list[float]] = level.tolist() if len(level) < 200 else []

    def order(self, drafts: list[Draft]) -> list[Draft]:
        ordered: list[Draft] = []
        pending = [drafts]
        while pending:
            region = pending.pop()
            parts = self._cut(region) if len(region) > 1 else []
            if len(parts) > 1:
                pending += reversed(parts)
            else:
                ordered += region
        return ordered

    def _cut(self, region: list[Draft]) -> list[list[Draft]]:
        bands = _bands(region)
        if len(bands) == 1:
            gaps = free_spans(region)
            if not gaps:
                return self._untangle(region)
            return _split(region, [gap for gap in gaps if divides_columns(region, gap, self.size)] or gaps)
        parts: list[list[Draft]] = []
        start = placed = 0
        while start < len(bands):
            found = self._columns_from(bands, start, placed)
            if found is None:
                start += 1
                continue
            first, end, columns = found
            if columns:
                parts += bands[placed:first] + columns
                placed = end
            start = end
        return parts + bands[placed:]

    def _columns_from(
        self, bands: list[list[Draft]], start: int, floor: int
    ) -> tuple[int, int, list[list[Draft]]] | None:
        """Follow the gaps of one band through the others: the run of bands that a gutter divides, and its columns."""
        runs = (
            [self._follow(bands, start, floor, gap) for gap in free_spans(bands[start])]
            if len(bands[start]) > 1
            else []
        )
        if not runs:
            return None
        runs.sort(key=lambda run: run[0] - run[1])
        for first, end, gap in runs:
            region = [draft for band in bands[first:end] for draft in band]
            if divides_columns(region, gap, self.size):
                return first, end, _split(region, [gap])
        return start, max(min(end for _, end, _ in runs) - 2, start + 1), []

    def _follow(self, bands: list[list[Draft]], start: int, floor: int, gap: Span) -> tuple[int, int, Span]:
        end = start + 1
        while end < len(bands) and not self._is_break(bands[end - 1], bands[end], gap):
            if (narrowed := narrow(gap, bands[end], self.size)) is None:
                break
            gap, end = narrowed, end + 1
        while end - 1 > start and self._opens_what_follows(bands, end - 1, gap):
            end -= 1
        first = start
        while first > floor and not self._is_break(bands[first - 1], bands[first], gap):
            band = bands[first - 1]
            narrowed = narrow(gap, band, self.size)
            tops_a_column = (
                any(d.is_prose or d.role in FLOATS for d in band) or _white(band, bands[first]) < 1.5 * self.size
            )
            if narrowed is None or not tops_a_column:
                break
            gap, first = narrowed, first - 1
        return first, end, gap

    def _opens_what_follows(self, bands: list[list[Draft]], index: int, gap: Span) -> bool:
        """A short heading under the columns fits in the left one, but is nearer to the text that it heads."""
        band = bands[index]
        if any(draft.x0 >= gap[1] or draft.is_prose or draft.role in FLOATS for draft in band):
            return False
        above = _white(bands[index - 1], band)
        return index + 1 < len(bands) and above > max(_white(band, bands[index + 1]), 0.8 * self.size)

    def _is_break(self, above: list[Draft], below: list[Draft], gap: Span) -> bool:
        """Whether the columns end here although the gutter goes on: at a rule across it, or a new row of headings."""
        white = _white(above, below)
        if white < 0.5 * self.size:
            return False
        top = min([draft.y0 for draft in below])
        if any(
            top - white < y0 < top and x0 < gap[0] - self.size and x1 > gap[1] + self.size
            for x0, y0, x1, _ in self.rules
        ):
            return True
        openers = [draft for draft in below if draft.y0 < top + 0.3 * self.size]
        on_both_sides = any(d.x1 <= gap[0] for d in openers) and any(d.x0 >= gap[1] for d in openers)
        are_headings = all(d.size > 1.1 * self.size or (d.style & BOLD and not d.is_prose) for d in openers)
        return white > SECTION_BREAK * self.size and on_both_sides and are_headings

    def _untangle(self, region: list[Draft]) -> list[list[Draft]]:
        """No white runs through: take out a block that bars the way, or else the topmost."""
        if len(region) < 60:
            for draft in sorted(region, key=lambda d: (d.role not in FLOATS, len(d.text), d.y0, d.x0)):
                rest = [other for other in region if other is not draft]
                if any(divides_columns(rest, gap, self.size) for gap in free_spans(rest)) and any(
                    d.is_prose for d in rest
                ):
                    is_on_top = draft.y0 <= min(other.y0 for other in rest) + self.size
                    return [[draft], rest] if is_on_top else [rest, [draft]]
        by_top = sorted(region, key=lambda draft: (draft.y0, draft.x0))
        level = [draft for draft in by_top if draft.y0 < by_top[0].y0 + 0.5 * self.size]
        first = min(level, key=lambda draft: draft.x0)
        if len(region) >= 60:
            return [by_top[: len(by_top) // 2], by_top[len(by_top) // 2 :]]
        return [[first], [draft for draft in by_top if draft is not first]]


def _bands(region: list[Draft]) -> list[list[Draft]]:
    bands: list[list[Draft]] = []
    bottom = float("-inf")
    for draft in sorted(region, key=lambda draft: (draft.y0 + TOUCH * draft.size, draft.x0)):
        slack = TOUCH * draft.size
        if draft.y0 + slack > bottom:
            bands.append([])
        bands[-1].append(draft)
        bottom = max(bottom, draft.y1 - slack)
    return bands


def _white(above: list[Draft], below: list[Draft]) -> float:
    return min([draft.y0 for draft in below]) - max([draft.y1 for draft in above])


def _split(region: list[Draft], gaps: list[Span]) -> list[list[Draft]]:
    parts: list[list[Draft]] = [[] for _ in range(len(gaps) + 1)]
    for draft in region:
        parts[sum([draft.x0 + draft.x1 > start + end for start, end in gaps])].append(draft)
    return [part for part in parts if part]
