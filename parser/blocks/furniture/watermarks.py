"""Level watermarks: very large text that lies across other text. Slanted ones are set aside with their sheet."""

from collections import Counter
from collections.abc import Sequence

from ...lines.spans import Fragment
from ...lines.upright import Sheet
from ..block import Draft, x_overlap, y_overlap

LARGE = 2.5  # in body sizes
CROSSED_LINES = 2


def mark_watermarks(sheets: Sequence[Sheet]) -> None:
    large = [[f for f in sheet.fragments if f.size > LARGE * sheet.size and len(f.text) > 2] for sheet in sheets]
    crossing = Counter(
        _signature(fragment)
        for sheet, fragments in zip(sheets, large, strict=True)
        for fragment in fragments
        if _crosses_text(fragment, sheet)
    )
    for sheet, fragments in zip(sheets, large, strict=True):
        # Once it is known, it is a watermark also on pages where it falls on white.
        if marks := [fragment for fragment in fragments if _signature(fragment) in crossing]:
            sheet.foot.append(Draft.of(marks, "watermark"))
            sheet.fragments = [fragment for fragment in sheet.fragments if fragment not in marks]


def _signature(fragment: Fragment) -> tuple[str, int]:
    return fragment.text, round(fragment.size)


def _crosses_text(mark: Fragment, sheet: Sheet) -> bool:
    inset = 0.2 * mark.size  # a large title's box reaches beyond its ink
    crossed = [
        line
        for line in sheet.fragments
        if LARGE * line.size < mark.size and x_overlap(line, mark) > mark.size and y_overlap(line, mark) > 0
    ]
    return sum(mark.y0 + inset < (line.y0 + line.y1) / 2 < mark.y1 - inset for line in crossed) >= CROSSED_LINES
