"""Accents that are drawn as characters of their own, as TeX does, put back on their letters."""

import re
import unicodedata

from . import calls as pdfium

#: Stands in for an accent that has moved, so that character indices stay as they are.
MOVED = "\u034f"
SEARCHED = 120  # characters before an accent: some producers draw a line's accents after the line

_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
_COMBINING = dict(zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", _MARKS, strict=True))
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")


def place_accents(text_page: int, text: str) -> str:
    places = [match.start() for match in _ACCENT.finditer(text)]
    if not places or len(places) > 200:  # so many are a code listing or a garbled font
        return text
    characters = list(text)
    for place in places:
        nearby = [n for n in range(max(place - SEARCHED, 0), min(place + 3, len(text))) if text[n].isalpha()]
        cells = pdfium.char_cells(text_page, [place, *nearby])
        x, y = (cells[0, 0] + cells[0, 2]) / 2, (cells[0, 1] + cells[0, 3]) / 2
        left, top, right, bottom = cells[1:].T
        under = (left < x) & (x < right) & (bottom < y) & (y < top + 0.2 * (top - bottom))
        for host in [nearby[n] for n in under.nonzero()[0] if nearby[n] != place][:1]:
            letter = unicodedata.normalize("NFC", characters[host].replace("ı", "i") + _COMBINING[text[place]])
            if len(letter) == 1:
                characters[host], characters[place] = letter, MOVED if abs(host - place) == 1 else " "
    return "".join(characters)
