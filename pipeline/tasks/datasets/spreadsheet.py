"""The user's own labels in a spreadsheet: a row for each file and a column for each field, as in predictions.csv."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...batch.report import REPORT
from .. import prediction
from ..errors import TaskError
from ..examples import Example, Question, TaskName
from ..values import same_value
from .cell_text import Unknown
from .cells import TEXT_SUFFIXES, WORKBOOKS, readings
from .files import read_json, read_text
from .labels import distinct, refuse
from .workbooks import Rows

SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOKS)
_FILE_HEADER = re.compile(r"file[ _-]?(name|path)?", re.IGNORECASE)
_FILE_NAME = re.compile(r"[^,;\t|]+\.(pdf|png|jpe?g|tiff?|webp|hei[cf]|bmp|json|hocr)", re.IGNORECASE)
_CLASS_HEADERS = ("label", "class", "category", "type", "kind")


class _Table(NamedTuple):
    rows: Rows
    #: The header's row, and the column of the files' names.
    header: int
    files: int

    @property
    def names(self) -> list[str]:
        return self.rows[self.header]


def read(path: Path, task: TaskName) -> list[Example]:
    """Raises TaskError with the number and the cause of each malformed row."""
    # In the workbook that `ask` writes, the sheet of the items may be the wider one.
    tables = filter(None, map(_table, readings(path)))
    table = max(tables, key=lambda t: ("review" in t.names, sum(map(bool, t.names))), default=None)
    if table is None:
        raise TaskError(f'{path}: no header with a column "file" and a column for each field')
    columns, inputs = _columns(path, table, task), _recorded_inputs(path.with_name(REPORT))
    examples, problems = [], []
    first_rows: dict[Path, int] = {}
    if unknown := _unknown_cell(table, table.header + 1, columns):
        problems.append(f"{path}, row {table.header + 1}: {unknown}")
    for number, name, cells in _labelled_rows(table, columns):
        try:
            if unknown := _unknown_cell(table, number, columns):
                raise ValueError(unknown)
            if stray := next((cell for n, cell in cells.items() if not "".join(table.names[n : n + 1])), None):
                raise ValueError(f"{stray!r} is under no header; a value with the separator in it needs quotes")
            file = _find(name, path.parent, inputs)
            if (first := first_rows.setdefault(file, number)) != number:
                raise ValueError(f"{name} is already labelled in row {first}")
            corrected = _corrected_values(table, cells, columns, path.parent / (name + prediction.SUFFIX))
            values = {label: distinct((cells | corrected).get(n, "").split(" | ")) for n, label in columns.items()}
            examples.append(_example(file, values, task))
        except (ValueError, OSError) as error:
            problems.append(f"{path}, row {number}: {error}")
    refuse(problems)
    return examples


def _table(rows: Rows) -> _Table | None:
    """The header has a cell "file", or else stands above the first name of a document."""
    wide = [number for number, row in enumerate(rows) if sum(map(bool, row)) > 1]
    cells = [(number, column, cell) for number, row in enumerate(rows) for column, cell in enumerate(row)]
    for number, column, cell in cells:
        if _FILE_HEADER.fullmatch(cell) and number in wide and not any(map(_FILE_NAME.fullmatch, rows[number])):
            return _Table(rows, number, column)
    for number, column, cell in cells:
        if _FILE_NAME.fullmatch(cell):
            return next((_Table(rows, row, column) for row in reversed(wide) if row < number), None)
    return None


def _columns(path: Path, table: _Table, task: TaskName) -> dict[int, str]:
    """Those that hold labels: not the files, nor what `ask` and `predict` write beside the texts."""
    folded = [name.casefold() for name in table.names]
    # A field that is itself named "review" or "total value" has a confidence beside it.
    own = {name for name in folded if f"{name} confidence" in folded}
    skipped = {"", "error", *(f"{name} confidence" for name in folded)}
    skipped |= ({f"{name} value" for name in own} | ({"review"} if own or "error" in folded else set())) - own
    columns = {n: table.names[n] for n, name in enumerate(folded) if n != table.files and name not in skipped}
    if repeated := next((name for n, name in columns.items() if folded.count(folded[n]) > 1), None):
        raise TaskError(f"{path}, row {table.header + 1}: two columns are named {repeated!r}")
    if task == "classify" and len(columns) > 1:
        columns = {n: name for n, name in columns.items() if folded[n] in _CLASS_HEADERS}
        if len(columns) != 1:
            raise TaskError(f'{path}, row {table.header + 1}: --task classify needs one column named "label"')
    return columns


def _corrected_values(table: _Table, cells: dict[int, str], columns: dict[int, str], written: Path) -> dict[int, str]:
    """Where a value was corrected and its text was not, which the prediction beside the sheet shows."""
    places = {n: table.names.index(f"{label} value") for n, label in columns.items() if f"{label} value" in table.names}
    if not places or not written.is_file():
        return {}
    spans, corrected = read_json(written, prediction.Prediction).spans, {}
    for text, value in places.items():
        own = [span for span in spans if span.label == columns[text]]
        unchanged = len(own) < 2 and same_value(cells.get(text, ""), own[0].text if own else "")
        given = cells.get(value, "") if value not in columns else ""
        if unchanged and given and not same_value(given, (own[0].value or "") if own else ""):
            if isinstance(given, Unknown):
                raise ValueError(f"{table.names[value]} {given}")
            corrected[text] = given
    return corrected


def _labelled_rows(table: _Table, columns: dict[int, str]) -> Iterator[tuple[int, str, dict[int, str]]]:
    """Each row's number, its file, and its cells that are not empty."""
    errors = [n for n, name in enumerate(table.names) if name.casefold() == "error"]
    for number, row in enumerate(table.rows[table.header + 1 :], table.header + 2):
        cells = {n: cell for n, cell in enumerate(row) if cell}
        name, labelled = cells.pop(table.files, ""), not cells.keys().isdisjoint(columns)
        # Nobody looked at a file that failed, so its empty cells do not say that it has no values.
        if row != table.names and (labelled or (name and cells.keys().isdisjoint(errors))):
            yield number, name, cells


