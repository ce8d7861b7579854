"""Scripts whose glyphs are not drawn one after another in the order of their characters."""

import re

#: The scripts of India and South-East Asia.
SHAPED = re.compile("[\u0900-\u109f\u1780-\u17ff]")

_CONSONANT = (
    "[" + "".join(f"{chr(block + 0x15)}-{chr(block + 0x39)}" for block in range(0x900, 0xD80, 0x80)) + "\u1780-\u17a2]"
)
_NUKTA, _VIRAMA = "[\u093c\u09bc\u0a3c\u0abc\u0b3c]?", "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d\u17d2]"
#: Vowel signs that are written left of the consonants that they follow.
_PRE_BASE = "[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48\u17c1-\u17c3]"
_AS_DRAWN = re.compile(f"({_PRE_BASE})((?:{_CONSONANT}{_NUKTA}{_VIRAMA})*{_CONSONANT}{_NUKTA})")
_TONE = "[\u0e48-\u0e4b]"


def in_spelling_order(words: list[str]) -> list[str]:
    """No word starts with a vowel sign, so one that does shows that all are given as they are drawn."""
    if any(_AS_DRAWN.match(word) for word in words):
        words = [_AS_DRAWN.sub(r"\2\1", word) for word in words]
    # Thai: a tone mark follows its vowel, and the vowel AM is drawn in two parts.
    words = [re.sub(f"({_TONE})([\u0e31\u0e34-\u0e3a])", r"\2\1", word) for word in words]
    return [re.sub(f"\u0e4d({_TONE}?)[\u0e32\u0e33]", "\\1\u0e33", word) for word in words]
