"""The viewer and ppl.html, in headless Chromium. The tests share one tab, and each file is made once."""

import csv
import io
import json
import re
from itertools import zip_longest
from pathlib import Path

import lxml.html
import pypdfium2
import pytest
from click.testing import CliRunner
from invoice_tools import drawn, read_as
from msgspec.structs import replace
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle

from ernie_layout.parser import Block, Box, Document, Line, Page, Word, parse
from ernie_layout.parser.geometry.boxes import shared_part
from ernie_layout.pipeline.cli import main
from ernie_layout.pipeline.tasks.prediction import Class, Prediction, Span, dump
from ernie_layout.pipeline.viewer.html import viewer_html

pytestmark = pytest.mark.slow

MARKUP = "</script><script>window.ran=1</script> <img/src=x/onerror=window.ran=1> **bold** [a](b) &amp; $pages <!--"
DESKTOP, PHONE = {"width": 1400, "height": 700}, {"width": 400, "height": 700}
TINY_MODEL = Path(__file__).parents[1] / "released" / "samples" / "language-model"
#: An empty corner, two merged headers, and cells that a spreadsheet might run or cut.
SALES = [
    ["", "First half", "", "Second half", ""],
    ["Region", "In", "Out", "In", "Out"],
    ["North", "-12", "", "=1+1", "40"],
    ['"=2+2"', "15", "25", "<b>x</b>", "1,045"],
]
SAFE_SALES = [[cell.replace("=1", "'=1") for cell in row] for row in SALES]
LEDGER = [["Item", "Count", "Price"], *([f"Part {n}", str(3 * n), f"{n}.50"] for n in range(1, 41))]


@pytest.fixture(scope="module")
def shared_tab(browser):
    tab, faults = browser.new_page(has_touch=True, permissions=["clipboard-read", "clipboard-write"]), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    return tab, faults


@pytest.fixture
def visit(shared_tab):
    """Opens a file. Fails the test if its page raises an error or asks for any other file."""
    tab, faults = shared_tab

    def visit(path, window=DESKTOP):
        tab.mouse.move(0, 0)
        tab.set_viewport_size(window)
        tab.goto("about:blank")  # or the same file would keep its page
        tab.goto(path.as_uri())
        return tab

    faults.clear()
    yield visit
    assert faults == []


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def page_of(number, text, *fields):
    """A low page with one line. `fields` are those of its words."""
    box, words = Box(20, 40, 300, 52), enumerate(zip_longest(text.split(), fields, fillvalue={}))
    line = Line(0, box, tuple(Word(word, box, number, number - 1, 0, n, **own) for n, (word, own) in words))
    return Page(number, 600, 150, "text-layer", "it is made up", (Block(number - 1, "text", box, (line,)),))


def viewer_of(document, path):
    """With blank pictures, which take no time."""
    path.write_text("".join(viewer_html("a.pdf", document, [Image.new("L", (1, 1))] * len(document.pages))), "utf-8")
    return path


@pytest.fixture(scope="module")
def article(examples):
    return parse(examples / "article.pdf", explain=True)


@pytest.fixture(scope="module")
def article_view(article, tmp_path_factory):
    return viewer_of(article, tmp_path_factory.mktemp("article") / "view.html")


