import io

import numpy as np
import pikepdf
import pytest
from page_tools import Pdf

from ernie_layout.parser import Bookmark, Document, Limits, Metadata, ParseError, parse
from ernie_layout.parser.interop import model_inputs
from ernie_layout.parser.read.pdf.metadata import iso_date


class Stream(io.RawIOBase):
    """It cannot seek, and gives little at a time, as a download does."""

    def __init__(self, data):
        self.file = io.BytesIO(data)

    def read(self, size=-1):
        return self.file.read(min(size, 500))


def test_an_open_file_is_read_from_its_start_and_left_open(examples):
    expected = parse(path := examples / "table.pdf")
    with path.open("rb") as file:
        file.read(10)
        assert parse(file) == expected and not file.closed
    assert parse(Stream(path.read_bytes())) == expected
    assert next(model_inputs(Stream(path.read_bytes()))).page == expected.pages[0]


@pytest.mark.parametrize(
    ("mode", "limits", "cause"),
    [
        ("r", Limits(), '"rb"'),
        ("ab", Limits(), "cannot be read"),
        ("rb", Limits(), "not a PDF"),
        ("rb", Limits(file_bytes=3), "limit"),
    ],
)
def test_a_bad_open_file_is_named(tmp_path, mode, limits, cause):
    (path := tmp_path / "notes.pdf").write_text("no PDF")
    with path.open(mode) as file, pytest.raises(ParseError, match=rf"^\S*notes\.pdf: [^<]*{cause}"):
        parse(file, limits=limits)


def test_ocr_false_is_off(examples):
    assert parse(examples / "scan.png", ocr=False) == parse(examples / "scan.png", ocr="off")
    with pytest.raises(ValueError, match="unknown OCR engine"):
        parse(examples / "scan.png", ocr=None)


def test_page_numbers_may_be_numpy_integers(examples):
    path = examples / "article.pdf"
    assert parse(path, pages=np.array([2])).to_json() == parse(path, pages=[2]).to_json()
    for wrong in [1.5], "12", 2:
        with pytest.raises(ValueError, match="whole numbers"):
            parse(path, pages=wrong)


def test_metadata_is_in_the_json():
    pdf = Pdf(lang="de-CH")
    for level, title in enumerate(["Vorräte", "Öl"]):
        pdf.canvas.bookmarkPage(title)
        pdf.canvas.addOutlineEntry(title, title, level=level)
        pdf.text(60, 200, title).page()
    with pikepdf.open(io.BytesIO(pdf.bytes())) as file:
        info = {
            "/Title": "Bericht 報告",
            "/Author": "A. Marsh",
            "/CreationDate": "D:20240304101500+01'00'",
            "/ModDate": "soon",
        }
        file.docinfo = file.make_indirect(pikepdf.Dictionary(info))
        file.Root.PageLabels = {"/Nums": [0, {"/S": pikepdf.Name.r}, 1, {"/S": pikepdf.Name.D, "/P": "A-"}]}
        file.save(output := io.BytesIO())
    document = Document.from_json(parse(output, order="raster").to_json())
    outline = (Bookmark("Vorräte", 1, 1), Bookmark("Öl", 2, 2))
    assert document.metadata == Metadata(
        "Bericht 報告", "A. Marsh", created="2024-03-04T10:15:00+01:00", language="de-CH", outline=outline
    )
    assert [page.label for page in document.pages] == ["i", "A-1", "A-2"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("D:2024", "2024"),
        ("20240304", "2024-03-04"),
        ("D:20240304101500", "2024-03-04T10:15:00"),
        ("D:20240304101500Z00'00'", "2024-03-04T10:15:00+00:00"),
        ("D:202403041015-05'30", "2024-03-04T10:15:00-05:30"),
        ("D:20241304", None),
        ("3/4/2024", None),
    ],
)
def test_a_date_is_no_more_exact_than_the_file_gives_it(given, expected):
    assert iso_date(given) == expected
