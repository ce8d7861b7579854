"""Running heads and page numbers: found by repetition across pages."""

from collections import defaultdict
from collections.abc import Iterable

from ...content import BOLD
from ...isolation import ByPage, EachPage
from ...lines.upright import Upright
from ...text.labels import CAPTION, IDENTIFIER
from ...text.numbers import FOLIO
from ...text.sentences import ends_sentence
from ..block import LARGE_PRINT, Blocks, Pages, block_of
from .one_page import is_stamp
from .outer_rows import LONGEST_FOLIO, ZONE, OuterRow, outer_rows

# Shares of the page's height.
WIDE_ZONE = 0.25  # where running heads may lie on a small page that is printed on a large sheet
MARGIN = 0.09  # where little else does

# In font sizes.
DRIFT = 1.5  # by which a repeat may move, as it does on scans
CLEARANCE = 0.6  # between furniture and the body
NO_LARGER, TITLE = 1.05, 1.3  # than the body

NEAR_PAGES = 6  # repeats count within this many pages
LAST_FOLIO = 9999
FRONT_PAGES = 12  # that may come before page 1

_BODY_TEXT = object()


class _Sightings:
    """The rows in which each key was seen."""

    def __init__(self, sightings: Iterable[tuple[object, OuterRow]]) -> None:
        self._rows: dict[tuple[object, bool], dict[int, list[OuterRow]]] = defaultdict(dict)
        for key, row in sightings:
            self._rows[key, row.at_top].setdefault(row.page, []).append(row)

    def near(self, key: object, row: OuterRow, drift: float = DRIFT) -> list[OuterRow]:
        """The rows of pages nearby that have the key in the same place and size."""
        pages, own, size = self._rows.get((key, row.at_top), {}), row.page, row.size
        if len(pages) == 1 and own in pages:
            return []
        near = [o for n in range(own - NEAR_PAGES, own + NEAR_PAGES + 1) if n in pages and n != own for o in pages[n]]
        return [
            other for other in near if abs(other.depth - row.depth) < drift * size and 0.8 < other.size / size < 1.25
        ]

    def repeats(self, key: object, row: OuterRow, drift: float = DRIFT) -> int:
        return len({other.page for other in self.near(key, row, drift)})

    def copies(self, row: OuterRow, n: int, drift: float) -> set[int]:
        """The pages nearby that repeat one span of the row, with the same numbers except for one that counts pages."""
        (letters, numbers), text = row.wordings[n], row.spans[n].text
        return {
            other.page
            for other in self.near(letters, row, drift)
            for theirs in [own for wording, own in other.wordings if wording == letters]
            if theirs == numbers
            or (_counts_pages(numbers, theirs, other.page - row.page) and not IDENTIFIER.search(text))
        }


def _counts_pages(numbers: list[int], others: list[int], pages_on: int) -> bool:
    """A sheet may hold two pages."""
    steps = {(b - a, a <= LAST_FOLIO) for a, b in zip(numbers, others, strict=False) if a != b}
    return len(numbers) == len(others) and steps <= {(pages_on, True), (2 * pages_on, True)}


def find_running_heads(pages: ByPage[list[Upright]], each: EachPage) -> tuple[Pages, Pages]:
    """Those at the top of each page, and those at its foot."""
    edges = each(lambda own: [outer_rows(u, at_top) for u in own if u.spans for at_top in (True, False)], pages)
    seen = _Sightings((key, row) for own in edges.values() for rows in own for row in rows for key in _keys(row))
    page_count = sum(map(bool, edges.values()))
    judged = each(lambda own: [[(row, _repetition(row, seen, page_count)) for row in rows] for rows in own], edges)
    sure = _Sightings((None, row) for own in judged.values() for rows in own for row, reason in rows if reason)
    heads = each(lambda own: [block for rows in own[::2] for block in _blocks(rows, seen, sure, [])], judged)
    feet = each(
        lambda own, head: [block for rows in own[1::2] for block in _blocks(rows, seen, sure, head)],
        judged,
        heads,
    )
    return heads, feet


def _keys(row: OuterRow) -> list[object]:
    is_body = row.is_outermost and row.clearance < row.size / 2 and len(row.spans[0].words) > 5
    return [*dict(row.wordings), *row.offsets, *[_BODY_TEXT] * is_body]


