"""Text that a digital page has as a picture or as outlines is read, or reported."""

import shutil

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from pikepdf import AttachedFileSpec, Dictionary
from PIL import Image
from scan_tools import LINES, Blot, scan
from stream_tools import Streams, prose, show

needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
CLOSING = show("Signed below by both.", y=50)


def pasted(image):
    streams = Streams()
    return streams.page(streams.picture(image, 30, 80, 300, 130) + CLOSING)


def outlined(text):
    operators = []
    for points, kind in TextPath((40, 180), text, size=20).iter_segments():
        points = [*points[:2], *points] if kind == Path.CURVE3 else points[: 0 if kind == Path.CLOSEPOLY else None]
        name = {Path.MOVETO: "m", Path.LINETO: "l", Path.CLOSEPOLY: "h"}.get(kind, "c")
        operators += [*(f"{value:.2f}" for value in points), name]
    return Streams().page(" ".join([*operators, "f"]) + CLOSING)


@needs_tesseract
def test_a_picture_of_text_takes_its_place_in_the_order():
    document = pasted(scan()).parse(ocr="tesseract")
    assert prose(document) == " ".join([*LINES, "Signed below by both."])
    assert not document.pages[0].warnings
    assert document.pages[0].words[0].confidence is None


@needs_tesseract
def test_outlines_take_their_place_in_the_order():
    assert prose(outlined("Harbour dues").parse(ocr="tesseract")) == "Harbour dues Signed below by both."


@pytest.mark.parametrize(("make", "what"), [(lambda: pasted(scan()), "picture"), (lambda: outlined("Harbour"), "outl")])
def test_with_ocr_off_the_page_says_what_and_where(make, what):
    (page,) = make().parse().pages
    assert page.unread == page.warnings
    assert what in page.unread[0] and "OCR is off" in page.unread[0] and any(map(str.isdigit, page.unread[0]))


def test_a_photograph_starts_no_engine():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (13, 30), np.uint8))
    document = pasted(noise.resize((900, 390), Image.Resampling.BICUBIC)).parse(ocr=(engine := Blot()))
    assert not engine.images and not document.pages[0].warnings


def test_a_scan_in_a_scaled_form_is_read_at_its_own_resolution():
    streams, image = Streams(), scan(300).resize((1600, 1200))
    form = streams.form(streams.picture(image, 0, 0, 1600, 1200), (0, 0, 1600, 1200))
    streams.page(f".25 0 0 .25 0 0 cm {form}", opening="").parse(ocr=(engine := Blot()))
    assert engine.images[0].width > 1500


def test_a_portfolio_is_reported_and_a_plain_attachment_is_not():
    streams = Streams().page("")
    streams.pdf.attachments["lease.txt"] = AttachedFileSpec(streams.pdf, b"terms")
    assert not streams.parse().pages[0].unread
    streams.pdf.Root.Collection = Dictionary()
    assert "portfolio" in streams.parse().pages[0].unread[0]


def test_an_xfa_form_is_reported():
    streams = Streams().page("")
    streams.pdf.Root.AcroForm = Dictionary(Fields=[], XFA=streams.pdf.make_stream(b"<xdp/>"))
    streams.pdf.Root.NeedsRendering = True
    assert "XFA" in streams.parse().pages[0].unread[0]


def test_every_picture_of_a_crowded_page_is_looked_at():
    streams, image = Streams(), scan(100)
    pictures = [streams.picture(image, x, y, 300, 130) for x in range(30, 2400, 350) for y in range(500, 1700, 160)]
    streams.page("".join(pictures)).pdf.pages[0].MediaBox = [0, 0, 2600, 2600]
    assert len(streams.parse().pages[0].unread) == len(pictures) == 56
