"""A damaged PDF keeps what can be read, and names the pages that are not whole. A sloppy one raises no alarm."""

import io
import os
import random
import re
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scan_tools import scan

from ernie_layout.parser import ParseError, parse

WORDS = ["harbour", "lantern", "keepers", "winter", "stores", "counted", "twice", "rope", "salt", "timber"]


def content(page):
    chance = random.Random(page)
    lines = [f"({' '.join(chance.choices(WORDS, k=6))} {chance.randrange(9999)}) Tj 0 -14 Td" for _ in range(40)]
    return "\n".join(["BT /F 11 Tf 50 700 Td", *lines, "ET"]).encode()


def stream(data, entries=b"/Filter/FlateDecode"):
    return b"<<%s/Length %d>>\nstream\n%s\nendstream" % (entries, len(data), data)


MAP = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <20> <7e> <0020> endbfrange"
FONT = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/Widths[%s]/ToUnicode 9 0 R>>" % (b"556 " * 95)


def pdf(**changes):
    """Two pages, each with a font of its own. `o6=...` replaces object 6, the second page's content."""
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents %d 0 R/Resources<</Font<</F %d 0 R>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 2/Kids[3 0 R 4 0 R]>>",
        *(page % (5 + n, 7 + n) for n in (0, 1)),
        *(stream(zlib.compress(content(n))) for n in (1, 2)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        FONT,
        stream(zlib.compress(MAP)),
    ]
    file, table = b"%PDF-1.4\n", b"xref\n0 10\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, changes.get(f"o{number}", body))
    return file + table + b"trailer\n<</Root 1 0 R/Size 10>>\nstartxref\n%d\n%%%%EOF\n" % len(file)


