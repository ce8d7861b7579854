"""Where sentences end, and where they go on."""

import re
from functools import lru_cache

from .markers import ENUMERATOR
from .vocabulary import any_of

_END = re.compile(r"[.!?:。！？：؟][\"'”’»«)\]」]*(?: ?\[?\d{1,3}(?:[,–-] ?\d{1,3})*\]?(?<!\.\d)(?<!\.\d\d))?$")
_ABBREVIATION = re.compile(rf"\b(?:(?=[a-z]){any_of('abbreviation')}|{any_of('title', capitalised=True)})\.$")
_TAIL = 16  # characters that hold a full stop and the citations after it
_UNSPACED_WORD = re.compile("[\u3001\u3041-\u30fa\u30fc\u3400-\u9fff\uff0c]")  # or a comma
LONG_UNSPACED = 16  # characters
LONG_LINE = 4  # spaces


def ends_sentence(text: str) -> bool:
    tail = text[-_TAIL:]
    return not tail[-1].isalpha() and _END.search(tail) is not None and not _ABBREVIATION.search(tail)


def runs_on(before: str, after: str) -> bool:
    """Whether the words alone show that a sentence goes on from one text into the other."""
    if after[0].islower():
        return not ends_sentence(before) and not ENUMERATOR.match(after) and not after.startswith("o ")
    return (before[-1] == "-" and before[-2:-1].isalpha()) or (
        _UNSPACED_WORD.match(after) is not None and breaks_off(before)
    )


def breaks_off(text: str) -> bool:
    """A long line of a script without spaces or capitals that ends in mid-sentence."""
    return len(text) >= LONG_UNSPACED and text[-1] > "\u3000" and _UNSPACED_WORD.match(text[-1]) is not None


def leads_on(text: str) -> bool:
    """A long line that stops at a word with no capital has hardly ended its sentence."""
    last = text.rpartition(" ")[2].lstrip("(")
    return last.isalpha() and last == last.lower() and text.count(" ") >= LONG_LINE


@lru_cache(maxsize=512)
def letters_of(text: str) -> str:
    """For comparing two titles, whatever their numbers, spacing and case."""
    return "".join(filter(str.isalpha, text)).casefold()
