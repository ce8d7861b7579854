"""Spans into lines, and lines into blocks, wherever the evidence says that they are one."""

import re
from functools import reduce
from itertools import pairwise

from ..content import ARTIFACT, Indices
from ..evidence.clusters import chains_of
from ..evidence.neighbours import DOWN, DOWN_LAST, LEFT, RIGHT, UP, UP_LAST
from ..evidence.network import Relation
from ..evidence.scores import SURE, Evidence, mean_scores
from ..geometry.boxes import union
from ..lines.prose import is_prose
from ..lines.spans import Span, joined
from ..text.markers import MARKER, TICK_BOXES
from ..text.sentences import ends_sentence
from .block import Blocks, block_of

WIDEST_LEADING = 1.0  # font sizes of white between two paragraphs of one column
MARKER_REACH = 1.5  # font sizes from a tick box to its label
FULL = 4.0  # font sizes by which a full line may fall short
SIZE_STEP = 1.25
DOUBT, LONG_LINE = 5.0, 60  # log odds that a line of so many characters outweighs, if it stops in mid-sentence
OWN_MARGINS = 3  # lines; a longer paragraph shows its margins itself

_BROKEN, _REFERENCE = re.compile(r"\w[-–][^\W\d]|\d[-–]\d"), re.compile(r"§§? ?\d")

Scores = dict[tuple[int, int], float]


def find_paragraphs(evidence: Evidence, free: dict[int, Span], explain: bool) -> Blocks:
    """`free` is what tables and figures have left of each span."""
    across = _scores(evidence, {n: n for n in free}, (RIGHT,), (LEFT,))
    across |= {(m, n): SURE for m, n in across if _is_its_marker(free[m], free[n])}
    rows = sorted(chains_of(free, {pair: score for pair, score in across.items() if score > 0}))
    lines = [reduce(joined, [free[n] for n in row]) for row in rows]
    down = _scores(
        evidence, {n: place for place, row in enumerate(rows) for n in row}, (DOWN, DOWN_LAST), (UP, UP_LAST)
    )
    down |= {
        (m, n): SURE
        for (m, n), score in down.items()
        if score <= 0 and _plainly_goes_on(lines[m], lines[n], score, evidence.upright.content.tags)
    }
    paragraphs = chains_of(range(len(rows)), _to_next_lines(down, lines))
    margins = _margins(lines, paragraphs, down)
    blocks = []
    for own, (left, right, is_running) in zip(paragraphs, margins, strict=True):
        spans, reasons = tuple([n for line in own for n in rows[line]]), _reasons(own, down) if explain else ()
        parts = [lines[line] for line in own]
        blocks.append(
            block_of(evidence.upright, parts, left=left, right=right, is_prose=is_running, spans=spans, reasons=reasons)
        )
    return blocks


def _to_next_lines(down: Scores, lines: list[Span]) -> Scores:
    """The links that say yes. Past a wide space, a span sees the line after the next, and that link is none of them."""
    likely, tops = {pair: score for pair, score in down.items() if score > 0}, dict[int, float]()
    for upper, lower in likely:
        tops[upper] = min(tops.get(upper, 1e18), lines[lower].y0)
    return {(m, n): score for (m, n), score in likely.items() if lines[n].y0 - tops[m] < lines[n].size / 2}


def _is_its_marker(span: Span, text: Span) -> bool:
    return len(span.text) == 1 and span.text in TICK_BOXES and text.x0 - span.x1 < MARKER_REACH * text.size


def _plainly_goes_on(upper: Span, lower: Span, score: float, tags: Indices | None) -> bool:
    """After a dash within a word or a range, or after a full line that leaves its sentence open."""
    if lower.y0 - upper.y1 > WIDEST_LEADING * upper.size or abs(lower.x0 - upper.x0) > 2 * upper.size:
        return False
    if _BROKEN.fullmatch(upper.text[-2:] + lower.text[0]) and not lower.text[0].isupper():
        return True
    is_full = upper.x1 > lower.x1 - FULL * upper.size and (lower.style, lower.size) == (upper.style, upper.size)
    is_open = upper.text[-1].islower() or upper.text[-1] == ","
    if _REFERENCE.match(lower.text):
        return is_full and is_open
    if tags is not None and ARTIFACT < tags[upper.words[-1]] != tags[lower.words[-1]] > ARTIFACT:
        return False  # the author has parted them
    if score > -DOUBT and is_full and len(upper.text) > LONG_LINE and not ends_sentence(upper.text):
        return (
            lower.y0 - upper.y1 < upper.size / 2
            and abs(lower.x0 - upper.x0) < upper.size / 2
            and not MARKER.match(lower.text.partition(" ")[0])
        )
    return False


def _scores(evidence: Evidence, places: dict[int, int], onward: tuple[int, ...], back: tuple[int, ...]) -> Scores:
    """For two places, the mean of all links between their spans."""
    turned = [(other, one, score) for one, other, score in evidence.links(Relation.SAME_BLOCK, back)]
    return mean_scores([*evidence.links(Relation.SAME_BLOCK, onward), *turned], places)


def _margins(lines: list[Span], paragraphs: list[list[int]], down: Scores) -> list[tuple[float, float, bool]]:
    """For each paragraph, those of the text that it stands in, and whether that is running text."""
    ends, starts = ({own[n]: place for place, own in enumerate(paragraphs)} for n in (-1, 0))
    uppers, lowers = [0] * len(lines), [0] * len(lines)
    close = [(a, b) for a, b in down if lines[b].y0 - lines[a].y1 < 2 * WIDEST_LEADING * lines[a].size]
    for upper, lower in close:
        uppers[lower], lowers[upper] = uppers[lower] + 1, lowers[upper] + 1
    stacked = {
        (ends[a], starts[b]): 1.0
        for a, b in close
        if a in ends
        and b in starts
        and lowers[a] == uppers[b] == 1
        and 1 / SIZE_STEP < lines[b].size / lines[a].size < SIZE_STEP
    }
    margins = [(0.0, 0.0, False)] * len(paragraphs)
    for stack in chains_of(range(len(paragraphs)), stacked):
        own = [lines[n] for place in stack for n in paragraphs[place]]
        left, right, is_text = min([line.x0 for line in own]), max([line.x1 for line in own]), is_prose(own)
        for place in stack:
            parts = [lines[n] for n in paragraphs[place]]
            is_running = (is_text and (len(parts) > 1 or len(own) > 3)) or is_prose(parts)
            edges = union(parts)[::2] if len(parts) > OWN_MARGINS else (left, right)
            margins[place] = edges[0], edges[1], is_running
    return margins


def _reasons(lines: list[int], down: Scores) -> tuple[str, ...]:
    above = [score for (_, lower), score in down.items() if lower == lines[0]]
    cut = f"cut: it goes on from the line above by {max(above):+.1f}" if above else "cut: no line stands above it"
    within = [down[pair] for pair in pairwise(lines)]
    return (cut, f"joined: its lines go on by at least {min(within):+.1f}") if within else (cut,)
