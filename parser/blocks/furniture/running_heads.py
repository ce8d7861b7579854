"""Running heads and page numbers: found by repetition across pages, never by position alone."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ...document import Role
from ...lines.spans import Fragment
from ...lines.upright import Sheet
from ...text import markers as cues
from ..block import Draft, rows_of, x_overlap

# Shares of the page's height.
ZONE = 0.15  # where running heads may lie
WIDE_ZONE = 0.25  # and where they may on a small page that is printed on a large sheet
MARGIN = 0.09  # where little else does

MOST_ROWS = 5
NEAR_PAGES = 6  # repeats count within this many pages
DRIFT = 1.5  # font sizes by which a repeat may move, as it does on scans
CLEARANCE = 0.6  # font sizes between furniture and the body

_BODY_TEXT = object()
_FOLIO = re.compile(
    r"(?i)[-–—\[(|]? ?(?:(?:page|seite|página|pagina|p\.) ?)?(?:[A-Z] ?[-–] ?)?(\d{1,4}|[ivx]{1,6})"
    r"(?: ?(?:of|/|von|de|sur) ?\d{1,4})?\.? ?[-–—\])|]?"
)
_NUMBER_AT_AN_END = re.compile(r"^(\d{1,4})\b|(?i:page) (\d{1,4})\b|(?<![\d.,/-])(\d{1,4})$")
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@dataclass(slots=True, eq=False)
class _Row:
    """One of the outermost rows of a sheet."""

    page: int
    fragments: list[Fragment]
    at_top: bool
    #: Distance from the page's edge, and the white between the row and the next one inward.
    depth: float
    clearance: float
    height: float
    size: float
    is_furniture: bool = False


class _Sightings:
    """Where each key was seen. Rows are added in page order."""

    def __init__(self) -> None:
        self._rows: dict[object, list[_Row]] = defaultdict(list)

    def add(self, key: object, row: _Row) -> None:
        self._rows[key, row.at_top].append(row)

    def repeats(self, key: object, row: _Row, drift: float = DRIFT) -> int:
        """On how many pages nearby the key is in the same place and size."""
        rows = self._rows.get((key, row.at_top), [])
        first = bisect_left(rows, row.page - NEAR_PAGES, key=lambda other: other.page)
        last = bisect_right(rows, row.page + NEAR_PAGES, key=lambda other: other.page)
        alike = (
            o
            for o in rows[first:last]
            if abs(o.depth - row.depth) < drift * row.size and 0.8 < o.size / row.size < 1.25
        )
        return len({other.page for other in alike} - {row.page})


def mark_furniture(pages: Sequence[list[Sheet]]) -> None:
    """Move each sheet's furniture from its fragments to its head and foot."""
    edges = [
        (sheet, _outer_rows(sheet, at_top))
        for sheets in pages
        for sheet in sheets
        if sheet.fragments
        for at_top in (True, False)
    ]
    seen, settled = _Sightings(), _Sightings()
    for _, rows in edges:
        for row in rows:
            if row is rows[0] and row.clearance < 0.5 * row.size and len(row.fragments[0].words) > 5:
                seen.add(_BODY_TEXT, row)
            for fragment in row.fragments:
                for key in (_wording(fragment), *_page_offsets(fragment, row.page)):
                    seen.add(key, row)
    for sheet, rows in edges:
        for row in rows:
            row.is_furniture = _is_repeated(row, seen, sheet, len(pages)) or (row is rows[0] and _is_folio(row, seen))
            if row.is_furniture:
                settled.add(None, row)
    for sheet, rows in edges:
        for row in rows:  # a head that names its section changes its words, but keeps its place
            is_small = row.size < 1.05 * sheet.size and row.clearance > row.size and row.depth < MARGIN * row.height
            if is_small and not row.is_furniture and not _has_caption(row):
                row.is_furniture = settled.repeats(None, row, drift=0.2) >= 2
        _move_out(sheet, rows)


def _outer_rows(sheet: Sheet, at_top: bool) -> list[_Row]:
    height = sheet.content.height
    reach = 6 * MOST_ROWS
    rows = rows_of(sheet.fragments[:reach]) if at_top else rows_of(sheet.fragments[-reach:])[::-1]
    spans = [
        (row[0].y0, row[0].y1) if at_top else (height - row[0].y1, height - row[0].y0) for row in rows[: MOST_ROWS + 1]
    ]
    outer = []
    for n, (row, (near, far)) in enumerate(zip(rows[:MOST_ROWS], spans, strict=False)):
        if (n and near > ZONE * height) or _are_table_rows(rows[n : n + 3]):
            break
        clearance = spans[n + 1][0] - far if n + 1 < len(spans) else height
        size = max(row, key=lambda fragment: len(fragment.text)).size
        outer.append(_Row(sheet.content.number, row, at_top, near, clearance, height, size))
    return outer


