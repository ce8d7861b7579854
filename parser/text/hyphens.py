"""How a word joins the next one in prose: line-end hyphens, and scripts without spaces."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, pairwise

from ..document import Join
from .labels import WEB_ADDRESS
from .scripts import RIGHT_TO_LEFT, is_unspaced
from .vocabulary import any_of, words

HYPHENS = "-\u00ad\u2010"
_PUNCTUATION = ".,;:!?()[]{}\"'“”‘’„«»*"
_THAI = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{2}"
)  # and its neighbours: a space parts phrases, not words
_ENDING = re.compile(rf"{any_of('ending')}|(?:[iu][a-z]at|{any_of('ending start')}).{{0,7}}")


class Joiner:
    """Decides by how the rest of the document spells."""

    def __init__(self, pages: Iterable[list[str]]) -> None:
        """`pages` is read once, and only if a word is broken."""
        self._pages = pages

    @cached_property
    def _spellings(self) -> Counter[str]:
        spellings: Counter[str] = Counter()
        for text, count in Counter(chain.from_iterable(self._pages)).items():
            spellings[text.strip(_PUNCTUATION).lower()] += count
        return spellings

    @cached_property
    def _compound_parts(self) -> tuple[set[str], set[str]]:
        compounds = [word.split("-") for word in self._spellings if "-" in word[1:-1]]
        return {part for parts in compounds for part in parts[:-1]}, {part for parts in compounds for part in parts[1:]}

    @cached_property
    def _has_open_compounds(self) -> bool:
        kinds = "article of open compounds", "article of closed compounds"
        opened, closed = (sum(self._spellings[word] for word in words(kind)) for kind in kinds)
        return opened > closed

    def across_lines(self, last: str, first: str) -> Join:
        """The join between a line's last word and the first word of the line that it goes on in."""
        end = last[-1]
        if end in HYPHENS and len(last) > 1:
            return "hyphen" if end == "\u00ad" else self._after_hyphen(last[:-1], first)
        if end in "–—/" and len(last) > 1 and last[-2] != " ":
            return "tight"
        return "tight" if end >= "\u0e00" and (is_unspaced(last, first) or _THAI.fullmatch(end + first[0])) else "space"

    def _after_hyphen(self, stem: str, first: str) -> Join:
        left, right = stem.lstrip(_PUNCTUATION).lower(), first.rstrip(_PUNCTUATION).lower()
        if not (left[-1:].isalpha() and right[:1].isalpha()) or WEB_ADDRESS.search(stem):
            return "tight"
        spellings = self._spellings
        whole, compound = spellings[left + right], spellings[f"{left}-{right}"]
        if whole or compound:
            return "hyphen" if whole >= compound else "tight"
        if right in words("conjunction"):
            return "space"  # "pre- and post-war"
        if first[0].isupper() != stem[-1].isupper():
            return "tight"
        left, right = left.rpartition("-")[2], right.partition("-")[0]
        if len(left) < 2 or left in words("compound start"):
            return "tight"
        if _ENDING.fullmatch(right) or left in words("prefix") or len(right) < 3:
            return "hyphen"
        starts, ends = self._compound_parts
        # The second half has been counted once itself.
        right_is_a_word = spellings[right] > 1 or right in ends
        # English closes few compounds, so there a word and a long remainder are most likely two words.
        right_is_a_word |= len(right) > 6 and len(left) > 3 and self._has_open_compounds
        left_is_a_word = left in starts or (spellings[left] + spellings[left + "s"] > 0 and len(left) > 2)
        return "tight" if left_is_a_word and right_is_a_word else "hyphen"


def joins_within_line(texts: list[str]) -> list[Join]:
    """pdfium puts a space wherever the direction changes, as it does between a right-to-left word and its comma."""
    tight = [is_unspaced(a, b) or (b in ".,:!؟،؛" and RIGHT_TO_LEFT.match(a[-1])) for a, b in pairwise(texts)]
    return ["tight" if flag else "space" for flag in [*tight, False]]
