"""The viewer and ppl.html, in headless Chromium."""

import json
import shutil

import pytest
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from reportlab.pdfgen.canvas import Canvas

from ernie_layout.parser import parse
from ernie_layout.pipeline.cli import main
from ernie_layout.pipeline.tasks.prediction import Class, Prediction, Span, dump

MARKUP = "</script><script>window.ran=1</script> <img/src=x/onerror=window.ran=1> **bold** [a](b) &amp; $pages <!--"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def tab(browser):
    """Fails the test if its page raises an error or asks for any other file."""
    tab, faults = browser.new_page(viewport={"width": 1400, "height": 1000}), []
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    yield tab
    tab.close()
    assert faults == []


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture
def view(tab, tmp_path):
    def view(source, *options):
        run("view", source, "-o", tmp_path / "view.html", *options)
        tab.goto((tmp_path / "view.html").as_uri())

    return view


@pytest.fixture
def markup_file(tmp_path):
    """Two columns of text that looks like HTML and Markdown, under a name that does too."""
    lines = [MARKUP, "and the first column goes on for a while", "until it comes to its end here."] * 2
    boxes = [[x, y, x + 400, y + 10] for x in (20, 460) for y in (40, 53, 66)]
    path = tmp_path / "&lt;b&gt; $title.json"
    path.write_text(json.dumps({"words": lines, "boxes": boxes, "width": 900, "height": 600}))
    return path


def test_pointing_at_either_side_marks_the_other(tab, view, examples):
    page = parse(examples / "article.pdf").pages[0]
    view(examples / "article.pdf")
    first = tab.locator("#page-1")
    expect(first.locator(".blocks rect")).to_have_count(len(page.blocks))
    assert first.locator(".edges polyline").count() >= len(page.blocks)

    first.locator("[data-word='40']").hover()
    marked = first.locator(".pointer-word")
    assert [float(marked.get_attribute(side)) for side in "xy"] == pytest.approx(page.words[40].box[:2], abs=0.1)

    sheet, box = first.locator(".sheet").bounding_box(), page.words[200].box
    scale = sheet["width"] / page.width
    tab.mouse.move(sheet["x"] + scale * (box.x0 + box.x1) / 2, sheet["y"] + scale * (box.y0 + box.y1) / 2)
    expect(first.locator("span.pointed")).to_have_attribute("data-word", "200")
    expect(first.locator("span.pointed")).to_be_in_viewport()


def test_tables_and_the_raster_switch(tab, view, examples):
    [table] = parse(examples / "table.pdf").pages[0].tables
    raster = [word.text for word in parse(examples / "table.pdf", order="raster").pages[0].words]
    view(examples / "table.pdf")
    expect(tab.locator(".grids rect")).to_have_count(len(table.cells))
    expect(tab.locator("th, td")).to_have_text([cell.text for cell in table.cells])
    expect(tab.locator(".raster-path")).to_be_hidden()
    tab.get_by_role("switch").check()
    expect(tab.locator(".raster-path")).to_be_visible()
    expect(tab.locator(".grids")).to_be_hidden()
    assert tab.locator(".text").inner_text().split() == raster


def test_markup_stays_text_in_the_viewer_and_its_predictions(tab, view, markup_file, tmp_path):
    words = parse(markup_file).pages[0].words[:2]
    span = Span(label="<i>who</i>", text=MARKUP, page=1, boxes=tuple(word.box for word in words), confidence=0.9)
    (tmp_path / "p.json").write_bytes(dump(Prediction(task="tag", spans=(span,), classes=(Class("memo", 0.8),))))
    view(markup_file, "--prediction", tmp_path / "p.json")
    expect(tab.locator(".text")).to_contain_text(MARKUP)
    expect(tab.locator("h1")).to_have_text(markup_file.name)
    expect(tab.locator("#findings button")).to_have_text(["memo 80%", f"<i>who</i> {MARKUP}"])
    expect(tab.locator(".predictions text")).to_have_text("<i>who</i>")
    expect(tab.locator(".predicted")).to_have_text([word.text for word in words])
    assert tab.evaluate("window.ran") is None


def test_two_hundred_pages_are_drawn_only_near_the_screen(tab, view, tmp_path):
    canvas = Canvas(str(tmp_path / "long.pdf"))
    for number in range(1, 201):
        canvas.drawString(72, 300 + 2 * number, f"Chapter {number} is about a {'walrus' if number == 37 else 'seal'}")
        canvas.showPage()
    canvas.save()
    view(tmp_path / "long.pdf", "--dpi", "20")
    tab.locator("#page").fill("180")
    tab.locator("#page").press("Enter")
    expect(tab.locator("#page-180 .block")).to_contain_text("Chapter 180")
    expect(tab.locator("#page-180 .block")).to_be_in_viewport()
    expect(tab.locator("#page-1 svg")).to_have_count(0)
    assert tab.locator("svg").count() < 8
    tab.locator("#find").fill("A Walrus")
    tab.locator("#find").press("Enter")
    expect(tab.locator("#page-37 .match")).to_have_text(["a", "walrus"])
    expect(tab.locator("#page-37 .match").first).to_be_in_viewport()


def test_ppl_report(tab, markup_file, tmp_path):
    run("ppl", markup_file, "-o", tmp_path / "out", "--order", "random", "--baseline", "parser")
    result = json.loads((tmp_path / "out" / "ppl.json").read_bytes())
    tab.goto((tmp_path / "out" / "ppl.html").as_uri())
    expect(tab.locator("#totals")).to_contain_text(f"{result['orders']['random']['perplexity']:.2f}")
    expect(tab.locator(".plot circle.complex")).to_have_count(1)
    expect(tab.locator("#gained article")).to_have_count(0)
    lost = tab.locator("#lost article")
    expect(lost.locator("h3")).to_contain_text(markup_file.name)
    expect(lost.locator("svg:has(image):has(.path polyline)")).to_have_count(2)
    expect(lost.locator(".tokens").first).to_contain_text(MARKUP)
    colours = "spans => spans.map(span => getComputedStyle(span).backgroundColor)"
    assert len(set(lost.locator(".tokens span").evaluate_all(colours))) > 10
    assert tab.locator("script, img").count() == 0


def test_a_page_draws_itself_for_a_notebook(tab, markup_file, tmp_path):
    page = parse(markup_file).pages[0]
    (tmp_path / "page.svg").write_text(page._repr_svg_(), "utf-8")
    tab.goto((tmp_path / "page.svg").as_uri())
    assert tab.locator("svg > text").all_text_contents() == [word.text for word in page.words]
    expect(tab.locator(".blocks rect")).to_have_count(len(page.blocks))


def test_png_for_each_page(examples, tmp_path):
    run("view", examples / "article.pdf", "-o", tmp_path / "a.png", "--dpi", "72")
    page = parse(examples / "article.pdf").pages[0]
    title = next(block.box for block in page.blocks if block.role == "heading")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-1.png", "a-2.png"]
    with Image.open(tmp_path / "a-1.png") as picture:
        corner = picture.crop((title.x0 - 2, title.y0 - 2, title.x0 + 20, title.y0 + 2))
        assert (0xDC, 0x26, 0x26) in [colour for _, colour in corner.getcolors()]


def test_the_viewer_says_why_a_block_has_its_role(tab, view, examples):
    view(examples / "article.pdf")
    head = tab.locator('.block[data-role="running_head"]').first
    assert "repeats in this place" in head.get_attribute("title")
    expect(tab.locator(".reasons")).to_have_count(0)
    tab.check("#reasons")
    expect(head.locator(".reasons")).to_contain_text("repeats in this place")
