"""A file that pdfium rejects is repaired by qpdf, or else drawn by Poppler."""

import pytest
from scan_tools import WORDS, assert_boxes_fit_the_ink, pdf, render, text, texts

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.read import opening
from ernie_layout.parser.read.pdf.file import PdfFile

WHOLE = pdf(text()).replace(b"/Rotate 0", b"/Rotate 90/CropBox[12 25 290 122]")
DAMAGED = b"Warning: a server wrote this before the file\n" * 40 + WHOLE


@pytest.fixture
def beyond_repair(monkeypatch):
    monkeypatch.setattr(opening, "repaired", lambda *_: None)


def test_a_repaired_file_gives_its_text_layer():
    assert parse(DAMAGED, ocr="off").pages == parse(WHOLE, ocr="off").pages


@pytest.mark.slow
def test_a_rejected_file_is_drawn_as_displayed_and_read(tmp_path, beyond_repair):
    with pytest.raises(ParseError):
        PdfFile(DAMAGED)
    (path := tmp_path / "-odd name.pdf").write_bytes(DAMAGED)
    for source in (path, DAMAGED):
        (page,) = parse(source, ocr="tesseract").pages
        assert "Poppler drew it" in page.reason
        assert (page.width, page.height, texts(page)) == (97, 278, WORDS)
        assert_boxes_fit_the_ink(page, render(WHOLE))


def test_without_poppler_the_error_is_pdfium_s(tmp_path, monkeypatch, beyond_repair):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ParseError, match="the PDF is"):
        parse(DAMAGED)


def test_a_file_that_both_reject_is_named(tmp_path):
    (path := tmp_path / "stub.pdf").write_bytes(WHOLE[:200])
    with pytest.raises(ParseError, match=r"stub\.pdf: the PDF is truncated"):
        parse(path)
