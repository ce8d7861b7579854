from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from page_tools import HEIGHT, Pdf, paragraph, passages, with_role
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from ernie_layout.parser import ParseError, parse


@pytest.fixture(scope="module")
def dejavu():
    path = next(Path("/usr/share/fonts").rglob("DejaVuSans.ttf"), None) or pytest.skip("needs DejaVu Sans")
    pdfmetrics.registerFont(TTFont("DejaVu", path))
    return "DejaVu"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("crop", [None, (60, 300, 480, 760)])
def test_boxes_lie_on_the_ink_of_the_page_as_displayed(tmp_path, rotation, crop):
    pdf = pypdfium2.PdfDocument(Pdf().text(100, 120, "Harbour", size=30).text(280, 400, "Lantern", size=30).bytes())
    pdf[0].set_rotation(rotation)
    if crop:
        pdf[0].set_cropbox(*crop)
    pdf.save(tmp_path / "a.pdf")
    pdf.close()
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as saved:
        ink = np.array(saved[0].render().to_pil().convert("L")) < 128
    page = parse(tmp_path / "a.pdf").pages[0]
    assert (page.height, page.width) == ink.shape
    assert [word.text for word in page.words] == ["Harbour", "Lantern"]
    for x0, y0, x1, y1 in (map(round, word.box) for word in page.words):
        assert ink[y0:y1, x0:x1].mean() > 0.08
        ink[y0 : y1 + 1, x0 : x1 + 1] = False
    assert not ink.any()


def test_a_hyphen_at_a_line_end_is_dropped_or_kept_and_both_halves_have_boxes():
    lines = [
        "The keepers of the north were count-",
        "ing their stores beside a well-",
        "known rock, where the coal-boat and the coal-",
        "boat crew were waiting for them.",
    ]
    pdf = Pdf()
    pdf.lines(100, 100, lines, 200)
    document = pdf.parse()
    assert passages(document) == [
        "The keepers of the north were counting their stores beside a well-known rock, "
        "where the coal-boat and the coal-boat crew were waiting for them."
    ]
    first, second = document.pages[0].words[6:8]
    assert (first.text, first.join, second.text) == ("count-", "hyphen", "ing")
    assert second.box.y0 > first.box.y1 - 1


def test_ligatures_are_expanded_and_fake_bold_is_read_once(dejavu):
    pdf = Pdf().text(100, 100, "eﬃcient ﬂoor keeper", dejavu).text(100.3, 100, "eﬃcient ﬂoor keeper", dejavu)
    assert passages(pdf.parse()) == ["efficient floor keeper"]


def test_right_to_left_text_comes_out_in_logical_order(dejavu):
    pdf = Pdf()
    right = 500
    for word in "שלום", "עולם", "2024", "ספר", "PDF", "file", "גדול":
        shown = word if word.isascii() else word[::-1]
        if word not in ("PDF", "file"):
            right -= pdfmetrics.stringWidth(shown + " ", dejavu, 10)
            pdf.text(right, 100, shown, dejavu)
        elif word == "PDF":
            right -= pdfmetrics.stringWidth("PDF file ", dejavu, 10)
            pdf.text(right, 100, "PDF file", dejavu)
    assert passages(pdf.parse()) == ["שלום עולם 2024 ספר PDF file גדול"]


JAPANESE = (
    "灯台の番人は冬の間に食料と油を二度数えて北の港から来る船を毎朝待っていたが海は荒れて船はなかなか来なかった。"
)


@pytest.fixture(scope="module")
def japanese():
    """An embedded font that draws every character of the sample as a full-width W."""
    font = TTFont("Japanese", "VeraBd.ttf")
    for code in map(ord, JAPANESE):
        font.face.charToGlyph[code], font.face.charWidths[code] = font.face.charToGlyph[ord("W")], 1000
    pdfmetrics.registerFont(font)
    return "Japanese"


def test_japanese_lines_are_joined_without_spaces(japanese):
    pdf = Pdf()
    pdf.lines(100, 100, [JAPANESE[n : n + 15] for n in range(0, len(JAPANESE), 15)], font=japanese, pitch=15)
    assert passages(pdf.parse()) == [JAPANESE]


def test_vertical_writing_is_read_downward_from_the_right_and_flagged(japanese):
    pdf = Pdf()
    pdf.canvas.setFont(japanese, 10)
    for n, character in enumerate(JAPANESE):
        pdf.canvas.drawString(400 - 16 * (n // 15), 700 - 10 * (n % 15), character)
    document = pdf.parse()
    assert "".join(passages(document)) == JAPANESE
    assert "vertical" in document.pages[0].warnings[0]


def test_the_values_of_form_fields_are_words():
    pdf = Pdf().text(100, 100, "Name:").text(100, 140, "Paid:")
    pdf.canvas.acroForm.textfield(value="Birch Mill", x=150, y=HEIGHT - 105, width=150, height=16, fontSize=10)
    pdf.canvas.acroForm.checkbox(checked=True, x=150, y=HEIGHT - 143, size=12)
    assert [word.text for word in pdf.parse().pages[0].words] == ["Name:", "Birch", "Mill", "Paid:", "☒"]


def test_invisible_text_is_kept_out_of_prose():
    pdf = Pdf()
    pdf.prose(100, 100, [paragraph(0)], 400)
    pdf.canvas.saveState()
    pdf.canvas.drawString(100, 300, "not painted", mode=3)
    pdf.canvas.restoreState()
    document = pdf.parse(hidden_text=True)
    assert (passages(document), with_role(document, "hidden")) == ([paragraph(0)], ["not painted"])


def test_an_encrypted_file_needs_its_password():
    pdf = Pdf(encrypt="lamp").text(100, 100, "Secret stores").bytes()
    assert passages(parse(pdf, password="lamp")) == ["Secret stores"]
    with pytest.raises(ParseError, match="password is wrong"):
        parse(pdf, password="oil")


def test_threads_give_the_same_documents(examples):
    files = [examples / "article.pdf", examples / "table.pdf"]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(parse, files * 12)) == [parse(file) for file in files] * 12


def test_a_heading_that_is_set_wide_keeps_its_words():
    pdf = Pdf().text(100, 200, "A B C D E F")
    x = 100
    for letter in "BRIEF CONTENTS":
        pdf.text(x, 100, letter, size=16)
        x += pdfmetrics.stringWidth(letter, "Times-Roman", 16) + 6
    assert passages(pdf.parse()) == ["BRIEF CONTENTS", "A B C D E F"]
