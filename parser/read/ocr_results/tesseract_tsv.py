"""Tesseract's TSV output."""

import re
from collections.abc import Mapping
from itertools import zip_longest

from ...document import Box
from .page import OcrPage

PAGE, WORD = 1, 5  # values of the `level` column
#: Tesseract quotes nothing, but pandas and spreadsheets do when they save a word that holds a quotation mark.
QUOTED = re.compile(r'"([^"]*(?:""[^"]*)+)"')


def read_tsv(text: str) -> list[OcrPage]:
    pages: dict[int, OcrPage] = {}
    lines = [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    header = lines[0][1]
    columns = [name.strip('" ').lower() for name in header]
    for number, cells in lines[1:]:
        if header[0].startswith('"'):  # then every cell is quoted
            cells = [cell if QUOTED.fullmatch(cell) else cell.strip('"') for cell in cells]
        row = dict(zip_longest(columns, cells, fillvalue=""))
        try:
            _add_row(pages.setdefault(int(row["page_num"]), OcrPage("tesseract")), row)
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from error
    return list(pages.values())


def _add_row(page: OcrPage, row: Mapping[str, str]) -> None:
    left, top, width, height = (float(row[column]) for column in ("left", "top", "width", "height"))
    box, level = Box(left, top, left + width, top + height), int(row["level"])
    if level == PAGE:
        if page.size:
            raise ValueError(f"page {row['page_num']} starts a second time")
        page.size = (box.x1, box.y1)
    elif level == WORD and row["text"].strip():
        quoted = QUOTED.fullmatch(row["text"])
        confidence = float(row["conf"]) / 100
        page.add_text(quoted[1].replace('""', '"') if quoted else row["text"], box, max(confidence, 0))
    elif level == WORD:  # a ruling or a picture comes as a blank word
        page.add_ruling(box)
