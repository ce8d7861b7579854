"""Which of a page's words are formulas that plain text cannot hold. Each becomes one word to the layout stages."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..content import (
    HIDDEN,
    ITALIC,
    MATH,
    MONOSPACE,
    SUBSCRIPT,
    SUPERSCRIPT,
    Flags,
    Floats,
    Formula,
    Glyph,
    PageContent,
    glyphs_in,
)
from ..geometry.arrays import bounds_of_runs
from ..geometry.neighbours import meeting_pairs
from ..text.markers import EQUATION_NUMBER
from . import symbols
from .atoms import AXIS, X_HEIGHT
from .bars import Fraction, bars_of, fractions_of_text, with_plain_fractions, without_bars
from .latex import BAR, rebuild
from .wording import is_prose, is_sign_of_mathematics

# In font sizes.
SPACE = 0.62  # the widest within a formula; a table's columns are further apart
STACKED, LIMIT, BARRED = 0.14, 0.8, 0.8  # white under an accent, an operator and a bar
FAR = 1.6  # from a bar to the scripts in its numerator
GRID = 1.7  # the height of a bracket that may hold rows

MOST_BETWEEN = 12  # words that are drawn between a numerator and its denominator

_STRUCTURE = re.compile(
    r"\\(?:frac|sqrt|binom|begin|overline|wide|hat|bar|tilde|d?dot\b|vec|check|breve|i*o?int|sum|prod)"
)
_SCRIPT = re.compile(r"(?:(?<![a-z]{2})[A-Za-z]|\\[A-Za-z]+|[)\]|]|mathb.\{.\}|mathcal\{.\})[_^]\{")
_LIMITED = re.compile(f"[{''.join(symbols.LARGE)}]|{'|'.join(symbols.WITH_LIMITS)}")
_OPENING = re.compile("[(\\[{⎛⎡⎧]")


#: Its words, and its bars.
Group = tuple[list[int], list[int]]


def with_formulas(page: PageContent) -> PageContent:
    bars = bars_of(page)
    fractions = list(fractions_of_text(page, bars))
    if page.glyphs is not None:
        page = _with_latex(page, list(_find(page, bars, fractions)), bars)
    free = [own for own in fractions if own.is_numeral and (page.formulas is None or not page.formulas[own.above[0]])]
    return _gathered(with_plain_fractions(page, free))


def _find(page: PageContent, bars: Floats, fractions: list[Fraction]) -> Iterator[Group]:
    """Those with a sure sign of mathematics."""
    assert page.styles is not None and page.glyphs is not None
    is_sure = (page.styles & MATH > 0) | np.array(list(map(is_sign_of_mathematics, page.texts)), bool)
    is_usable = np.array([own is not None and len(own) > 0 for own in page.glyphs], bool) & (
        page.styles & (HIDDEN | MONOSPACE) == 0
    )
    is_part = ~np.array(list(map(is_prose, page.texts, page.styles.tolist())), bool)
    if page.marks is not None:
        is_part |= page.marks & (SUBSCRIPT | SUPERSCRIPT) > 0
    for words in [own.above + own.below for own in fractions if not own.is_numeral]:
        is_part[words] = is_sure[words] = True
        is_part[min(words) : max(words)] |= max(words) - min(words) < len(words) + MOST_BETWEEN
        for n in (min(words) - 1, max(words) + 1):
            is_part[n : n + 1] |= not page.texts[n % len(page.texts)][-1].isalpha()
    ink = _ink(page, is_usable)
    for grid in (grids := list(_grids(page, ink, is_usable))):
        is_part[grid] = True
    if (is_sure & is_part & is_usable).any():
        for words, own in _groups(page, ink, is_part & is_usable, bars, grids):
            if is_sure[words].any():
                yield words, own


def _gathered(page: PageContent) -> PageContent:
    """The words of each formula come together."""
    if page.formulas is None:
        return page
    firsts: dict[Formula, int] = {}
    places = [firsts.setdefault(own, n) if own and own.latex else n for n, own in enumerate(page.formulas.tolist())]
    return page.select(np.argsort(places, kind="stable"))


def _ink(page: PageContent, is_usable: Flags) -> Floats:
    """Each word's box by its ink. It is at least as high as an x, unless it is an accent or a part of a bracket."""
    assert page.glyphs is not None
    ink, own = page.boxes.copy(), page.glyphs[is_usable].tolist()
    if own:
        table = np.concatenate(own)
        starts = np.cumsum([0, *map(len, own[:-1])])
        _, start, end, baseline, size, *box, _, _ = table.T
        is_sunk = (box[1] > baseline - 0.15 * size) & (box[3] > baseline + 0.4 * size)  # it hangs from its baseline
        is_inked = is_sunk | np.isin(table[:, 0], list(map(ord, symbols.ACCENTS)))
        plain = (
            start,
            np.minimum(box[1], baseline - X_HEIGHT * size),
            np.maximum(end, start),
            np.maximum(box[3], baseline),
        )
        ink[is_usable] = bounds_of_runs(np.where(is_inked, box, plain).T.copy(), starts)
    return ink


