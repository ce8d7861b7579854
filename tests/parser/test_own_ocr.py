"""ocr_results/ holds what Tesseract 5 and PaddleOCR 3 wrote for examples/scan.png and for a picture of table.pdf."""

import json
import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.interop import from_paddleocr, from_words
from ernie_layout.parser.read.ocr_results.formats import is_ocr_file

RESULTS = Path(__file__).parent / "ocr_results"
TSV = (RESULTS / "scan.tsv").read_text("utf-8")
HOCR = (RESULTS / "table.hocr").read_text("utf-8")
PADDLE = json.loads((RESULTS / "scan_res.json").read_bytes())
IN_ORDER = "(?s)Opening hours.*will stay open until eight in the evening.*work is done.*Borrowing books.*no questions"


def written(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


def texts(document):
    return [word.text for page in document.pages for word in page.words]


@pytest.mark.parametrize(("name", "source"), [("scan.tsv", "tesseract"), ("scan_res.json", "paddleocr")])
def test_columns_are_read_in_order_with_no_ocr(name, source):
    document = parse(RESULTS / name, ocr="off")
    assert re.search(IN_ORDER, document.to_text())
    assert (document.pages[0].source, bool(document.edges)) == (source, True)
    assert all(0.5 < word.confidence <= 1 for word in document.pages[0].words)


def test_a_ruled_table_comes_from_hocr():
    [table] = parse(RESULTS / "table.hocr").pages[0].tables
    assert (table.rows, table.columns) == (5, 4)
    assert "Thin the fruit in June, or the branches will break under the weight." in [cell.text for cell in table.cells]


def test_hocr_with_lines_only_or_letters_apart(tmp_path):
    hocr = """<html><body><div class="ocr_page" title='image "bbox 1.png"; bbox 0 0 400 300'>
      <span class="ocr_line" title="bbox 10 10 110 20">fish &amp;
        <b>chips</b><br></span></div>
      <div class="ocr_page" title="bbox 0 0 400 300"><span class="ocr_line" title="bbox 10 10 30 20">
        <span class="ocrx_word" title="bbox 10 10 30 20; x_wconf 80">
          <span class="ocrx_cinfo">o</span>
          <span class="ocrx_cinfo">k</span>
        </span></span></div></body></html>"""
    document = parse(written(tmp_path, "a.html", hocr))
    assert [[word.text for word in page.words] for page in document.pages] == [["fish", "&", "chips"], ["ok"]]


def test_paddleocr_takes_the_size_of_the_image_beside_it(tmp_path, examples):
    shutil.copy(RESULTS / "scan_res.json", tmp_path)
    shutil.copy(examples / "scan.png", tmp_path)
    with Image.open(examples / "scan.png") as image:
        assert parse(tmp_path / "scan_res.json") == from_paddleocr([PADDLE], size=image.size)


def test_paddleocr_2_lists_equal_paddleocr_3_lines(tmp_path):
    lines = {key: PADDLE[key] for key in ("rec_polys", "rec_texts", "rec_scores")}
    old = [[corners, (text, score)] for corners, text, score in zip(*lines.values(), strict=True)]
    assert from_paddleocr(old) == from_paddleocr([old]) == from_paddleocr({"res": lines})
    assert [len(page.words) for page in parse(written(tmp_path, "a.json", json.dumps([old, None]))).pages][1:] == [0]


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text + "\t" * 11 + "\n\n",
        lambda text: "\n".join(f"{n or ''}\t{line}" for n, line in enumerate(text.splitlines())),
        lambda text: "\n".join("\t".join(f'"{c}"' for c in line.split("\t")[::-1]) for line in text.splitlines()),
    ],
    ids=["windows", "empty rows", "pandas index", "quoted and in another order"],
)
def test_a_resaved_tsv_reads_the_same(tmp_path, resaved):
    assert parse(written(tmp_path, "a.tsv", resaved(TSV))) == parse(RESULTS / "scan.tsv")


@pytest.mark.parametrize(("cell", "word"), [('"News', '"News'), ('"News"', '"News"'), ('"""News"', '"News')])
def test_quotation_marks_in_a_tsv(tmp_path, cell, word):
    assert texts(parse(written(tmp_path, "a.tsv", TSV.replace("\tNews\n", f"\t{cell}\n"))))[:2] == [word, "from"]


@pytest.mark.parametrize(
    ("name", "text", "encoding", "cause"),
    [
        ("a.tsv", TSV.replace("\t150\t", "\tleft\t", 1), "utf-8", r"line \d+"),
        ("a.tsv", TSV, "utf-16", "UTF-8"),
        ("a.hocr", HOCR[: len(HOCR) // 2], "utf-8", "middle of a page"),
        ("a.hocr", "<html></html>", "utf-8", "no page"),
        ("a.json", '{"words": ["a", "b"], "boxes": [[0, 0, 1, 1]]}', "utf-8", "2 words but 1 boxes"),
        ("a.json", '{"words": ["a"], "boxes": [[0, 0, 1]]}', "utf-8", "neither"),
        ("a.json", '{"rec_texts": ["a"]}', "utf-8", "rec_polys"),
    ],
    ids=lambda value: value[:12],
)
def test_damaged_files_name_the_cause(tmp_path, name, text, encoding, cause):
    with pytest.raises(ParseError, match=f"{name}.*{cause}"):
        parse(written(tmp_path, name, text, encoding))


def test_other_files_are_not_taken_for_ocr_results(tmp_path):
    others = {"a.json": parse(RESULTS / "scan.tsv").to_json(), "a.tsv": "name\tdate\n", "a.html": "<p>ocr_page</p>"}
    assert not any(is_ocr_file(written(tmp_path, name, text)) for name, text in others.items())


@pytest.mark.slow
@given(st.floats(-4, 4), st.sampled_from([1, 3]))
def test_skewed_columns_keep_their_order_and_their_boxes(degrees, unit):
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    places = [(x + 44 * n + row % 3, 100 + 14 * row) for x in (80, 330) for row in range(12) for n in range(5)]
    outlines = unit * (np.array(places)[:, None] + [(0, 0), (40, 0), (40, 10), (0, 10)]) @ [[cos, sin], [-sin, cos]]
    boxes = np.hstack([outlines.min(axis=1), outlines.max(axis=1)])
    words = from_words(["word"] * len(boxes), boxes, size=(700 * unit, 500 * unit)).pages[0].words
    assert [word.index for word in words] == list(range(len(boxes)))
    assert np.array([word.box for word in words]) == pytest.approx(boxes, abs=0.06)


def test_boxes_in_fractions_of_the_page_survive():
    page = from_words(["two", "words"], [(0.101, 0.2, 0.153, 0.212), (0.159, 0.2, 0.247, 0.212)], size=(1, 1)).pages[0]
    assert page.model_box(page.words[1].box) == pytest.approx((159, 200, 247, 212), abs=1)
