"""Which raised mark leads to which footnote."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from ...document import FURNITURE, TableStyle, Word
from ..items import Item
from .inline import References, escape
from .tables import needs_html

_MARK = re.compile(r"\d{1,3}|[a-z]|[*∗†‡§¶]{1,3}")
_OPENING = re.compile(r"(\d{1,3}|[*∗†‡§¶]{1,3})[.)]?|\((\d{1,3})\)")
#: What a power is raised over: a small number, or a variable or a unit.
_SMALL_NUMBER, _SYMBOL = re.compile(r"(?<![\d.,])\d\d?$"), re.compile(r"(?<![^\W\d])[^\W\d]{1,2}$")


class Notes(NamedTuple):
    references: References
    #: By the first word of a footnote that some mark leads to: its label, and its words after its own mark.
    definitions: dict[Word, tuple[str, Sequence[Word]]]


NO_NOTES = Notes({}, {})


class _Mark(NamedTuple):
    #: That of its item.
    place: int
    word: Word
    may_be_power: bool


def one_note_each(found: list[Item]) -> list[Item]:
    """Footnotes with no space between them come as one block."""
    return [own for item in found for own in (_split(item) if item.role == "footnote" else [item])]


def tie_notes(found: list[Item], tables: TableStyle, by_page: bool) -> Notes:
    """A footnote takes the first like mark on its page, or else on the page before, and those beside that one."""
    notes = {n: own for n, item in enumerate(found) if item.role == "footnote" and (own := _opening(item.words))}
    if not notes:
        return NO_NOTES
    marks = _marks(found, tables)
    tied: dict[tuple[Word, str], int] = {}
    for place, (sign, _) in notes.items():
        page = found[place].page
        free = marks.get((page, sign)) or ([] if by_page else marks.get((page - 1, sign), []))
        likely = [mark for mark in free if not mark.may_be_power] or (free if len(free) == 1 else [])
        for mark in [mark for mark in likely if mark.place == likely[0].place]:
            tied[mark.word, sign] = place
            free.remove(mark)
    # In "1,2" either each number leads to a note, or all stay as they are.
    leads = {w: [tied[w, s] for s in _signs(w)] for w, _ in tied if all((w, s) in tied for s in _signs(w))}
    labels, counts = {}, Counter[str]()
    for place in sorted({place for places in leads.values() for place in places}):
        counts[sign := notes[place][0]] += 1
        labels[place] = escape(sign) + f"-{counts[sign]}" * (counts[sign] > 1)
    return Notes(
        {word: tuple(labels[place] for place in places) for word, places in leads.items()},
        {found[place].words[0]: (label, notes[place][1]) for place, label in labels.items()},
    )


def _marks(found: list[Item], tables: TableStyle) -> dict[tuple[int, str], list[_Mark]]:
    """By page and sign. A renderer drops a footnote whose only mark is where it sees no Markdown."""
    marks: dict[tuple[int, str], list[_Mark]] = {}
    for place, item in enumerate(found):
        if item.role in ("footnote", "code", "formula") or item.role in FURNITURE:
            continue
        if item.table and needs_html(item.table, tables):
            continue
        for before, word in pairwise(item.words):
            for sign in _signs(word) if word.marks == ("superscript",) else ():
                marks.setdefault((word.page, sign), []).append(_Mark(place, word, _may_be_power(before.text, sign)))
    return marks


def _may_be_power(base: str, sign: str) -> bool:
    if not sign.isalnum():
        return False
    return bool(_SMALL_NUMBER.search(base) or ((sign in ("2", "3") or sign.isalpha()) and _SYMBOL.search(base)))


def _signs(word: Word) -> list[str]:
    return list(dict.fromkeys(word.text.strip(",").split(",")))


def _opening(words: Sequence[Word]) -> tuple[str, Sequence[Word]] | None:
    """A footnote's own mark, and the words after it."""
    texts = [word.text for word in words[:3]]
    if len(words) > 3 and texts[::2] == ["(", ")"] and _MARK.fullmatch(texts[1]):
        return texts[1], words[3:]
    if len(words) > 1 and "superscript" in words[0].marks and _MARK.fullmatch(texts[0]):
        return texts[0], words[1:]
    if len(words) > 1 and words[0].join == "space" and (match := _OPENING.fullmatch(texts[0])):
        return match[1] or match[2], words[1:]
    return None


def _split(item: Item) -> Iterator[Item]:
    """At each line that opens with a raised mark, or with the next number."""
    note: list[Word] = []
    for _, own in groupby(item.words, attrgetter("line")):
        line = list(own)
        if note and (opening := _opening(line)):
            is_raised = any("superscript" in word.marks for word in line[: len(line) - len(opening[1])])
            sign, last = opening[0], (_opening(note) or " ")[0]
            if is_raised or (sign.isdigit() and last.isdigit() and int(sign) == int(last) + 1):
                yield item._replace(words=[*note[:-1], replace(note[-1], join="space")], page=note[0].page)
                note = []
        note += line
    yield item._replace(words=note, page=note[0].page if note else item.page)
