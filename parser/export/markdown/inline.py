"""The words of one paragraph or cell, with their links, emphasis, strikes, raised type and note marks."""

import html
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple
from urllib.parse import quote

from msgspec.structs import replace

from ...document import Word, join_words
from ...text.links import is_safe_target
from ..marks import with_whole_formulas

#: The labels of the footnotes that each mark leads to.
References = Mapping[Word, tuple[str, ...]]

_SYNTAX = re.compile(r"[\\`*_\[<|~$&]")
#: An address ends before the punctuation of its sentence, and holds only brackets that pair up.
_ADDRESS = r"(?<![\w!])(?:https?://|www\.)(?=\w)(?:[^\s\x00-\x1f\x7f<>|`\\()]|\([^\s\x00-\x1f\x7f<>|`\\()]*\))+(?<![.,;:!?'\"”’*\]])"
_ADDRESS_OR_SYNTAX = re.compile(f"{_ADDRESS}|{_SYNTAX.pattern}")
_SYNTAX_IN_LINK = re.compile(r"[\\`*_\[\]<|~$&]")
_BLOCK_SYNTAX = re.compile(r"[#>+=-]|\d{1,9}(?=[.)](?: |$))")
_ENTITY = re.compile(r"&(?=#?\w+;)")
_TAGS = {"bold": "strong", "italic": "em", "struck": "del", "superscript": "sup", "subscript": "sub"}
_DELIMITERS = {"bold": "**", "italic": "*", "struck": "~~"}
_CLOSING = tuple(".,;:!?)")


class _Style(NamedTuple):
    references: References
    is_html: bool
    is_in_link: bool = False


def write_words(words: Sequence[Word], references: References, is_html: bool = False) -> str:
    if is_plain(words):
        return escape(join_words(words), is_html)
    return _write(_shown(with_whole_formulas(words), references), _NOTES, _Style(references, is_html))


def is_plain(words: Sequence[Word]) -> bool:
    return not [word for word in words if word.marks or word.emphasis or word.link or word.latex]


def escape(text: str, is_html: bool = False) -> str:
    if is_html:
        return html.escape(text, quote=False)
    return (_ADDRESS_OR_SYNTAX if "://" in text or "www." in text else _SYNTAX).sub(_escaped, text)


def _escaped(found: re.Match[str]) -> str:
    """GitHub makes a link of a bare address before it looks at backslashes, and keeps those in it."""
    text = found[0]
    if len(text) == 1:
        return "\\" + text
    if not _SYNTAX.search(text) and not _SYNTAX.match(found.string, found.end()):
        return text
    if "://" in text[:8] and not _ENTITY.search(text):
        return f"<{text}>"
    return _link(_SYNTAX_IN_LINK.sub(_escaped, text), text if "://" in text[:8] else f"http://{text}", False)


def as_paragraph(text: str) -> str:
    """With what would open a heading, a quotation or a list escaped."""
    if opening := _BLOCK_SYNTAX.match(text):
        at = opening.end() if text[0].isdigit() else 0
        return f"{text[:at]}\\{text[at:]}"
    return text


def destination(target: str) -> str:
    return _ENTITY.sub(r"\\&", quote(target, safe="%/:?#=&@+,;!$'*~", errors="replace"))


def without(emphasis: str, words: Sequence[Word]) -> list[Word]:
    """For a heading or a header cell, which a renderer sets off by itself."""
    return [
        replace(word, emphasis=tuple(own for own in word.emphasis if own != emphasis)) if word.emphasis else word
        for word in words
    ]


def _scripts(word: Word) -> tuple[str, ...]:
    return tuple(mark for mark in word.marks if mark != "struck")


_NOTES, _LINK, _EMPHASIS = range(3)
#: From the outermost markup to the innermost, after the notes' marks: what the words of one run share.
_LAYERS: list[Callable[[Word], Any]] = [
    attrgetter("link"),
    attrgetter("emphasis"),
    lambda word: ("struck",) * ("struck" in word.marks),
    _scripts,
]


