"""What a detection model says about tables, as one more kind of evidence."""

from itertools import pairwise

from ..content import PageContent
from ..document import Box
from ..geometry.boxes import share_inside
from ..geometry.rulings import Ruling, Rulings


def with_detected_structure(rulings: Rulings, page: PageContent, table: Box) -> Rulings:
    """Detected rows and columns as rulings, which stop short of the detected merged cells."""
    rows, columns, spans = (_parts(page, table, kind) for kind in ("table_row", "table_column", "table_span"))
    horizontal, vertical = rulings.horizontal, rulings.vertical
    if len(rows) > 1:
        ys = [(upper.y1 + lower.y0) / 2 for upper, lower in pairwise(sorted(rows, key=lambda row: row.y0))]
        holes = [(span.y0, span.y1, span.x0, span.x1) for span in spans]
        horizontal = sorted(horizontal + [piece for y in ys for piece in _pieces(Ruling(y, table.x0, table.x1), holes)])
    if len(columns) > 1:
        xs = [(left.x1 + right.x0) / 2 for left, right in pairwise(sorted(columns))]
        holes = [(span.x0, span.x1, span.y0, span.y1) for span in spans]
        vertical = sorted(vertical + [piece for x in xs for piece in _pieces(Ruling(x, table.y0, table.y1), holes)])
    return Rulings(horizontal, vertical)


def _parts(page: PageContent, table: Box, kind: str) -> list[Box]:
    found = [region.box for region in page.regions if region.kind == kind and region.score > 0.5]
    return [box for box in found if 2 * share_inside(box, table) > 1]


def _pieces(ruling: Ruling, holes: list[tuple[float, float, float, float]]) -> list[Ruling]:
    """Each hole is its extent across the ruling, and then along it."""
    cuts = sorted((a, b) for low, high, a, b in holes if abs(2 * ruling.at - low - high) < 0.8 * (high - low))
    starts, ends = [ruling.start, *(end for _, end in cuts)], [*(start for start, _ in cuts), ruling.end]
    return [Ruling(ruling.at, start, end) for start, end in zip(starts, ends, strict=True) if start < end]
