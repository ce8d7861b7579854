"""The answers that one window offers, from the model's start and end scores."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor

from ernie_layout.parser.geometry.boxes import y_overlap

from ..locate import Joined
from ..spec import Field
from ..text import Text
from ..values import WORDED, Kind, find_values, trim, without_full_stop
from ..windows import PageWindow

MAX_ANSWER_WORDS = 50
#: The likeliest runs of words that are kept.
RUNS = 20
#: Where a field has several values, a word starts another one from this share of the best start's probability.
FURTHER_START = 0.1
_BRACKETS = {"(": ")", "[": "]", "“": "”", '"': '"'}


class Candidate(NamedTuple):
    quote: str
    #: Positions in the Text.
    words: range
    #: Its probability over that of "no answer in this window". Unlike probabilities, odds compare across windows.
    odds: float


def candidates(page_window: PageWindow, start: Tensor, end: Tensor, text: Text, field: Field) -> list[Candidate]:
    """`start` and `end` have a score for each token."""
    if not (words := page_window.held):
        return []
    word_ids = page_window.window.word_ids
    on_page, lowest = word_ids >= 0, words.start - page_window.words.start
    starts, ends = (
        torch.bincount(word_ids[on_page] - lowest, (scores[: len(word_ids)][on_page] - scores[0]).double().exp())
        for scores in (start, end)
    )
    odds = torch.outer(starts, ends).triu().tril(MAX_ANSWER_WORDS - 1)
    if field.kind not in WORDED:
        return list(_values(odds, words, text, field.kind))
    # A model that is torn between two values would also join the start of one to the end of the other.
    cuts = _further_starts(starts, ends) if field.many else []
    return [
        candidate._replace(quote=quote)
        for first, stop in pairwise([0, *cuts, len(words)])
        for candidate in _runs(odds[first:stop, first:stop], words[first:stop], text)
        if (quote := candidate.quote if field.kind == "text" else trim(candidate.quote, field.kind))
    ]


def _runs(odds: Tensor, words: range, text: Text) -> Iterator[Candidate]:
    best = odds.flatten().topk(min(RUNS, odds.numel()))
    for value, cell in zip(best.values.tolist(), best.indices.tolist(), strict=True):
        first, last = divmod(cell, len(words))
        if value and (quote := tidy(text, words[first : last + 1])):
            yield Candidate(quote, words[first : last + 1], value)


def _values(odds: Tensor, words: range, text: Text, kind: Kind) -> Iterator[Candidate]:
    """Each run of words gives its odds to the values that it touches: "Total 9.00 EUR" counts for 9.00."""
    joined = Joined([text.words[position].text for position in words], " ")
    found = [(value.spelling, joined.words(*value.span)) for value in find_values(joined.text, kind)]
    touched = torch.zeros_like(odds)
    for _, place in found:
        touched[: place.stop, place.start :] += 1
    shares = odds / touched.clamp(min=1)
    for spelling, place in found:
        yield Candidate(spelling, words[place.start : place.stop], float(shares[: place.stop, place.start :].sum()))


def _further_starts(starts: Tensor, ends: Tensor) -> list[int]:
    """The likely starts that follow a likely end of what started before them."""
    cuts, started, ended = [], False, False
    likely = [(scores >= FURTHER_START * scores.max()).tolist() for scores in (starts, ends)]
    for word, (starts_here, ends_here) in enumerate(zip(*likely, strict=True)):
        if starts_here and ended:
            cuts.append(word)
            ended = False
        started |= starts_here
        ended |= started and ends_here
    return cuts


def tidy(text: Text, words: range) -> str | None:
    """Without the punctuation that belongs to the sentence around the answer."""
    quote = trim(text.quote(words), "text") or ""
    if _runs_on(text, words.start):
        quote = without_full_stop(quote)
    for opening, closing in _BRACKETS.items():
        if quote.startswith(opening) and closing not in quote[1:-1]:
            quote = quote[1:].removesuffix(closing)
        elif opening not in quote[:-1]:
            quote = quote.removesuffix(closing)
    return quote.strip(" ,;:") or None


def _runs_on(text: Text, position: int) -> bool:
    """Whether the word is within a line or a sentence, unlike an address that has its lines to itself."""
    before, word = text.words[position - 1], text.words[position]
    return position > 0 and (before.text.islower() or y_overlap(before.box, word.box) > (word.box.y1 - word.box.y0) / 2)
