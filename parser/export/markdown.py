"""Markdown. The document's own text is escaped, so that it stays text."""

import html
import re
from itertools import pairwise
from operator import attrgetter
from statistics import median

from ..document import Cell, Document, Line, Table, Word, WordMark, join_words
from ..text.markers import BULLET, LEADER, TICK_BOXES
from .lists import list_depths
from .marks import write_marked
from .passages import Passage, passage_table, passages, table_rows

_INLINE_SYNTAX = re.compile(r"[\\`*_\[<|~$&]")
_BLOCK_SYNTAX = re.compile(r"[#>+=-]|\d{1,9}(?=[.)](?: |$))")
_NUMBER = re.compile(r"([1-9]\d{0,2}|0)([.)]) ")
_TAGS = {"superscript": "sup", "subscript": "sub", "struck": "del"}
#: Fills the gap between two lists, so that the second starts with its own number.
_LIST_BREAK = "<!-- -->\n"
WIDEST_INDENT = 80  # spaces
_KEPT_BULLETS = TICK_BOXES + "✓✔✗✘"


def to_markdown(document: Document) -> str:
    rendered: list[str] = []
    #: For each open list: the indent of its items' text, and the number and sign that a renderer would give next.
    lists: list[tuple[int, int, str]] = []
    found = list(passages(document))
    for parts, depth in zip(found, list_depths(parts[0] for parts in found), strict=True):
        text, depth = _render(parts), min(depth, len(lists))
        number, indent = _NUMBER.match(text), " " * (lists[depth - 1][0] if depth else 0)
        # A renderer counts on from a list's first number, whatever the later ones are.
        if number and depth < len(lists) and number[2] == lists[depth][2] and int(number[1]) != lists[depth][1]:
            rendered.append(indent + _LIST_BREAK)
        rendered.append(indent + text + "\n")
        item = (len(indent) + len(number[0]), int(number[1]) + 1, number[2]) if number else (len(indent) + 2, 0, "")
        lists[depth:] = [item] if parts[0].role == "list_item" else []
    return "\n".join(rendered)


def _indented(lines: list[Line]) -> str:
    """Typewriter type has one width, so each word's place gives its column."""
    words = [word for line in lines for word in line.words]
    width = max(median((word.box.x1 - word.box.x0) / len(word.text) for word in words), 0.1)
    left, rows = min(line.box.x0 for line in lines), []
    for line in lines:
        row, end, least = "", left, 0
        for word in line.words:
            spaces = min(round((word.box.x0 - end) / width), WIDEST_INDENT)
            row, end, least = row + " " * max(spaces, least) + word.text, word.box.x1, word.join == "space"
        rows.append(row)
    return "\n".join(rows)


def _render(parts: Passage) -> str:
    block = parts[0]
    if block.table:
        table, lines = passage_table(parts), {line.id: line for part in parts for line in part.lines}
        spans = any(cell.row_span > 1 or cell.column_span > 1 for cell in table.cells)
        return _html_table(table, lines) if spans else _pipe_table(table, lines)
    if block.role == "code":
        code = "\n".join(_indented(list(part.lines)) for part in parts)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{fence}\n{code}\n{fence}"
    text = _markup([word for part in parts for line in part.lines for word in line.words])
    if block.role == "heading":
        return "#" * (block.level or 1) + " " + text.replace("#", r"\#")
    if block.role == "contents":
        return "- " + _paragraph(LEADER.sub(" ", text).strip())
    if block.role == "list_item":
        if number := _NUMBER.match(text):
            return number[0] + _paragraph(text[number.end() :])
        bare = text.removeprefix("\\")
        is_bullet = BULLET.match(bare[:2]) and bare[0] not in _KEPT_BULLETS
        return "- " + _paragraph(bare[1:].lstrip() if is_bullet else text)
    return _paragraph(text)


def _markup(words: list[Word], is_html: bool = False) -> str:
    if not any(map(attrgetter("marks"), words)):
        return _escape(join_words(words), is_html)
    # Tildes count only at the edge of a word.
    is_within_word = any(
        a.join != "space" and ("struck" in a.marks) != ("struck" in b.marks) and b.text[0].isalnum()
        for a, b in pairwise(words)
    )

    def write(text: str, marks: tuple[WordMark, ...], before: str) -> str:
        text = _escape(text, is_html)
        for tag in [_TAGS[mark] for mark in marks]:
            is_plain = tag == "del" and len(marks) == 1 and not (is_html or is_within_word) and before[-1:] in ("", " ")
            text = f"~~{text}~~" if is_plain else f"<{tag}>{text}</{tag}>"
        return text

    return write_marked(words, write)


def _cell(cell: Cell, lines: dict[int, Line], is_html: bool) -> str:
    words = [word for line in cell.lines if line in lines for word in lines[line].words]
    return _markup(words, is_html) if any(map(attrgetter("marks"), words)) else _escape(cell.text, is_html)


def _escape(text: str, is_html: bool) -> str:
    return html.escape(text, quote=False) if is_html else _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def _paragraph(text: str) -> str:
    if opening := _BLOCK_SYNTAX.match(text):
        at = opening.end() if text[0].isdigit() else 0
        return f"{text[:at]}\\{text[at:]}"
    return text


def _pipe_table(table: Table, lines: dict[int, Line]) -> str:
    rows = [[_cell(cell, lines, False) for cell in row] for row in table_rows(table)]
    header = rows.pop(0) if table.header_rows else [""] * table.columns
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * table.columns, *rows])


def _html_table(table: Table, lines: dict[int, Line]) -> str:
    rows = ["<table>"]
    for number, row in enumerate(table_rows(table)):
        tag = "th" if number < table.header_rows else "td"
        cells = []
        for cell in row:
            spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
            attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
            cells.append(f"<{tag}{attributes}>{_cell(cell, lines, True)}</{tag}>")
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*rows, "</table>"])