def _repetition(row: OuterRow, seen: _Sightings, page_count: int) -> str:
    """Why the row is furniture, or nothing if it is not."""
    is_table_head = len(row.spans) > 3 and row.clearance < 2 * row.size and not row.within(0.6 * MARGIN)
    is_alone = row.clearance > 0.8 * row.size and row.size < NO_LARGER * row.upright.size
    if row.within(WIDE_ZONE if is_alone else ZONE) and not is_table_head and not _has_caption(row):
        needed = 1 if row.within(MARGIN) or page_count < 4 else 2
        if row.clearance > row.size / 2:  # where other pages have their text, a chance repeat or two is not enough
            needed += min(seen.repeats(_BODY_TEXT, row, drift=0.7), 2)
        if row.size > TITLE * row.upright.size:
            needed = max(3, needed)  # slides and chapters repeat their titles too
        drift = 2 * DRIFT if row.within(MARGIN) and not row.at_top else DRIFT  # a first page often has its own footer
        repeats, lengths = (
            [len(seen.copies(row, n, drift)) for n in range(len(row.spans))],
            [len(s.text) for s in row.spans],
        )
        if 2 * sum(length for length, count in zip(lengths, repeats, strict=True) if count >= needed) >= sum(lengths):
            return f"it repeats in this place on {max(repeats)} of the pages nearby"
        is_set_off = row.clearance > row.size and row.size < LARGE_PRINT * row.upright.size and not _is_sentence(row)
        if is_set_off and any(seen.repeats(n, row) >= max(needed, min(2, page_count - 1)) for n in row.offsets):
            return "it has a number that rises with the pages"
    return "a number that stands alone in the margin, or rises with the pages" * _is_folio(row, seen)


def _has_caption(row: OuterRow) -> bool:
    return any(CAPTION.match(span.text) for span in row.spans)


def _is_sentence(row: OuterRow) -> bool:
    """Such as a footnote or a clause, whose number may rise with the pages too."""
    text = max([span.text for span in row.spans], key=len)
    return (ends_sentence(text) and " " in text) or (len(text) > 60 and len(row.spans) == 1)


def _is_content(row: OuterRow, n: int, seen: _Sightings) -> bool:
    """For a span in a row of furniture: a title, a value that changes, or an identifier where it first stands."""
    span, (letters, numbers), copies = row.spans[n], row.wordings[n], seen.copies(row, n, 2 * DRIFT)
    if FOLIO.fullmatch(span.text) and (row.offsets or not numbers):
        return False
    if IDENTIFIER.search(span.text):
        return min(copies, default=row.page) >= row.page
    is_value = bool(numbers) and (not letters.isalpha() or seen.repeats(letters, row) > 0 or ":" in span.text)
    return not copies and (is_value or span.size > LARGE_PRINT * row.upright.size or ends_sentence(span.text))


def _is_folio(row: OuterRow, seen: _Sightings) -> bool:
    text = row.spans[0].text
    if not row.is_outermost or len(row.spans) > 1 or len(text) > LONGEST_FOLIO or not FOLIO.fullmatch(text):
        return False
    in_margin = (row.within(MARGIN) and row.size < 14) or (row.within(ZONE) and not row.at_top)
    # With no other page to agree, bare digits must be about the page's own number, or be centred. A total is neither.
    span, page = row.spans[0], row.upright.content
    is_centred = abs(span.x0 + span.x1 - page.width) < 4 * row.size
    is_likely = not text.isdecimal() or -FRONT_PAGES <= row.offsets[0] <= 1 or (is_centred and not span.style & BOLD)
    return (in_margin and is_likely and row.clearance > row.size) or any(
        seen.repeats(n, row, drift=1e9) for n in row.offsets
    )


def _keeps_its_place(row: OuterRow, sure: _Sightings) -> bool:
    """A head that names its section changes its words."""
    is_small = row.size < NO_LARGER * row.upright.size and row.clearance > row.size and row.within(MARGIN)
    return is_small and not (_has_caption(row) or _is_sentence(row)) and sure.repeats(None, row, drift=0.2) >= 2


def _blocks(
    judged: list[tuple[OuterRow, str]],
    seen: _Sightings,
    sure: _Sightings,
    taken: Blocks,
) -> Blocks:
    """The rows of furniture from the edge inward, as far as the last that is clear of the text."""
    rows = [(row, why or "it stands where other pages have one" * _keeps_its_place(row, sure)) for row, why in judged]
    repeated = count = next((n for n, (_, reason) in enumerate(rows) if not reason), len(rows))
    while count < len(rows) and (reason := rows[count][1] or "it is a download stamp" * is_stamp(rows[count][0])):
        rows[count], count = (rows[count][0], reason), count + 1
    lone = [row for row, _ in rows[repeated:]]
    while (
        count
        and rows[count - 1][0].clearance < CLEARANCE * rows[count - 1][0].size
        and not is_stamp(rows[count - 1][0])
    ):
        count -= 1
    return [
        block_of(row.upright, [span]).as_role("page_number" if FOLIO.fullmatch(span.text) else "running_head", reason)
        for row, reason in rows[:count][:: 1 if count and rows[0][0].at_top else -1]
        for n, span in enumerate(row.spans)
        if not any(span in block.lines for block in taken) and (row in lone or not _is_content(row, n, seen))
    ]
