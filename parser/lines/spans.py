"""Words into spans: runs on one row with no wide gap. Lines, cells and columns are all made of these."""

from collections import defaultdict
from collections.abc import Iterable, Set
from statistics import median_high

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from ..content import BOLD, COLOURED, FIELD, ITALIC, MATH, MONOSPACE, PICTURED, USUAL_SIZE, Floats, Indices, PageContent
from ..geometry.rows import from_the_top

# In font sizes.
WIDE_GAP = 0.8  # wider than a word space, unless the line is justified
SAME_ROW = 0.45  # between the middles of two words
OVERLAP = 0.6  # how far a word may start before the last one has ended
RAISED = 0.15  # what a superscript or subscript may add to SAME_ROW
SCRIPT_SIZE, FULL_SIZE = 0.85, 0.9  # one of those is smaller than the first, and surely none larger than the second

LONGEST_INSERT = 8  # characters in a run that was drawn apart from the line that it stands in
LARGEST_STEP = 2.2  # ratio of two sizes in one span; a drop capital stands alone

_STYLE_BITS = (BOLD, ITALIC, MONOSPACE, MATH, FIELD, COLOURED, PICTURED)
Styles = NDArray[np.uint8]


class Span(Struct, frozen=True, eq=False, gc=False):
    """Its size, style and font are those of most of its characters."""

    x0: float
    y0: float
    x1: float
    y1: float
    size: float
    #: Indices into the page's words, from the left.
    words: list[int]
    text: str
    style: int
    font: int


def joined(left: Span, right: Span) -> Span:
    """The longer of the two decides size and style."""
    main = right if len(right.text) > len(left.text) else left
    words, text = left.words + right.words, f"{left.text} {right.text}"
    return Span(left.x0, main.y0, max(left.x1, right.x1), main.y1, main.size, words, text, main.style, main.font)


def part_of(span: Span, words: list[int], page: PageContent) -> Span:
    text = " ".join([page.texts[word] for word in words])
    return replace(span, x0=page.boxes.item(words[0], 0), x1=page.boxes.item(words[-1], 2), words=words, text=text)


def without_words(spans: Iterable[Span], taken: Set[int], page: PageContent) -> list[Span]:
    rests = [(s, s.words if taken.isdisjoint(s.words) else [w for w in s.words if w not in taken]) for s in spans]
    return [span if rest is span.words else part_of(span, rest, page) for span, rest in rests if rest]


def usual_size(spans: Iterable[Span]) -> float:
    """The size of the median character."""
    weighted = sorted([(span.size, len(span.text)) for span in spans])
    remaining = sum([letters for _, letters in weighted]) / 2
    for size, letters in weighted:
        remaining -= letters
        if remaining <= 0:
            return size
    return USUAL_SIZE


def find_spans(page: PageContent) -> list[Span]:
    """The spans of an upright page, from the top. `page.sizes` and `page.styles` must be known."""
    if not page.texts:
        return []
    fonts = np.zeros(len(page.texts), np.int64) if page.fonts is None else page.fonts
    boxes, sizes = np.asarray(page.boxes, np.float64), np.asarray(page.sizes, np.float64)
    return from_the_top(_join_runs(_runs(page.texts, boxes, sizes, np.asarray(page.styles, np.uint8), fonts), page))


