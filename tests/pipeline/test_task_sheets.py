"""predictions.csv, items.csv and the workbook, and the way back from a corrected one to labels."""

import csv
import io
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from ernie_layout.pipeline.tasks import prediction, sheets
from ernie_layout.pipeline.tasks.asking.fields import as_fields
from ernie_layout.pipeline.tasks.datasets import spreadsheet
from ernie_layout.pipeline.tasks.prediction import Prediction, Span

FIELDS = as_fields("invoice")
LABELS = ["number", "date", "total"]
FOUND = Prediction(
    task="extract",
    spans=(
        Span("number", "=0012", 1, (), 0.5, value="=0012"),
        Span("date", "6.10.13", 1, (), 0.9, value="2013-10-06"),
        Span("total", "1.256,70-", 1, (), 1, value="-1256.70"),
    ),
    items=(
        {
            "description": Span("description", "@x\x07", 2, (), 1),
            "amount": Span("amount", "(5,00)", 2, (), 1, value="-5.00"),
        },
    ),
    review=("One.", "Two."),
)
RESULTS = [("a.pdf", FOUND, None), ("@b.pdf", None, "damaged")]
SUMMARY, ITEMS = sheets.summary(LABELS, FIELDS, RESULTS), sheets.listing("items", FIELDS["items"].columns, RESULTS)


def rows(sheet):
    return list(csv.DictReader(io.StringIO(sheets.as_csv(sheet).decode("utf-8-sig"))))


def test_values_stand_beside_the_texts_which_stay_text():
    first, second = rows(SUMMARY)
    assert list(first.values()) == [
        *("a.pdf", "'=0012", "'=0012", "0.5", "6.10.13", "2013-10-06", "0.9", "1.256,70-", "-1256.70", "1"),
        *("One. | Two.", ""),
    ]
    assert (second["file"], second["review"], second["error"]) == ("'@b.pdf", "The file could not be read.", "damaged")
    (item,) = rows(ITEMS)
    assert (item["file"], item["page"], item["amount"], Decimal(item["amount value"])) == ("a.pdf", "2", "(5,00)", -5)


def test_the_workbook_has_numbers_and_dates_and_no_formula():
    book = openpyxl.load_workbook(io.BytesIO(sheets.as_workbook({"predictions": SUMMARY, "items": ITEMS})))
    cells = {head.value: cell for head, cell in zip(*book["predictions"][1:2], strict=True)}
    assert (cells["number"].value, cells["number"].data_type) == ("=0012", "s")
    assert (cells["date value"].value, cells["total value"].value) == (datetime(2013, 10, 6), -1256.7)
    assert book["items"]["D2"].value == "@x\ufffd"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("changes", "total"),
    [({}, ("1.256,70-",)), ({7: "9,00"}, ("9,00",)), ({8: Decimal("9.5")}, ("9.5",)), ({7: ""}, ())],
    ids=["as written", "text corrected", "value corrected", "text cleared"],
)
def test_a_corrected_sheet_gives_labels(suffix, changes, total, tmp_path):
    (tmp_path / "a.pdf").touch()
    (tmp_path / "a.pdf.prediction.json").write_bytes(prediction.dump(FOUND))
    sheet = [SUMMARY[0], [changes.get(n, cell) for n, cell in enumerate(SUMMARY[1])], SUMMARY[2]]
    path = tmp_path / f"predictions{suffix}"
    path.write_bytes(
        sheets.as_csv(sheet) if suffix == ".csv" else sheets.as_workbook({"predictions": sheet, "items": ITEMS})
    )
    (example,) = spreadsheet.read(path, "extract")
    assert example.fields == {"number": ("=0012",), "date": ("6.10.13",), "total": total}


def test_a_sheet_of_the_last_release_keeps_fields_that_are_named_like_the_new_columns(tmp_path):
    (tmp_path / "a.pdf").touch()
    names = ["tax", "tax value", "review"]
    header = ",".join(f"{name},{name} confidence" for name in names)
    (tmp_path / "old.csv").write_text(f"file,{header},error\na.pdf,VAT,1,5.00,1,good,1,\n")
    (example,) = spreadsheet.read(tmp_path / "old.csv", "extract")
    assert example.fields == {"tax": ("VAT",), "tax value": ("5.00",), "review": ("good",)}
