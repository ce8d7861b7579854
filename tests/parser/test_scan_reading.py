"""Generated scans through both real engines: the words, their boxes, and the same Document as the original's."""

import re

import numpy as np
import pytest
from PIL import Image, ImageFilter
from scan_tools import WORDS, assert_boxes_fit_the_ink, pdf, render, saved, scan, skewed, text, texts

from ernie_layout.parser import parse

pytestmark = pytest.mark.slow


@pytest.fixture(params=["tesseract", "paddleocr"])
def read(request):
    folder = request.getfixturevalue("ocr_models") if request.param == "paddleocr" else None
    return lambda image: parse(saved(image), ocr=request.param, ocr_models=folder)


def as_scanned(image):
    return skewed(image, 0.9).filter(ImageFilter.GaussianBlur(0.5))


@pytest.mark.parametrize(
    ("turns", "skew", "dpi"),
    [(0, 0, 200), (0, -7, 200), (1, 2, 200), (2, 0, 200), (3, -1, 200), (0, 0, 90), (0, 1, 600)],
)
def test_words_come_in_order_and_lie_on_their_ink(read, turns, skew, dpi):
    image = skewed(scan(dpi), skew).rotate(-90 * turns, expand=True)
    page = read(image).pages[0]
    assert texts(page) == WORDS
    assert (f"turned by {90 * turns}°" in page.reason) == bool(turns)
    assert ("skewed" in page.reason) == bool(skew)
    assert_boxes_fit_the_ink(page, image)


def test_boxes_are_those_of_the_digital_original(read):
    original = [word.box for word in parse(pdf(text())).pages[0].words]
    found = [word.box for word in read(scan()).pages[0].words]
    assert np.abs(np.multiply(found, 72 / 200) - original).max() < 2  # points


def test_a_speck_of_dust_is_no_error(read):
    image = Image.new("L", (500, 500), 250)
    image.paste(60, (200, 200, 205, 204))
    page = read(image).pages[0]
    assert page.error is None and not any(map(str.isalnum, "".join(texts(page))))


def test_columns_and_headings_are_those_of_the_original(read, examples):
    original = parse(examples / "article.pdf", pages=[1])
    found = read(as_scanned(render((examples / "article.pdf").read_bytes(), 150)))

    def outline(document):
        return [(block.role, block.text.split()[:3]) for block in document.blocks if len(block.words) > 1]

    assert outline(found) == outline(original)


def test_a_ruled_table_has_the_cells_of_the_original(read, examples):
    (original,) = parse(examples / "table.pdf").pages[0].tables
    image = render((examples / "table.pdf").read_bytes()).crop((0, 300, 1700, 1100))
    (found,) = read(as_scanned(image)).pages[0].tables
    assert [(cell.row, cell.column, cell.text.replace("’", "'")) for cell in found.cells] == [
        (cell.row, cell.column, cell.text) for cell in original.cells
    ]


def test_lone_figures_in_an_unruled_table_under_a_dark_head(read):
    rows = [("Route", "Boats", "Stops", "Hours"), ("North", "4", "12", "7"), ("South", "2", "9", "5")]
    rows += [("Island", "6", "3", "8"), ("Harbour", "5", "14", "2")]

    def paint(canvas):
        canvas.rect(20, 97, 260, 20, stroke=0, fill=1)
        canvas.setFont("Helvetica", 11)
        for n, row in enumerate(rows):
            canvas.setFillGray(0 if n else 1)
            for x, cell in zip((26, 110, 170, 230), row, strict=True):
                canvas.drawString(x, 103 - 20 * n, cell)

    (table,) = read(as_scanned(render(pdf(paint)))).pages[0].tables
    assert [cell.text for cell in table.cells] == [cell for row in rows for cell in row]


def test_a_photograph_becomes_a_figure(read):
    image = render(pdf(text(), size=(300, 280)))
    clouds = Image.fromarray(np.random.default_rng(0).integers(20, 200, (6, 10), np.uint8))
    image.paste(clouds.resize((500, 300), Image.Resampling.BICUBIC), (100, 70))
    figure, paragraph = read(image).blocks
    assert (figure.role, paragraph.text.split()) == ("figure", WORDS)
    assert figure.box == pytest.approx((100, 70, 600, 370), abs=8)


def test_leader_dots_are_not_read_as_letters(read):
    lines = [
        f"{name} {'.' * (26 - len(name))} {page}" for name, page in (("Ferries", 12), ("Tides", 27), ("Fares", 31))
    ]
    page = read(render(pdf(text(lines, font="Courier")))).pages[0]
    assert re.findall(r"\w+", " ".join(texts(page))) == ["Ferries", "12", "Tides", "27", "Fares", "31"]


def test_a_number_stamped_down_the_margin_is_one_word(ocr_models):
    def stamp(canvas):
        canvas.rotate(-90)
        canvas.setFont("Courier", 15)
        canvas.drawString(-120, 275, "82573104", charSpace=3)

    assert "82573104" in texts(parse(saved(render(pdf(text(), stamp))), ocr_models=ocr_models).pages[0])
