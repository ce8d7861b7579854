"""Font sizes, baselines and styles for OCR words, so that they look to the layout stages like a PDF's."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..content import ASCENT, BOLD, DESCENT, ITALIC, Floats, Indices
from ..text.scripts import UNSPACED
from .ink import Ink, measure_ink
from .protocol import Lines

# In font sizes: how far letters reach from the baseline in a typical face.
ASCENDER, CAPITAL, X_HEIGHT, DESCENDER = 0.70, 0.68, 0.48, 0.21
RUN_GAP = 1.3  # in heights of ink; a wider gap starts a run that may be in other type

HEAVY = 1.2  # times the page's usual stroke, at which type is bold
LEANING = 0.085  # more than the page's usual slant, at which type is italic

_ASCENDS = re.compile(r"[bdfhkl]")
_CAPITAL = re.compile(r"[A-Z0-9%&?!]")
_DESCENDS = re.compile(r"[gjpqy]")
_SHORT = re.compile(r"[acemnorsuvwxzgpqy.:-]+")
_IRREGULAR = re.compile(r"[^a-zA-IK-PR-Z0-9.:%&?!-]")  # brackets, commas, accents, and capitals that may descend
_BRACKET = re.compile(r"[()\[\]{}|]")


class Typeset(NamedTuple):
    boxes: Floats
    sizes: Floats
    styles: NDArray[np.uint8]


def typeset(page: NDArray[np.uint8], lines: Lines) -> Typeset:
    """Boxes one font size high that sit evenly on each line. `lines` holds at least one word."""
    words = [word for line in lines for word in line]
    boxes = np.array([word.box for word in words], float)
    upright = np.array([word.angle == 0 for word in words])
    ink = measure_ink(page, boxes)
    above, below, trust = np.array([_reach(word.text) for word in words]).T
    heights = np.maximum(ink.bottoms - ink.tops, 1)
    own_sizes = np.where(upright, heights / (above + below), np.maximum(boxes[:, 2] - boxes[:, 0], 1) * 0.8)
    runs = _runs(lines, boxes, heights)
    measured = np.array([_weighted_median(own_sizes[run], trust[run]) for run in runs])
    settled = _settle_sizes(measured, np.array([trust[run].sum() for run in runs]))
    sizes = np.empty(len(words))
    for run, size in zip(runs, settled, strict=True):
        sizes[run] = size
        if upright[run[0]]:
            baselines = _baselines(ink, run, boxes, below[run] * size, trust[run], size)
            boxes[run, 1], boxes[run, 3] = baselines - ASCENT * size, baselines + DESCENT * size
    letters = np.array([sum(map(str.isalnum, word.text)) for word in words]) * upright
    return Typeset(boxes, sizes, _styles(ink, runs, sizes, letters))


def _reach(text: str) -> tuple[float, float, float]:
    """How far the word's ink should reach above and below the baseline, and how sure that is."""
    if not any(map(str.isalnum, text)):
        return X_HEIGHT, 0, 0
    if UNSPACED.search(text) or "\uac00" <= text[0] <= "\ud7a3":
        return 0.8, 0.1, min(len(text), 8)
    if max(filter(str.isalnum, text)) > "\u024f":  # an alphabet whose letters' shapes are not listed here
        return ASCENDER, 0.1, 0.2
    if _BRACKET.search(text):
        return ASCENDER + 0.02, DESCENDER - 0.02, 0.2
    below = DESCENDER if _DESCENDS.search(text) else 0.13 if "," in text or ";" in text else 0.01
    trust = 0.25 if _IRREGULAR.search(text) else 0.6 if below == DESCENDER else 1.0
    if _ASCENDS.search(text):
        return ASCENDER, below, trust
    if _CAPITAL.search(text):
        return CAPITAL, below, 0.6 * trust
    return (X_HEIGHT, below, 0.1) if _SHORT.fullmatch(text) else (0.63, below, 0.1)


