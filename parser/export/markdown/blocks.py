"""Headings, paragraphs, lists, code, tables and pictures, one after another."""

import re
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from ...document import TableStyle, Word
from ...text.markers import BULLET, LEADER, TICK_BOXES
from ..grids import outside
from ..items import LIST_NUMBER, Item
from ..listings import code_text
from .inline import as_paragraph, without, write_words
from .notes import NO_NOTES, Notes
from .tables import write_table

#: Parts two lists, so that the second starts with its own number. It shows nothing.
_NOTHING = "<!-- -->"
_KEPT_BULLETS = TICK_BOXES + "✓✔✗✘"
_CLOSING_HASHES = re.compile(r"(?<!\S)(?=#+$)")
#: A renderer without footnotes takes a note of this form for a link's definition, and drops it.
_LIKE_A_DESTINATION = re.compile(r"<.*|\S+(?: [\"'(].*)?")


def write_items(
    found: Iterable[Item], tables: TableStyle, notes: Notes = NO_NOTES, pictures: Mapping[int, str] | None = None
) -> str:
    """`pictures` holds a destination by the id of a figure's block."""
    written: list[str] = []
    #: For each open list: the indent of its items' text, and the number and sign that a renderer would give next.
    lists: list[tuple[int, int, str]] = []
    for item in (own._replace(words=list(own.words)) for own in found):  # stored words are fetched once
        depth = min(item.depth, len(lists))
        indent = " " * (lists[depth - 1][0] if depth else 0)
        if pictures and item.block.id in pictures:
            written.append(f"{indent}![]({pictures[item.block.id]})\n")
        number = _list_number(item)
        # A renderer counts on from a list's first number, whatever the later ones are.
        if number and depth < len(lists) and number[2] == lists[depth][2] and int(number[1]) != lists[depth][1]:
            written.append(f"{indent}{_NOTHING}\n")
        if item.words:
            written.append(indent + _write(item, tables, notes).replace("\n", "\n" + indent) + "\n")
        opened = (
            (len(indent) + len(number[0]) + 1, int(number[1]) + 1, number[2]) if number else (len(indent) + 2, 0, "")
        )
        lists[depth:] = [opened] if item.role == "list_item" else []
    return "\n".join(written)


def _write(item: Item, tables: TableStyle, notes: Notes) -> str:
    def paragraph(words: Sequence[Word]) -> str:
        return as_paragraph(write_words(words, notes.references))

    words = item.words
    if item.table:
        return write_table(item.table, words, tables, notes.references)
    if chart := item.chart:
        return "\n\n".join(
            filter(None, [paragraph(outside(chart, words)), write_table(chart, words, tables, notes.references)])
        )
    if item.latex:
        return f"$${item.latex}$$"
    if item.role == "code":
        code = code_text(words)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{fence}\n{code}\n{fence}"
    if item.role == "heading":
        words = without("italic", words) if all("italic" in word.emphasis for word in words) else words
        text = write_words(without("bold", words), notes.references)
        return "#" * (item.block.level or 1) + " " + _CLOSING_HASHES.sub(r"\\", text)
    if item.role in ("contents", "formula"):
        words = without("bold", without("italic", words))
    if item.role == "contents":
        return "- " + as_paragraph(LEADER.sub(" ", write_words(words, notes.references)).strip())
    if item.role == "list_item":
        return f"{words[0].text} {paragraph(words[1:])}" if _list_number(item) else "- " + paragraph(_unmarked(words))
    if item.role == "footnote" and words[0] in notes.definitions:
        label, rest = notes.definitions[words[0]]
        text = paragraph(rest)
        return f"[^{label}]: {text}" + f" {_NOTHING}" * bool(_LIKE_A_DESTINATION.fullmatch(text))
    return paragraph(words)


def _list_number(item: Item) -> re.Match[str] | None:
    if item.role != "list_item" or len(item.words) < 2 or item.words[0].marks or item.words[0].join != "space":
        return None
    return LIST_NUMBER.fullmatch(item.words[0].text)


def _unmarked(words: Sequence[Word]) -> Sequence[Word]:
    """Without a bullet that says no more than Markdown's own."""
    first = words[0]
    opening = first.text + " " * (len(words) > 1 and first.join == "space")
    if first.marks or not BULLET.match(opening[:2]) or opening[0] in _KEPT_BULLETS:
        return words
    return [replace(first, text=first.text[1:]), *words[1:]] if first.text[1:] else words[1:]
