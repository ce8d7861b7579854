"""Plain text: a paragraph to a line, and a table's rows with tabs between the cells."""

from ..document import Document, join_words
from .grids import outside, table_texts
from .listings import code_text
from .passages import Passage, passage_table, passage_text, passages


def to_text(document: Document) -> str:
    return "\n".join([plain_text(parts) + "\n" for parts in passages(document)])


def plain_text(parts: Passage) -> str:
    if parts[0].table:
        return "\n".join(map("\t".join, table_texts(passage_table(parts))))
    if chart := parts[0].chart:
        return "\n".join([join_words(outside(chart, parts[0].words)), *map("\t".join, table_texts(chart))]).lstrip("\n")
    if parts[0].latex:
        return f"$${parts[0].latex}$$"
    if parts[0].role == "code":
        return code_text([word for part in parts for word in part.words])
    return passage_text(parts)
