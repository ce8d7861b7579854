"""The documented names of `ernie_layout.parser`."""

from pathlib import Path

import pytest
from PIL import Image, ImageDraw
from released_tools import MyDetector, MyEngine, bottom_up
from reportlab.pdfgen.canvas import Canvas

from ernie_layout.parser import (
    Block,
    Box,
    Cell,
    Document,
    Edge,
    Limits,
    Line,
    Page,
    ParseError,
    Table,
    Word,
    parse,
    reading_order,
    settings,
)

INVOICE = "invoices/a.pdf"
WORDS = ["Paper", "and", "ink", "Total", "54.65", "Paid"]
BOX = Box(x0=20, y0=10, x1=100, y1=50)


def texts(document):
    return [word.text for page in document.pages for word in page.words]


@pytest.fixture
def scan():
    image = Image.new("L", (600, 400), 255)
    ImageDraw.Draw(image).text((100, 90), "Hello world", font_size=50)
    image.save("scan.png")
    return "scan.png"


@pytest.mark.parametrize("given", [str, Path, lambda name: Path(name).read_bytes()], ids=["str", "path", "bytes"])
def test_parse_takes_a_path_or_bytes(given):
    document = parse(given(INVOICE))
    assert texts(document) == document.to_text().split() == WORDS
    assert "Total 54.65" in document.to_markdown()
    assert Document.from_json(document.to_json()) == document
    (page,) = document.pages
    assert (page.number, page.width, page.height, page.source) == (1, 400, 500, "text-layer")


@pytest.mark.parametrize("pages", [[2, 3], range(2, 11)])
def test_pages_and_password(pages):
    canvas = Canvas("locked.pdf", encrypt="sesame")
    for text in "one", "two", "three":
        canvas.drawString(100, 400, text)
        canvas.showPage()
    canvas.save()
    assert texts(parse("locked.pdf", pages=pages, password="sesame")) == ["two", "three"]
    with pytest.raises(ParseError, match=r"locked\.pdf"):
        parse("locked.pdf", pages=pages)


@pytest.mark.parametrize(("order", "first"), [("parser", "Paper"), ("raster", "Paper"), (bottom_up, "Paid")])
def test_order(order, first):
    assert texts(parse(INVOICE, order=order))[0] == first


@pytest.mark.parametrize("ocr", ["auto", "paddleocr", "tesseract", "off"])
def test_ocr_options_leave_a_text_layer_alone(ocr, tmp_path):
    assert texts(parse(INVOICE, ocr=ocr, force_ocr=False, lang="de+en", ocr_models=tmp_path)) == WORDS


def test_ocr_off_gives_a_warning(scan):
    (page,) = parse(scan, ocr="off").pages
    assert page.warnings and not page.words and page.error is None


def test_an_engine_of_ones_own(scan):
    (page,) = parse(scan, ocr=MyEngine()).pages
    assert page.source == "my-engine"
    assert {("Hello", 0.99), ("world", 0.98)} <= {(word.text, word.confidence) for word in page.words}
    assert parse(INVOICE, ocr=MyEngine(), force_ocr=True).pages[0].source == "my-engine"


@pytest.mark.parametrize(
    "kind",
    [
        *("text", "heading", "caption", "footnote", "formula", "figure", "furniture"),
        *("table", "table_row", "table_column", "table_header", "table_span"),
    ],
)
def test_a_detector_of_ones_own(kind):
    detector = MyDetector(kind)
    assert sorted(texts(parse(INVOICE, layout=detector))) == sorted(WORDS)
    assert detector.modes == ["RGB"]


def test_limits(scan, examples):
    assert settings.Limits is Limits
    assert texts(parse(INVOICE, limits=Limits())) == WORDS
    for limits in Limits(file_bytes=100), Limits(pages=1):
        with pytest.raises(ParseError, match=r"article\.pdf"):
            parse(examples / "article.pdf", limits=limits)
    with pytest.raises(ParseError, match="2 words"):
        parse(INVOICE, limits=Limits(words=2))
    with pytest.raises(ParseError, match="100 pixels"):
        parse(scan, ocr=MyEngine(), limits=Limits(pixels=100))


def test_reading_order():
    assert reading_order(words=["world", "Hello"], boxes=[(62, 10, 110, 22), (10, 10, 56, 22)]) == [1, 0]


def test_the_records_and_what_they_gather():
    words = (
        Word(text="har-", box=BOX, page=1, block=0, line=0, index=0, join="hyphen", confidence=0.5),
        Word(text="bour", box=BOX, page=1, block=0, line=0, index=1),
    )
    line = Line(id=0, box=BOX, words=words)
    cell = Cell(row=0, column=0, row_span=1, column_span=1, box=BOX, text="harbour", lines=(0,))
    table = Table(rows=1, columns=1, header_rows=0, cells=(cell,))
    block = Block(id=0, role="table", box=BOX, lines=(line,), level=None, table=table)
    page = Page(number=1, width=200, height=100, source="none", reason="", blocks=(block,), warnings=(), error=None)
    document = Document(pages=(page,), edges=(Edge(source=0, relation="before", target=1),))

    assert (document.blocks, page.tables) == ((block,), (table,))
    assert page.words == block.words == words
    assert block.text == line.text == "harbour"
    assert (words[1].join, words[1].confidence) == ("space", None)
    assert tuple(BOX) == (BOX.x0, BOX.y0, BOX.x1, BOX.y1) == (20, 10, 100, 50)
    assert tuple(page.model_box(box=BOX)) == (100, 100, 500, 500)
    with pytest.raises(AttributeError):
        page.number = 2


def test_a_page_draws_itself_in_a_notebook():
    picture = parse(INVOICE).pages[0]._repr_svg_()
    assert "<svg" in picture and "Total" in picture
