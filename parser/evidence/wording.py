"""What the page model knows of a span's text: the kinds of its first and last words, and its share of each sign."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..text.labels import AFFILIATION, CAPTION
from ..text.markers import BULLETS, ROMAN, TICK_BOXES
from ..text.numbers import FOLIO, NUMBER
from ..text.scripts import UNSPACED
from ..text.vocabulary import words

_YEAR, _CURRENCY = r"\(?(?:19|20)\d\d\W?$", "[$€£¥₹]"
_FIRST = (
    *(f"[{TICK_BOXES}]", f"[{BULLETS}\ufffd]", "[-‒–—o]$", "[*∗†‡§¶]", r"\d{1,3}[.)]$", r"\[\d+\]", _YEAR),
    *(rf"\(?(?:\d\d?|[a-zA-Z]|{ROMAN})\)$", rf"(?:[a-zA-Z]|(?i:{ROMAN}))\.$", r"[A-Z]?\d{0,2}(?:\.\d\d?)+\.?$"),
    *(r"\d\d?$", r"\d+$", r"\d+[-/.]\d+[-/.]\d", r"\d+[^\W\d]", _CURRENCY, r"[-–−+(]?[.\d]", r"[(\[]", "[\"'“‘„«]"),
    *("[=<>≤≥±+×−∑∫√]", "[%)]", "[IVX]+$", r"\W"),
)
_FIRST_WORDS = ("table", "figure", "picture", "note", "division", "section name", "total")
_LAST = (
    *(r".*\.\.$|[.…]$", ".*__", r".*[.!?][\"”’)]?\[?\d[-–,\d]*\]?$(?<!\d\.\d)(?<!\d\.\d\d)", r"\w\.$|.*\.\w\.$"),
    *(
        r".*[.。][\"”’»)\]」]*$",
        r".*[?!？！؟]\W?$",
        ".*[:：]$",
        ".*[,，、،]$",
        ".*[;；]$",
        r".*\w[-\xad]$",
        _YEAR,
        ".*%",
    ),
    *(r"\(\d\d?(?:\.\d+)?\w?\)$", r".*[)\]]$", r"\d{1,3}$", r"\W*\d[\d,]*\.\d\d$", r".*\d$", r".*\W$"),
)
_LAST_WORDS = ("function word",)
_CASES = 5  # small, capitalised, capitals, of a script without cases, of one without spaces
_FIRST_KIND, _LAST_KIND = (re.compile("|".join(f"({kind})" for kind in kinds)) for kinds in (_FIRST, _LAST))
_FIRST_NAMES = {word: n for n, kind in enumerate(_FIRST_WORDS) for word in words(kind)}
_FIRST_KINDS = len(_FIRST) + _CASES + len(_FIRST_WORDS)
_KINDS = _FIRST_KINDS + len(_LAST) + _CASES + len(_LAST_WORDS)
LONGEST_VALUE = 24  # characters


def measure_wording(texts: list[str]) -> NDArray[np.float32]:
    kinds, rows = np.zeros((len(texts), _KINDS), np.float32), np.arange(len(texts))
    kinds[rows, [_first_kind(text.partition(" ")[0][:LONGEST_VALUE]) for text in texts]] = 1
    kinds[rows, [_last_kind(text.rpartition(" ")[2][-LONGEST_VALUE:]) for text in texts]] = 1
    measures = np.array([_measure(text) for text in texts], np.float32)
    measures[:, :4] = np.log1p(measures[:, :4]) / 2
    return np.concatenate([kinds, measures], axis=1)


def _case(word: str) -> int:
    if word[:1].isupper():
        return 2 if word.isupper() else 1
    return 0 if word[:1].islower() else 4 if UNSPACED.match(word) else 3


@lru_cache(maxsize=8192)
def _first_kind(word: str) -> int:
    if word[:1].isupper() and (name := _FIRST_NAMES.get(word.rstrip(".:").lower())) is not None:
        return len(_FIRST) + _CASES + name
    kind = _FIRST_KIND.match(word)
    return kind.lastindex - 1 if kind and kind.lastindex else len(_FIRST) + _case(word)


@lru_cache(maxsize=8192)
def _last_kind(word: str) -> int:
    if word in words("function word"):
        return _KINDS - 1
    kind = None if word.isalpha() else _LAST_KIND.match(word)
    return _FIRST_KINDS + (
        kind.lastindex - 1
        if kind and kind.lastindex
        else len(_LAST) + _case(word[-1:] if word[-1:] > "\u2e80" else word)
    )


def _measure(text: str) -> tuple[float, ...]:
    digits = capitals = small = letters = commas = stops = place = 0
    count, capitalised, lowered, numbers, is_second_small = 1, 0, 0, 0, False
    for n in range(len(text)):
        sign = text[n]
        if sign.isdigit():
            digits, numbers = digits + 1, numbers + (place == 0)
        elif sign.isalnum():
            letters += 1
            if sign.isupper():
                capitals, capitalised = capitals + 1, capitalised + (place == 0)
            elif sign.islower():
                small, lowered = small + 1, lowered + (place == 0)
                is_second_small = is_second_small or (count == 2 and place == 0)
        commas, stops = commas + (sign == ","), stops + (sign == " " and n > 0 and text[n - 1] == ".")
        count, place = count + (sign == " "), 0 if sign == " " else place + 1
    length, is_short, caption = len(text), len(text) <= LONGEST_VALUE, CAPTION.match(text)
    return (
        *(length, count, commas, stops, digits / length, letters / length, capitals / max(capitals + small, 1)),
        *(capitalised / count, lowered / count, numbers / count, is_second_small),
        caption is not None,
        caption is not None and bool(caption["stop"]),
        is_short and NUMBER.fullmatch(text) is not None,
        is_short and FOLIO.fullmatch(text) is not None,
        ": " in text,
        "=" in text,
        "..." in text or ". . ." in text or "…" in text,
        "__" in text,
        " | " in text or "©" in text,
        "@" in text or "www." in text or "://" in text,
        3 * capitalised > count > 1 and AFFILIATION.search(text) is not None,
    )
