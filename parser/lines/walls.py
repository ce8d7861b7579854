"""Rulings that are typed as characters, as in a printout, and spans that a vertical ruling runs through."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..content import MONOSPACE, PageContent
from ..geometry.arrays import as_array, centres, extents
from ..geometry.boxes import corners
from ..geometry.neighbours import meeting_pairs
from ..geometry.rows import from_the_top
from .spans import Span, part_of

_RULE = re.compile(r"[-=─━═—+|*┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬]{5,}|_{30,}")
_RULE_STARTS = frozenset("-=─━═—+|*┌└├╔╚╠_")
_WALL = frozenset("|*!│┃║")
FEWEST_ROWS = 3


def with_typed_rulings(page: PageContent) -> tuple[PageContent, frozenset[int]]:
    """The page with them among its rulings, and which of its words they are."""
    rules = [n for n, text in enumerate(page.texts) if text[0] in _RULE_STARTS and _RULE.fullmatch(text)]
    if not rules:
        return page, frozenset()
    assert page.styles is not None
    boxes, (x, y), heights = page.boxes, centres(page.boxes).T, extents(page.boxes)[:, 1]
    signs = np.array([n for n, text in enumerate(page.texts) if text in _WALL and page.styles[n] & MONOSPACE], np.intp)
    # Among other words on its line, it is a blank, a masked value or a rating.
    levels = np.sort(np.delete(y, [*rules, *signs]))
    typed = [n for n in rules if levels.searchsorted(boxes[n, 1]) == levels.searchsorted(boxes[n, 3])]
    strokes = [(boxes[n, 0], y[n], boxes[n, 2], y[n]) for n in typed]
    signs = signs[np.lexsort((y[signs], x[signs].round()))]
    is_apart = (np.diff(x[signs].round()) != 0) | (np.diff(y[signs]) > 3 * heights[signs[1:]])
    for wall in [own for own in np.split(signs, is_apart.nonzero()[0] + 1) if len(own) >= FEWEST_ROWS]:
        at, top, bottom = x[wall[0]], y[wall[0]] - 1.5 * heights[wall[0]], y[wall[-1]] + 1.5 * heights[wall[0]]
        if any(x0 <= at <= x1 and top < level < bottom for x0, level, x1, _ in strokes):
            typed += wall.tolist()
            strokes.append((at, top, at, bottom))
    return replace(page, rulings=np.vstack([page.rulings, as_array(strokes)])), frozenset(typed)


def cut_at_walls(spans: list[Span], page: PageContent) -> list[Span]:
    """A vertical stroke parts two words, however close they are."""
    if not (len(page.rulings) and spans) or not len(walls := page.rulings[np.less(*extents(page.rulings).T)]):
        return spans
    crossing: dict[Span, list[float]] = {}
    for n, m in zip(*(own.tolist() for own in meeting_pairs(as_array(map(corners, spans)), walls)), strict=True):
        x0, top, x1, bottom = walls[m].tolist()
        if (
            spans[n].words[1:]
            and top < spans[n].y0 + 0.1 * spans[n].size
            and bottom > spans[n].y1 - 0.1 * spans[n].size
        ):
            crossing.setdefault(spans[n], []).append((x0 + x1) / 2)
    parts = [span for span in spans if span not in crossing]
    for span, xs in crossing.items():
        middles = enumerate(pairwise(centres(page.boxes[span.words])[:, 0].tolist()), 1)
        cuts = [n for n, (left, right) in middles if any(left <= x <= right for x in xs)]
        parts += [part_of(span, span.words[start:end], page) for start, end in pairwise([0, *cuts, len(span.words)])]
    return from_the_top(parts) if crossing else spans
