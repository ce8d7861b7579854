"""The few rows at the top and the foot of a page, among which its furniture is."""

import re
from typing import NamedTuple

from ...geometry.boxes import x_overlap
from ...geometry.rows import group_rows
from ...lines.spans import Span
from ...lines.upright import Upright
from ...text.numbers import FOLIO, FOLIO_IN_TEXT

ZONE = 0.15  # share of the page's height, in which running heads may lie
LEVEL = 0.75  # font sizes between the middles of a head and its page number, whose type may be larger
MOST_ROWS, MOST_SPANS = 5, 30
LONGEST_FOLIO = 19  # characters

_NOT_LETTERS = re.compile(r"[\W\d_]+")
_DIGITS = re.compile(r"\d{1,18}")


class OuterRow(NamedTuple):
    """One of the outermost rows of a page."""

    upright: Upright
    spans: list[Span]
    at_top: bool
    is_outermost: bool
    #: Distance from the page's edge, and the white between the row and the next one inward.
    depth: float
    clearance: float
    size: float
    #: Each span's letters with the numbers among them.
    wordings: list[tuple[str, list[int]]]
    #: How far the numbers that may count pages are from the page's place in the file.
    offsets: list[int]

    @property
    def page(self) -> int:
        return self.upright.content.number

    def within(self, share: float) -> bool:
        return self.depth < share * self.upright.content.height


def outer_rows(upright: Upright, at_top: bool) -> list[OuterRow]:
    height, number = upright.content.height, upright.content.number
    spans = upright.spans[:MOST_SPANS] if at_top else upright.spans[-MOST_SPANS:]
    rows = group_rows(spans, LEVEL)[:: 1 if at_top else -1]
    depths = [(row[0].y0, row[0].y1) if at_top else (height - row[0].y1, height - row[0].y0) for row in rows]
    outer = []
    for n, (row, (near, far)) in enumerate(zip(rows[:MOST_ROWS], depths, strict=False)):
        if (n and near > ZONE * height) or _are_table_rows(rows[n : n + 3]):
            break
        clearance = depths[n + 1][0] - far if n + 1 < len(depths) else height
        size = max(row, key=lambda span: len(span.text)).size
        wordings = [_wording(span.text) for span in row]
        numbered = [span.text for span, (_, numbers) in zip(row, wordings, strict=True) if numbers]
        offsets = [printed - number for text in numbered for printed in _page_numbers(text)]
        outer.append(OuterRow(upright, row, at_top, not n, near, clearance, size, wordings, offsets))
    return outer


def _wording(text: str) -> tuple[str, list[int]]:
    letters = _NOT_LETTERS.sub("", text.replace(" ", ""))  # a match for each space would be slow
    return letters.lower() or _DIGITS.sub("0", text), list(map(int, _DIGITS.findall(text)))


def _are_table_rows(rows: list[list[Span]]) -> bool:
    """Three evenly spaced rows of short cells, one under another. A long table repeats itself from page to page."""
    first = rows[0]
    if len(rows) < 3 or len(first) < 2 or any(len(row) != len(first) for row in rows):
        return False
    if abs(first[0].y1 - 2 * rows[1][0].y1 + rows[2][0].y1) > 0.6 * first[0].size:
        return False
    are_short = all(len(cell.words) < 6 for row in rows[1:] for cell in row[1:])
    return are_short and all(x_overlap(a, b) > -a.size for row in rows[1:] for a, b in zip(first, row, strict=True))


def _page_numbers(text: str) -> list[int]:
    if len(text) <= LONGEST_FOLIO and (folio := FOLIO.fullmatch(text)):
        return [int(folio[1])] if folio[1].isdecimal() else []
    ends = text if len(text) < 40 else f"{text[:12]}x x{text[-20:]}"
    return [int("".join(found)) for found in FOLIO_IN_TEXT.findall(ends)]
