"""The spreadsheets that sum up a folder: a row for each file, and a row for each line item."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from ernie_layout.parser.interop.table_csv import inert

from .conventions import typed
from .datasets.cell_text import DIGITS
from .normalising import UNTYPED
from .prediction import Prediction, Span
from .spec import Field

SUMMARY, WORKBOOK = "predictions.csv", "predictions.xlsx"
SEPARATOR = " | "
#: Text stays text, and the others are what a spreadsheet can sum and sort.
Cell = str | Decimal | date
Sheet = list[list[Cell]]
#: A file's name, its prediction and its error.
Result = tuple[str, Prediction | None, str | None]
_NUMBERS = ("amount", "percent", "integer")


def summary(labels: Sequence[str], fields: Mapping[str, Field], results: Iterable[Result]) -> Sheet:
    sheet: Sheet = [["file", *_headers(labels), "review", "error"]]
    for name, prediction, error in results:
        found = prediction or Prediction(task="extract")
        cells = [cell for label in labels for cell in _cells([s for s in found.spans if s.label == label], fields)]
        if found.classes:
            cells = [found.classes[0].label, "", Decimal(str(found.classes[0].confidence))]
        review = found.review if prediction else ["The file could not be read."]
        sheet.append([name, *cells, SEPARATOR.join(review), error or ""])
    return sheet


def listing(name: str, columns: Mapping[str, Field], results: Iterable[Result]) -> Sheet:
    """The rows of one list, from all files."""
    sheet: Sheet = [["file", "row", "page", *_headers(columns)]]
    for file, prediction, _ in results:
        for number, row in enumerate(prediction.lists().get(name, ()) if prediction else (), 1):
            cells = [cell for label in columns for cell in _cells([row[label]] if label in row else [], columns)]
            sheet.append([file, Decimal(number), Decimal(min(span.page for span in row.values())), *cells])
    return sheet


def as_csv(sheet: Sheet) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows(
        [inert(cell) if isinstance(cell, str) else _plain(cell) for cell in row] for row in sheet
    )
    # The byte-order mark tells Excel that this is UTF-8.
    return table.getvalue().encode("utf-8-sig", errors="backslashreplace")


def as_workbook(sheets: Mapping[str, Sheet]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book, file = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for name, sheet in sheets.items():
        page = book.create_sheet(name[:31])
        for row, cells in enumerate(sheet, 1):
            for column, content in enumerate(cells, 1):
                cell = page.cell(row, column)
                if isinstance(content, str):
                    printable = content.encode(errors="backslashreplace").decode()
                    cell.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", printable) or None
                    # Neither is it a formula, nor does a correction that is typed here become a date.
                    cell.data_type, cell.number_format = "s" if content else "n", "@"
                else:
                    decimals = len(_plain(content).partition(".")[2])
                    cell.value = content
                    cell.number_format = "yyyy-mm-dd" if isinstance(content, date) else f"{0:.{decimals}f}"
        for head in page[1]:
            page.column_dimensions[head.column_letter].width = 60 if head.value == "review" else 18
        page.freeze_panes, page.auto_filter.ref = "B2", page.dimensions
    book.save(file)
    return file.getvalue()


def _headers(labels: Iterable[str]) -> list[str]:
    return [header for label in labels for header in (label, f"{label} value", f"{label} confidence")]


def _cells(spans: Sequence[Span], fields: Mapping[str, Field]) -> list[Cell]:
    """The texts, their values, and the lowest confidence among them."""
    if not spans:
        return ["", "", ""]
    values = SEPARATOR.join(span.value or "?" for span in spans) * any(span.value for span in spans)
    value = _typed(spans[0], fields) if len(spans) == 1 else values
    return [SEPARATOR.join(span.text for span in spans), value, Decimal(str(min(span.confidence for span in spans)))]


def _typed(span: Span, fields: Mapping[str, Field]) -> Cell:
    kind = fields.get(span.label, UNTYPED).kind
    kind = typed(span.text, kind)[0] if kind == "text" else kind
    if span.value and kind in _NUMBERS and len(Decimal(span.value).as_tuple().digits) <= DIGITS:
        return Decimal(span.value)
    return (
        date.fromisoformat(span.value) if span.value and kind == "date" and span.value >= "1900" else span.value or ""
    )


def _plain(cell: Decimal | date) -> str:
    return f"{cell:f}" if isinstance(cell, Decimal) else cell.isoformat()
