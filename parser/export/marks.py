"""Formulas, superscripts, subscripts and struck words in plain text."""

import re
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from ..document import Word, WordMark, join_words
from ..text.vocabulary import words as vocabulary

_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_ENDS_IN_NUMBER = re.compile(r"\d[.,]?$")


def with_whole_formulas(words: Sequence[Word]) -> list[Word]:
    """The first word of each formula stands for the others. Those that were cut off from it stand for themselves."""
    whole: list[Word] = []
    for word in words:
        if word.latex == "" and whole and whole[-1].latex:
            whole[-1] = replace(whole[-1], join=word.join)
        else:
            whole.append(replace(word, text=f"${word.latex}$") if word.latex else word)
    return whole


def write_marked(words: Sequence[Word]) -> str:
    words = [replace(word, latex=None) if word.latex else word for word in with_whole_formulas(words)]
    written, plain, last = "", "", tuple[WordMark, ...]()
    for marks, group in groupby(words, attrgetter("marks")):
        run = list(group)
        text, gap = join_words([replace(word, marks=()) for word in run]), " " * (run[-1].join == "space")
        if set(last) - {"struck"} and plain[-1] != " " and text[:1].isdigit() and not marks:
            written += " "  # or it would read as part of the mark
        written, plain, last = written + _plain(text, marks, plain) + gap, text + gap, marks
    return written.rstrip(" ")


def _plain(text: str, marks: tuple[WordMark, ...], before: str) -> str:
    """After a number it is a caret: raised digits become plain ones again wherever text is normalised."""
    if set(marks) - {"struck"}:
        follows_number = _ENDS_IN_NUMBER.search(before)
        if "subscript" in marks:
            text = f"_{text}" if follows_number else text
        elif follows_number and text not in vocabulary("ordinal"):
            text = f"^{text}"
        elif re.fullmatch(r"[-+−–()\d, ]+", text):
            text = text.translate(_RAISED)
    return f"~~{text}~~" if "struck" in marks else text