def _grids(page: PageContent, ink: Floats, is_usable: Flags) -> Iterator[list[int]]:
    """The words from a very tall bracket to its partner, or to the last that is drawn beside it."""
    assert page.sizes is not None
    for n in [n for n, text in enumerate(page.texts) if is_usable[n] and _OPENING.match(text[-1])]:
        (x0, top, x1, bottom), size, end = ink[n].tolist(), min(page.sizes.item(n), float(np.median(page.sizes))), n + 1
        while end < len(ink) and page.texts[end][0] in symbols.PARTS and ink[end, 0] < x1 and ink[end, 2] > x0:
            top, bottom, end = min(top, ink[end, 1]), max(bottom, ink[end, 3]), end + 1
        if bottom - top < GRID * size:
            continue
        while end < len(ink) and top < (ink[end, 1] + ink[end, 3]) / 2 < bottom and ink[end, 0] > x0:
            end += 1
            is_closing = page.texts[end - 1][0] in ")]}⎠⎦⎭" and ink[end - 1, 3] > bottom - 0.2 * size
            if is_closing and (page.texts[end - 1][0] in symbols.PARTS or ink[end - 1, 1] < top + 0.2 * size):
                break
        yield [own for own in range(n, end) if not _is_number(page, ink, own, size)]


def _is_number(page: PageContent, ink: Floats, word: int, size: float) -> bool:
    return bool(EQUATION_NUMBER.fullmatch(page.texts[word])) and ink[word, 0] - ink[word - 1, 2] > 2 * size


def _groups(page: PageContent, ink: Floats, is_part: Flags, bars: Floats, grids: list[list[int]]) -> Iterator[Group]:
    """Words and bars that hang together, with no prose drawn between them."""
    assert page.sizes is not None
    words, runs = is_part.nonzero()[0], (~is_part).cumsum()
    boxes, sizes = ink[words], np.minimum(page.sizes[words], 1.3 * np.median(page.sizes))
    one, other = meeting_pairs(boxes + sizes[:, None] * np.array([-1, -1, 1, 1]) * SPACE, boxes)
    across, down = (
        np.maximum(boxes[one, :2] - boxes[other, 2:], boxes[other, :2] - boxes[one, 2:]) / sizes[one, None]
    ).T
    has_limits = np.array([_LIMITED.search(page.texts[n]) is not None for n in words.tolist()], bool)
    is_smaller = sizes[other] < 0.88 * sizes[one]
    reach = np.where(has_limits[one] & is_smaller, LIMIT, STACKED)
    is_linked = np.where(across < 0, down < reach, down < np.where(is_smaller & (across < 0.2), 0.2, -0.05))
    is_linked &= runs[words[one]] == runs[words[other]]
    links = list(zip(words[one[is_linked]].tolist(), words[other[is_linked]].tolist(), strict=True))
    links += [(grid[0], word) for grid in grids for word in grid if is_part[word] and is_part[grid[0]]]
    near, bar = meeting_pairs(boxes + np.median(page.sizes) * np.array([-SPACE, -FAR, SPACE, FAR]), bars)
    for n, pairs in groupby(sorted(zip(bar.tolist(), words[near].tolist(), strict=True)), lambda pair: pair[0]):
        links += [
            (len(ink) + n, word)
            for word in _at_bar(bars[n], np.array([word for _, word in pairs]), ink, runs, page.sizes)
        ]
    groups = {word: [word] for word in words.tolist()}
    for first, second in links:
        kept, gone = groups.setdefault(first, [first]), groups[second]
        if kept is not gone:
            kept += gone
            groups |= dict.fromkeys(gone, kept)
    for group in {id(own): sorted(own) for own in groups.values()}.values():
        yield [n for n in group if n < len(ink)], [n - len(ink) for n in group if n >= len(ink)]


