"""A page's fragments into rows and columns, before any table is known."""

from ..lines.spans import Fragment
from . import thresholds as limit


def is_long(fragment: Fragment) -> bool:
    return len(fragment.words) >= limit.PROSE_WORDS and not fragment.text.endswith(("..", ". ."))


def group_rows(fragments: list[Fragment]) -> list[list[Fragment]]:
    rows: list[list[Fragment]] = []
    reach = float("-inf")
    for fragment in fragments:
        y = (fragment.y0 + fragment.y1) / 2
        if y > reach:
            rows.append([fragment])
            reach = y + limit.SAME_ROW * fragment.size
        else:
            rows[-1].append(fragment)
    for row in rows:
        if len(row) > 1:
            row.sort(key=lambda fragment: fragment.x0)
    return rows


def group_columns(fragments: list[Fragment]) -> list[list[Fragment]]:
    columns: list[list[Fragment]] = []
    reach = float("-inf")
    for fragment in sorted(fragments, key=lambda fragment: fragment.x0):
        if fragment.x0 > reach:
            columns.append([])
        columns[-1].append(fragment)
        reach = max(reach, fragment.x1)
    return columns
