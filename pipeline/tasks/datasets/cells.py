"""The cells of a CSV file or a workbook, as text."""

import csv
import io
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from ..errors import TaskError

TEXT_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
#: What spreadsheets write for Western languages.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
Rows = list[list[str]]


def readings(path: Path) -> Iterator[Rows]:
    """Each sheet of a workbook, or a text file split at each separator that it might have."""
    from charset_normalizer import from_path
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            book = CalamineWorkbook.from_path(path)
            sheets = (book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names)
            yield from ([list(map(_text, row)) for row in sheet] for sheet in sheets)
        elif (text := from_path(path, cp_isolation=ENCODINGS, threshold=1).best()) is not None:
            for separator in ",;\t|":
                rows = csv.reader(io.StringIO(str(text), newline=""), delimiter=separator, skipinitialspace=True)
                yield [list(map(_text, row)) for row in rows]
    except (CalamineError, csv.Error, OSError) as error:
        raise TaskError(f"{path}: not a readable spreadsheet: {error}") from error


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{Decimal(f'{cell:.15g}'):f}"  # the digits that a spreadsheet keeps
    text = " ".join(str(cell).split())
    if re.fullmatch(r"-?\d\.\d+E[+-]\d\d", text):  # as a narrow column is saved
        return f"{Decimal(text):f}"
    # An apostrophe keeps a cell from being a formula, and a spreadsheet gives each date a time.
    return re.sub(r"^'(?=[-+=@])|[ T]0?0:00(:00)?$", "", text)
