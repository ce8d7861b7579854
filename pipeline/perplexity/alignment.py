"""Finds a document's words in another tool's text of it, which has no pages and may differ in any way but spelling.

Both sides become one string of letters and digits, so that spacing, hyphenation and markup do not count. Long runs
are matched first, so that each "the" is the one of its own sentence.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from ernie_layout.parser import Page, Word
from ernie_layout.parser.text.scripts import UNSPACED

#: Lengths of the phrases, in letters, that are looked for through the whole text, in turn.
SEEDS = (64, 32, 16)
#: Of a word's many twins on a page, only so many near the last match are tried.
MAX_TWINS = 40


class Kept(NamedTuple):
    """What a text has of one page."""

    #: In the text's order.
    words: Sequence[Word] = ()
    #: How many of the text's words thereabouts are on no page.
    added: int = 0


def align(pages: Sequence[Page], text: str) -> list[Kept]:
    """For each page. A word without a letter or a digit is in none, as it cannot be told from markup."""
    placed = [(place, word) for place, page in enumerate(pages) for word in page.words if spelling(word.text)]
    places, words = [place for place, _ in placed], [word for _, word in placed]
    matching = _Matching([word.text for word in words], places, text)
    matching.match(strictly=True)
    matching.match(strictly=False)

    kept: list[list[Word]] = [[] for _ in pages]
    added, place = [0] * len(pages), 0
    for position in sorted({*matching.word_at, *matching.free_starts()}):
        if (n := matching.word_at.get(position)) is None:
            added[place] += 1
        else:
            place = places[n]
            kept[place].append(words[n])
    return list(map(Kept, kept, added))


def spelling(text: str) -> str:
    """Its letters and digits, without case, accents or ligatures."""
    return "".join(_tokens(text))


def _tokens(text: str) -> list[str]:
    return "".join(map(_plain, text)).split()


@cache
def _plain(character: str) -> str:
    """A character's part in a spelling, with a space wherever a word may end."""
    if unicodedata.category(character) in ("Mn", "Mc"):
        return ""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold()))
    return f" {letters} " if not letters or UNSPACED.match(character) else letters