def _shown(words: Sequence[Word], references: References) -> list[Word]:
    """Without unsafe targets, which a stored document may hold, and without emphasis on signs alone."""
    shown = []
    for (link, emphasis, notes), own in groupby(
        words, lambda w: (w.link, w.emphasis, w.marks and references.get(w, ()))
    ):
        run = list(own)
        if link and not notes and not is_safe_target(link):
            run = [replace(word, link=None) for word in run]
        if emphasis and not notes and not any(character.isalnum() for word in run for character in word.text):
            run = [replace(word, emphasis=()) for word in run]
        shown += run
    return shown


def _write(words: Sequence[Word], depth: int, style: _Style) -> str:
    if depth > _EMPHASIS and not [word for word in words if word.marks]:
        depth = len(_LAYERS) + 1
    if depth > len(_LAYERS):
        return _write_text(words, style)
    key: Callable[[Word], Any] = _LAYERS[depth - 1] if depth else lambda w: w.marks and style.references.get(w, ())
    runs = [(value, list(run)) for value, run in groupby(words, key)]
    written, is_after_note = "", False
    for (value, run), (_, following) in zip(runs, [*runs[1:], (None, [])], strict=True):
        if not value:
            text = _write(run, depth + 1, style)
        elif depth == _NOTES:
            text = "".join(f"[^{label}]" for label in value)
        elif depth == _LINK:
            text = _link(_write(run, depth + 1, style._replace(is_in_link=True)), value, style.is_html)
        else:
            is_free = written[-1:] in ("", " ") and _may_close(run[-1], following) and not style.is_html
            text = _wrapped(_write(run, depth + 1, style), value, is_free)
        written = _appended(written, text, is_after_note) + " " * (bool(following) and run[-1].join == "space")
        is_after_note = depth == _NOTES and bool(value)
    return written


def _write_text(words: Sequence[Word], style: _Style) -> str:
    if formulas := [n for n, word in enumerate(words) if word.latex]:
        written, start = "", 0
        for n in formulas:
            written += _write_text(words[start:n], style) + " " * (n > start and words[n - 1].join == "space")
            # A bar would end a table's cell.
            text = words[n].text.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
            written += html.escape(text, quote=False) if style.is_html else text
            written, start = written + " " * (words[n].join == "space" and n + 1 < len(words)), n + 1
        return written + _write_text(words[start:], style)
    text = join_words([replace(word, marks=()) if word.marks else word for word in words])
    is_in_brackets = style.is_in_link and not style.is_html
    return _SYNTAX_IN_LINK.sub(_escaped, text) if is_in_brackets else escape(text, style.is_html)


def _appended(written: str, text: str, is_after_note: bool) -> str:
    """Touching a bracket, these signs would make a picture or a link of it."""
    if text.startswith("[") and written.endswith("!"):
        return f"{written[:-1]}\\!{text}"
    return written + "\\" * (is_after_note and written[-1] == "]" and text.startswith(("(", ":"))) + text


def _link(text: str, target: str, is_html: bool) -> str:
    if is_html:
        return f'<a href="{html.escape(target)}">{text}</a>'
    return "[" + "\\" * text.startswith("^") + f"{text}]({destination(target)})"  # "[^" opens a note's mark


def _may_close(last: Word, following: Sequence[Word]) -> bool:
    """Asterisks and tildes count only at the edge of a word."""
    return (
        not following or last.join == "space" or following[0].text.startswith(_CLOSING) or bool(_scripts(following[0]))
    )


def _wrapped(text: str, looks: tuple[str, ...], is_free: bool) -> str:
    for look in looks:
        if is_free and look in _DELIMITERS and text:
            text = f"{_DELIMITERS[look]}{text}{_DELIMITERS[look]}"
        else:
            text = f"<{_TAGS[look]}>{text}</{_TAGS[look]}>"
    return text
