"""Watermarks: large text that is slanted, or very large text that lies across other text."""

import numpy as np

from ...geometry.boxes import x_overlap, y_overlap
from ...isolation import ByPage, EachPage
from ...lines.spans import Span
from ...lines.upright import Upright
from ..block import Blocks, LayoutBlock, Pages, block_of

LARGE, LARGE_IF_SLANTED = 2.5, 1.8  # in body sizes
INSET = 0.2  # font sizes by which a large title's box reaches beyond its ink
CROSSED_LINES = 2


def slanted_block(upright: Upright, body_size: float) -> LayoutBlock:
    block = block_of(upright, upright.spans)
    if np.median(upright.sizes) > LARGE_IF_SLANTED * body_size:
        return block.as_role("watermark", "it is large and slanted")
    return block.as_role("figure", "it is small and slanted, as a chart's labels are")


def find_watermarks(pages: ByPage[Upright], each: EachPage) -> Pages:
    """Once one is known, it is a watermark also on pages where it falls on white."""
    large = each(lambda page: [s for s in page.spans if s.size > LARGE * page.size and len(s.text) > 2], pages)
    crossing = each(lambda page, spans: {_look(s) for s in spans if _crosses_text(s, page)}, pages, large)
    known = set().union(*crossing.values())

    def marks(page: Upright, spans: list[Span]) -> Blocks:
        own = [span for span in spans if _look(span) in known]
        return [block_of(page, own).as_role("watermark", "it is very large, and lies across other text")] if own else []

    return each(marks, pages, large)


def _look(span: Span) -> tuple[str, int]:
    return span.text, round(span.size)


def _crosses_text(mark: Span, page: Upright) -> bool:
    top, bottom = mark.y0 + INSET * mark.size, mark.y1 - INSET * mark.size
    lines = [s for s in page.spans if LARGE * s.size < mark.size < x_overlap(s, mark) and y_overlap(s, mark) > 0]
    return sum(top < (line.y0 + line.y1) / 2 < bottom for line in lines) >= CROSSED_LINES
