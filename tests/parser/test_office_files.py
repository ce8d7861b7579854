"""Office files and web pages, through a real LibreOffice."""

import ctypes
import io
import subprocess
import sys
import threading
import zipfile
from datetime import date
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from PIL import Image, ImageDraw
from score import score_folder

from ernie_layout.parser import ParseError, parse
from ernie_layout.parser.export.passages import passage_table, passages
from ernie_layout.parser.interop.table_csv import table_texts
from ernie_layout.parser.read.office import libreoffice
from ernie_layout.parser.read.office.confinement import confined
from ernie_layout.parser.read.office.web_page import plain_page
from ernie_layout.parser.read.source import page_images

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not libreoffice.find_program(), reason="needs LibreOffice")]

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
FLAT = """<?xml version="1.0"?><office:document office:version="1.2"
 office:mimetype="application/vnd.oasis.opendocument.{kind}"
 xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:ooo="http://openoffice.org/2004/office" {spaces}
 xmlns:dom="http://www.w3.org/2001/xml-events">{head}<office:body><office:{kind}>{body}</office:{kind}></office:body>
</office:document>"""
SPACES = {name: name for name in ("office", "text", "table", "script")} | {"draw": "drawing", "svg": "svg-compatible"}


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def markdown(content):
    return parse(content, ocr="off").to_markdown()


def tables(content):
    return [table_texts(passage_table(parts)) for parts in passages(parse(content, ocr="off")) if parts[0].table]


def flat(body, kind="text", head=""):
    spaces = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in SPACES.items())
    spaces += ' xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"'
    return FLAT.format(kind=kind, spaces=spaces, head=head, body=body).encode()


def test_the_public_files_pass_all_their_checks(data, tmp_path):
    for file in (data / "office").iterdir():
        if file.suffix != ".json":
            (tmp_path / f"{file.stem}.md").write_text(markdown(file), "utf-8")
    assert {scores["checks"] for scores in score_folder(data / "office", tmp_path).values()} == {1}


def test_headings_lists_and_tables_are_the_authors_and_what_is_deleted_or_hidden_is_not_read():
    document = docx.Document()
    heading = document.add_heading("A heading that is plain, and is as long as a sentence of the text would be.", 1)
    heading.runs[0].bold, heading.runs[0].font.size = False, docx.shared.Pt(11)
    document.add_paragraph().add_run("Bold Is No Heading").bold = True
    paragraph = document.add_paragraph("The fee is ")
    for tag, text, words in ("del", "delText", "ninety"), ("ins", "t", "ten"):
        run = f"<w:r><w:{text}>{words}</w:{text}></w:r>"
        paragraph._p.append(parse_xml(f'<w:{tag} {WORD} w:id="{len(words)}" w:author="A">{run}</w:{tag}>'))
    paragraph.add_run(" secretly").font.hidden = True
    document.add_comment(paragraph.runs[0], "a private remark")
    for item in "Apples", "Pears":
        document.add_paragraph(item, "List Bullet")
    table = document.add_table(2, 2)
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {WORD}/>"))
    for cell, text in zip(table._cells, ["Name", "Age", "Ann", "31"], strict=True):
        cell.text = text
    content = saved(document)
    assert [line for line in markdown(content).splitlines() if line] == [
        "# A heading that is plain, and is as long as a sentence of the text would be.",
        "**Bold Is No Heading**",
        "The fee is ten",
        *("- Apples", "- Pears", "| Name | Age |", "| --- | --- |", "| Ann | 31 |"),
    ]
    first = parse(content, ocr="off")
    (picture,) = page_images(content, dpi=72)
    assert picture.size == (612, 792) and picture.crop(first.blocks[1].box).convert("L").getextrema()[0] < 100
    assert first.metadata.created.startswith("2013") and first.to_json() == parse(content, ocr="off").to_json()


def test_a_hidden_slide_and_the_notes_are_not_read():
    deck = pptx.Presentation()
    for title in "Shown first", "Kept back", "Shown last":
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = title, "a private note"
    deck.slides[1]._element.set("show", "0")
    assert [[block.text for block in page.blocks] for page in parse(saved(deck)).pages] == [
        ["Shown first"],
        ["Shown last"],
    ]


def test_a_sheets_cells_are_whole_and_as_displayed_and_what_is_hidden_stays_so():
    book = openpyxl.Workbook()
    sheet, long = book.active, "A text that is far too long for its narrow column, and <stays> whole & all the same"
    for row in ["Note", "Secret", "Sum", "Share", "Day"], [long, "x", -1234567.5, 0.19, date(2024, 3, 4)], ["gone"] * 5:
        sheet.append(row)
    sheet.append(["Total", "x", "=C2*2", None, "n/a"])
    for place, shown in {"C2": "#,##0.00", "C4": "0.0", "D2": "0%", "E2": "dd.mm.yyyy"}.items():
        sheet[place].number_format = shown
    sheet.column_dimensions["C"].width, sheet.column_dimensions["B"].hidden = 2, True
    sheet.row_dimensions[3].hidden = True
    for state in "hidden", "veryHidden":
        (other := book.create_sheet(state)).sheet_state, other["A1"] = state, "salaries"
    assert tables(saved(book)) == [
        [
            ["Note", "Sum", "Share", "Day"],
            [long, "-1,234,567.50", "19%", "04.03.2024"],
            ["Total", "-2469135.0", "", "n/a"],
        ]
    ]
    assert not any(word in parse(saved(book), hidden_text=True).to_json() for word in ("salaries", "Secret", "gone"))


