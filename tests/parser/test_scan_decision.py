"""Which pages of a PDF are read from their picture, and the reason that each page records."""

import io

import pytest
from matplotlib.textpath import TextPath
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from scan_tools import LINES, WORDS, Blot, assert_boxes_fit_the_ink, pdf, picture, render, scan, text, texts

from ernie_layout.parser import parse

STAMP = text(["Filed 12 March"], y=10, size=9)


def read(data, **options):
    return parse(data, **{"ocr": "tesseract"} | options).pages[0]


def outlines(lines=LINES):
    """Each letter as a filled shape."""

    def paint(canvas):
        for row, line in enumerate(lines):
            for n, letter in enumerate(line):
                if letter == " ":
                    continue
                x = 24 + pdfmetrics.stringWidth(line[:n], "Helvetica", 12) * 1.12
                path = canvas.beginPath()
                for first, *others in TextPath((0, 0), letter, size=120).to_polygons():
                    path.moveTo(*(first / 10 + (x, 110 - 17 * row)))
                    for point in others:
                        path.lineTo(*(point / 10 + (x, 110 - 17 * row)))
                    path.close()
                canvas.drawPath(path, stroke=0, fill=1)

    return paint


def with_wrong_characters(wrong):
    """A page that looks right, but whose font tells readers that each letter is `wrong(letter)`."""
    pairs = "".join(f"<{ord(letter):02x}> <{ord(wrong(letter)):04x}>\n" for letter in sorted(set("".join(WORDS))))
    shown = "".join(f"({line}) '" for line in LINES)
    streams = (
        f"BT /F 12 Tf 17 TL 24 113 Td {shown} ET",
        f"1 begincodespacerange <00> <ff> endcodespacerange {pairs.count('<') // 2} beginbfchar\n{pairs}endbfchar",
    )
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 130]/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        *(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


@pytest.mark.parametrize(
    "lines",
    [
        LINES,
        ["* * *"],
        ["- 12 -"],
        ["Preface . . . . . . . . . . . . . . . . . 7", "Index ........................ 212"],
        ["(0.12) (-0.40) 12% $1,200 +3.5% 1/2", "(0.31) (-0.07) 48% $9,850 +0.1% 3/4"] * 2,
        ["Strč prst skrz krk is a sentence without a vowel,", "but the rest of this page has plenty of them."],
    ],
)
def test_a_sound_text_layer_needs_no_engine(lines):
    engine = Blot()
    page = read(pdf(text(lines)), ocr=engine)
    assert (page.source, page.reason, engine.images) == ("text-layer", "the page has a text layer", [])


def test_a_scan_is_read_and_measured_in_points():
    page = read(pdf(picture(scan())))
    assert (page.source, page.reason, page.width, texts(page)) == ("tesseract", "the page has no text", 300, WORDS)
    assert all(0.5 < word.confidence <= 1 for word in page.words)


def test_a_stamp_does_not_pass_for_the_text_of_a_scan():
    page = read(pdf(picture(scan()), STAMP))
    assert "stamp" in page.reason
    assert texts(page) == [*WORDS, "Filed", "12", "March"]


def test_a_title_on_a_photo_keeps_its_text_layer():
    page = read(pdf(picture(Image.linear_gradient("L").point(lambda tone: 180 + tone / 4)), text(LINES[:1])))
    assert (page.source, texts(page)) == ("text-layer", LINES[0].split())


def test_an_invisible_ocr_layer_is_used_once():
    engine = Blot()
    document = parse(pdf(picture(scan()), text(mode=3)), ocr=engine)
    assert "OCR layer" in document.pages[0].reason
    assert (document.to_text().split(), engine.images) == (WORDS, [])


def test_forced_ocr_replaces_the_text_layer():
    page = read(pdf(picture(scan()), text([line.upper() for line in LINES], size=9, mode=3)), force_ocr=True)
    assert (page.reason, texts(page)) == ("OCR was asked for", WORDS)


@pytest.mark.slow
@pytest.mark.parametrize(
    "wrong",
    [
        lambda letter: chr(ord(letter) - 29),
        lambda letter: chr(0xF000 + ord(letter)),
        lambda letter: chr(33 + list(dict.fromkeys("".join(WORDS))).index(letter)),
    ],
    ids=["shifted codes", "private use", "numbered as first used"],
)
def test_a_font_with_wrong_characters_is_read_from_the_picture(wrong):
    data = with_wrong_characters(wrong)
    unread = read(data, ocr="off")
    assert "ferry" not in texts(unread) and "OCR is off" in unread.warnings[-1]
    page = read(data)
    assert "garbled" in page.reason or "no Unicode map" in page.reason
    assert texts(page) == WORDS


@pytest.mark.slow
@pytest.mark.parametrize("beside", [(), (text(["7"], x=150, y=6),)], ids=["alone", "with a page number"])
def test_text_drawn_as_outlines(beside):
    page = read(pdf(outlines(LINES + LINES[:2]), *beside))
    assert "outlines" in page.reason
    assert {"ferry", "morning", "bicycles", "lower"} <= set(texts(page))


def test_each_page_is_decided_by_itself():
    import pypdfium2

    mixed, output = pypdfium2.PdfDocument(pdf(text())), io.BytesIO()
    for other in (pdf(picture(scan())), pdf()):
        mixed.import_pages(pypdfium2.PdfDocument(other))
    mixed.save(output)
    pages = parse(output.getvalue(), ocr=Blot()).pages
    assert [(page.source, page.error) for page in pages] == [("text-layer", None), ("blot", None), ("none", None)]
    assert pages[2].reason == "the page is blank"


def test_with_ocr_off_a_scan_says_why_it_is_empty():
    page = read(pdf(picture(scan())), ocr="off")
    assert (page.words, page.error, page.warnings) == ((), None, ("the page has no text, but OCR is off",))


@pytest.mark.slow
def test_boxes_follow_the_crop_box_and_the_rotation():
    import pypdfium2

    document, output = pypdfium2.PdfDocument(pdf(picture(scan()))), io.BytesIO()
    document[0].set_cropbox(12, 25, 290, 122)
    document[0].set_rotation(90)
    document.save(output)
    page = read(output.getvalue())
    assert (page.width, page.height, texts(page)) == (97, 278, WORDS)
    assert_boxes_fit_the_ink(page, render(output.getvalue()))


@pytest.mark.slow
def test_a_slide_keeps_its_own_title_over_a_screenshot():
    def screenshot(canvas):
        canvas.drawImage(ImageReader(scan()), 10, 5, 280, 125)

    slide = pdf(text(["Sailings in the winter"], y=145, size=18), screenshot, size=(300, 170))
    (page,) = parse(slide, ocr="tesseract").pages
    assert (page.source, texts(page)) == ("text-layer", ["Sailings", "in", "the", "winter", *WORDS])
