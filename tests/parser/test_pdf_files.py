"""Entries of a PDF that pdfium passes over, and reading that does not depend on what else was read."""

import io
import os
import subprocess
import sys

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from stream_tools import Streams, prose, show

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.read.source import page_images, read_pages
from ernie_layout.parser.settings import Settings


def test_a_user_unit_scales_the_page_and_all_on_it():
    link = {"Subtype": Name.Link, "Rect": [38, 196, 70, 212], "A": {"/S": Name.URI, "/URI": "https://example.com"}}
    streams = Streams().page(show("Rent 795"), [link])
    (plain,) = streams.parse().pages
    streams.pdf.pages[0].UserUnit = 2.5
    (page,) = streams.parse().pages
    assert (page.width, page.height) == (1000, 750) == next(page_images(streams.bytes(), dpi=72)).size
    for word, small in zip(page.words, plain.words, strict=True):
        assert (word.text, word.link) == (small.text, small.link)
        assert word.box == pytest.approx([2.5 * side for side in small.box], abs=0.05)


def test_a_bookmark_into_another_file_leads_to_no_page():
    streams = Streams().page("").page("")
    here, away = (
        Dictionary(S=Name.GoTo, D=[streams.pdf.pages[1].obj, Name.Fit]),
        Dictionary(S=Name.GoToR, F="other.pdf", D=[1, Name.Fit]),
    )
    with streams.pdf.open_outline() as outline:
        outline.root += [pikepdf.OutlineItem("Here", action=here), pikepdf.OutlineItem("Away", action=away)]
    assert [(mark.title, mark.page) for mark in streams.parse().metadata.outline] == [("Here", 2), ("Away", None)]


def test_a_password_for_other_files_does_not_fail_one_that_needs_none():
    def encrypted(user):
        Streams().page(show("Rent")).pdf.save(file := io.BytesIO(), encryption=pikepdf.Encryption("owner", user))
        return file.getvalue()

    document = parse(encrypted(""), password="another")
    assert (prose(document), document.pages[0].warnings) == ("Rent", ())
    assert not parse(encrypted("user"), password="user").pages[0].warnings
    with pytest.raises(ParseError, match="the password is wrong"):
        parse(encrypted("user"), password="another")


def in_missing_font(stem, width, colour=""):
    """White text is drawn, to see whether it shows."""
    streams, descriptor = Streams(), Dictionary(Flags=32, StemV=stem, ItalicAngle=0, Ascent=750, Descent=-250)
    streams.font("M", "Absent", "TrueType", FirstChar=32, LastChar=126, Widths=[width] * 95, FontDescriptor=descriptor)
    return streams.page(show("WAVE OFF", font="M", before=colour)).bytes()


def test_a_file_gives_the_same_bytes_whatever_was_read_before():
    file, outputs = in_missing_font(80, 520), set()
    for stem, width in (200, 1000), (40, 250):
        parse(in_missing_font(stem, width, "1 g"), ocr="off")
        outputs.add(parse(file, ocr="off").to_json())
    script = (
        "import sys; from ernie_layout.parser import parse; sys.stdout.write(parse(sys.stdin.buffer.read()).to_json())"
    )
    outputs.add(subprocess.check_output([sys.executable, "-c", script], input=file).decode())
    assert len(outputs) == 1


@pytest.mark.parametrize("in_place", [False, True])
def test_a_file_that_changes_while_it_is_read_fails(tmp_path, in_place):
    old, new = (Streams().page(show(text)).page(show(text)).bytes() for text in ("Rent 795", "Rent 648"))
    (path := tmp_path / "lease.pdf").write_bytes(old)
    os.utime(path, (0, 0))
    pages = read_pages(path, Settings(ocr="off"))
    next(pages)
    (written := path if in_place else tmp_path / "new").write_bytes(new)
    written.replace(path)
    with pytest.raises(ParseError, match=r"lease\.pdf: the file changed while it was being read"):
        list(pages)
