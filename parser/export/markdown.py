"""Markdown. The document's own text is escaped, so that it stays text."""

import html
import re

from ..document import Document, Table
from ..text.markers import BULLET, LEADER
from .passages import Passage, passage_table, passage_text, passages, table_rows

_INLINE_SYNTAX = re.compile(r"[\\`*_\[<|~$&]")
_BLOCK_SYNTAX = re.compile(r"[#>+=-]|\d{1,9}(?=[.)](?: |$))")
_NUMBER = re.compile(r"\d{1,3}[.)] ")


def to_markdown(document: Document) -> str:
    return "\n".join([_render(parts) + "\n" for parts in passages(document)])


def _render(parts: Passage) -> str:
    block = parts[0]
    if block.table:
        table = passage_table(parts)
        spans = any(cell.row_span > 1 or cell.column_span > 1 for cell in table.cells)
        return _html_table(table) if spans else _pipe_table(table)
    if block.role == "code":
        code = "\n".join(line.text for part in parts for line in part.lines)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return f"{fence}\n{code}\n{fence}"
    text = passage_text(parts)
    if block.role == "heading":
        return "#" * (block.level or 1) + " " + _inline(text).replace("#", r"\#")
    if block.role == "contents":
        return "- " + _paragraph(LEADER.sub(" ", text).strip())
    if block.role == "list_item":
        if number := _NUMBER.match(text):
            return number[0] + _paragraph(text[number.end() :])
        is_bullet = BULLET.match(text[:2]) and text[0] not in "☐☒✓✔"
        return "- " + _paragraph(text[1:].lstrip() if is_bullet else text)
    return _paragraph(text)


def _inline(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def _paragraph(text: str) -> str:
    text = _inline(text)
    if opening := _BLOCK_SYNTAX.match(text):
        at = opening.end() if text[0].isdigit() else 0
        return f"{text[:at]}\\{text[at:]}"
    return text


def _pipe_table(table: Table) -> str:
    rows = [[_inline(cell.text) for cell in row] for row in table_rows(table)]
    header = rows.pop(0) if table.header_rows else [""] * table.columns
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * table.columns, *rows])


def _html_table(table: Table) -> str:
    lines = ["<table>"]
    for number, row in enumerate(table_rows(table)):
        tag = "th" if number < table.header_rows else "td"
        cells = []
        for cell in row:
            spans = {"rowspan": cell.row_span, "colspan": cell.column_span}
            attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
            cells.append(f"<{tag}{attributes}>{html.escape(cell.text, quote=False)}</{tag}>")
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*lines, "</table>"])