def _at_bar(bar: Floats, near: np.ndarray, ink: Floats, runs: np.ndarray, sizes: Floats) -> list[int]:
    """The words over, under and beside a bar, if those of one run fill its width."""
    (x0, y, x1, _), (left, top, right, bottom) = bar.tolist(), ink[near].T
    is_under = (left < x1) & (right > x0) & (bottom > y)
    if not is_under.any():
        return []
    nearest = near[is_under][np.maximum(top[is_under], y).argmin()]
    is_own = runs[near] == runs[nearest]
    size = np.median(sizes[near[is_own]]).clip(sizes[nearest])
    is_stacked = is_own & (left < x1 - 0.1 * size) & (right > x0 + 0.1 * size)
    if not is_stacked.any() or left[is_stacked].min() > x0 + size or right[is_stacked].max() < x1 - size:
        return []
    is_stacked &= (top < y + BARRED * size) & (bottom > y - BARRED * size)
    return near[is_stacked | (is_own & (top < y + 0.1 * size) & (bottom > y - 0.1 * size))].tolist()


def _with_latex(page: PageContent, groups: list[Group], bars: Floats) -> PageContent:
    """A formula's first word keeps its bars among its glyphs, as it may be rebuilt again as part of a larger one."""
    assert page.glyphs is not None and page.styles is not None
    formulas, glyphs, styles = np.full(len(page.texts), None), page.glyphs.copy(), page.styles.copy()
    marks, used = np.zeros(len(styles), np.uint8) if page.marks is None else page.marks.copy(), list[int]()
    for words, own in groups:
        drawn = [(ord(BAR), x0, x1, y0, 0, x0, y0, x1, y1, 0, 0) for x0, y0, x1, y1 in bars[own].tolist()]
        glyphs[words[0]] = np.vstack([glyphs[words[0]], *drawn])
        printed = glyphs_in(glyphs[words])
        if not _is_stacked(printed):
            continue
        if (rebuilt := rebuild(printed)) is None:
            formulas[words] = (
                Formula(None, 0, 0) if drawn or _LIMITED.search("".join([g.text for g in printed])) else None
            )
        elif _STRUCTURE.search(rebuilt.latex) or (_SCRIPT.search(rebuilt.latex) and _has_variables(printed)):
            formulas[words] = Formula(rebuilt.latex, rebuilt.axis + AXIS * rebuilt.size, rebuilt.size)
            marks[words] &= ~np.uint8(SUBSCRIPT | SUPERSCRIPT)
            styles[words] |= MATH
            used += own
    found = formulas if formulas.any() else None
    return without_bars(replace(page, formulas=found, glyphs=glyphs, styles=styles, marks=marks), bars[used])


def _is_stacked(glyphs: list[Glyph]) -> bool:
    """As opposed to plain signs on one baseline."""
    baselines = [glyph.baseline for glyph in glyphs]
    is_accented = any(
        unicodedata.decomposition(own.text)[:1].isdigit() or own.text in symbols.ACCENTS for own in glyphs
    )
    return max(baselines) - min(baselines) > 0.1 * glyphs[0].size or is_accented


def _has_variables(glyphs: list[Glyph]) -> bool:
    return any(own.text.isalpha() and (own.style & (ITALIC | MATH) or own.text in symbols.GREEK) for own in glyphs)