class _Matching:
    """Words are numbered through the document. A position is an offset in the text's letters."""

    def __init__(self, words: list[str], pages: list[int], text: str) -> None:
        spellings, tokens, written = list(map(spelling, words)), _tokens(text), text.split()
        offsets = accumulate((len(spelling(own)) for own in written), initial=0)
        self._words, self._written, self._strictly = words, dict(zip(offsets, written, strict=False)), False
        self._spellings, self._pages, self._text = spellings, pages, "".join(tokens)
        self._letters, self._offsets = "".join(spellings), [0, *accumulate(map(len, spellings))]
        self._starts = [0, *accumulate(map(len, tokens))]
        self._breaks = set(self._starts)
        self._is_matched, self._is_taken = bytearray(len(spellings)), bytearray(len(self._text))
        #: The matched words, by the position of their first letter.
        self.word_at: dict[int, int] = {}

    def free_starts(self) -> list[int]:
        return [position for position in self._starts[:-1] if not self._is_taken[position]]

    def match(self, *, strictly: bool) -> None:
        """A strict run starts and ends with a word as it is printed, so "the" does not take the place of "The"."""
        self._strictly = strictly
        for length in SEEDS:
            self._match_phrases(length)
        self._match_unique_words()
        self._match_the_rest()

    def _match_phrases(self, length: int) -> None:
        """A phrase that both sides have equally often is paired off in order."""
        ours, theirs = defaultdict(list), defaultdict(list)
        for word in self._free_words():
            ours[self._letters[self._offsets[word] : self._offsets[word] + length]].append(word)
        for position in self.free_starts():
            theirs[self._text[position : position + length]].append(position)
        for phrase in sorted(ours, key=lambda phrase: len(ours[phrase])):
            if len(ours[phrase]) == len(theirs[phrase]):
                for word, position in zip(ours[phrase], theirs[phrase], strict=True):
                    self._take(self._run(word, position))

    def _match_unique_words(self) -> None:
        """These pin down a page that has no long run, such as a table that is read by columns."""
        twins, theirs = self._free_twins(), defaultdict(list)
        for position, letters in self._free_spellings(twins):
            theirs[letters].append(position)
        for letters, positions in theirs.items():
            if len(positions) == len(twins[letters]) == 1:
                self._take(self._run(twins[letters][0], positions[0]))

    def _match_the_rest(self) -> None:
        """A short piece can be only from the pages of the matches on either side of it, or from one between them."""
        if not self._spellings:
            return
        twins, found = self._free_twins(), defaultdict(list)
        for position, letters in self._free_spellings(twins):
            found[position].append(twins[letters])
        pins = sorted(self.word_at)
        pinned = [0, *(self.word_at[position] for position in pins), len(self._spellings) - 1]
        last_position, last_word = -1, 0
        for position, lists in found.items():
            if self._is_taken[position]:
                continue
            side = bisect_left(pins, position)
            near = pinned[side] if side and pins[side - 1] > last_position else last_word
            runs = [self._run(w, position) for own in lists for w in self._nearby(own, near, pinned[side : side + 2])]
            if best := max(filter(None, runs), key=lambda run: self._merit(run, near), default=None):
                self._take(best)
                last_position, last_word = max(best.items())
                for word in best.values():
                    twins[self._spellings[word]].remove(word)

    def _nearby(self, twins: list[int], near: int, ends: list[int]) -> list[int]:
        low, high = sorted(self._pages[word] for word in ends)
        first = bisect_left(twins, low, key=self._pages.__getitem__)
        stop = bisect_right(twins, high, key=self._pages.__getitem__)
        middle = bisect_left(twins, near, first, stop)
        return twins[max(first, middle - MAX_TWINS // 2) : min(stop, middle + MAX_TWINS // 2)]

    def _merit(self, run: dict[int, int], near: int) -> tuple[int, int, int]:
        first = min(run.values())
        letters = self._offsets[first + len(run)] - self._offsets[first]
        return letters, -abs(self._pages[first] - self._pages[near]), -abs(first - near)

    def _run(self, word: int, position: int) -> dict[int, int]:
        """The free words around this one that stand here in the same order, by position. It cuts no token."""
        if not self._fits(word, position) or (self._strictly and self._written.get(position) != self._words[word]):
            return {}
        shift = position - self._offsets[word]
        first, stop = word, word + 1
        while first > 0 and self._fits(first - 1, self._offsets[first - 1] + shift):
            first -= 1
        while stop < len(self._spellings) and self._fits(stop, self._offsets[stop] + shift):
            stop += 1
        if self._strictly:
            same = [n for n in range(first, stop) if self._written.get(self._offsets[n] + shift) == self._words[n]]
            edges = [same[0], same[-1] + 1]
        else:
            edges = [n for n in range(first, stop + 1) if self._offsets[n] + shift in self._breaks]
        return {self._offsets[n] + shift: n for n in range(edges[0], edges[-1])} if edges else {}

    def _fits(self, word: int, position: int) -> bool:
        letters = self._spellings[word]
        is_there = position >= 0 and not self._is_matched[word] and self._text.startswith(letters, position)
        return is_there and not any(self._is_taken[position : position + len(letters)])

    def _take(self, run: dict[int, int]) -> None:
        self.word_at |= run
        for position, word in run.items():
            length = len(self._spellings[word])
            self._is_matched[word], self._is_taken[position : position + length] = True, b"\1" * length

    def _free_words(self) -> list[int]:
        return [word for word, is_matched in enumerate(self._is_matched) if not is_matched]

    def _free_twins(self) -> dict[str, list[int]]:
        """The free words by their spelling."""
        twins: dict[str, list[int]] = {}
        for word in self._free_words():
            twins.setdefault(self._spellings[word], []).append(word)
        return twins

    def _free_spellings(self, twins: dict[str, list[int]]) -> Iterator[tuple[int, str]]:
        """Each free position at which one of these words may start, and that word's spelling."""
        lengths, printed = sorted(set(map(len, twins))), {self._words[word] for word in self._free_words()}
        for position in self.free_starts():
            if self._strictly:
                if (written := self._written.get(position, "")) in printed:
                    yield position, spelling(written)
                continue
            for length in lengths:
                if len(letters := self._text[position : position + length]) == length and letters in twins:
                    yield position, letters
