"""Tables as CSV."""

import csv
import io
import re

from ..document import Document
from ..export.grids import table_texts
from ..export.passages import passage_table, passages

_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
#: A signed number, or only dashes, cannot call anything.
_HARMLESS = re.compile(r"[+-] ?[\d.,]*(?:[eE][+-]?\d+)? ?%?|-+")


def tables_as_csv(document: Document) -> list[str]:
    """The CSV text of each table. A table that runs over several pages is one."""
    texts = []
    for parts in passages(document):
        if parts[0].table:
            file = io.StringIO()
            csv.writer(file).writerows(map(inert, row) for row in table_texts(passage_table(parts)))
            texts.append(file.getvalue())
    return texts


def inert(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return "'" + cell if cell.startswith(_FORMULA_START) and not _HARMLESS.fullmatch(cell) else cell
