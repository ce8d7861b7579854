"""Fonts that put signs at the codes of letters. symbol_fonts.json has the sign for each code from 0x21 to 0xFF."""

import json
import re
from functools import cache
from importlib.resources import files

#: Where Windows puts a symbol font's codes, in the private-use area.
PRIVATE = 0xF000
#: The bullets and boxes of office programs, which are known even when the font has lost its name.
_USUAL = {"symbol": b"\xb7", "wingdings": b"\x6c\x6e\x6f\x71\x76\x78\xa7\xa8\xd8\xfb\xfc\xfd\xfe"}
_NAME = re.compile(
    r"^(?:standard)?(symbol)(?:mt|ps|s|l|std|itc|regular|bold|italic|medium|identityh|\d)*$|(w(?:ing|eb)dings[23]?|dingbats)"
)


def symbol_font(name: str) -> str:
    """Which of these fonts it is, or nothing."""
    found = _NAME.search(re.sub(r"[\W_]", "", name).lower().replace("monotypesorts", "dingbats"))
    return found[1] or found[2] if found else ""


def as_signs(text: str, font: str) -> str:
    return text.translate(_signs(font)) if font or len(text) == 1 else text


@cache
def _signs(font: str) -> dict[int, str]:
    if not font:
        return {PRIVATE + code: _signs(name)[PRIVATE + code] for name, codes in _USUAL.items() for code in codes}
    signs = dict(enumerate(json.loads((files(__package__) / "symbol_fonts.json").read_bytes()).get(font, ""), 0x21))
    # A character that the font has is already its sign. Any other is a code that was taken for a character.
    mistaken = {
        code: sign for code, sign in signs.items() if chr(code) not in signs.values() and chr(code) not in "-*µ~"
    }
    return (mistaken if font == "symbol" else signs) | {PRIVATE + code: sign for code, sign in signs.items()}