def test_a_wide_and_long_sheet_is_one_table():
    rows = [[f"Column {c}" for c in range(70)], *([f"{r}.{c}x" for c in range(70)] for r in range(60))]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    assert tables(saved(book)) == [rows]


@pytest.mark.parametrize(
    ("encoding", "declared"), [("utf-8", ""), ("utf-8-sig", ""), ("utf-16", ""), ("cp1252", "windows-1252")]
)
def test_a_web_page_is_read_as_a_browser_shows_it(encoding, declared):
    page = (
        f"<html><head>{f'<meta charset={declared}>' * bool(declared)}<style>.off {{ display: none }}</style></head>"
        "<h1>Café</h1><script>var no = 1</script><section>Costs 5 €</section><section>per cup.</section>"
        "<p hidden>no</p><p class=off>no</p><p style='DISPLAY:none'>no</p><!-- no -->"
    )
    assert markdown(page.encode(encoding)).split("\n\n") == ["# Café", "Costs 5 €", "per cup.\n"]


@pytest.mark.parametrize(
    ("rule", "applies"),
    [
        ("@media screen", True),
        ("@media only screen and (min-width: 48em)", True),
        ("@media print, (width >= 600px)", True),
        ("@media not print", True),
        ("@layer utilities", True),
        ("@media print", False),
        ("@media (max-width: 600px)", False),
        ("@media (min-width: 600px) and (max-width: 900px)", False),
        ("@media (prefers-color-scheme: dark)", False),
    ],
)
def test_a_rule_for_some_screens_counts_as_on_a_desktop(rule, applies):
    style = f".wide {{ display: none }} {rule} {{ .wide {{ display: block }} .narrow {{ display: none }} }}"
    page = plain_page(f"<style>{style}</style><p class=wide>Desk</p><p class=narrow>Phone</p>".encode())[0]
    assert (b"Desk" in page, b"Phone" in page) == (applies, not applies)


def test_a_style_sheet_for_print_hides_nothing():
    assert b"Desk" in plain_page(b"<style media=print>p { display: none }</style><p>Desk</p>")[0]


def test_the_words_of_an_inline_drawing_are_kept():
    drawing = (
        "<svg><title>no</title><defs><text>no</text></defs><g display=none><text>no</text></g>"
        "<text>Sales <tspan>1,250</tspan></text><foreignObject><div>Costs 900</div></foreignObject></svg>"
    )
    page = f"<!DOCTYPE html><p>Before.</p>{drawing}<p>An <svg><path d='M0 0'/></svg> icon.</p>"
    assert markdown(page.encode()).split() == ["Before.", "Sales", "1,250", "Costs", "900", "An", "icon."]


def test_rich_text():
    assert markdown(rb"{\rtf1\ansi Gr\'fc\'dfe aus Bonn\par}") == "Grüße aus Bonn\n"