def _are_table_rows(rows: list[list[Fragment]]) -> bool:
    """Three evenly spaced rows of short cells, one under another. A long table repeats itself from page to page."""
    first = rows[0]
    if len(rows) < 3 or len(first) < 2 or any(len(row) != len(first) for row in rows):
        return False
    if abs(first[0].y1 - 2 * rows[1][0].y1 + rows[2][0].y1) > 0.6 * first[0].size:
        return False
    are_short = all(len(cell.words) < 6 for row in rows[1:] for cell in row[1:])
    return are_short and all(x_overlap(a, b) > -a.size for row in rows[1:] for a, b in zip(first, row, strict=True))


def _wording(fragment: Fragment) -> str:
    return _NOT_LETTERS.sub("", fragment.text).lower() or fragment.text


def _page_offsets(fragment: Fragment, page: int) -> list[int]:
    """A printed page number keeps its distance from the page's place in the file."""
    text = fragment.text
    if len(text) < 20 and (folio := _FOLIO.fullmatch(text)):
        return [int(folio[1]) - page] if folio[1].isdecimal() else []
    ends = _NUMBER_AT_AN_END.findall(text if len(text) < 40 else f"{text[:12]}x x{text[-20:]}")
    return [int("".join(groups)) - page for groups in ends]


def _is_repeated(row: _Row, seen: _Sightings, sheet: Sheet, page_count: int) -> bool:
    is_table_head = len(row.fragments) > 3 and row.clearance < 2 * row.size and row.depth > 0.6 * MARGIN * row.height
    is_alone = row.clearance > 0.8 * row.size and row.size < 1.05 * sheet.size
    if row.depth > (WIDE_ZONE if is_alone else ZONE) * row.height or is_table_head or _has_caption(row):
        return False
    is_outermost = row.depth < MARGIN * row.height
    needed = 1 if is_outermost or page_count < 4 else 2
    if row.clearance > 0.5 * row.size:  # where other pages have their text, a chance repeat or two is not enough
        needed += min(seen.repeats(_BODY_TEXT, row, drift=0.7), 2)
    if row.size > 1.3 * sheet.size:
        needed = max(3, needed)  # slides and chapters repeat their titles too
    drift = 2 * DRIFT if is_outermost and not row.at_top else DRIFT  # a first page often has its own footer
    repeated = sum(len(f.text) for f in row.fragments if seen.repeats(_wording(f), row, drift) >= needed)
    if repeated >= 0.5 * sum(len(fragment.text) for fragment in row.fragments):
        return True
    offsets = [offset for fragment in row.fragments for offset in _page_offsets(fragment, row.page)]
    is_set_off = row.clearance > row.size and row.size < 1.15 * sheet.size
    return is_set_off and any(seen.repeats(offset, row) >= max(needed, min(2, page_count - 1)) for offset in offsets)


def _has_caption(row: _Row) -> bool:
    return any(cues.CAPTION.match(fragment.text) for fragment in row.fragments)


def _is_folio(row: _Row, seen: _Sightings) -> bool:
    """A number that stands alone at the top or bottom, in the margin or in step with other pages' numbers."""
    fragment = row.fragments[0]
    if len(row.fragments) > 1 or len(fragment.text) > 19 or not _FOLIO.fullmatch(fragment.text):
        return False
    if row.depth < ZONE * row.height and row.clearance > row.size and not row.at_top:
        return True
    in_step = any(seen.repeats(offset, row, drift=1e9) for offset in _page_offsets(fragment, row.page))
    return in_step or (row.depth < MARGIN * row.height and row.clearance > row.size and row.size < 14)


def _move_out(sheet: Sheet, rows: list[_Row]) -> None:
    count = next((n for n, row in enumerate(rows) if not row.is_furniture), len(rows))
    while count and rows[count - 1].clearance < CLEARANCE * rows[count - 1].size:
        count -= 1
    if not count:
        return
    present = set(sheet.fragments)
    at_top = rows[0].at_top
    leaving = [f for row in (rows[:count] if at_top else rows[count - 1 :: -1]) for f in row.fragments if f in present]
    for fragment in leaving:
        role: Role = "page_number" if _FOLIO.fullmatch(fragment.text) else "running_head"
        (sheet.head if at_top else sheet.foot).append(Draft.of([fragment], role))
    sheet.fragments = [fragment for fragment in sheet.fragments if fragment not in leaving]