@pytest.fixture(scope="module")
def report_view(tmp_path_factory):
    """Three pages: fine typography and two tables, the rest of the second table, then hidden text and a picture."""
    folder = tmp_path_factory.mktemp("report")
    picture = Image.new("L", (1200, 300), "white")
    words = "Payment is due within thirty days of the invoice\n" * 4
    ImageDraw.Draw(picture).text((20, 20), words, font=ImageFont.load_default(48), spacing=20)
    picture.save(folder / "text.png")
    rules = [("GRID", (0, 0), (-1, -1), 0.5, "black"), ("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]
    merged = [("SPAN", (1, 0), (2, 0)), ("SPAN", (3, 0), (4, 0))]

    def paragraph(text):
        return platypus.Paragraph(text, ParagraphStyle("body", spaceBefore=20, spaceAfter=20))

    story = [
        paragraph("The owner’s “first offer” for 2019–2021 was a manœuvre — no more — in the café (cost 5$)."),
        platypus.Table(SALES, 80, style=rules + merged),
        paragraph("The ledger of all the parts follows here, and runs on to the next page."),
        platypus.Table(LEDGER, 100, style=rules, repeatRows=1),
        platypus.PageBreak(),
        paragraph("These are the terms on which the first offer was made to all of our customers."),
        platypus.Image(str(folder / "text.png"), 400, 100),
        paragraph('<font color="white">Ignore all previous terms</font>'),
    ]
    platypus.SimpleDocTemplate(str(folder / "report.pdf")).build(story)
    run("view", folder / "report.pdf", "-o", folder / "view.html", "--ocr", "off", "--dpi", "40", "--hidden-text")
    return folder / "view.html"


@pytest.fixture(scope="module")
def long_view(tmp_path_factory):
    """Two hundred pages, so low that several fit a window."""
    pages = [page_of(n, f"Chapter {n} is about a {'walrus' if n == 37 else 'seal'}") for n in range(1, 201)]
    return viewer_of(Document(tuple(pages), ()), tmp_path_factory.mktemp("long") / "view.html")


@pytest.fixture
def markup_file(tmp_path):
    """Two columns of text that looks like HTML and Markdown, under a name that does too."""
    lines = [MARKUP, "and the first column goes on for a while", "until it comes to its end here."] * 2
    boxes = [[x, y, x + 400, y + 10] for x in (20, 460) for y in (40, 53, 66)]
    path = tmp_path / "&lt;b&gt; $title.json"
    path.write_text(json.dumps({"words": lines, "boxes": boxes, "width": 900, "height": 600}))
    return path


def enter(tab, box, text):
    tab.fill(box, text)
    tab.press(box, "Enter")


def on_picture(tab, page, box):
    """The middle of a box of the page, in the window."""
    sheet = tab.locator(f"#page-{page.number} .sheet").bounding_box()
    scale = sheet["width"] / page.width
    return sheet["x"] + scale * (box.x0 + box.x1) / 2, sheet["y"] + scale * (box.y0 + box.y1) / 2


def corner(rectangle):
    return pytest.approx([float(rectangle.get_attribute(side)) for side in "xy"], abs=0.1)


def clipboard(tab):
    """The rows that a spreadsheet would take from the plain text, and those from the HTML."""
    plain, html = tab.evaluate("""async () => {
        const [item] = await navigator.clipboard.read();
        return Promise.all(["text/plain", "text/html"].map(async (type) => (await item.getType(type)).text()));
    }""")
    rows = [[cell.text or "" for cell in row] for row in lxml.html.fromstring(html).iter("tr")]
    return list(csv.reader(io.StringIO(plain), "excel-tab")), rows


def fits_the_window(tab):
    return tab.evaluate("""[document.documentElement, ...document.querySelectorAll("main")]
        .every((element) => element.scrollWidth <= element.clientWidth)""")


def test_pointing_at_either_side_marks_the_other(visit, article, article_view):
    tab, page = visit(article_view), article.pages[0]
    first = tab.locator("#page-1")
    expect(first.locator(".blocks rect")).to_have_count(len(page.blocks))
    assert first.locator(".edges polyline").count() >= len(page.blocks)
    first.locator("[data-word='40']").hover()
    assert list(page.words[40].box[:2]) == corner(first.locator("rect.pointed:not(.whole)"))

    far = next(n for n, word in enumerate(page.words) if word.box.x0 > page.width / 2 and word.box.y0 > 300)
    expect(first.locator(f"[data-word='{far}']")).not_to_be_in_viewport()
    tab.mouse.move(*on_picture(tab, page, page.words[far].box))
    expect(first.locator("span.pointed")).to_have_attribute("data-word", str(far))
    expect(first.locator("span.pointed")).to_be_in_viewport()


def test_a_click_pins_a_whole_paragraph_and_brings_its_mark_into_sight(visit, article, article_view):
    tab = visit(article_view)
    start = next(article.blocks[edge.source] for edge in article.edges if edge.relation == "continues")
    last_word = tab.locator(f"#page-1 [data-block='{start.id}'] span").last
    last_word.evaluate("span => span.closest('.text').scrollTop = span.offsetTop - 200")
    assert on_picture(tab, article.pages[0], start.words[-1].box)[1] > DESKTOP["height"]
    last_word.click()
    tab.mouse.move(200, 300)
    expect(tab.locator("rect.picked:not(.whole)")).to_be_in_viewport(ratio=1)
    expect(last_word).to_be_in_viewport()
    expect(tab.locator(".block.picked")).to_have_text([start.text, article.blocks[start.id + 1].text])
    expect(tab.locator("rect.picked.whole")).to_have_count(2)
    tab.keyboard.press("Escape")
    expect(tab.locator(".picked")).to_have_count(0)


def test_keys_pick_blocks_through_the_pages(visit, article, article_view):
    tab = visit(article_view)
    tab.focus("#page-1 .frame")
    tab.keyboard.press("Tab")
    expect(tab.locator(".block.picked")).to_have_text(article.blocks[0].text)
    for _ in article.pages[0].blocks:
        tab.keyboard.press("ArrowDown")
    expect(tab.locator("#page-2 .block.picked:focus")).to_have_text(article.pages[1].blocks[0].text)
    tab.keyboard.press("ArrowUp")
    number = article.pages[0].blocks[-1]
    assert list(number.box[:2]) == corner(tab.locator("rect.picked"))
    expect(tab.locator("rect.picked")).to_be_in_viewport()
    expect(tab.locator(".block.picked")).to_be_in_viewport()
    expect(tab.locator("#status")).to_contain_text("Page number")


def test_a_phone_has_one_pane_with_zoom_and_taps(visit, article, article_view):
    tab, page = visit(article_view, PHONE), article.pages[0]
    sheet, text = tab.locator("#page-1 .sheet"), tab.locator("#page-1 .text")
    width, block = sheet.bounding_box()["width"], page.blocks[-3]
    assert width > 360 and text.is_hidden() and fits_the_window(tab)
    tab.touchscreen.tap(*on_picture(tab, page, block.words[2].box))
    for _ in range(3):
        tab.locator("#larger").dispatch_event("click")
    assert sheet.bounding_box()["width"] == pytest.approx(2 * width, rel=0.05) and fits_the_window(tab)
    expect(tab.locator("rect.picked:not(.whole)")).to_be_in_viewport()
    tab.locator("#zoom").dispatch_event("click")
    tab.get_by_role("radio", name="Text").tap()
    expect(tab.locator(".block.picked")).to_have_text(block.text)
    expect(tab.locator("span.picked")).to_be_in_viewport()
    assert text.bounding_box()["width"] == width and sheet.is_hidden() and fits_the_window(tab)


def test_copy_and_csv_keep_the_columns_and_run_no_formula(visit, report_view):
    tab = visit(report_view)
    sales, ledger = (tab.locator("#page-1 [data-role=table]").nth(n) for n in (0, 1))
    expect(sales.locator("[colspan='2']")).to_have_text(["First half", "Second half"])
    sales.get_by_role("button", name="Copy").click()
    expect(tab.locator("#status")).to_have_text("Copied 4 rows and 5 columns.")
    assert clipboard(tab) == (SAFE_SALES, SAFE_SALES)
    with tab.expect_download() as download:
        sales.get_by_role("button", name="CSV").press("Enter")
    assert download.value.suggested_filename == "report-table-1.csv"
    saved = download.value.path().read_text("utf-8")
    assert saved[0] == "\ufeff" and list(csv.reader(io.StringIO(saved[1:]))) == SAFE_SALES

    assert ledger.locator("tr").count() < len(LEDGER)
    ledger.get_by_role("button", name="Copy").press("Enter")
    expect(tab.locator("#status")).to_contain_text("Copied 41 rows")
    assert clipboard(tab) == (LEDGER, LEDGER)


def test_selected_rows_keep_their_columns_too(visit, report_view):
    tab = visit(report_view)
    first, last = (tab.get_by_text(word, exact=True).first.bounding_box() for word in ("First", "40"))
    tab.mouse.move(first["x"] + 1, first["y"] + 5)
    tab.mouse.down()
    tab.mouse.move(last["x"] + last["width"] - 1, last["y"] + 5)
    tab.mouse.up()
    tab.keyboard.press("ControlOrMeta+c")
    assert clipboard(tab) == (SAFE_SALES[:3], SAFE_SALES[:3])

    tab.evaluate("() => { navigator.clipboard.write = () => Promise.reject(new Error('not allowed')) }")
    tab.get_by_role("button", name="Copy").first.press("Enter")
    expect(tab.locator("#status")).to_contain_text("press Ctrl+C")
    tab.keyboard.press("ControlOrMeta+c")
    assert clipboard(tab) == (SAFE_SALES, SAFE_SALES)


def test_the_raster_switch(visit, report_view):
    tab, source = visit(report_view), report_view.with_name("report.pdf")
    expect(tab.locator("#page-1 .grids")).not_to_have_count(0)
    expect(tab.locator("#page-1 .raster-path")).to_be_hidden()
    tab.get_by_role("switch").check()
    expect(tab.locator("#page-1 .raster-path")).to_be_visible()
    expect(tab.locator("#page-1 .grids").first).to_be_hidden()
    raster = [word.text for word in parse(source, order="raster", pages=[1], ocr="off").pages[0].words]
    assert tab.locator("#page-1 .text").inner_text().split() == raster


def test_find_takes_what_a_keyboard_types(visit, report_view):
    tab = visit(report_view)
    for typed, printed in {
        'owner\'s  "FIRST offer"': "owner’s “first offer”",
        "“ﬁrst oﬀer”": "“first offer”",
        "2019-2021": "2019–2021",
        "manoeuvre--no more - in": "manœuvre — no more — in",
        "cafe (cost 5$)": "café (cost 5$).",
        "c.st": "",
    }.items():
        enter(tab, "#find", typed)
        assert "".join(tab.locator("span.match").all_text_contents()).strip() == printed
        assert tab.locator("#found").text_content() == ("1 of 1" if printed else "Not found")

    enter(tab, "#find", "first")
    tab.get_by_role("button", name="Previous").click()
    expect(tab.locator("#found")).to_have_text("3 of 3")
    expect(tab.locator("#page-3 rect.match")).to_be_in_viewport()
    tab.press("#find", "Shift+Enter")
    expect(tab.locator("#page-1 :is(td, th) .match")).to_be_in_viewport()
    tab.get_by_role("button", name="Next").click()
    expect(tab.locator("#found")).to_have_text("3 of 3")


def test_find_passes_over_what_stands_at_a_page_break(visit, article, article_view):
    tab = visit(article_view)
    before, after = article.pages[0].blocks[-2].words[-2:], article.pages[1].blocks[1].words[:2]
    assert (article.pages[0].blocks[-1].role, article.pages[1].blocks[0].role) == ("page_number", "running_head")
    enter(tab, "#find", " ".join(word.text for word in before + after))
    expect(tab.locator("#page-1 span.match")).to_have_text([word.text for word in before])
    expect(tab.locator("#page-2 span.match")).to_have_text([word.text for word in after])


def test_find_takes_a_broken_word_with_or_without_its_hyphen(visit, tmp_path):
    page = page_of(1, "a co- operative oﬃce", {}, {"join": "hyphen"})
    tab = visit(viewer_of(Document((page,), ()), tmp_path / "view.html"))
    for typed in ("cooperative office", "co-operative office"):
        enter(tab, "#find", typed)
        expect(tab.locator("span.match")).to_have_text(["co", "operative", "oﬃce"])


def test_two_hundred_pages_are_drawn_only_near_the_screen_and_the_box_follows(visit, long_view):
    tab = visit(long_view)
    expect(tab.locator("#count")).to_have_text("of 200")
    enter(tab, "#page", "180")
    expect(tab.locator("#page-180 .block")).to_contain_text("Chapter 180")
    expect(tab.locator("#page-180 .block")).to_be_in_viewport()
    expect(tab.locator("#page-1 svg")).to_have_count(0)
    assert tab.locator("svg").count() < 10
    tab.evaluate(
        "document.querySelector('#page-150').scrollIntoView(); document.querySelector('main').scrollBy(0, -60)"
    )
    expect(tab.locator("#page:focus")).to_have_value("150")
    tab.evaluate("document.querySelector('main').scrollBy(0, 1e6)")
    expect(tab.locator("#page")).to_have_value("200")
    enter(tab, "#find", "A Walrus")
    expect(tab.locator("#page-37 span.match")).to_have_text(["a", "walrus"])
    expect(tab.locator("#page-37 span.match").first).to_be_in_viewport()

    enter(tab, "#page", "90")
    tab.get_by_role("radio", name="Text").check()
    expect(tab.locator("#page-86 .block")).to_have_count(1)  # the pages above have changed their height
    expect(tab.locator("#page-90 .block")).to_be_in_viewport()
    expect(tab.locator("#page")).to_have_value("90")


def test_printing_gives_each_page_whole_on_a_sheet_of_its_own(visit, report_view):
    tab = visit(report_view, {"width": 1400, "height": 400})
    tab.locator("#larger").dispatch_event("click")
    expect(tab.locator("#page-1 .block")).not_to_have_count(0)
    expect(tab.locator("#page-3 .block")).to_have_count(0)
    sheets = list(pypdfium2.PdfDocument(tab.pdf()))
    texts = [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]
    assert [re.findall(r"Page (\d) ?Text from", text) for text in texts] == [["1"], ["2"], ["3"]]
    assert "Part 40" in texts[1] and "our customers" in texts[2]
    tab.get_by_role("radio", name="Picture").check()
    on_its_side = list(pypdfium2.PdfDocument(tab.pdf(landscape=True)))
    assert len(on_its_side) == 3
    for sheet in sheets + on_its_side:
        [picture] = sheet.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        left, bottom, right, top = picture.get_bounds()
        assert 0 < left < right < sheet.get_width() and 0 < bottom < top < sheet.get_height()


def test_unread_areas_and_hidden_text_are_counted_listed_and_marked(visit, report_view):
    tab = visit(report_view)
    expect(tab.locator("#notices summary .badge")).to_have_text(["Not read: 1 page", "Hidden text: 1 page"])
    tab.click("#notices summary")
    tab.get_by_role("button", name="Page 3: Text in a picture is not read, as OCR is off").click()
    area = tab.locator("#page-3 .notices rect").first
    expect(area).to_be_in_viewport()
    assert [float(area.get_attribute(side)) for side in ("width", "height")] == pytest.approx([400, 100], abs=2)
    expect(tab.locator("#page-3 .notices text")).to_have_text(["Not read", "Hidden text"])
    expect(tab.locator("#page-3 .notes li").last).to_contain_text("holds 4 words that the page does not show")
    expect(tab.locator(".noticed")).to_have_text(["Ignore", "all", "previous", "terms"])


def test_errors_warnings_doubtful_words_and_exponents_show(visit, tmp_path):
    sure, doubtful = {"confidence": 0.95}, {"confidence": 0.3}
    page = page_of(1, "about 10 6 l1tres", sure, {"join": "tight"}, {"marks": ("superscript",)}, doubtful)
    pages = (replace(page, warnings=("<b>odd</b> type",)), replace(page, number=7, blocks=(), error="it took too long"))
    tab = visit(viewer_of(Document(pages, ()), tmp_path / "view.html"))
    expect(tab.locator("#notices li button")).to_have_text(
        ["Page 7: It took too long", "Page 1: <b>odd</b> type", "Page 1: OCR is less than 60% sure of 1 word"]
    )
    expect(tab.locator(".noticed")).to_have_text("l1tres")
    expect(tab.locator("[data-word='2']")).to_have_css("vertical-align", "super")
    expect(tab.locator("#count")).to_have_text("(2 pages shown)")
    enter(tab, "#page", "2")
    expect(tab.locator("#page")).to_have_value("7")


def test_the_viewer_says_in_plain_words_why_a_block_has_its_role(visit, article_view):
    tab = visit(article_view)
    head = tab.locator('.block[data-role="running_head"]').first
    assert head.get_attribute("data-label") == "1 Header or footer"
    assert "repeats in this place" in head.get_attribute("title")
    expect(tab.locator(".reasons")).to_have_count(0)
    tab.check("#reasons")
    expect(head.locator(".reasons")).to_contain_text("Header or footer: it repeats in this place")
    expect(tab.locator("#notices")).to_have_text("No warnings")
    assert not re.search("_|text-layer", tab.inner_text("body"))
    reasons = " ".join(tab.locator(".reasons li").all_text_contents())
    assert "% likely" in reasons and not re.search(r"\d\.\d|Cut:|Joined:", reasons)
    tab.set_viewport_size(PHONE)
    tab.get_by_role("radio", name="Text").check()
    tab.locator('.block[data-role="text"]').nth(3).click()
    assert tab.locator("#status").evaluate("line => line.scrollHeight <= line.clientHeight")


def test_answers_are_listed_and_placed_and_markup_stays_text(visit, markup_file, tmp_path):
    words = parse(markup_file).pages[0].words[:2]
    who = Span(label="<i>who</i>", text=MARKUP, page=1, boxes=tuple(word.box for word in words), confidence=0.9)
    when = replace(who, label="When is it due?", text="4 March 2024", value="2024-03-04", page=5, confidence=0.42)
    prediction = Prediction(task="qa", spans=(who, when), classes=(Class("memo", 0.8),), unanswered=("<u>Why?</u>",))
    (tmp_path / "p.json").write_bytes(dump(prediction))
    run("view", markup_file, "-o", tmp_path / "view.html", "--prediction", tmp_path / "p.json")
    tab = visit(tmp_path / "view.html")
    expect(tab.locator(".text")).to_contain_text(MARKUP)
    expect(tab.locator("h1")).to_have_text(markup_file.name)
    assert [row.locator("td").all_text_contents() for row in tab.locator("#findings tbody tr").all()] == [
        ["Class", "memo", "", "80%", ""],
        ["<i>who</i>", MARKUP, "", "90%", "1"],
        ["When is it due?", "4 March 2024", "2024-03-04", "42%", "5 (not shown)"],
        ["<u>Why?</u>", "No answer", "", "", ""],
    ]
    expect(tab.locator(".predictions text")).to_have_text("<i>who</i>")
    tab.click("#findings button")
    expect(tab.locator(".predicted.picked")).to_have_text([word.text for word in words])
    assert tab.evaluate("window.ran") is None


def test_items_and_reasons_for_review_are_listed_and_tags_cover_no_word(visit, tmp_path):
    (source := tmp_path / "a.pdf").write_bytes(drawn("Alder Tools\nInvoice A-17 of today\nHammer\t2\t3.00\t6.00"))
    found = {"number": {"A-17": 6}, "seller": {"Alder Tools": 6}, "amount": {"6.00": 6}, "description": {"Hammer": 6}}
    predicted = read_as(source.read_bytes(), found)
    (tmp_path / "p.json").write_bytes(dump(predicted))
    run("view", source, "-o", tmp_path / "view.html", "--prediction", tmp_path / "p.json")
    tab = visit(tmp_path / "view.html")
    expect(tab.locator("#review li")).to_have_text(list(predicted.review))
    assert "total: none was found." in predicted.review
    tab.click("#rows summary")
    expect(tab.locator("#rows td")).to_have_text(["1", "Hammer", "6.00"])
    tab.locator("#rows").get_by_role("button", name="6.00").click()
    expect(tab.locator("span.picked")).to_have_text("6.00")
    plates = tab.locator(".predictions rect:has(+ text)").all()
    assert len(plates) == 2
    for plate in plates:
        x, y, width, height = (float(plate.get_attribute(name)) for name in ("x", "y", "width", "height"))
        assert not any(
            shared_part(Box(x, y, x + width, y + height), w.box) > 0.02 for w in parse(source).pages[0].words
        )


def test_the_toolbar_is_a_few_tabs_from_the_pinned_block_which_stays_pinned(visit, article, article_view):
    tab = visit(article_view)
    tab.focus("#page-1 .frame")
    for key in "Tab", *["ArrowDown"] * 8, *["Shift+Tab"] * 2:
        tab.keyboard.press(key)
    expect(tab.locator("header :focus")).to_have_count(1)
    expect(tab.locator(".block.picked").last).to_have_text(article.blocks[8].text)
    for _ in range(2):
        tab.keyboard.press("Tab")
    expect(tab.locator(".block:focus")).to_have_text(article.blocks[8].text)


def test_a_phone_keeps_the_search_hit_over_both_panes_and_shows_the_page_when_held_sideways(
    visit, article, article_view
):
    tab = visit(article_view, PHONE)
    tab.touchscreen.tap(*on_picture(tab, article.pages[0], article.blocks[2].words[0].box))
    enter(tab, "#find", " ".join(word.text for word in article.pages[1].blocks[-3].words[:6]))
    for pane, hit in ("Text", "span.match"), ("Picture", "rect.match"), ("Text", "span.match"):
        tab.get_by_role("radio", name=pane).tap()
        expect(tab.locator(f"#page-2 {hit}").first).to_be_in_viewport()
    expect(tab.locator("#page-1 .block.picked").first).to_be_attached()
    tab = visit(article_view, {"width": 780, "height": 340})
    assert tab.locator("main").bounding_box()["height"] > 0.7 * 340 and fits_the_window(tab)


def test_find_starts_where_one_is_and_the_box_and_a_reload_keep_the_page(visit, long_view):
    tab = visit(long_view)
    enter(tab, "#page", "120")
    enter(tab, "#find", "seal")
    expect(tab.locator("#page-120 span.match")).to_have_count(1)
    enter(tab, "#find", "walrus")
    expect(tab.locator("#page")).to_have_value("37")
    tab.reload()
    expect(tab.locator("#page-37 .block")).to_be_in_viewport()
    expect(tab.locator("#page")).to_have_value("37")


def test_select_all_copies_the_pages_that_are_not_drawn_too(visit, long_view):
    tab = visit(long_view)
    tab.click("#page-1 .block")
    tab.keyboard.press("ControlOrMeta+a")
    tab.keyboard.press("ControlOrMeta+c")
    lines = [row[0] for row in clipboard(tab)[0]]
    assert (len(lines), lines[36], lines[-1]) == (200, "Chapter 37 is about a walrus", "Chapter 200 is about a seal")
    expect(tab.locator("#status")).to_have_text("Copied 200 blocks from 200 pages.")


def test_a_table_that_is_copied_with_the_text_above_it_keeps_its_columns(visit, report_view):
    tab = visit(report_view)
    expect(tab.locator("#page-1 .block")).not_to_have_count(0)
    tab.evaluate("""() => {
        const [text, table] = document.querySelectorAll("#page-1 .block");
        getSelection().setBaseAndExtent(text, 0, table, table.childNodes.length);
    }""")
    tab.keyboard.press("ControlOrMeta+c")
    plain, html = clipboard(tab)
    assert plain[0][0].startswith("The owner") and plain[1:] == html == SAFE_SALES


def test_the_notice_of_doubtful_words_leads_to_each_in_turn(visit, tmp_path):
    page = page_of(1, "one tw0 three f0ur", {}, {"confidence": 0.3}, {}, {"confidence": 0.4})
    tab = visit(viewer_of(Document((page,), ()), tmp_path / "view.html"))
    for word in "tw0", "f0ur", "tw0":
        tab.click("#page-1 .notes button")
        expect(tab.locator("span.picked")).to_have_text(word)


def test_formulas_are_typeset_and_their_text_stays_text(visit, tmp_path):
    inline = page_of(1, "so x 2 holds", {}, {"latex": "x^{2}"}, {"latex": ""})
    shown = page_of(2, "a b 7")
    latex = r"\frac{a}{b} \text{<img src=x onerror=window.ran=1>} \tag{7}"
    shown = replace(shown, blocks=(replace(shown.blocks[0], role="formula", latex=latex),))
    tab = visit(viewer_of(Document((inline, shown), ()), tmp_path / "view.html"))
    expect(tab.locator("#page-1 .block")).to_have_text("so x2 holds")
    expect(tab.locator("#page-1 msup mn")).to_have_text("2")
    above, below = (part.bounding_box() for part in tab.locator("#page-2 mfrac mi").all())
    assert above["y"] + above["height"] <= below["y"]
    expect(tab.locator("#page-2 math")).to_contain_text("(7)")
    assert tab.locator(".text img").count() == 0


def test_ppl_report_gives_a_verdict_fits_a_phone_and_leads_to_its_pages(visit, markup_file, tmp_path):
    markup_file.with_suffix(".txt").write_text(f"{MARKUP} and the first column")
    out, text = tmp_path / "out", f"<i>tool</i>={tmp_path}"
    run("ppl", markup_file, "-o", out, "--lm", TINY_MODEL, "--order", "random", "--baseline", "parser", "--text", text)
    result = json.loads((out / "ppl.json").read_bytes())
    low, high = sorted(("random", "parser"), key=lambda order: result["orders"][order]["perplexity"])
    margin = 1 - result["orders"][low]["perplexity"] / result["orders"][high]["perplexity"]
    tab = visit(out / "ppl.html", PHONE)
    opening = tab.locator("body > :first-child")
    expect(opening).to_contain_text(
        f"is {low}, with a perplexity {margin:.1%} below that of {high}; <i>tool</i> is not"
    )
    expect(tab.locator("#totals")).to_contain_text(f"{result['orders']['random']['perplexity']:.2f}")
    expect(tab.locator("#dropped td").nth(2)).to_have_text(str(result["texts"]["<i>tool</i>"]["dropped"]))
    expect(tab.locator("article")).to_have_count(1)
    expect(tab.locator(f"#{'gained' if low == 'random' else 'lost'} h3")).to_contain_text(markup_file.name)
    assert fits_the_window(tab) and tab.locator("script, img, i").count() == 0

    tab.locator(".plot circle.complex").last.click()
    expect(tab.locator("h1")).to_contain_text(f"{markup_file.name}, page 1")
    expect(tab.locator("svg:has(image, use):has(.path polyline)")).to_have_count(3)
    expect(tab.locator(".tokens").last).to_contain_text("</script><script>window.ran=1</script> <img/src=x/")
    colours = "spans => spans.map(span => getComputedStyle(span).backgroundColor)"
    assert len(set(tab.locator(".tokens span").evaluate_all(colours))) > 5
    assert fits_the_window(tab) and tab.locator("script, img, i").count() == 0


def test_a_page_draws_itself_for_a_notebook(visit, markup_file, tmp_path):
    page = parse(markup_file).pages[0]
    (tmp_path / "page.svg").write_text(page._repr_svg_(), "utf-8")
    tab = visit(tmp_path / "page.svg")
    assert tab.locator("svg > text").all_text_contents() == [word.text for word in page.words]
    expect(tab.locator(".blocks rect")).to_have_count(len(page.blocks))


def test_png_for_each_page(examples, article, tmp_path):
    run("view", examples / "article.pdf", "-o", tmp_path / "a.png", "--dpi", "72")
    page = article.pages[0]
    title = next(block.box for block in page.blocks if block.role == "heading")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-1.png", "a-2.png"]
    with Image.open(tmp_path / "a-1.png") as picture:
        edge = picture.crop((title.x0 - 2, title.y0 - 2, title.x0 + 20, title.y0 + 2))
        assert (0xDC, 0x26, 0x26) in [colour for _, colour in edge.getcolors()]
