"""Words into fragments: runs on one row with no wide gap. Lines, cells and columns are all made of these."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..content import BOLD, COLOURED, FIELD, ITALIC, MATH, MONOSPACE, PageContent

# In font sizes.
WIDE_GAP = 0.8  # wider than a word space, unless the line is justified
SAME_ROW = 0.45  # between the middles of two words
OVERLAP = 0.6  # how far a word may start before the last one has ended
RAISED = 0.15  # what a superscript or subscript may add to SAME_ROW

LONGEST_INSERT = 8  # characters in a run that was drawn apart from the line that it stands in
LARGEST_STEP = 2.2  # ratio of two sizes in one fragment; a drop capital stands alone

_STYLE_BITS = np.array([BOLD, ITALIC, MONOSPACE, MATH, FIELD, COLOURED], np.uint8)


@dataclass(slots=True, eq=False)
class Fragment:
    x0: float
    y0: float
    x1: float
    y1: float
    #: The size that most of its characters have.
    size: float
    #: Indices into the page's words, from the left.
    words: list[int]
    text: str
    #: The style bits that most of its characters have.
    style: int
    font: int = 0

    def absorb(self, other: "Fragment") -> None:
        """Take in the fragment to the right. The longer of the two decides size and style."""
        if len(other.text) > len(self.text):
            self.size, self.style, self.font = other.size, other.style, other.font
            self.y0, self.y1 = other.y0, other.y1
        self.x1 = max(self.x1, other.x1)
        self.words = self.words + other.words
        self.text = f"{self.text} {other.text}"


def find_fragments(page: PageContent) -> list[Fragment]:
    """The fragments of an upright page, from the top. `page.sizes` and `page.styles` must be known."""
    if not page.texts:
        return []
    fragments = _join_runs(_runs(page), page)
    fragments.sort(key=lambda fragment: (fragment.y0 + fragment.y1, fragment.x0))
    return fragments


def _runs(page: PageContent) -> list[Fragment]:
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
    ends = np.append(starts[1:], len(texts))
    letters = np.fromiter(map(len, texts), np.intp, len(texts))
    totals = np.add.reduceat(letters, starts)
    # The word at the median size, by characters, stands for its run: superscripts do not stretch the box.
    by_size = np.lexsort((sizes, opens.cumsum()))
    typical = by_size[np.searchsorted(letters[by_size].cumsum(), totals.cumsum() - totals / 2)]
    if styles.any():
        votes = np.add.reduceat(((styles[:, None] & _STYLE_BITS) > 0) * letters[:, None], starts)
        common = (votes * 2 > totals[:, None]) @ _STYLE_BITS
    else:
        common = styles[starts]
    spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
    return list(
        map(
            Fragment,
            x0[starts].tolist(),
            y0[typical].tolist(),
            np.maximum.reduceat(x1, starts).tolist(),
            y1[typical].tolist(),
            sizes[typical].tolist(),
            [list(range(start, end)) for start, end in spans],
            [" ".join(texts[start:end]) for start, end in spans],
            common.tolist(),
            [0] * len(spans) if page.fonts is None else page.fonts[typical].tolist(),
        )
    )


def _join_runs(runs: list[Fragment], page: PageContent) -> list[Fragment]:
    """Sweep from the left, and give each run to the best placed fragment that ends just before it."""
    band = sorted([run.size for run in runs])[len(runs) // 2]
    open_ends: dict[int, list[tuple[Fragment, float, float]]] = defaultdict(list)
    fragments = []
    runs.sort(key=lambda run: (run.x0, run.y0))
    for run in runs:
        middle, size, x0 = (run.y0 + run.y1) / 2, run.size, run.x0
        reach = (SAME_ROW + RAISED) * max(size, band)
        best, least = None, SAME_ROW
        for row in range(int((middle - reach) // band), int((middle + reach) // band) + 1):
            for entry in open_ends.get(row, ()):
                fragment, its_middle, its_size = entry
                larger = size if size > its_size else its_size
                gap = (x0 - fragment.x1) / larger
                fits = gap > -OVERLAP or (len(run.text) <= LONGEST_INSERT and run.x1 < fragment.x1 + larger)
                if fits and gap < WIDE_GAP and larger < LARGEST_STEP * min(size, its_size):
                    offset = abs(middle - its_middle) / larger - (
                        RAISED if size < 0.85 * its_size and len(run.text) <= LONGEST_INSERT else 0
                    )
                    if offset < least:
                        best, least = entry, offset
        if best is None:
            fragments.append(run)
            open_ends[int(middle // band)].append((run, middle, size))
            continue
        fragment = best[0]
        is_insert = run.x0 < fragment.x1 - OVERLAP * size
        fragment.absorb(run)
        if is_insert:
            fragment.words.sort(key=lambda index: page.boxes[index, 0])
            fragment.text = " ".join([page.texts[index] for index in fragment.words])
        elif size >= 0.9 * fragment.size and len(run.text) > 1:  # follow a drifting baseline, but not a superscript
            open_ends[int(best[1] // band)].remove(best)
            open_ends[int(middle // band)].append((fragment, middle, size))
    return fragments