def zeroed(data, length=64):
    return data[: len(data) // 2] + bytes(length) + data[len(data) // 2 + length :]


def words(page):
    return [word.text for word in page.words]


PLAIN, PACKED = content(2), zlib.compress(content(2))
FIRST, SECOND = map(words, parse(pdf(), ocr="off").pages)
STORED = zlib.compress(PLAIN, 0)

DAMAGED = {
    "zeros in compressed content": pdf(o6=stream(zeroed(PACKED))),
    "zeros in plain content": pdf(o6=stream(zeroed(PLAIN, 300), b"")),
    "zeros that were compressed later": pdf(o6=stream(zlib.compress(zeroed(PLAIN, 300)))),
    "a letter that only the checksum shows": pdf(o6=stream(STORED.replace(b"rope", b"rape", 1))),
    "half of the content": pdf(o6=stream(PACKED[: len(PACKED) // 2])),
    "bytes dropped from plain content": pdf(o6=stream(PLAIN, b"")).replace(PLAIN, PLAIN[:24] + PLAIN[40:]),
    "an operator": pdf(o6=stream(PLAIN.replace(b"Tj", b"Tk", 1), b"")),
    "a bracket": pdf(o6=stream(PLAIN.replace(b")", b" ", 1), b"")),
    "the filter's key": pdf(o6=stream(PACKED, b"/Fitter/FlateDecode")),
    "the content's key": pdf().replace(b"/Contents 6", b"/Contentz 6"),
    "the content's number": pdf().replace(b"\n6 0 obj", b"\n6 0 xbj"),
    "the font's name": pdf().replace(b"/F 8 0 R", b"/G 8 0 R"),
    "the font's map": pdf(o9=stream(zeroed(zlib.compress(MAP), 8))),
    "zeros in the font's widths": pdf(o8=zeroed(FONT)),
    "bytes dropped from the font's widths": pdf().replace(b"556 " * 95, b"556 " * 60),
}
SLOPPY = {
    "a wrong length": pdf().replace(b"/Length %d>>" % len(PACKED), b"/Length 007>>"),
    "a wrong start of the table": re.sub(rb"startxref\n\d+", b"startxref\n17", pdf()),
    "wrong offsets": pdf().replace(b"%PDF-1.4\n", b"%PDF-1.4\n% a comment that was added later\n"),
    "no end mark": pdf().removesuffix(b"%%EOF\n"),
    "padding at the end": pdf() + bytes(3000),
    "a server's message at the start": b"Warning: a server wrote this before the file\n" * 40 + pdf(),
    "no checksum": pdf(o6=stream(PACKED[:-4])),
    "plain content": pdf(o6=stream(PLAIN, b"")),
    "careless numbers": pdf(o6=stream(b"1e-05 w --1 w " + PLAIN, b"")),
    "an operator of the future": pdf(o6=stream(b"BX 1 Zz EX " + PLAIN, b"")),
    "a Q too many": pdf(o6=stream(PLAIN + b" Q Q", b"")),
    "a comment that reads like an operator": pdf(o6=stream(zlib.compress(b"% and/or Do\n" + PLAIN))),
    "zeros in an inline picture": pdf(o6=stream(b"BI /W 8/H 8/BPC 8/CS/G ID %s EI " % bytes(64) + PLAIN, b"")),
}


@pytest.mark.parametrize("file", DAMAGED.values(), ids=DAMAGED)
def test_the_damaged_page_is_named_and_the_other_is_kept(file):
    first, second = parse(file, ocr="off").pages
    assert (words(first), first.unread) == (FIRST, ())
    assert any("damaged" in text for text in second.unread)


def test_what_comes_before_the_damage_is_kept():
    assert words(parse(DAMAGED["zeros in plain content"], ocr="off").pages[1])[:70] == SECOND[:70]


@pytest.mark.parametrize("file", SLOPPY.values(), ids=SLOPPY)
def test_a_sloppy_file_is_whole(file):
    assert [(words(page), page.warnings) for page in parse(file, ocr="off").pages] == [(FIRST, ()), (SECOND, ())]


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (pdf().replace(b"/Count 2", b"/Count 1"), "pages may be missing"),
        (pdf() + b"6 0 obj\n" + stream(PLAIN, b"")[:200], "cut short"),
    ],
)
def test_what_the_whole_file_lacks_is_said_on_its_first_page(file, cause):
    assert cause in parse(file, ocr="off").pages[0].unread[0]


@given(st.integers(0, len(pdf()) - 1), st.sampled_from([16, 64, 512]), st.booleans())
def test_no_lost_block_goes_unnoticed(start, length, is_dropped):
    whole = pdf()
    try:
        pages = parse(whole[:start] + bytes(0 if is_dropped else length) + whole[start + length :], ocr="off").pages
    except ParseError:
        return
    assert list(map(words, pages)) == [FIRST, SECOND] or any(page.unread or page.error for page in pages)


@pytest.mark.filterwarnings("error:divide by zero")
def test_type_that_is_flattened_to_nothing_does_not_fail_the_layout():
    flat = b"BT /F 11 Tf 1 0 0 0 50 90 Tm (flat as a) Tj 0 0 0 0 50 50 Tm (pancake) Tj ET "
    page = parse(pdf(o6=stream(flat * 3 + PLAIN, b"")), ocr="off").pages[1]
    assert page.error is None and set(SECOND) <= set(words(page))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["JPEG", "PDF", "PNG"])
def test_a_damaged_scan_is_named(kind):
    scan().convert("L").save(file := io.BytesIO(), kind, resolution=200)
    whole = file.getvalue()
    assert not parse(whole, ocr="tesseract").pages[0].unread
    # A PNG whose pixels decode, and differ from those that were saved, shows only in the checksum of its chunk.
    damaged = whole[:-16] + bytes(4) + whole[-12:] if kind == "PNG" else zeroed(whole, 500)
    assert kind == "PDF" or Image.open(io.BytesIO(damaged)).load()
    assert "damaged" in parse(damaged, ocr="tesseract").pages[0].unread[0]


def test_the_public_files_that_are_damaged_are_named(data):
    named = {
        path.stem: [page.number for page in parse(path, ocr="off").pages if any("damaged" in t for t in page.unread)]
        for path in (data / "odd").glob("*.pdf")
    }
    assert {name: pages for name, pages in named.items() if pages} == {
        "contract-flipped-bit": [1],
        "contract-zeroed-block": [1, 2],
        "guide-zeroed-block": [5, 6],
    }
    assert not any(page.error for page in parse(data / "odd" / "contract-zeroed-block.pdf", ocr="off").pages)


@pytest.mark.parametrize("name", ["file is damaged.pdf", os.fsdecode(b"caf\xe9.pdf")])
def test_the_name_of_a_file_has_no_bearing(tmp_path, name):
    (path := tmp_path / name).write_bytes(pdf(o8=FONT.replace(b"556", b"5%6", 1).replace(b"[", b"[ x ")))
    assert [bool(page.unread) for page in parse(path, ocr="off").pages] == [False, True]
