"""Facts about writing systems."""

import re
from itertools import filterfalse

RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
#: Scripts that put no space between words, with their punctuation.
UNSPACED = re.compile("[\u2e80-\u2fdf\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003134f]")
#: Stands for a glyph that has no character, or only a private one.
MEANINGLESS = re.compile("[\ufffd\ue000-\uf8ff]")
#: Stands for U+FFFD where that is the very sign that the page prints, until the unknown glyphs are counted.
PRINTED_REPLACEMENT = "\ufffc"


def non_ascii(words: list[str]) -> str:
    """The few words of most pages in which another script is worth looking for."""
    return "".join(filterfalse(str.isascii, words))


def is_unspaced(before: str, after: str) -> bool:
    return UNSPACED.match(before[-1]) is not None and UNSPACED.match(after[0]) is not None


def count_words(text: str) -> int:
    """In a script without spaces, a word has about two characters."""
    return text.count(" ") + 1 + (0 if text.isascii() else len(UNSPACED.findall(text)) // 2)
