"""The cells of a CSV file or a workbook, as text."""

import csv
import io
import re
from pathlib import Path

from ..errors import TaskError
from .cell_text import of_text
from .workbooks import Rows, ods_sheets, xls_sheets, xlsx_sheets

TEXT_SUFFIXES = (".csv", ".tsv")
WORKBOOKS = {".xlsx": xlsx_sheets, ".xlsm": xlsx_sheets, ".xls": xls_sheets, ".ods": ods_sheets}
#: What spreadsheets write for the languages whose dates are read.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254"]
#: An encoding that has this share of the likeliest one's confidence may as well be the true one.
AS_LIKELY = 0.9


def readings(path: Path) -> list[Rows]:
    """Each sheet of a workbook, or a text file split at each separator that it might have."""
    try:
        return list(WORKBOOKS.get(path.suffix.lower(), _separated)(path.read_bytes()))
    except Exception as error:  # on a damaged file, each reader raises whatever its parsing runs into
        raise TaskError(f"{path}: not a readable spreadsheet: {error}") from error


def _separated(content: bytes) -> list[Rows]:
    text = _decoded(content)
    readers = (csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True) for mark in ",;\t|")
    return [[list(map(of_text, row)) for row in reader] for reader in readers]


def _decoded(content: bytes) -> str:
    from chardet import detect_all

    guesses = detect_all(content, True, max_bytes=len(content) + 1, include_encodings=ENCODINGS, no_match_encoding=None)
    least = AS_LIKELY * guesses[0]["confidence"]
    texts = [content.decode(g["encoding"]) for g in guesses if g["encoding"] and g["confidence"] >= least]
    # Only words are in doubt: £12 is not Ł12.
    if len({tuple(re.findall(r"[^\W\d]{2,}", text)) for text in texts}) != 1:
        raise ValueError("its encoding cannot be told from its text; save it as UTF-8")
    return texts[0]
