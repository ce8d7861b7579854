"""Labels with their values. The reading order already puts a value straight after its label."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..document import Block, Box, Document, Line, Page, Table, Word, join_words
from ..export.grids import table_rows
from ..geometry.boxes import union, x_overlap, y_overlap
from ..text.labels import is_label
from ..text.numbers import VALUE
from ..text.scripts import RIGHT_TO_LEFT

ROLES = ("text", "list_item", "heading", "formula", "code", "running_head", "footnote")
MOST_LABEL_WORDS, MOST_VALUE_WORDS = 6, 30
# In heights of a line.
WIDE_GAP = 1.0  # between two fields on a line
FAR, UNDER = 30.0, 1.2  # from a label to a value beside it, and to one under it
STAGGER = 0.3  # a typed value may miss its label's line by this much
SMALLER = 0.9

_BLANK = re.compile(r"_{2,}|[.…]{4,}")
_BULLET = re.compile("[•◦▪●]")  # a box, ticked or not, may open a value

Place = Literal["beside", "under"]


class FormField(Struct, frozen=True):
    #: Without its colon.
    label: str
    #: Empty for a blank that is not filled in.
    value: str
    page: int
    label_box: Box
    value_box: Box | None


class _Phrase(NamedTuple):
    """A label that ends in a colon, or what stands between such labels within a block or cell."""

    words: list[Word]
    is_label: bool

    @property
    def box(self) -> Box:
        return union(word.box for word in self.words)

    @property
    def text(self) -> str:
        return join_words(self.words)


def form_fields(document: Document) -> list[FormField]:
    """In reading order. A label ends in a colon, or stands out from a value beside or under it."""
    return [field for page in document.pages for field in _page_fields(page)]


def _page_fields(page: Page) -> Iterator[FormField]:
    waiting: list[_Phrase] = []
    has_sizes = page.source == "text-layer"  # OCR's boxes hug the ink
    for block in page.blocks:
        if block.table:
            yield from _paired(waiting, has_sizes)
            yield from _table_fields(block, block.table)
            waiting = []
        elif block.role in ROLES:
            waiting += _phrases(block.lines)
    yield from _paired(waiting, has_sizes)


def _paired(phrases: list[_Phrase], has_sizes: bool = False) -> Iterator[FormField]:
    rest = deque(phrases)
    while rest:
        label = rest.popleft()
        if not rest or rest[0].is_label or not (place := _place(rest[0], label)):
            yield from [_field(label.words, [])] if label.is_label else ()
        elif _answers(rest[0], label, place, has_sizes):
            value = rest.popleft()
            while label.is_label and rest and _goes_on(value, rest[0], rest[1] if len(rest) > 1 else None):
                value = _Phrase(value.words + rest.popleft().words, False)
            yield _field(label.words, value.words)


def _phrases(lines: Sequence[Line]) -> list[_Phrase]:
    """Within running text, a colon makes no label."""
    phrases: list[_Phrase] = []
    for line in lines:
        words, start = _without_blanks(line.words), 0
        for end in [n for n in range(1, len(words) + 1) if _ends_label(words, n)]:
            first = _label_start(words, start, end) if start else 0
            is_in_prose = not start and phrases and (words[0].text[0].islower() or _is_prose(phrases))
            if not is_in_prose and _could_be_label(words[first:end]):
                phrases += [_Phrase(words[start:first], False)] * (first > start) + [_Phrase(words[first:end], True)]
                start = end
        if not start and phrases and not phrases[-1].is_label:
            phrases[-1].words.extend(words)
        elif words[start:]:
            phrases.append(_Phrase(words[start:], False))
    return phrases


def _is_prose(phrases: list[_Phrase]) -> bool:
    return len(phrases) == 1 and len(phrases[0].words) > 2 * MOST_LABEL_WORDS


def _without_blanks(words: Sequence[Word]) -> list[Word]:
    """The lines and dots that a form leaves to be written on."""
    bare = [(word, _BLANK.sub("", word.text)) for word in words]
    return [word if text == word.text else replace(word, text=text, join="space") for word, text in bare if text]


def _ends_label(words: list[Word], end: int) -> bool:
    text = words[end - 1].text
    return text[-1] in ":：" and not (text[:-1].isdigit() and end < len(words) and words[end].text[0].isdigit())


def _label_start(words: list[Word], start: int, end: int) -> int:
    """After an earlier label and its value: at a wide gap or a change of type, or else at the last capital."""
    places = range(end - 1, max(start, end - MOST_LABEL_WORDS - 1), -1)
    for n in places:
        before, word = words[n - 1], words[n]
        is_apart = -x_overlap(before.box, word.box) > WIDE_GAP * _height(word)
        if is_apart or before.emphasis != word.emphasis or any(map(str.isdigit, before.text)):
            return n
    return next((n for n in places if words[n].text[0].isupper()), end - 1)


def _could_be_label(words: Sequence[Word]) -> bool:
    """It is short, and has more letters than digits."""
    text = join_words(words)
    return len(words) <= MOST_LABEL_WORDS and sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _place(phrase: _Phrase, label: _Phrase) -> Place | None:
    last, first, size = label.words[-1], phrase.words[0], _height(label.words[-1])
    is_ahead = (first.box.x0 > last.box.x0) != bool(RIGHT_TO_LEFT.search(label.text))
    is_level = y_overlap(label.box, first.box) > -STAGGER * size
    if last.line == first.line or (is_ahead and is_level and -x_overlap(last.box, first.box) < FAR * size):
        return "beside"
    is_under = x_overlap(label.box, phrase.box) > 0 and -size / 2 < first.box.y0 - label.box.y1 < UNDER * size
    return "under" if is_under else None


def _answers(value: _Phrase, label: _Phrase, place: Place, has_sizes: bool) -> bool:
    if len(value.words) > MOST_VALUE_WORDS or _BULLET.match(value.text):
        return False
    if label.is_label:
        return True
    first, size = value.words[0], _height(label.words[-1])
    if not (_is_one_line(label) and label.text[0].isalpha() and _could_be_label(label.words)) or is_label(value.text):
        return False
    is_bolder = all("bold" in word.emphasis for word in label.words) and "bold" not in first.emphasis
    if place == "beside":
        return is_label(label.text) or is_bolder or VALUE.match(value.text) is not None or _is_code(value.text)
    # Bold type over a line is a heading as often as a label, unless it is no larger.
    stands_out = has_sizes and (size < SMALLER * _height(first) or (is_bolder and size <= _height(first)))
    is_flush = abs(first.box.x0 - label.box.x0) < size / 2
    return stands_out and is_flush and _is_one_line(value) and len(value.words) <= MOST_LABEL_WORDS


def _goes_on(value: _Phrase, more: _Phrase, following: _Phrase | None) -> bool:
    """As an address does, flush under its first line. What has something beside it is a label itself."""
    if more.is_label or len(value.words + more.words) > MOST_VALUE_WORDS:
        return False
    is_flush = abs(more.box.x0 - value.box.x0) < _height(value.words[-1])
    has_own = following is not None and not following.is_label and _place(following, more) == "beside"
    return is_flush and _place(more, value) == "under" and not has_own


def _is_one_line(phrase: _Phrase) -> bool:
    return phrase.words[0].line == phrase.words[-1].line


def _is_code(text: str) -> bool:
    """Such as a customer's number, which may open with letters."""
    return 2 * sum(map(str.isdigit, text)) > len(text)


def _table_fields(block: Block, table: Table) -> Iterator[FormField]:
    """Cells that ask with a colon, and the rows of a table of two columns."""
    lines = {line.id: line for line in block.lines}
    for number, row in enumerate(table_rows(table)):
        phrases = [own for cell in row if (own := _phrases([lines[n] for n in cell.lines]))]
        is_labelled = any(phrase.is_label for own in phrases for phrase in own)
        if table.columns > 2 and 0 < table.header_rows <= number:  # its columns say what the cells are
            yield from (field for own in phrases for field in _paired(own) if field.value)
        elif is_labelled:
            yield from _paired([phrase for own in phrases for phrase in own])
        elif table.columns == len(phrases) == 2 and (number >= table.header_rows or VALUE.match(row[1].text)):
            label, value = (own[0].words for own in phrases)
            if _could_be_label(label) and len(value) <= MOST_VALUE_WORDS:
                yield _field(label, value)


def _field(label: list[Word], value: list[Word]) -> FormField:
    label_box, value_box = union(w.box for w in label), union(w.box for w in value) if value else None
    return FormField(join_words(label).rstrip(" :："), join_words(value), label[0].page, label_box, value_box)


def _height(word: Word) -> float:
    return word.box.y1 - word.box.y0
