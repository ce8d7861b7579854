"""Small type on a large sheet is read, and a doubtful word never becomes dots."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scan_tools import WORDS, pdf, render, saved, text, texts

from ernie_layout.parser import parse
from ernie_layout.parser.ocr.phantoms import without_phantoms
from ernie_layout.parser.ocr.protocol import OcrWord


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["tesseract", "paddleocr"])
def test_eight_point_type_on_an_a0_sheet(engine, ocr_models):
    sheet = Image.new("L", (9933, 14043), 255)
    sheet.paste(render(pdf(text(size=8)), 300), (4500, 5300))
    file = saved(sheet.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4")
    assert texts(parse(file, ocr=engine, ocr_models=ocr_models).pages[0]) == WORDS


def checked(image):
    """A doubtful reading of all its ink, on a page whose usual letters are far larger."""
    word = OcrWord("doubtful", image.point(lambda tone: tone < 160).getbbox(), 0.4)
    return without_phantoms([[word]], np.asarray(image), letter=90)[0][0].text


@pytest.mark.parametrize("dpi", [50, 100, 200])
@pytest.mark.parametrize("word", ["ferry", "minimum", "1111", "a", "100.00"])
def test_a_small_doubtful_word_stays_a_word(word, dpi):
    assert checked(render(pdf(text([word])), dpi)) == "doubtful"


@pytest.mark.parametrize(("width", "marks"), [(5, "......"), (16, "------")])
def test_a_leader_that_was_read_as_letters_is_a_leader(width, marks):
    image = Image.new("L", (200, 40), 255)
    for left in range(10, 160, 25):
        ImageDraw.Draw(image).rounded_rectangle((left, 20, left + width, 25), 2, fill=0)
    assert checked(image) == marks
