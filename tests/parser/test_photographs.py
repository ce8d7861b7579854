"""Pages that were photographed, text within photographs, and numbers that OCR doubts."""

import numpy as np
import pytest
from matplotlib.font_manager import findfont
from photographs import cluttered_ground, photographed
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from scan_tools import LINES, WORDS, pdf, render, saved, scan, text, texts

from ernie_layout.parser import parse
from ernie_layout.parser.geometry.arrays import project_boxes
from ernie_layout.parser.ocr.protocol import OcrWord
from ernie_layout.parser.ocr.sheet import find_sheet
from ernie_layout.parser.ocr.small_signs import as_inked, with_small_signs


def letter():
    return render(pdf(*(text(y=y) for y in (350, 250, 150, 80)), size=(300, 400)))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_photographed_sheet_is_read_and_its_boxes_lie_on_the_photograph(seed):
    (flat,), (photograph, warp) = parse(saved(letter()), ocr="tesseract").pages, photographed(letter(), seed)
    (page,) = parse(saved(photograph, "JPEG"), ocr="tesseract").pages
    assert texts(page) == WORDS * 4 and "photograph" in page.reason
    expected = project_boxes(np.array([word.box for word in flat.words]), warp)
    assert np.array([word.box for word in page.words]) == pytest.approx(expected, abs=8)


def test_a_scan_and_a_panel_on_a_dark_slide_are_not_cut():
    slide = Image.new("L", (1200, 800), 30)
    slide.paste(scan(), (180, 200))
    assert find_sheet(np.asarray(letter())) is None and find_sheet(np.asarray(slide)) is None


def test_nothing_is_cut_off_where_much_text_lies_beside_the_sheet():
    photograph = Image.new("L", (2000, 1500), 60)
    photograph.paste(photographed(letter(), 1)[0], (0, 0))
    assert find_sheet(np.asarray(photograph)) is not None
    photograph.paste(letter().point(lambda tone: 255 - 0.77 * tone), (1150, 100))
    assert find_sheet(np.asarray(photograph)) is None


@pytest.mark.slow
def test_heic_is_read_upright(tmp_path):
    from pillow_heif import from_pillow

    exif = Image.Exif()
    exif[0x0112] = 6
    from_pillow(scan().rotate(90, expand=True).convert("RGB")).save(
        tmp_path / "a.heic", exif=exif.tobytes(), quality=90
    )
    (page,) = parse(tmp_path / "a.heic", ocr="tesseract").pages
    assert texts(page) == WORDS and (page.width, page.height) == scan().size


@pytest.mark.slow
@pytest.mark.parametrize(("ink", "size"), [(255, 40), (0, 80)])
def test_text_in_a_photograph_is_read_into_its_figure(ink, size):
    ground = (
        cluttered_ground(1000, 500, np.random.default_rng(3)) * 0.3 + np.linspace(0, 70, 1000) + (10 if ink else 110)
    )
    photograph = Image.fromarray(ground.astype(np.uint8))
    ImageDraw.Draw(photograph).text((60, 200), "Harbour office closed", ink, ImageFont.load_default(size))
    picture = lambda canvas: canvas.drawImage(ImageReader(photograph), 24, 130, 250, 125)  # noqa: E731
    document = parse(pdf(text(y=340), picture, text(y=100), size=(300, 400)), ocr="tesseract")
    prose = ("text", " ".join(LINES))
    assert [(block.role, block.text) for block in document.blocks] == [
        prose,
        ("figure", "Harbour office closed"),
        prose,
    ]


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("1–5", "15"),
        ("≥65", ">65"),
        ("≤2", "<2"),
        ("±0.4", "+0.4"),
        ("390.25", "39025"),
        *((own, own) for own in ("15", ">65", "+0.4", "1,390.25", "(7)")),
    ],
)
def test_a_small_sign_is_as_its_ink_shows(printed, read):
    image = Image.new("L", (300, 60), 255)
    ImageDraw.Draw(image).text((10, 10), printed, 0, ImageFont.truetype(findfont("DejaVu Sans"), 30))
    box = image.point(lambda tone: 255 * (tone < 128)).getbbox()
    assert as_inked(OcrWord(read, box, 0.95), np.asarray(image)).text == printed


@pytest.mark.parametrize(
    ("printed", "font", "whole"), [("68.87", "DejaVu Sans Mono", True), ("68. 87", "DejaVu Sans", False)]
)
def test_an_amount_that_is_cut_at_its_point_is_made_whole(printed, font, whole):
    image, face = Image.new("L", (300, 60), 255), ImageFont.truetype(findfont(font), 30)
    ImageDraw.Draw(image).text((10, 10), printed, 0, face)
    ends = [10 + face.getlength(printed[:n]) for n in (0, 3, -2, len(printed))]
    line = [OcrWord("68.", (ends[0], 14, ends[1], 40), 0.9), OcrWord("87", (ends[2], 14, ends[3], 40), 0.9)]
    assert [word.text for word in with_small_signs(line, np.asarray(image))] == (["68.87"] if whole else ["68.", "87"])


class Readings:
    """An engine that takes all the ink for one word, and reads it in one way on the page and in another in a crop."""

    name = "readings"

    def __init__(self, *readings):
        self.readings = readings

    def read(self, image):
        text, confidence = self.readings[image.width < 300]
        return [[OcrWord(text, image.point(lambda tone: 255 * (tone < 128)).getbbox(), confidence)]]


@pytest.mark.parametrize(
    ("readings", "kept", "is_unread"),
    [
        ([("1,390.25", 0.95)], "1,390.25", False),
        ([("1,390.25", 0.8), ("1,390.25", 0.7)], "1,390.25", False),
        ([("1,390125", 0.7), ("1,390.25", 0.9)], "1,390.25", True),
        ([("1,390.25", 0.8), ("7,390.25", 0.5)], "1,390.25", True),
    ],
)
def test_a_number_that_is_read_in_two_ways_is_reported_with_its_place(readings, kept, is_unread):
    image = render(pdf(text(["1,390.25"])))
    (page,) = parse(saved(image), ocr=Readings(*readings)).pages
    assert texts(page) == [kept]
    assert [own.box for own in page.notices if own.is_unread] == [pytest.approx(page.words[0].box, abs=6)] * is_unread
