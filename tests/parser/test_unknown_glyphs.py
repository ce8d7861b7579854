"""Glyphs that stand for no character are known by their names, their ink or OCR, or else are reported."""

import io

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas
from stream_tools import Streams, prose, show

from ernie_layout.parser import parse
from ernie_layout.parser.ocr.protocol import OcrWord

BLOCK, TRIANGLE, DOT = "50 0 450 700 re f", "50 100 m 500 350 l 50 600 l f", "100 150 350 350 re f"


def with_glyphs(glyphs, **entries):
    """The font /U has these glyphs, by name, at the codes from 1."""
    streams = Streams()
    drawn = {
        f"/{name}": streams.pdf.make_stream(f"600 0 0 0 550 700 d1 {ink}".encode()) for name, ink in glyphs.items()
    }
    sizes = {"FontBBox": [0, 0, 600, 700], "FontMatrix": [0.001, 0, 0, 0.001, 0, 0], "FirstChar": 1}
    encoding = Dictionary(Differences=[1, *map(Name, drawn)])
    entries = {key: streams.pdf.make_stream(value) for key, value in entries.items()}
    streams.font(
        "U", "Signs", "Type3", Encoding=encoding, CharProcs=drawn, Widths=[600] * len(drawn), **sizes, **entries
    )
    return streams


@pytest.mark.parametrize(
    ("name", "text"),
    [("f_f_i", "ffi"), ("eight.lf", "8"), ("uni20AC", "€"), ("summationdisplay", "∑"), ("uniFFFD", "\ufffd")],
)
def test_a_glyph_is_known_by_its_name(name, text):
    document = with_glyphs({name: BLOCK}).page(show("See") + show(b"\1", 70, font="U") + show("here", 90)).parse()
    assert (prose(document), document.pages[0].unread) == (f"See {text} here", ())


@pytest.mark.parametrize("mapped", ["e00d", "0161"], ids=["to a private character", "to a letter"])
def test_a_digit_is_known_by_its_name_when_the_map_is_wrong(mapped):
    streams = with_glyphs({"five.lf": BLOCK}, ToUnicode=f"1 beginbfchar <01> <{mapped}> endbfchar".encode())
    assert prose(streams.page(show("Paid") + show(b"\1", 70, font="U")).parse()) == "Paid 5"


def items(codes, texts=("Heating", "Parking")):
    rows = enumerate(zip(codes, texts, strict=True))
    return "".join(
        show(bytes([code]), 40, 200 - 16 * n, "U") + show(text, 56, 200 - 16 * n) for n, (code, text) in rows
    )


@pytest.mark.parametrize("ink", [DOT, TRIANGLE])
def test_one_sign_before_several_lines_is_a_bullet(ink):
    document = with_glyphs({"g1": ink}).page(items([1, 1])).parse()
    assert "- Heating\n\n- Parking" in document.to_markdown() and not document.pages[0].unread


def test_an_empty_box_before_a_line_is_a_check_box():
    streams = with_glyphs({"g1": "50 100 450 450 re 90 140 370 370 re f*"})
    assert prose(streams.page(items([1, 1], ["18", "65"])).parse()) == "☐ 18 ☐ 65"


@pytest.mark.parametrize("content", [items([1, 2]), items([1, 1], ["18", "65"])], ids=["two signs", "before numbers"])
def test_signs_that_may_mean_something_are_reported(content):
    streams = with_glyphs({"g1": TRIANGLE, "g2": "50 100 m 550 100 l 300 550 l 130 140 m 470 140 l 300 470 l f*"})
    assert "no character, in 2 of the words" in streams.page(content).parse().pages[0].unread[0]


def with_lost_letter(text, letter):
    """In a real font, whose map and names have nothing for the letter."""
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    canvas = Canvas(file := io.BytesIO(), (400, 300))
    canvas.setFont("Vera", 12)
    canvas.drawString(40, 240, "These terms apply from the first day of May onward")
    canvas.drawString(40, 200, text)
    canvas.save()
    with pikepdf.open(file) as pdf:
        (cmap,) = (font.ToUnicode for font in pdf.pages[0].Resources.Font.values() if "/ToUnicode" in font)
        cmap.write(cmap.read_bytes().replace(b"<%04X>" % ord(letter), b"<E000>"))
        pdf.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.slow
def test_ocr_reads_a_word_with_a_glyph_that_has_no_name():
    file = with_lost_letter("We keep the boxes in the cellar", "x")
    (page,) = parse(file, ocr="tesseract").pages
    assert ([word.text for word in page.words if word.confidence], page.unread) == (["boxes"], ())
    assert "OCR is off" in parse(file, ocr="off").pages[0].unread[0]


@pytest.mark.parametrize(("read", "is_believed"), [("25ºC", True), ("250C", False), ("26ºC", False), ("25+C", False)])
def test_a_reading_must_agree_with_what_is_known_and_add_no_digit(read, is_believed):
    class Engine:
        name = "sure"

        def read(self, image):
            return [[OcrWord(read, image.point(lambda tone: tone < 128).getbbox(), 0.99)]]

    (page,) = parse(with_lost_letter("25°C", "°"), ocr=Engine()).pages
    assert (page.words[-1].text == read, not page.unread) == (is_believed, is_believed)


def test_replacement_text_that_means_nothing_leaves_the_glyphs():
    marked = f"/Span <</ActualText <feff{'fffd' * 5}>>> BDC {show('.....', 70)} EMC"
    assert prose(Streams().page(show("Rent") + marked + show("795", 95)).parse()) == "Rent ..... 795"


@pytest.mark.parametrize("shown", ["xq zzv kk", "x", "The fee is due"])
def test_replacement_text_around_a_form_stands_for_all_in_it(shown):
    streams = Streams()
    form = streams.form(streams.form(show(shown)))
    assert prose(streams.page(f"/Span <</ActualText (The fee is 250)>> BDC {form} EMC").parse()) == "The fee is 250"
