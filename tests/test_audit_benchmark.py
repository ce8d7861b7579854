"""The audit can fail, both ways."""

import shutil

import pytest
from audit import audit_file, lost_lines, phantom_words, seen_lines
from msgspec.structs import replace
from PIL import Image
from scan_tools import LINES, WORDS, pdf, scan, text

from ernie_layout.parser import parse

pytestmark = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def test_a_page_that_is_read_whole_has_no_finding(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(text()))
    assert audit_file(tmp_path / "a.pdf", tmp_path, "off", 6) == [(1, [], [], False)]


def test_lost_lines_and_phantom_words_are_found(tmp_path):
    (page,) = parse(pdf(text())).pages
    lines = seen_lines(scan(), 200 / 72, tmp_path / "seen.json")
    assert lost_lines(replace(page, blocks=()), lines) == list(LINES)
    assert phantom_words(page, Image.new("RGB", scan().size, "white"), 200 / 72) == WORDS
