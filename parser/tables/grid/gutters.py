"""The gutters in a table's text: white space that parts columns where no stroke does."""

from bisect import bisect_left
from itertools import accumulate, pairwise

from .. import thresholds as limit
from .. import wording
from ..phrases import Chunk, Line

Gap = tuple[Chunk, Chunk, int]


def find_gutters(lines: list[Line], walls: list[float], ruled: list[bool], em: float) -> list[float]:
    """The fewest places that lie in the gaps of the most lines, and that little text crosses.

    `walls` are where strokes already part columns, and `ruled` says for each line whether any runs through it.
    """
    gaps = [
        (left, right, n)
        for n, line in enumerate(lines)
        for left, right in _neighbours(line, lines[n + 1] if n + 1 < len(lines) else None, em)
        if bisect_left(walls, left.x) == bisect_left(walls, right.x)
    ]
    if not gaps:
        return []
    places, widths, crossings = _valleys(lines)
    served: list[set[int]] = [set() for _ in places]
    reaches = [range(bisect_left(places, left.x1), bisect_left(places, right.x0)) for left, right, _ in gaps]
    for n, reach in enumerate(reaches):
        for place in reach:
            served[place].add(n)
    gutters = []
    candidates = [place for place in range(len(places)) if served[place]]
    while candidates:
        best = max(candidates, key=lambda place: (len(served[place]) - 1.5 * crossings[place], widths[place]))
        own = [gaps[n] for n in served[best]]
        if 2 * sum(ruled[n] for _, _, n in own) > len(own):
            wanted = _parts_a_ruled_column(own, crossings[best], walls, places[best], lines)
        else:
            wanted = _parts_columns(own, crossings[best], places[best], lines, em)
        if wanted:
            gutters.append(places[best])
            for n in list(served[best]):
                for place in reaches[n]:
                    served[place].discard(n)
        candidates = [place for place in candidates if place != best and served[place]]
    return gutters


def _neighbours(line: Line, below: Line | None, em: float) -> list[tuple[Chunk, Chunk]]:
    """Cells that are centred on each other have no line in common, so look at the next line too."""
    pairs = list(pairwise(line))
    if below and below[0].y - line[0].y < limit.INTERLEAVED * em:
        both = sorted(line + below, key=lambda chunk: chunk.x0)
        pairs += [(a, b) for a, b in pairwise(both) if (a in line) != (b in line) and b.x0 - a.x1 > em]
    return pairs


def _valleys(lines: list[Line]) -> tuple[list[float], list[float], list[float]]:
    """The places where one chunk has ended and the next has not begun, their widths, and the text that crosses each."""
    events = []
    for line in lines:
        weight = 1.0 if len(line) > 1 else 0.5  # a line to itself is often a heading
        for chunk in line:
            events += [(chunk.x0, weight), (chunk.x1, -weight)]
    events.sort()
    cover = accumulate([step for _, step in events])
    valleys = [(a, b, n) for ((a, down), (b, up)), n in zip(pairwise(events), cover, strict=False) if down < 0 < up]
    return [(a + b) / 2 for a, b, _ in valleys], [b - a for a, b, _ in valleys], [n for _, _, n in valleys]


def _parts_columns(gaps: list[Gap], crossing: float, x: float, lines: list[Line], em: float) -> bool:
    if len(gaps) > max(crossing, 1):
        return True
    # Headings that span may outnumber the gaps, but they lie above them.
    start = min(n for _, _, n in gaps)
    if 2 * start > len(lines) and not any(right.number for _, right, _ in gaps):
        start = 0
    crossed = sum(chunk.x0 < x < chunk.x1 for line in lines[start:] if len(line) > 1 for chunk in line)
    if len(gaps) > 1:
        return 2 * crossed <= len(gaps)
    left, right, _ = gaps[0]
    return not crossed and crossing <= 2 and right.x0 - left.x1 > limit.LONE_GAP * em


def _parts_a_ruled_column(gaps: list[Gap], crossing: float, walls: list[float], x: float, lines: list[Line]) -> bool:
    """Where the author drew the columns, justified text and lists leave gaps that mean nothing."""
    if len(gaps) < 2 or 2 * crossing > len(gaps) + 2:
        return False
    if 2 * sum(bool(wording.MARKER.fullmatch(left.text)) and not right.number for left, right, _ in gaps) > len(gaps):
        return False
    column = bisect_left(walls, x)
    inside = sum(any(bisect_left(walls, chunk.x) == column for chunk in line) for line in lines)
    if 2 * sum(right.number for _, right, _ in gaps) >= len(gaps):
        headed = any(not right.number or not left.number for left, right, _ in gaps)
        bracketed = all(right.text[0] in "([" for _, right, _ in gaps)
        return 2 * len(gaps) >= inside and (headed or len(gaps) > 2) and not bracketed
    return len(gaps) > 2 and 3 * crossing <= len(gaps) and 2 * len(gaps) >= inside
