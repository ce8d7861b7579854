"""Words into spans: runs on one row with no wide gap. Lines, cells and columns are all made of these."""

from collections import defaultdict
from collections.abc import Iterable, Set
from statistics import median_high

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..content import BOLD, COLOURED, FIELD, ITALIC, MATH, MONOSPACE, PICTURED, USUAL_SIZE, PageContent
from ..geometry.rows import from_the_top

# In font sizes.
WIDE_GAP = 0.8  # wider than a word space, unless the line is justified
SAME_ROW = 0.45  # between the middles of two words
OVERLAP = 0.6  # how far a word may start before the last one has ended
RAISED = 0.15  # what a superscript or subscript may add to SAME_ROW
SCRIPT_SIZE, FULL_SIZE = 0.85, 0.9  # one of those is smaller than the first, and surely none larger than the second

LONGEST_INSERT = 8  # characters in a run that was drawn apart from the line that it stands in
LARGEST_STEP = 2.2  # ratio of two sizes in one span; a drop capital stands alone

_STYLE_BITS = np.array([BOLD, ITALIC, MONOSPACE, MATH, FIELD, COLOURED, PICTURED], np.uint8)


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
    return from_the_top(_join_runs(_runs(page), page)) if page.texts else []


def _runs(page: PageContent) -> list[Span]:
    """Words that follow each other both in the file and on the page. This only saves work for `_join_runs`."""
    sizes, styles, texts = page.sizes, page.styles, page.texts
    assert sizes is not None and styles is not None
    x0, y0, x1, y1 = page.boxes.T
    middles = (y0 + y1) / 2
    larger, smaller = np.maximum(sizes[1:], sizes[:-1]), np.minimum(sizes[1:], sizes[:-1])
    gaps = (x0[1:] - x1[:-1]) / larger
    follows = (gaps < WIDE_GAP) & (gaps > -OVERLAP) & (x0[1:] > x0[:-1]) & (larger < LARGEST_STEP * smaller)
    follows &= np.abs(middles[1:] - middles[:-1]) < SAME_ROW * larger
    opens = np.append(True, ~follows)
    starts = opens.nonzero()[0]
    letters = np.fromiter(map(len, texts), np.intp, len(texts))
    totals = np.add.reduceat(letters, starts)
    # The word at the median size, by characters, stands for its run: superscripts do not stretch the box.
    by_size = np.lexsort((sizes, opens.cumsum()))
    typical = by_size[np.searchsorted(letters[by_size].cumsum(), totals.cumsum() - totals / 2)]
    common = styles[starts]
    if styles.any():
        votes = np.add.reduceat(((styles[:, None] & _STYLE_BITS) > 0) * letters[:, None], starts)
        common = (votes * 2 > totals[:, None]) @ _STYLE_BITS
    limits = list(zip(starts.tolist(), [*starts[1:].tolist(), len(texts)], strict=True))
    measures = x0[starts], y0[typical], np.maximum.reduceat(x1, starts), y1[typical], sizes[typical]
    words = [list(range(start, end)) for start, end in limits]
    run_texts = [" ".join(texts[start:end]) for start, end in limits]
    fonts = [0] * len(limits) if page.fonts is None else page.fonts[typical].tolist()
    return list(map(Span, *(values.tolist() for values in measures), words, run_texts, common.tolist(), fonts))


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
