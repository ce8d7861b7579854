"""Labels as people save them."""

import datetime
import json

import pytest
from openpyxl import Workbook

from ernie_layout.pipeline.tasks.datasets import open_data
from ernie_layout.pipeline.tasks.errors import TaskError
from ernie_layout.pipeline.tasks.examples import respelled
from ernie_layout.pipeline.tasks.locate import Locator

CLEAN = 'file,seller,total\na.pdf,Müller & Söhne,"1.256,70"\nb.pdf,Acme | Birch,\n'
FIELDS = [{"seller": ("Müller & Söhne",), "total": ("1.256,70",)}, {"seller": ("Acme", "Birch"), "total": ()}]


@pytest.fixture
def read(tmp_path):
    for name in "a.pdf", "b.pdf":
        (tmp_path / name).touch()

    def read(content, task="extract", name="labels.csv", known=("seller", "total")):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return respelled(open_data(tmp_path / name, task).require("train"), known)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "sep=;\nFile;Seller;TOTAL\na.pdf;Müller & Söhne;1.256,70\nb.pdf;Acme | Birch;\n".encode("cp1252"),
        "file\tseller\ttotal\na.pdf\tMüller & Söhne\t1.256,70\nb.pdf\tAcme | Birch\n".encode("utf-16"),
        "Checked, March;;;\n\n;Datei; seller ;total\n;;;\n;a.pdf ; Müller & Söhne;1.256,70\n\n;b.pdf;Acme |"
        " Birch;\n;;;\n",
        'file,seller,seller confidence,total,total confidence,error\na.pdf,Müller & Söhne,0.5,"1.256,70",0.9,\n'
        "b.pdf,Acme | Birch,0.2,,,\nbroken.pdf,,,,,damaged\n",
    ],
)
def test_every_way_to_save_a_csv_gives_the_same_labels(read, content):
    assert [(e.file.name, e.fields) for e in read(content)] == list(zip(["a.pdf", "b.pdf"], FIELDS, strict=True))


def test_a_workbooks_dates_and_numbers_are_found_as_the_page_spells_them(read, tmp_path):
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    header, values = ["Date", "Total", "No", "Note"], [datetime.datetime(2013, 10, 6), 1256.7, 471102, "'=1+1"]
    for row in ["Invoices"], [], ["File name", *header], ["a.pdf", *values]:
        sheet.append(row)
    book.save(tmp_path / "labels.xlsx")
    (example,) = read(None, name="labels.xlsx")
    page = Locator(["06.10.2013", "1.256,70", "471102", "=1+1"])
    assert [page.find(value) for (value,) in example.fields.values()] == [[range(n, n + 1)] for n in range(4)]
    assert page.find("10/6/13") == [range(1)]  # as an American spreadsheet writes it back


def test_files_are_found_through_the_report_beside_the_predictions(read, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "report.jsonl").write_text(json.dumps({"file": "a.pdf", "input": str(tmp_path / "a.pdf")}))
    assert read("file,total\na.pdf,1\n", name="out/predictions.csv")[0].file == tmp_path / "a.pdf"


def test_spaces_and_case_make_no_new_class(read):
    lines = '{"file": "a.pdf", "label": "Invoice"}\n{"file": "b.pdf", "label": " invoice "}'
    for content, name in (
        (lines, "labels.jsonl"),
        ("file,note,Class\na.pdf,x,Invoice\nb.pdf,y,INVOICE \n", "labels.csv"),
    ):
        assert [example.label for example in read(content, "classify", name)] == ["Invoice", "Invoice"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("file,total\na.pdf,1,50\n", "labels.csv", "row 2: '50' is under no header"),
        ("Title\nfile,total\nc.pdf,1\n", "labels.csv", "row 3: no such file"),
        ("file,total\na.pdf,1\na.pdf,2\n", "labels.csv", "row 3: a.pdf is already labelled in row 2"),
        ("file,total\n,1\n", "labels.csv", "row 2: there are values but no file"),
        ("file,total,Total\na.pdf,1,2\n", "labels.csv", "two columns are named"),
        ("a.pdf,1\nb.pdf,2\n", "labels.csv", "no header"),
        ("", "labels.csv", "no header"),
        ("file,total\na.pdf,#N/A\n", "labels.csv", "cell B2 holds the error #N/A"),
        ("file;total\na.pdf;#WERT!\n", "labels.csv", "cell B2 holds the error #WERT!"),
        ("file,total\na.pdf,1.23457E+11\n", "labels.csv", "cell B2 .*lost its last digits"),
        ("file;seller;total\r\na.pdf;Čech;1,50\r\nb.pdf;Acme;2\r\n".encode("cp1250"), "labels.csv", "as UTF-8"),
        (b"\0\1\2\xff" * 9, "labels.csv", "as UTF-8"),
        ("file,total\n", "labels.xlsx", "not a readable spreadsheet"),
    ],
)
def test_a_malformed_sheet_is_refused_with_its_cause(read, content, name, message):
    with pytest.raises(TaskError, match=f"{name}.*{message}"):
        read(content, name=name)


def test_a_number_that_a_narrow_column_saved_with_an_exponent(read):
    assert read("file,total\na.pdf,1.25670E+03\n")[0].fields == {"total": ("1256.70",)}


@pytest.mark.parametrize(
    ("encoding", "sellers"),
    [
        ("cp1250", ["Spółka Żywiec Łódź", "Przedsiębiorstwo Wałęsa"]),
        ("cp1250", ["Dvořák a syn", "Plzeňský Prazdroj"]),
        ("cp1251", ["ООО Ромашка", "Завод имени Кирова"]),
        ("cp1252", ["Société Générale", "Crédit Agricole"]),
        ("cp1252", ["£12.50", "£7.00"]),
        ("cp1253", ["Εθνική Τράπεζα", "Αφοί Παπαδόπουλοι"]),
        ("cp1254", ["Yılmaz İnşaat", "Doğan Şirketi"]),
    ],
)
def test_a_csv_in_a_windows_code_page(read, encoding, sellers):
    content = "file;seller\r\na.pdf;{}\r\nb.pdf;{}\r\n".format(*sellers).encode(encoding)
    assert [example.fields["seller"][0] for example in read(content)] == sellers
