"""Making whole words of what the text layer gives in parts, or twice."""

import re
from itertools import pairwise
from statistics import median

import numpy as np
from msgspec.structs import replace

from ...content import ATTACHED, BOLD, HIDDEN, ITALIC, MATH, MONOSPACE, Flags, Floats
from .word_arrays import Words

# In font sizes.
TOUCHING = 0.04  # two pieces this close are one word, whatever lies between them in the text layer
IN_TYPEWRITING = 0.25  # whose space is as wide as a letter; TeX sets the tokens of a listing this far apart
REPRINT = 0.15  # two impressions of one word
WIDEST_TRACKING, WIDEST_TRACKED_SPACE = 0.7, 2.2
AFTER_SIGN, AFTER_LONE_SIGN = 0.2, 0.6

_RUN_OF_LINKS = re.compile(b"\x01{4,}")
_SIGNS = ("-", "–", "−", "+")


def drop_reprints(words: Words) -> Words:
    """Bold and shadows are faked by drawing the same word again, almost in the same place."""
    x, y = words.origins.T
    places = np.sort(x + 1e5 * np.round(y / 4))
    if not (places[1:] - places[:-1] < REPRINT * words.sizes.max()).any():
        return words
    order = np.lexsort((x, np.fromiter(map(hash, words.texts), np.int64, len(x)), np.round(y / 4)))
    moved = np.abs(np.diff(x[order])) + np.abs(np.diff(y[order]))
    close = moved < np.minimum(REPRINT * words.sizes, words.lengths / 2)[order[1:]]
    wanted, styles, kept = np.ones(len(x), bool), words.styles.copy(), -1
    for one, other in zip(order[:-1][close].tolist(), order[1:][close].tolist(), strict=True):
        if words.texts[one] == words.texts[other]:
            one = one if wanted[one] else kept
            kept, dropped = (other, one) if styles[one] & HIDDEN else (one, other)
            wanted[dropped] = False
            styles[kept] |= 0 if styles[dropped] & HIDDEN else BOLD
    return replace(words, styles=styles).take(wanted.nonzero()[0])


def join_parts(words: Words) -> Words:
    """Parts that touch become one word, or stay attached to each other if they differ in their marks."""
    (advance, rise), sizes, texts = words.steps(), words.sizes[:-1], words.texts
    gaps, hidden = (advance - words.lengths[:-1]) / sizes, words.styles & HIDDEN > 0
    in_line = (gaps > -0.2) & (abs(rise) < 0.05 * sizes) & (abs(words.sizes[1:] - sizes) < 0.3 * sizes)
    in_line &= ~(hidden[:-1] | hidden[1:])
    links = words.marks[1:] & ATTACHED > 0
    # pdfium sees a space wherever a ligature or a kerned pair is drawn apart from the rest of its word.
    reach = np.where(words.styles[1:] & words.styles[:-1] & MONOSPACE, IN_TYPEWRITING, TOUCHING)
    for n in (in_line & ((gaps < reach) | _letter_spaced(words, gaps, in_line))).nonzero()[0].tolist():
        overhangs = (
            texts[n][-1] == "f" and (words.styles[n] & ITALIC or gaps[n] > reach[n] / 2) and reach[n] == TOUCHING
        )
        links[n] |= not overhangs and max(texts[n] + texts[n + 1]) < "\u0590"
    for n in [n for n, text in enumerate(texts[:-1]) if text in _SIGNS] if not set(_SIGNS).isdisjoint(texts) else ():
        links[n] |= in_line[n] and _is_a_sign(n, texts, np.where(in_line, gaps, np.inf))
    if not links.any():
        return words
    texts, lengths, marks = (
        list(texts),
        words.lengths.copy(),
        words.marks | np.append(0, links * ATTACHED).astype(np.uint8),
    )
    merges, glyphs = links & (marks[:-1] | ATTACHED == marks[1:]), words.glyphs.copy()
    for n in merges.nonzero()[0][::-1].tolist():
        texts[n], lengths[n] = texts[n] + texts[n + 1], max(advance[n] + lengths[n + 1], lengths[n])
        glyphs[n] = None if glyphs[n] is None or glyphs[n + 1] is None else np.vstack([*glyphs[n : n + 2]])
    words = replace(words, texts=texts, lengths=lengths, marks=marks, glyphs=glyphs)
    return words.take(np.append(True, ~merges).nonzero()[0])


def _is_a_sign(n: int, texts: list[str], gaps: Floats) -> bool:
    """As opposed to a bullet, an operator, or the dash of a range."""
    before, after = gaps[n - 1] if n else np.inf, gaps[n + 1] if n + 1 < len(gaps) else np.inf
    is_alone = after > 1 and not any(map(str.isalpha, texts[n + 1]))
    reach = AFTER_LONE_SIGN if is_alone else AFTER_SIGN
    return re.match(r"[$€£¥(]?\.?\d", texts[n + 1]) is not None and gaps[n] < reach and before > max(2 * gaps[n], 0.2)


def _letter_spaced(words: Words, gaps: Floats, in_line: Flags) -> Flags:
    """Which gaps lie between the letters of a heading that is set wide, as in "C O N T E N T S"."""
    narrow = (words.lengths < 1.7 * words.sizes) & ((words.styles & MATH) == 0)
    links, inside = in_line & narrow[1:] & narrow[:-1] & (gaps < WIDEST_TRACKED_SPACE), np.zeros(len(gaps), bool)
    for run in list(_RUN_OF_LINKS.finditer(links.tobytes())):
        links[slice(*run.span())] = [
            len(a) <= 2 >= len(b) for a, b in pairwise(words.texts[run.start() : run.end() + 1])
        ]
    for run in _RUN_OF_LINKS.finditer(links.tobytes()):
        start, end = run.span()
        pieces, tracking = words.texts[start : end + 1], median(gaps[start:end].tolist())
        text = "".join(pieces)
        is_cased = text.isupper() or (text[0].isupper() and not words.styles[start + 1] & ITALIC and text[1].islower())
        if len(text) < 1.3 * len(pieces) and is_cased and tracking < WIDEST_TRACKING and _is_a_word(text):
            inside[start:end] = gaps[start:end] < tracking + 0.15
    return inside


def _is_a_word(text: str) -> bool:
    """As opposed to the letters of an index or a row of options."""
    letters = list(filter(str.isalpha, text.lower()))
    return 2 * len(letters) > len(text) and letters != sorted(letters) and len(set(letters)) > 3