@pytest.fixture
def linked(tmp_path):
    """The addresses of a text and a picture, on disk and on a server of the test's own, and what that was asked for."""
    asked = []

    class Noting(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    picture = Image.new("RGB", (600, 200), "red")
    ImageDraw.Draw(picture).text((20, 60), "hunter2", font_size=80)
    picture.save(tmp_path / "secret.png")
    (tmp_path / "secret.txt").write_text("hunter2")
    with HTTPServer(("127.0.0.1", 0), Noting) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield [f"{tmp_path.as_uri()}/secret", f"http://127.0.0.1:{server.server_port}/secret"], asked
        server.shutdown()


def linking_documents(place):
    frame = '<draw:frame svg:width="8cm" svg:height="3cm" text:anchor-type="as-char">{}</draw:frame>'
    link = f'xlink:href="{place}.txt" xlink:type="simple"'
    picture = frame.format(f'<draw:image xlink:href="{place}.png" xlink:type="simple"/>')
    objects = "".join(frame.format(f"<draw:{kind} {link}/>") for kind in ("floating-frame", "object"))
    section = (
        f'<text:section text:name="s"><text:section-source {link} text:filter-name="Text"/><text:p/></text:section>'
    )
    yield flat(f"<text:p>Shown{picture}{objects}</text:p>{section}")
    yield flat(
        f"<draw:page>{frame.format('<draw:text-box><text:p>Shown</text:p></draw:text-box>')}{picture}{objects}</draw:page>",
        "presentation",
    )
    formulas = f"WEBSERVICE(&quot;{place}.txt&quot;)", f"['{place}.txt'#$secret.A1]"
    cells = "".join(f'<table:table-cell table:formula="of:={formula}"/>' for formula in formulas)
    row = f"<table:table-row><table:table-cell><text:p>Shown</text:p></table:table-cell>{cells}</table:table-row>"
    yield flat(f"<table:table><table:shapes>{picture}</table:shapes>{row}</table:table>", "spreadsheet")
    yield (
        f'<html><link rel=stylesheet href="{place}.txt"><body background="{place}.png"><p>Shown</p>'
        f'<img src="{place}.png"><iframe src="{place}.txt"></iframe><input type=image src="{place}.png">'
    ).encode()
    document = docx.Document()
    paragraph = document.add_paragraph("Shown")
    Image.new("RGB", (9, 9), "white").save(blank := io.BytesIO(), "PNG")
    blip = paragraph.add_run().add_picture(blank, 3_000_000)._inline.graphic.graphicData.pic.blipFill.blip
    blip.embed, blip.link = (
        None,
        document.part.relate_to(f"{place}.png", docx.opc.constants.RELATIONSHIP_TYPE.IMAGE, True),
    )
    paragraph._p.append(parse_xml(f'<w:fldSimple {WORD} w:instr="INCLUDETEXT &quot;{place}.txt&quot;"/>'))
    yield saved(document)
    yield (r'{\rtf1 Shown {\field{\*\fldinst INCLUDEPICTURE "' + place + r'.png" \\d}{\fldrslt }}\par}').encode()


@pytest.fixture(params=["confined", "not confined"])
def program(request, monkeypatch):
    libreoffice.LIBREOFFICE.stop()
    if request.param != "confined":
        monkeypatch.setattr(libreoffice, "confined", lambda start, readable: start())
    yield
    libreoffice.LIBREOFFICE.stop()


def test_a_confined_program_reads_only_what_it_is_given(linked, tmp_path):
    if sys.platform != "linux" or ctypes.CDLL(None).syscall(444, None, 0, 1) < 1:
        pytest.skip("the system has no Landlock")
    reading = partial(subprocess.run, ["cat", tmp_path / "secret.txt"], capture_output=True)
    assert [confined(reading, given).stdout for given in ([], [tmp_path])] == [b"", b"hunter2"]
    assert (tmp_path / "secret.txt").read_text() == "hunter2"


def test_nothing_that_a_file_links_to_is_read(linked, program):
    places, asked = linked
    for number, content in enumerate(content for place in places for content in linking_documents(place)):
        text = parse(content, ocr="off", hidden_text=True).to_json()
        colours = {colour for image in page_images(content, dpi=20) for _, colour in image.getcolors(10**6)}
        is_red = any(red > 240 and green < 20 for red, green, _ in colours)
        assert (number, "Shown" in text, "hunter2" in text, is_red, asked) == (number, True, False, False, [])


def test_no_macro_runs(tmp_path):
    code = f'Sub Main\nOpen "{tmp_path / "ran"}" For Output As #1\nClose #1\nEnd Sub'
    address = "vnd.sun.star.script:Standard.M.Main?language=Basic&amp;location=document"
    head = f"""<office:scripts><office:script script:language="ooo:Basic"><ooo:libraries>
        <ooo:library-embedded ooo:name="Standard"><ooo:module ooo:name="M"><ooo:source-code>{code}</ooo:source-code>
        </ooo:module></ooo:library-embedded></ooo:libraries></office:script><office:event-listeners>
        <script:event-listener script:language="ooo:script" script:event-name="dom:load" xlink:href="{address}"/>
        </office:event-listeners></office:scripts>"""
    assert markdown(flat("<text:p>Shown</text:p>", head=head)) == "Shown\n"
    assert not (tmp_path / "ran").exists()


def test_a_damaged_file_is_named_and_the_next_is_read_by_the_same_program(tmp_path):
    markdown(rb"{\rtf1 One}")
    program = libreoffice.LIBREOFFICE._process.pid
    with zipfile.ZipFile(tmp_path / "broken.docx", "w") as archive:
        archive.writestr("word/document.xml", "<no")
    (tmp_path / "cut.docx").write_bytes(saved(docx.Document())[:3000])
    (tmp_path / "noise.doc").write_bytes(b"\xd0\xcf\x11\xe0" + b"plain words " * 99)
    for name in "broken.docx", "cut.docx", "noise.doc":
        with pytest.raises(ParseError, match=f"{name}: .*damaged"):
            parse(tmp_path / name)
    assert (markdown(rb"{\rtf1 Two}"), libreoffice.LIBREOFFICE._process.pid) == ("Two\n", program)


def test_without_libreoffice_the_error_has_the_command_to_run(monkeypatch):
    libreoffice.LIBREOFFICE.stop()
    monkeypatch.setattr(libreoffice, "find_program", lambda: None)
    with pytest.raises(ParseError, match=r"need LibreOffice\. Install it: (sudo apt-get|brew) install"):
        parse(rb"{\rtf1 One}")
