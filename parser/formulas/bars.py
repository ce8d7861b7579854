"""The strokes that may be fraction bars, and the fractions of plain words and numerals that they make."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..content import ASCENT, ATTACHED, DESCENT, HIDDEN, SUBSCRIPT, SUPERSCRIPT, Floats, Indices, PageContent
from ..geometry.arrays import as_array, bounds, extents
from ..geometry.neighbours import meeting_each, meeting_pairs

THICKEST, SHORTEST, LONGEST = 3.0, 1.5, 440.0  # points; pdfium counts a stroke twice as thick as it is
LONGEST_NUMERAL = 20.0
MOST_RULINGS = 1500

# In font sizes.
NUMERATOR, DENOMINATOR = 0.85, 1.35  # from the bar to their baselines
SLACK = 0.45
BESIDE = 0.9
SLASH = 0.3  # its width

SMALL = 0.85  # of the text's size

_OPERATOR_BEFORE, _OPERATOR_AFTER = re.compile(r"[=×+−*≈]$"), re.compile(r"[=×*≈]|[x+−]$")
_SLASH = re.compile(r"[/⁄∕](\d*)")


class Fraction(NamedTuple):
    bar: Floats
    above: list[int]
    below: list[int]
    is_numeral: bool


def bars_of(page: PageContent) -> Floats:
    """Level strokes that touch no other at their ends, as a table's rulings do."""
    if not 0 < len(page.rulings) < MOST_RULINGS:
        return page.rulings[:0]
    if page.glyphs is None:  # then only a numeral can be a fraction
        widths = page.rulings[:, 2] - page.rulings[:, 0]
        if not ((widths > THICKEST) & (widths < LONGEST_NUMERAL)).any():
            return page.rulings[:0]
    rulings = as_array(dict.fromkeys(map(tuple, page.rulings.round(1).tolist())))
    width, height = extents(rulings).T
    bars = rulings[(height < THICKEST) & (width > np.maximum(SHORTEST, 1.5 * height)) & (width < LONGEST)]
    bars = bars if page.glyphs is not None else bars[bars[:, 2] - bars[:, 0] < LONGEST_NUMERAL]
    middles = (bars[:, 1] + bars[:, 3]) / 2
    own, _ = meeting_pairs(np.c_[bars[:, 0] - 0.3, middles - 0.01, bars[:, 2] + 0.3, middles + 0.01], rulings)
    return bars[np.bincount(own, minlength=len(bars)) == 1]


def fractions_of_text(page: PageContent, bars: Floats) -> Iterator[Fraction]:
    """Words over and under a bar that is just as wide. A sum's rule has these too, but nothing level with it."""
    if not len(bars):
        return
    assert page.sizes is not None and page.styles is not None
    size = np.sort(page.sizes)[len(page.sizes) // 2]
    areas = bars + np.array([-BESIDE, -NUMERATOR, BESIDE, DENOMINATOR]) * size
    for bar, near in zip(bars, meeting_each(areas, page.boxes), strict=True):
        if len(near) > 1 and (found := _fraction(page, bar, near[page.styles[near] & HIDDEN == 0], size)):
            yield found


def _fraction(page: PageContent, bar: Floats, near: Indices, usual: float) -> Fraction | None:
    assert page.sizes is not None
    (x0, y, x1, _), (left, _, right, bottom), sizes = bar.tolist(), page.boxes[near].T, page.sizes[near]
    drop, is_across = (bottom - y) / sizes - DESCENT, (left < x1 - 0.1 * sizes) & (right > x0 + 0.1 * sizes)
    above = near[is_across & (drop < 0.05) & (drop > -NUMERATOR)].tolist()
    below = near[is_across & (drop > 0.5) & (drop < DENOMINATOR)].tolist()
    if not above or not below:
        return None
    size, parts = page.sizes[above + below].max(), np.array([bounds(page.boxes[own]) for own in (above, below)])
    starts, ends = (parts[:, 0] - x0) / size, (x1 - parts[:, 2]) / size
    if min(starts.min(), ends.min()) < -0.2 or starts.min() > SLACK or abs(starts - ends).max() > SLACK:
        return None
    is_level = ~is_across & (drop > 0.08) & (drop < 0.48)
    before, after = ([page.texts[n] for n in near[is_level & side]] for side in (left < x0, left > x0))
    if len(above) == len(below) == 1 and (page.texts[above[0]] + page.texts[below[0]]).isdigit():
        return Fraction(bar, above, below, True) if before or after or size < SMALL * usual else None
    is_operand = any(map(_OPERATOR_BEFORE.search, before)) or any(map(_OPERATOR_AFTER.match, after))
    return Fraction(bar, above, below, False) if is_operand else None


def without_bars(page: PageContent, bars: Floats) -> PageContent:
    return replace(page, rulings=np.delete(page.rulings, meeting_pairs(page.rulings, bars)[0], axis=0))


def with_plain_fractions(page: PageContent, stacked: list[Fraction]) -> PageContent:
    """Each becomes one word, such as 3/8, which is parted from a whole number before it."""
    assert page.sizes is not None
    found = [(own.above + own.below, own.bar[1]) for own in stacked] + list(_slanted(page))
    if not found:
        return page
    texts, boxes, sizes, dropped = list(page.texts), page.boxes.copy(), page.sizes.copy(), list[int]()
    marks = np.zeros(len(texts), np.uint8) if page.marks is None else page.marks.copy()
    for words, axis in found:
        first, size = (
            min(words),
            max(page.sizes[words].max(), page.sizes[max(min(words) - 1, 0)].clip(0, 1.6 * page.sizes[words[0]])),
        )
        (x0, _, x1, _), baseline = bounds(page.boxes[words]), axis + 0.27 * size
        texts[first] = f"{page.texts[words[0]]}/{page.texts[words[-1]].lstrip('/⁄∕')}"
        boxes[first], sizes[first] = (x0, baseline - ASCENT * size, x1, baseline + DESCENT * size), size
        marks[first] &= ~np.uint8(SUPERSCRIPT | SUBSCRIPT | ATTACHED * texts[first - 1][-1].isalnum())
        dropped += [word for word in words if word != first]
    page = without_bars(
        replace(page, texts=texts, boxes=boxes, sizes=sizes, marks=marks),
        np.array([own.bar for own in stacked]).reshape(-1, 4),
    )
    return page.select(np.delete(np.arange(len(texts)), dropped))


def _slanted(page: PageContent) -> Iterator[tuple[list[int], float]]:
    """A raised numerator, a slash, and a small denominator; with the height of the slash's middle."""
    assert page.sizes is not None
    for n in [] if page.marks is None else (page.marks[:-1] & SUPERSCRIPT).nonzero()[0].tolist():
        is_free = page.formulas is None or page.formulas[n] is None
        if is_free and page.texts[n].isdigit() and (slash := _SLASH.fullmatch(page.texts[n + 1])):
            last = n + 1 if slash[1] else min(n + 2, len(page.texts) - 1)
            upper, lower = extents(page.boxes[[n, last]])[:, 0] - (0, SLASH * page.sizes[n + 1] * bool(slash[1]))
            digits = len(slash[1] or page.texts[last]) / len(page.texts[n])
            is_small = slash[0][0] != "/" or lower < 1.15 * digits * upper
            is_close = page.boxes[last, 0] - page.boxes[n + 1, 2] < SLACK * page.sizes[n]
            if is_small and is_close and page.texts[last].lstrip("/⁄∕").isdigit():
                yield list(range(n, last + 1)), page.boxes[n + 1, 1::2].mean()
