"""Plain text: a paragraph to a line, and a table's rows with tabs between the cells."""

from ..document import Document
from .passages import Passage, passage_table, passage_text, passages, table_rows


def to_text(document: Document) -> str:
    return "\n".join([plain_text(parts) + "\n" for parts in passages(document)])


def plain_text(parts: Passage) -> str:
    if parts[0].table:
        rows = table_rows(passage_table(parts))
        return "\n".join("\t".join(cell.text + "\t" * (cell.column_span - 1) for cell in row) for row in rows)
    if parts[0].role == "code":
        return "\n".join(line.text for part in parts for line in part.lines)
    return passage_text(parts)
