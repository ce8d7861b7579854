"""The sheets of XLSX, XLS and ODS files, as text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any
from xml.etree import ElementTree

from .cell_text import Unknown, error_cell, of_text, of_value, partial_date

Rows = list[list[str]]
_OFFICE, _TABLE, _TEXT = (f"{{urn:oasis:names:tc:opendocument:xmlns:{n}:1.0}}" for n in ("office", "table", "text"))
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


def xlsx_sheets(content: bytes) -> Iterator[Rows]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no labels
        values, formulas = (load_workbook(io.BytesIO(content), data_only=only) for only in (True, False))
    for sheets in zip(values.worksheets, formulas.worksheets, strict=True):
        rows = zip(*(sheet.iter_rows(min_row=1, min_col=1) for sheet in sheets), strict=True)
        merged = ((area.min_row - 1, area.max_row, area.min_col - 1) for area in sheets[0].merged_cells.ranges)
        yield _filled_down([list(map(_xlsx_cell, *row)) for row in rows], merged)


def _xlsx_cell(cell: Any, as_formula: Any) -> str:
    if cell.data_type == "e":
        return error_cell(cell.value)
    # A formula whose result is the empty text has the type of a text.
    if as_formula.data_type == "f" and cell.value is None and cell.data_type == "n":
        return Unknown("holds a formula that was never calculated: open the file in a spreadsheet, and save it")
    return of_value(cell.value, cell.number_format)


def xls_sheets(content: bytes) -> Iterator[Rows]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def text(cell: Any) -> str:
        value = cell.value
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return error_cell(xlrd.error_text_from_code[value])
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(value, book.datemode)
            value = moment.time() if value < 1 else moment
        return of_value(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "General")

    for sheet in book.sheets():
        yield _filled_down([list(map(text, row)) for row in sheet.get_rows()], (a[:3] for a in sheet.merged_cells))


def ods_sheets(content: bytes) -> Iterator[Rows]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        root = ElementTree.fromstring(archive.read("content.xml"))
    for table in root.iter(f"{_TABLE}table"):
        rows = _repeated([(_ods_row(row), row) for row in table.iter(f"{_TABLE}table-row")], "rows")
        spans = ((y, y + cell[1], x) for y, row in enumerate(rows) for x, cell in enumerate(row) if cell)
        yield _filled_down([[cell[0] if cell else "" for cell in row] for row in rows], spans)


def _filled_down(rows: Rows, merged: Iterable[tuple[int, int, int]]) -> Rows:
    """A merged cell, given by its first row, the row after it and its column, is stored in its first row only."""
    for top, stop, column in merged:
        for row in rows[top + 1 : stop]:
            row += [""] * (column + 1 - len(row))
            row[column] = rows[top][column]
    return rows


def _ods_row(row: ElementTree.Element) -> list[tuple[str, int] | None]:
    """For each cell that is not empty, its text and the rows that it spans."""
    cells = ((_ods_cell(cell), int(cell.get(f"{_TABLE}number-rows-spanned", 1)), cell) for cell in row)
    return _repeated([((text, span) if text else None, cell) for text, span, cell in cells], "columns")


def _repeated(items: list[tuple[Any, ElementTree.Element]], direction: str) -> list[Any]:
    """Without the empty ones at the end, of which there are a million."""
    while items and not items[-1][0]:
        items.pop()
    return [item for item, node in items for _ in range(int(node.get(f"{_TABLE}number-{direction}-repeated", 1)))]


def _ods_cell(cell: ElementTree.Element) -> str:
    """An ODS file holds the text that a cell shows beside its value."""
    for space in cell.iter():
        if space.tag in (f"{_TEXT}s", f"{_TEXT}tab", f"{_TEXT}line-break"):
            space.text = " "
    shown = " ".join("".join(paragraph.itertext()) for paragraph in cell.findall(f"{_TEXT}p"))
    kind = cell.get(f"{_OFFICE}value-type")
    if cell.get(f"{_CALC}value-type") == "error":
        return error_cell(shown)
    if kind == "date":
        partial = len(re.findall(r"\d+|[^\W\d]{3,}", shown)) == 2
        return partial_date() if partial else of_value(datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"]))
    if kind not in ("float", "currency", "percentage"):
        return of_text(shown)
    stored = of_value(float(cell.attrib[f"{_OFFICE}value"]), "0%" if kind == "percentage" else "General")
    is_reference = kind == "float" and stored.isdecimal() and not re.search(r"^$|#|\d[.,'’\u00a0\u202f]\d|E[+-]", shown)
    return of_text(shown) if is_reference else stored