def _unknown_cell(table: _Table, number: int, columns: dict[int, str]) -> str | None:
    for column, cell in enumerate(table.rows[number - 1]):
        if isinstance(cell, Unknown) and (column in columns or column == table.files):
            from openpyxl.utils import get_column_letter

            return f"cell {get_column_letter(column + 1)}{number} {cell}"
    return None


def _recorded_inputs(report: Path) -> dict[str, str]:
    """predictions.csv names a file as the output folder does; the report beside it says where it came from."""
    lines = filter(str.strip, read_text(report, errors="replace").split("\n")) if report.is_file() else ()
    try:
        return {record["file"]: record["input"] for record in map(json.loads, lines)}
    except (ValueError, KeyError, TypeError) as error:
        raise TaskError(f"{report}: not the report of a run") from error


def _find(name: str, folder: Path, inputs: dict[str, str]) -> Path:
    if not name:
        raise ValueError("there are values but no file")
    places = [folder / name, folder / name.replace("\\", "/"), *([Path(inputs[name])] if name in inputs else [])]
    if file := next(filter(Path.is_file, places), None):
        return file.resolve()
    raise ValueError(f"no such file: {places[-1]}. Keep the labels beside the documents, or where `ask` wrote them")


def _example(file: Path, values: dict[str, tuple[str, ...]], task: TaskName) -> Example:
    if task == "qa":
        return Example(file, questions=tuple(Question(*item) for item in values.items()))
    if task != "classify":
        return Example(file, fields=values)
    if len(classes := next(iter(values.values()), ())) != 1:
        raise ValueError("--task classify needs one label")
    return Example(file, label=classes[0])
