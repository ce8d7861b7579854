"""Finding a label's value among a document's words."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from rapidfuzz import fuzz

from .values import PERCENTAGE, Kind, Readings, agree, find_values, interpret, same_value

#: Similarity, of 100, from which a passage counts as a misread value.
MIN_SIMILARITY = 80
#: A shorter value with one character changed is another value.
MIN_FUZZY_LENGTH = 5

_AS_DIGITS = str.maketrans("OoIlSB|", "0011581")
_MISREAD_NUMBER = re.compile(r"(?<![^\W\d])(?=[OoIlSB|.,/-]*\d)[\dOoIlSB|][\dOoIlSB|.,/-]*(?![^\W\d])")


class Locator:
    """Searches one document. A place is a range of word positions."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._spaced = Joined(words, " ")
        self._folded = Joined([_fold(word) for word in words], "")
        # A value may also start or end at punctuation within a word, as in "No:A-17".
        parts = (_fold(part) for word in words for part in re.split(r"[:#/()=]|(?<=[^\W\d])[.,'’]", word))
        self._boundaries = {0, *accumulate(map(len, parts))}

    def find(self, value: str) -> list[range]:
        """Every place that spells the value; failing that, the place that looks most like a misreading of it."""
        kind, readings = interpret(value)
        if kind == "text":
            return self._percentages(value) or self.verbatim(value) or self._misread(value)
        days = list(readings.values()) if kind == "date" else []
        return (
            self._by_meaning(self._spaced.text, kind, readings)
            or self._by_meaning(
                _MISREAD_NUMBER.sub(lambda m: m[0].translate(_AS_DIGITS), self._spaced.text), kind, readings
            )
            # A spreadsheet rewrites a date in its user's convention, which need not be the document's.
            or next(filter(None, (self._by_meaning(self._spaced.text, kind, {"": day}) for day in days)), [])
            # Without its point, 9.00 would be found in 900.
            or ([] if kind == "amount" and not value.isdecimal() else self.verbatim(value))
        )

    def _by_meaning(self, text: str, kind: Kind, readings: Readings) -> list[range]:
        return [self._spaced.words(*v.span) for v in find_values(text, kind) if agree(readings, v.readings)]

    def _percentages(self, value: str) -> list[range]:
        rates = PERCENTAGE.finditer(self._spaced.text) if PERCENTAGE.fullmatch(value) else ()
        return [self._spaced.words(*rate.span()) for rate in rates if same_value(rate[0], value)]

    def verbatim(self, value: str) -> list[range]:
        """The places with its letters and digits."""
        if not (folded := _fold(value)):
            return [range(i, i + 1) for i, word in enumerate(self._words) if word == value.strip()]
        spans = (match.span() for match in re.finditer(re.escape(folded), self._folded.text))
        return [self._widened(self._folded.words(*span), value) for span in spans if self._boundaries.issuperset(span)]

    def _misread(self, value: str) -> list[range]:
        folded = _fold(value)
        if len(folded) < MIN_FUZZY_LENGTH:
            return []
        match = fuzz.partial_ratio_alignment(folded, self._folded.text, score_cutoff=MIN_SIMILARITY - 10)
        if match is None:
            return []
        # The alignment has the value's own length, so a lost or added character shifts its ends.
        near = self._folded.words(match.dest_start, match.dest_end)
        places = [
            range(start, stop)
            for start in range(max(near.start - 2, 0), near.start + 3)
            for stop in range(near.stop - 2, min(near.stop + 2, len(self._words)) + 1)
            if start < stop
        ]

        def similarity(place: range) -> tuple[float, int]:
            return fuzz.ratio(folded, self._folded.between(place)), -len(place)

        best = max(places, key=similarity)
        return [self._widened(best, value)] if similarity(best)[0] >= MIN_SIMILARITY else []

    def _widened(self, place: range, value: str) -> range:
        """Takes in a word of punctuation alone at either end, if the value has it."""
        start, stop = place.start, place.stop
        if start > 0 and not _fold(word := self._words[start - 1]) and value.startswith(word):
            start -= 1
        if stop < len(self._words) and not _fold(word := self._words[stop]) and value.endswith(word):
            stop += 1
        return range(start, stop)


class Joined:
    """Words as one string, with the way back from characters to words."""

    def __init__(self, words: Iterable[str], separator: str) -> None:
        pieces = [word + separator for word in words]
        self.text = "".join(pieces)
        self._starts = [0, *accumulate(map(len, pieces))]

    def words(self, start: int, stop: int) -> range:
        return range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, stop))

    def between(self, place: range) -> str:
        return self.text[self._starts[place.start] : self._starts[place.stop]]


def _fold(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum())
