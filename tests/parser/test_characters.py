"""Each glyph comes out as the character that a reader sees."""

import unicodedata

import pytest
from page_tools import Pdf
from pikepdf import Dictionary, Name
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from stream_tools import Streams, drawn, prose, show

pdfmetrics.registerFont(UnicodeCIDFont(JAPANESE := "HeiseiMin-W3"))


@pytest.mark.parametrize(
    ("font", "codes", "signs"),
    [
        ("Symbol", b"m", "μ"),
        ("Symbol", b"\xb3", "≥"),
        ("ZapfDingbats", b"4", "✔"),
        ("ZapfDingbats", b"8", "✘"),
        ("Wingdings", b"\xfe", "☑"),
        ("Wingdings", b"\xfc", "✓"),
        ("Wingdings-Regular", b"\xa8", "☐"),
    ],
)
@pytest.mark.parametrize("meaning", [None, 0, 0xF000], ids=["no map", "as letters", "private use"])
def test_symbol_fonts_give_their_signs(font, codes, signs, meaning):
    streams = Streams()
    streams.mapped_font("M", {chr(codes[0]): chr((meaning or 0) + codes[0])})
    entries = {"FirstChar": codes[0], "LastChar": codes[0], "Widths": [800], "FontDescriptor": Dictionary(Flags=4)}
    streams.font("W", font, **entries | ({} if meaning is None else {"ToUnicode": streams.resources.Font.M.ToUnicode}))
    found = prose(streams.page(show("Limit") + show(codes, 72, font="W") + show("40", 88)).parse())
    assert found.replace("µ", "μ") == f"Limit {signs} 40"


def test_a_glyph_with_no_meaning_is_no_hyphen_and_is_reported():
    streams = Streams()
    glyphs = Dictionary(g17=streams.pdf.make_stream(b"600 0 0 0 500 700 d1 0 0 500 700 re f"))
    sizes = {"FontBBox": [0, 0, 600, 700], "FontMatrix": [0.001, 0, 0, 0.001, 0, 0], "FirstChar": 2, "Widths": [600]}
    streams.font("U", "Signs", "Type3", Encoding=Dictionary(Differences=[2, Name.g17]), CharProcs=glyphs, **sizes)
    document = streams.page(show("Balance") + show(b"\2", 90, font="U") + show("40", 97.2)).parse()
    assert "-" not in prose(document)
    assert "no character" in document.pages[0].unread[0]


@pytest.mark.parametrize(("shown", "meant"), [("Stra$e", "Straße"), ("x", "✓ passed"), ("1/2", "½")])
def test_actual_text_stands_for_its_glyphs(shown, meant):
    marked = f"/Span <</ActualText <feff{meant.encode('utf-16-be').hex()}>>> BDC {show(shown, 70)} EMC"
    assert prose(drawn(show("See") + marked + show("here", 115))) == f"See {meant} here"


@pytest.mark.parametrize(("as_drawn", "spelled"), [("िकताब िदन", "किताब दिन"), ("ท่ี ป้ัน", "ที่ ปั้น")])
def test_shaped_scripts_come_in_the_order_of_spelling(as_drawn, spelled):
    streams, letters = Streams(), dict(zip(dict.fromkeys(as_drawn.replace(" ", "")), "abdeghnopq", strict=False))
    streams.mapped_font("M", {code: letter for letter, code in letters.items()})
    widths = {code: 0 if unicodedata.category(letter) == "Mn" else 556 for letter, code in letters.items()}
    streams.resources.Font.M.FirstChar = 0
    streams.resources.Font.M.Widths = [widths.get(chr(code), 278) for code in range(128)]
    assert prose(streams.page(show(as_drawn.translate(str.maketrans(letters)), font="M")).parse()) == spelled


def test_a_change_of_font_does_not_cut_a_word():
    assert prose(drawn("BT 40 200 Td /H 12 Tf (Vi) Tj /T 12 Tf <ea> Tj /H 12 Tf (t Nam) Tj ET")) == "Viêt Nam"


def test_a_missing_cjk_font_loses_no_character():
    pdf = Pdf()
    for n, character in enumerate(sentence := "請求書の合計は一万円です。"):
        pdf.text(60 + 12 * n, 200, character, JAPANESE, 12)
    assert pdf.parse().to_text().strip() == sentence


def test_ruby_stays_out_of_its_sentence():
    pdf = Pdf().text(60, 200, "私は東京に住んでいます。", JAPANESE, 14).text(86, 186, "とうきょう", JAPANESE, 6.5)
    document = pdf.parse()
    assert document.to_text().strip() == "私は東京に住んでいます。"
    assert [block.text for block in document.blocks if block.role == "ruby"] == ["とうきょう"]


@pytest.mark.parametrize("tracking", [2, 4, 7])
def test_a_tracked_title_is_read_as_words(tracking):
    assert prose(drawn(show("ANNUAL REPORT", before=f"{tracking} Tc"))) == "ANNUAL REPORT"


def test_a_drop_capital_joins_its_word():
    lines = ["hen the ferry came in, the keeper", "counted the stores and wrote them", "down in the book."]
    content = show("W", y=186, font="T", size=36) + "".join(
        show(line, 76 if n < 2 else 40, 200 - 14 * n, "T") for n, line in enumerate(lines)
    )
    assert prose(drawn(content)) == "W" + " ".join(lines)
