"""Markdown. The document's own text is escaped, so that it stays text."""

import html
import re
from itertools import pairwise
from operator import attrgetter

from ..document import Cell, Document, Line, Table, Word, WordMark, join_words
from ..text.markers import BULLET, LEADER, TICK_BOXES
from .marks import write_marked
from .passages import Passage, passage_table, passages, table_rows

_INLINE_SYNTAX = re.compile(r"[\\`*_\[<|~$&]")
_BLOCK_SYNTAX = re.compile(r"[#>+=-]|\d{1,9}(?=[.)](?: |$))")
_NUMBER = re.compile(r"([1-9]\d{0,2}|0)([.)]) ")
_TAGS = {"superscript": "sup", "subscript": "sub", "struck": "del"}
#: Fills the gap between two lists, so that the second starts with its own number.
_LIST_BREAK = "<!-- -->\n\n"
_KEPT_BULLETS = TICK_BOXES + "✓✔✗✘"


def to_markdown(document: Document) -> str:
    rendered: list[str] = []
    expected = 0, ""
    for parts in passages(document):
        text = _render(parts)
        number = _NUMBER.match(text)
        # A renderer counts on from a list's first number, whatever the later ones are.
        is_renumbered = number is not None and number[2] == expected[1] and int(number[1]) != expected[0]
        rendered.append(_LIST_BREAK * is_renumbered + text + "\n")
        expected = (int(number[1]) + 1, number[2]) if number else (0, "")
    return "\n".join(rendered)


def _render(parts: Passage) -> str:
    block = parts[0]
    if block.table:
        table, lines = passage_table(parts), {line.id: line for part in parts for line in part.lines}
        spans = any(cell.row_span > 1 or cell.column_span > 1 for cell in table.cells)
        return _html_table(table, lines) if spans else _pipe_table(table, lines)
    if block.role == "code":
        code = "\n".join(line.text for part in parts for line in part.lines)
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