def _runs(lines: Lines, boxes: Floats, heights: Floats) -> list[Indices]:
    """An engine's line may run on through several cells or columns."""
    starts = np.cumsum([0, *map(len, lines)])
    gaps = np.maximum(boxes[1:, 0] - boxes[:-1, 2], boxes[:-1, 0] - boxes[1:, 2])
    usual = np.repeat([heights[start:end].max(initial=0) for start, end in pairwise(starts)], np.diff(starts))
    bounds = np.union1d(starts, np.flatnonzero(gaps > RUN_GAP * usual[1:]) + 1)
    return [np.arange(start, end) for start, end in pairwise(bounds)]


def _weighted_median(values: Floats, weights: Floats) -> float:
    order = values.argsort()
    below = (weights[order] + 1e-3).cumsum()
    return float(values[order[np.searchsorted(below, below[-1] / 2)]])


def _settle_sizes(sizes: Floats, trust: Floats) -> Floats:
    """A page uses few sizes. Each run takes the likeliest of them: a short run's own measure counts for little."""
    logs = np.log(sizes)
    grid = np.arange(logs.min() - 0.05, logs.max() + 0.05, 0.004)
    density = np.exp(-0.5 * ((grid[:, None] - logs) / 0.02) ** 2) @ (trust + 1e-4)
    peaks = np.flatnonzero((density[1:-1] >= density[:-2]) & (density[1:-1] > density[2:])) + 1
    spread = 0.012 + 0.03 / np.sqrt(trust + 1e-6)
    likelihood = 0.6 * np.log(density[peaks]) - 0.5 * ((logs[:, None] - grid[peaks]) / spread[:, None]) ** 2
    return np.exp(grid[peaks][likelihood.argmax(axis=1)])


def _baselines(ink: Ink, run: Indices, boxes: Floats, descents: Floats, trust: Floats, size: float) -> Floats:
    """Level along the run, unless it slopes, as lines do in a photo."""
    if not trust.any():  # a dash or a bullet, which floats at half the height of a small letter
        return (ink.tops[run] + ink.bottoms[run]) / 2 + size * X_HEIGHT / 2
    own, xs = ink.bottoms[run] - descents, (boxes[run, 0] + boxes[run, 2]) / 2
    half, slope = len(run) // 2, 0.0
    if half >= 2:
        slopes = (own[-half:] - own[:half]) / np.where(xs[-half:] == xs[:half], 1, xs[-half:] - xs[:half])
        slope = _weighted_median(slopes, trust[-half:] * trust[:half])
        slope = slope if 0.15 * size < abs(slope) * np.ptp(xs) and abs(slope) < 0.1 else 0.0
    return _weighted_median(own - slope * xs, trust) + slope * xs


def _styles(ink: Ink, runs: list[Indices], sizes: Floats, letters: Indices) -> NDArray[np.uint8]:
    styles = np.zeros(len(sizes), np.uint8)
    letters = np.minimum(letters, 8) * ~np.isnan(ink.strokes)
    # Blur and ink spread add the same width to every stroke, so it grows a little more slowly than the size.
    weights = np.log(np.fmax(ink.strokes, 0.1) / sizes**0.8)
    heaviness = (weights - _weighted_median(weights, letters * 1.0)) / np.log(HEAVY) - 1
    leaning = (ink.slants - np.clip(_weighted_median(ink.slants, letters * 1.0), -0.03, 0.03)) / LEANING - 1
    for bit, evidence in ((BOLD, heaviness), (ITALIC, leaning)):
        evidence = evidence.clip(-1, 1) * letters
        for run in runs:
            if evidence[run].max() > 0:
                styles[run[_steady(evidence[run].tolist())]] |= bit
    return styles


def _steady(evidence: list[float], change: float = 3.0) -> list[bool]:
    """The marking of words that follows the evidence best, when each change from word to word has a price."""
    plain: tuple[float, list[bool]] = (0.0, [])
    marked: tuple[float, list[bool]] = (-change / 3, [])
    for amount in evidence:
        to_plain, to_marked = max(plain, (marked[0] - change, marked[1])), max(marked, (plain[0] - change, plain[1]))
        plain, marked = (to_plain[0], [*to_plain[1], False]), (to_marked[0] + amount, [*to_marked[1], True])
    return max(plain, marked)[1]