def _runs(texts: list[str], boxes: Floats, sizes: Floats, styles: Styles, fonts: NDArray[np.int64]) -> list[Span]:
    """Words that follow each other both in the file and on the page. This only saves work for `_join_runs`."""
    wide_gap, overlap, largest_step, same_row = WIDE_GAP, OVERLAP, LARGEST_STEP, SAME_ROW
    letters, runs, start, right = np.empty(len(texts), np.intp), [], 0, 0.0
    for n in range(len(texts)):
        letters[n], right = len(texts[n]), boxes[n, 2] if n == start else max(right, boxes[n, 2])
        if n + 1 < len(texts):
            larger, gap = max(sizes[n], sizes[n + 1]), boxes[n + 1, 0] - boxes[n, 2]
            rise = abs(boxes[n + 1, 1] + boxes[n + 1, 3] - boxes[n, 1] - boxes[n, 3]) / 2
            is_next = -overlap * larger < gap < wide_gap * larger and boxes[n + 1, 0] > boxes[n, 0]
            if is_next and rise < same_row * larger and larger < largest_step * min(sizes[n], sizes[n + 1]):
                continue
        main, style = _typical(sizes, letters, start, n + 1), _usual_style(styles, letters, start, n + 1)
        x0, y0, y1, size = float(boxes[start, 0]), float(boxes[main, 1]), float(boxes[main, 3]), float(sizes[main])
        words, text = list(range(start, n + 1)), " ".join(texts[start : n + 1])
        runs.append(Span(x0, y0, float(right), y1, size, words, text, style, int(fonts[main])))
        start = n + 1
    return runs


def _typical(sizes: Floats, letters: Indices, start: int, end: int) -> int:
    """The word at the median size, by characters, stands for its run: superscripts do not stretch the box."""
    remaining, is_even = 0, True
    for n in range(start, end):
        remaining, is_even = remaining + letters[n], is_even and sizes[n] == sizes[start]
    by_size = [] if is_even else sorted([(sizes[n], n) for n in range(start, end)])
    for place in range(end - start):
        n = start + place if is_even else by_size[place][1]
        remaining -= 2 * letters[n]
        if remaining <= 0:
            return n
    return start


def _usual_style(styles: Styles, letters: Indices, start: int, end: int) -> int:
    """The bits that most characters have."""
    seen = usual = 0
    for n in range(start, end):
        seen |= styles[n]
    for bit in _STYLE_BITS if seen else ():
        votes = 0
        for n in range(start, end):
            votes += letters[n] if styles[n] & bit else -letters[n]
        usual |= bit if votes > 0 else 0
    return usual


def _join_runs(runs: list[Span], page: PageContent) -> list[Span]:
    """Sweep from the left, and give each run to the best placed span that ends just before it."""
    band = median_high([run.size for run in runs])
    #: By band of the page: each span that may still go on, and the height and size of its end.
    open_ends: dict[int, list[tuple[int, float, float]]] = defaultdict(list)
    spans: list[Span] = []
    for run in sorted(runs, key=lambda run: (run.x0, run.y0)):
        middle, size, x0, is_short = (run.y0 + run.y1) / 2, run.size, run.x0, len(run.text) <= LONGEST_INSERT
        reach = (SAME_ROW + RAISED) * max(size, band)
        best, least = None, SAME_ROW
        for row in range(int((middle - reach) // band), int((middle + reach) // band) + 1):
            ends = open_ends.get(row, [])
            for end in ends[:]:
                n, its_middle, its_size = end
                right, larger = spans[n].x1, size if size > its_size else its_size
                gap = (x0 - right) / larger
                if gap > WIDE_GAP * LARGEST_STEP:
                    ends.remove(end)  # the sweep has left it behind
                elif gap < WIDE_GAP and larger < LARGEST_STEP * min(size, its_size):
                    offset = abs(middle - its_middle) / larger - RAISED * (is_short and size < SCRIPT_SIZE * its_size)
                    if offset < least and (gap > -OVERLAP or (is_short and run.x1 < right + larger)):
                        best, least = end, offset
        if best is None:
            open_ends[int(middle // band)].append((len(spans), middle, size))
            spans.append(run)
            continue
        n = best[0]
        is_insert = x0 < spans[n].x1 - OVERLAP * size
        spans[n] = span = joined(spans[n], run)
        if is_insert:
            words = sorted(span.words, key=lambda index: page.boxes[index, 0])
            spans[n] = replace(span, words=words, text=" ".join([page.texts[index] for index in words]))
        elif size >= FULL_SIZE * span.size and len(run.text) > 1:  # follow a drifting baseline, but not a superscript
            open_ends[int(best[1] // band)].remove(best)
            open_ends[int(middle // band)].append((n, middle, size))
    return spans
