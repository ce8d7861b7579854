"""How a word joins the next one in prose: line-end hyphens, and scripts without spaces."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from ..document import Join
from .scripts import UNSPACED

HYPHENS = "-\u00ad\u2010"
_PUNCTUATION = ".,;:!?()[]{}\"'“”‘’„«»*"
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "sowie"})
_COMPOUND_STARTS = frozenset({"self", "well", "cross", "half", "long", "short", "high", "low", "third", "non"})
_ENDING = re.compile(
    r"ings?|ed|ers?|est|less|ful|ages?|ly|(?:[iu][a-z]?at|at[eio]|i[zs][aei]|ic|it[iy]|[ai]b[il]|ment|ness|ous|[st]ion|ally|an[ct]|en[ct]).{0,7}"
)
_PREFIXES = frozenset(
    {"in", "con", "pro", "per", "pre", "for", "with", "be", "out", "over", "under", "there", "where", "how", "can"}
)
_ADDRESS = re.compile(r"://|^www\.")


class Joiner:
    """Decides by how the rest of the document spells."""

    def __init__(self, pages: Iterable[list[str]]) -> None:
        self._pages = list(pages)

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

    def across_lines(self, last: str, first: str) -> Join:
        """The join between a line's last word and the first word of the line that it goes on in."""
        end = last[-1]
        if end in HYPHENS and len(last) > 1:
            return "hyphen" if end == "\u00ad" else self._after_hyphen(last[:-1], first)
        if end in "–—/" and len(last) > 1 and last[-2] != " ":
            return "tight"
        return "tight" if end >= "\u2e80" and is_unspaced(last, first) else "space"

    def _after_hyphen(self, stem: str, first: str) -> Join:
        left, right = stem.lstrip(_PUNCTUATION).lower(), first.rstrip(_PUNCTUATION).lower()
        if not (left[-1:].isalpha() and right[:1].isalpha()) or _ADDRESS.search(stem):
            return "tight"
        spellings = self._spellings
        whole, compound = spellings[left + right], spellings[f"{left}-{right}"]
        if whole or compound:
            return "hyphen" if whole >= compound else "tight"
        if right in _CONJUNCTIONS:
            return "space"  # "pre- and post-war"
        if first[0].isupper() != stem[-1].isupper():
            return "tight"
        left, right = left.rpartition("-")[2], right.partition("-")[0]
        if len(left) < 2 or left in _COMPOUND_STARTS:
            return "tight"
        if _ENDING.fullmatch(right) or left in _PREFIXES or len(right) < 3:
            return "hyphen"
        starts, ends = self._compound_parts
        # The second half has been counted once itself.
        right_is_a_word = spellings[right] > 1 or right in ends
        # English closes few compounds, so there a word and a long remainder are most likely two words.
        right_is_a_word |= len(right) > 6 and len(left) > 3 and spellings["the"] > spellings["der"]
        left_is_a_word = left in starts or (spellings[left] + spellings[left + "s"] > 0 and len(left) > 2)
        return "tight" if left_is_a_word and right_is_a_word else "hyphen"


def is_unspaced(before: str, after: str) -> bool:
    return UNSPACED.match(before[-1]) is not None and UNSPACED.match(after[0]) is not None
