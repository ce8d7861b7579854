"""However an image was saved, the engine is shown the same upright, level, dark-on-white page."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageOps
from reportlab.lib.utils import ImageReader
from scan_tools import LINES, Blot, pdf, render, saved, scan, skewed, text

from ernie_layout.parser import Limits, ParseError, parse
from ernie_layout.parser.ocr.straighten import straighten
from ernie_layout.parser.ocr.survey import survey
from ernie_layout.parser.read.source import page_images, read_pages
from ernie_layout.parser.settings import Settings

PAGE = scan()


def shown_to_the_engine(data):
    engine = Blot()
    page = parse(data, ocr=engine).pages[0]
    (image,) = engine.images
    return page, image


def with_orientation(image, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return saved(image, "JPEG", quality=95, exif=exif)


def black_on_nothing():
    return Image.merge("LA", [Image.new("L", PAGE.size, 0), ImageOps.invert(PAGE)])


def deep(most):
    return Image.fromarray((np.asarray(PAGE) * (most / 255)).astype(np.uint16))


SAVED_AS = {
    "EXIF quarter turn": lambda: with_orientation(PAGE.transpose(Image.Transpose.ROTATE_90), 6),
    "EXIF mirror": lambda: with_orientation(ImageOps.mirror(PAGE), 2),
    "transparent": lambda: saved(black_on_nothing().convert("RGBA")),
    "grey and alpha": lambda: saved(black_on_nothing()),
    "transparent palette": lambda: saved(black_on_nothing().convert("RGBA").quantize(16)),
    "white on nothing": lambda: saved(Image.merge("LA", [Image.new("L", PAGE.size, 255), ImageOps.invert(PAGE)])),
    "1-bit": lambda: saved(PAGE.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"),
    "16-bit": lambda: saved(deep(65535)),
    "12 of 16 bits": lambda: saved(deep(4095), "TIFF"),
    "CMYK": lambda: saved(PAGE.convert("CMYK"), "JPEG", quality=95),
    "negative": lambda: saved(ImageOps.invert(PAGE)),
    "shadow": lambda: saved(Image.fromarray((PAGE * np.linspace(0.5, 1, PAGE.width)).astype(np.uint8))),
    "WebP": lambda: saved(PAGE, "WEBP"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_same_page(way):
    page, image = shown_to_the_engine(SAVED_AS[way]())
    assert (page.width, page.height) == PAGE.size == image.size
    assert (np.abs(np.asarray(image, float) - PAGE) > 128).mean() < 0.001
    assert np.percentile(image, 20) > 240


def test_a_standard_fax_is_stretched_to_its_shape_on_paper():
    squat = PAGE.resize((PAGE.width, PAGE.height // 2)).convert("1", dither=Image.Dither.NONE)
    page, _ = shown_to_the_engine(saved(squat, "TIFF", dpi=(204, 98)))
    assert page.height == pytest.approx(PAGE.height, abs=1)


def test_every_frame_of_a_tiff_is_a_page():
    frames = saved(PAGE, "TIFF", save_all=True, append_images=[Image.new("L", (300, 400), 255), PAGE])
    assert [page.source for page in parse(frames, ocr=Blot()).pages] == ["blot", "none", "blot"]


@pytest.mark.parametrize(("dpi", "size"), [(72, 12), (100, 9), (600, 30)])
def test_type_is_brought_to_a_size_that_engines_read(dpi, size):
    original = render(pdf(text(["Harbour lights", "and the old pier"], size=size, y=90)), dpi)
    page, image = shown_to_the_engine(saved(original))
    assert (page.width, page.height) == original.size
    assert image.width > 1.5 * original.width if dpi < 200 else image.width < original.width


@pytest.mark.parametrize("tone", [255, 200, 0])
@pytest.mark.parametrize("size", [(1, 1), (600, 800)])
def test_a_blank_page_is_a_success_that_loads_no_engine(tone, size, tmp_path):
    page = parse(saved(Image.new("L", size, tone)), ocr_models=tmp_path / "missing").pages[0]
    assert (page.words, page.error, page.reason) == ((), None, "the page is blank")


@pytest.mark.parametrize(("side", "is_blank"), [(10, True), (30, False)])
def test_a_rule_and_an_icon_on_an_empty_page_need_no_engine(side, is_blank):
    icon = ImageReader(PAGE.resize((16, 16)).point(lambda tone: 255 * (tone > 250)))

    def paint(canvas):
        canvas.drawImage(icon, 50, 50, side, side)
        canvas.line(20, 100, 200, 100)
        canvas.setLineWidth(3)
        canvas.rect(20, 20, 180, 0.1)

    page = parse(pdf(paint), ocr=Blot()).pages[0]
    assert (page.reason == "the page is blank") == is_blank


def test_a_truncated_image_is_named(tmp_path):
    (path := tmp_path / "cut.png").write_bytes(saved(PAGE)[:3000])
    with pytest.raises(ParseError, match=r"cut\.png: the image is damaged or truncated"):
        parse(path, ocr=Blot())


def test_an_image_past_the_limit_is_refused():
    with pytest.raises(ParseError, match="past the limit of 1,000 pixels"):
        parse(saved(PAGE), limits=Limits(pixels=1000))


@pytest.mark.slow
@given(st.floats(0.5, 15), st.sampled_from([-1, 1]), st.integers(0, 3))
def test_skew_and_axis_are_found(degrees, sign, turns):
    seen = survey(skewed(PAGE, sign * degrees).rotate(-90 * turns, expand=True))
    assert seen.skew == pytest.approx(sign * degrees, abs=0.2)
    assert seen.sideways == turns % 2


@given(st.integers(0, 3), st.floats(-20, 20), st.floats(0.5, 3), st.integers(2, 85), st.integers(2, 55))
def test_straightening_cuts_nothing_off_and_keeps_the_way_back(turns, skew, scale, x, y):
    image = Image.new("L", (93, 63), 255)
    image.paste(0, (x, y, x + 6, y + 6))
    sheet = straighten(image, turns, skew, scale)
    ink = 255.0 - np.asarray(sheet.image)
    middle = [np.average(axis + 0.5, weights=ink) for axis in np.indices(ink.shape)[::-1]]
    assert sheet.to_source @ [*middle, 1] == pytest.approx([x + 3, y + 3], abs=0.6)
    assert ink.sum() / 255 == pytest.approx(36 * scale**2, rel=0.25)


def test_a_table_s_rulings_are_not_taken_for_tall_letters():
    def rulings(canvas):
        canvas.grid(list(range(20, 281, 13)), list(range(10, 71, 60)))

    assert survey(render(pdf(text(LINES[:2], y=110), rulings))).letter_height == pytest.approx(22, abs=5)


def test_rulings_are_found_and_hidden_from_the_engine():
    grid = render(pdf(text(), lambda canvas: canvas.grid([15, 285], [30, 74.5, 115])))
    engine = Blot()
    (page,) = read_pages(saved(grid), Settings(ocr=engine))
    drawn = [(15, y, 285, y) for y in (15, 55.5, 100)] + [(x, 15, x, 100) for x in (15, 285)]
    assert page.rulings * 72 / 200 == pytest.approx(np.array(drawn), abs=1.5)
    assert (np.abs(np.asarray(engine.images[0], float) - PAGE) > 128).mean() < 0.001


@pytest.mark.parametrize("orientation", [6, 8])
@pytest.mark.parametrize("mode", ["L", "P", "RGBA", "CMYK"])
def test_a_turned_uncompressed_tiff_is_the_same_from_a_path_and_from_bytes(tmp_path, mode, orientation):
    turn = Image.Transpose.ROTATE_90 if orientation == 6 else Image.Transpose.ROTATE_270
    PAGE.transpose(turn).convert(mode).save(
        path := tmp_path / "a.tif", tiffinfo={ExifTags.Base.Orientation: orientation}
    )
    (shown,) = page_images(path, dpi=300)
    assert shown.convert("L").tobytes() == PAGE.tobytes()
