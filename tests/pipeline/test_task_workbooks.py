"""A workbook's cells give the labels that were typed.

workbooks/ holds what LibreOffice Calc saved of this file's workbook:  python test_task_workbooks.py
"""

import datetime
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from openpyxl import Workbook

from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.errors import TaskError
from ernie_layout.pipeline.tasks.locate import Locator
from ernie_layout.pipeline.tasks.values import same_value

SAVED = Path(__file__).parent / "workbooks"
SUFFIXES = "xlsx", "xls", "ods"
#: A cell's content, its format, and the label.
CELLS = [
    (0.19, "0%", "19%"),
    (0.07, "0.00%", "7%"),
    (-0.195, "0%", "-19.5%"),
    (1234, "00000", "01234"),
    ("01234", "@", "01234"),
    (12345678, "000\\-00\\-0000", "012-34-5678"),
    (17, '"INV-"0000', "INV-0017"),
    (2, '0" years"', "2 years"),
    (1256.7, "#,##0.00\\ [$€-407]", "1256.7"),
    (1256.7, "#,##0", "1256.7"),
    (-1234, "#,##0;\\(#,##0\\)", "-1234"),
    (123456789012, "General", "123456789012"),
    ("=0.1+0.2", "General", "0.3"),
    ('=IF(1,"","x")', "General", ""),
    (datetime.datetime(2013, 10, 6), "mm/dd/yy", "2013-10-06"),
    (datetime.time(8, 13), "hh:mm", "08:13"),
    (True, "General", "TRUE"),
    ("Dvořák  &\nsyn", "General", "Dvořák & syn"),
    (None, "0%", ""),
    (None, "General", ""),
    ("last", "General", "last"),
]


def write(path, cells, broken="=1/0"):
    """The errors in a column that holds no labels, and on another sheet, do not count."""
    book = Workbook()
    book.active.append([broken])
    sheet = book.create_sheet("Labels")
    for row in [], [], ["file", *(f"f{n}" for n in range(len(cells))), "f0 confidence"]:
        sheet.append(row)
    sheet.append(["a.pdf", *(content for content, *_ in cells), broken])
    for column, (_, number_format, *_) in enumerate(cells, 2):
        sheet.cell(4, column).number_format = number_format
    book.save(path)
    return path


def write_merged(path):
    book = Workbook()
    for row in ["file", "seller", "total"], ["a.pdf", "Acme", 1], ["b.pdf"]:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(path)
    return path


def labels(path):
    path.with_name("a.pdf").touch()
    (example,) = open_data(path, "extract").require("train")
    return ["".join(values) for values in example.fields.values()]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_cells_give_what_was_typed(suffix, tmp_path):
    assert labels(Path(shutil.copy(SAVED / f"labels.{suffix}", tmp_path))) == [label for *_, label in CELLS]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_error_cell_is_named(suffix, tmp_path):
    with pytest.raises(TaskError, match=rf"errors\.{suffix}, row 4: cell C4 holds the error #DIV/0!"):
        labels(Path(shutil.copy(SAVED / f"errors.{suffix}", tmp_path)))


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        (("=1+1", "General"), "formula that was never calculated"),
        ((4111111111111110, "0"), "lost its last digits"),
        ((datetime.datetime(2024, 3, 1), "mmm-yy"), "part of a date"),
        ((0.5, "# ?/?"), "fraction"),
    ],
)
def test_a_cell_whose_label_cannot_be_known_is_named(cell, message, tmp_path):
    with pytest.raises(TaskError, match=f"cell B4 .*{message}"):
        labels(write(tmp_path / "labels.xlsx", [cell]))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_workbook_is_refused(suffix, tmp_path):
    (path := tmp_path / f"labels.{suffix}").write_bytes((SAVED / path.name).read_bytes()[:3000])
    with pytest.raises(TaskError, match="not a readable spreadsheet"):
        labels(path)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_cell_that_spans_rows_labels_each(suffix, tmp_path):
    for name in "a.pdf", "b.pdf":
        (tmp_path / name).touch()
    examples = open_data(Path(shutil.copy(SAVED / f"merged.{suffix}", tmp_path)), "extract").require("train")
    assert [tuple(example.fields.values()) for example in examples] == [(("Acme",), ("1",)), (("Acme",), ())]


def test_a_percentage_is_found_with_any_number_of_decimals():
    assert Locator(["Qty", "19", "VAT", "19,00", "%", "or", "19.0%", "1.9%"]).find("19%") == [range(3, 5), range(6, 7)]
    assert same_value("19%", "19,00 %") and not same_value("19%", "1.9%") and not same_value("19%", "19")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        errors = [(1, "General"), ("=1/0", "General")]
        sources = write(Path(folder, "labels.xlsx"), CELLS), write(Path(folder, "errors.xlsx"), errors)
        sources += (write_merged(Path(folder, "merged.xlsx")),)
        for suffix in SUFFIXES:
            subprocess.run(["soffice", "--headless", "--convert-to", suffix, "--outdir", SAVED, *sources], check=True)
