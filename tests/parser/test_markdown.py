"""Markdown says what the page's structure says, and the page's text stays text."""

import base64
import io
import re
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from page_tools import BOLD, HEIGHT, ITALIC, Pdf, paragraph
from pikepdf import Dictionary, Name
from PIL import Image
from stream_tools import Streams, drawn, markdown, show

from ernie_layout.parser import Block, Box, Cell, Document, Edge, Line, Page, ParseError, Table, Word, parse

BOX = Box(0, 0, 1, 1)
PLAIN = MarkdownIt().enable(["table", "strikethrough"])
WITH_NOTES = MarkdownIt().enable(["table", "strikethrough"]).use(footnote_plugin)
RAISED = {"marks": ("superscript",)}


def tree(text, renderer=PLAIN):
    return html.fromstring(f"<div>{renderer.render(text)}</div>")


def made(*pages, edges=()):
    """Each page is a list of (role, words) or (role, words, table). A word is a text, or a text and its fields."""
    records, n = [], 0
    for number, blocks in enumerate(pages, 1):
        own = []
        for role, words, *table in blocks:
            words = words.split() if isinstance(words, str) else words
            words = [(word, {}) if isinstance(word, str) else word for word in words]
            line = Line(n, BOX, tuple(Word(t, BOX, number, n, n, m, **more) for m, (t, more) in enumerate(words)))
            own.append(Block(n, role, BOX, (line,), 2 if role == "heading" else None, *table))
            n += 1
        records.append(Page(number, 1, 1, "text-layer", "", tuple(own)))
    return Document(tuple(records), tuple(edges))


SYNTAX = (
    "# ## > - + = --- * ** _ ` ``` ~~ [a](b) [a]: [^1] ^1 ] ! ( ) : , . <b> </a> &amp; \\ | $x$ 1. 24. 2) a b ä € 語"
)
TARGETS = ["https://a.example/x_(1)?a=b&amp;c|d", "mailto:a@b.example", 'http://a.example/"><b>', "javascript:alert(1)"]
WORDS = st.lists(
    st.tuples(
        st.sampled_from(SYNTAX.split()),
        st.fixed_dictionaries(
            {},
            optional={
                "join": st.just("tight"),
                "marks": st.sampled_from([("superscript",), ("struck",), ("subscript", "struck")]),
                "emphasis": st.sampled_from([("bold",), ("italic",), ("bold", "italic")]),
                "link": st.sampled_from(TARGETS),
            },
        ),
    ),
    min_size=1,
    max_size=6,
)


def looks(element, within=frozenset()):
    """Each character with the tags around it."""
    within = within | {unquote(element.get("href", element.tag))}
    found = [(character, within) for character in element.text or ""]
    for child in element:
        found += looks(child, within) + [(character, within) for character in child.tail or ""]
    return [(character, tags) for character, tags in found if not character.isspace()]


@settings(max_examples=max(settings().max_examples, 80))
@given(WORDS, st.sampled_from(["text", "heading", "list_item", "footnote", "pipes", "html"]))
def test_rendering_gives_the_same_words_in_the_same_type(words, kind):
    words = [("Item", {}), *words] if kind == "list_item" else words  # a list's own marker is not text
    if kind in ("pipes", "html"):
        text = made([("text", words)]).blocks[0].text
        table = Table(1, 1, 0, (Cell(0, 0, BOX, text, (0,)),))
        written = made([("table", words, table)]).to_markdown(tables=kind)
    else:
        written = made([(kind, words)]).to_markdown()
    rendered = tree(written, WITH_NOTES)
    assert rendered.text_content().split() == "".join(t + " " * ("join" not in more) for t, more in words).split()
    assert {element.tag for element in rendered.iter()}.isdisjoint({"img", "b", "code", "blockquote", "ol", "hr"})
    for (character, tags), more in zip(looks(rendered), [more for t, more in words for _ in t], strict=True):
        assert tags & set(TARGETS) == {more.get("link")} & set(TARGETS[:-1])
        assert bool(tags & {"s", "del"}) == ("struck" in more.get("marks", ()))
        assert ("sup" in tags) == ("superscript" in more.get("marks", ()))
        if character.isalnum() and kind != "heading":
            assert ("strong" in tags, "em" in tags) == tuple(
                own in more.get("emphasis", ()) for own in ("bold", "italic")
            )


def test_bold_and_italic_come_from_the_fonts():
    content = "BT 40 200 Td /H 12 Tf (The \\() Tj /B 12 Tf (Keeper) Tj /H 12 Tf (\\) pays ) Tj /I 12 Tf (in full) Tj ET"
    streams = Streams()
    streams.font("I", "Helvetica-Oblique")
    document = Document.from_json(streams.page(content).parse().to_json())
    assert markdown(document) == "The **(Keeper)** pays *in full*"
    assert "*" not in document.to_text()


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("https://example.com/a b(1)", "Book a [slot today](https://example.com/a%20b%281%29) or call"),
        ("MAILTO:desk@example.com", "Book a [slot today](MAILTO:desk@example.com) or call"),
        ("javascript:alert(1)", "Book a slot today or call"),
        ("file:///notes.txt", "Book a slot today or call"),
    ],
)
def test_links_keep_their_targets_if_those_are_safe(target, expected):
    pdf = Pdf().text(60, 200, "Book a slot today or call")
    pdf.canvas.linkURL(target, (90, HEIGHT - 203, 132, HEIGHT - 191))
    document = pdf.parse()
    assert document.to_markdown().strip() == expected
    assert (target.partition(":")[0] + ":" in document.to_json()) == ("](" in expected)


def test_a_link_that_wraps_covers_only_its_own_areas():
    quads = [96, 210, 130, 210, 96, 197, 130, 197, 39, 196, 66, 196, 39, 183, 66, 183]
    action = Dictionary(S=Name.URI, URI="https://example.com")
    link = {"Subtype": Name.Link, "Rect": [39, 183, 130, 210], "QuadPoints": quads, "A": action}
    document = drawn(show("Read all of these") + show("rules with care", y=186), [link])
    assert [word.text for word in document.pages[0].words if word.link] == ["these", "rules"]


@pytest.mark.parametrize("opening", ["24. Januar 2014 war ein Freitag.", "19. Jahrhundert und danach."])
def test_an_ordinal_opens_no_list(opening):
    pdf = Pdf()
    pdf.prose(60, 150, [paragraph(1)], 480)
    rendered = tree(pdf.text(60, 220, opening).parse().to_markdown())
    assert rendered.xpath("p")[-1].text == opening and not rendered.xpath("//li")


def test_dates_under_each_other_are_no_list():
    document = Pdf().text(60, 200, "24. Januar 2014 war ein Freitag.").text(60, 230, "25. Januar 2014 nicht.").parse()
    assert [block.role for block in document.blocks] == ["text", "text"]


def test_a_nested_list_keeps_its_markers_and_goes_on_after_a_picture():
    pdf = Pdf().text(60, 150, "9.", BOLD).text(75, 150, "Count the stores.").text(80, 170, "a) Weigh the oil.")
    pdf.picture(100, 190, 200, 100)
    data = pdf.text(80, 320, "b) Trim the wicks.").text(60, 340, "10. Light the lamp.").bytes()
    rendered = tree(parse(data).to_markdown(figures="embed", source=data))
    assert rendered.xpath("ol/@start") == ["9"] and len(rendered.xpath("ol/li")) == 2
    assert [item.text_content().strip() for item in rendered.xpath("ol/li[1]/ul/li")] == [
        "a) Weigh the oil.",
        "b) Trim the wicks.",
    ]


def test_code_keeps_its_indents_and_blank_lines():
    pdf, code = Pdf(), ["def light(lamp):", "    lamp.fill(oil=3)", "", "    return lamp.burn()"]
    pdf.prose(60, 100, [paragraph(1, 90)], 480)
    for n, line in enumerate(code):
        pdf.text(60 + 6 * (len(line) - len(line.lstrip())), 220 + 12 * n, line.strip(), "Courier")
    assert tree(pdf.parse().to_markdown()).findtext("pre/code").splitlines() == code


def test_heading_levels_skip_none_and_follow_the_numbers():
    pdf, y = Pdf(), 90
    headings = [("Stores", 24), ("Preface", 12), ("1 Oil", 18), ("1.1 Casks", 15), ("1.2 Cans", 12), ("2 Wicks", 18)]
    for n, (title, size) in enumerate(headings):
        y = pdf.text(60, y, title, BOLD, size).prose(60, y + 20, [paragraph(n)], 480) + 30
    assert [block.level for block in pdf.parse().blocks if block.role == "heading"] == [1, 2, 2, 3, 3, 2]


def noted(mark, *before):
    return [*before[:-1], (before[-1], {"join": "tight"}), (mark, RAISED)]


def test_footnotes_are_tied_to_their_marks_page_by_page():
    document = made(
        [
            ("text", [*noted("2", "40", "m"), *noted("2", "of", "land"), *noted("7", "and", "sea")]),
            ("footnote", [("2", RAISED), "Ibid."]),
            ("footnote", [("3", RAISED), "Unmarked."]),
        ],
        [("text", noted("2", "More", "land")), ("footnote", "2 See the deeds.")],
    )
    written = document.to_markdown()
    assert "40 m<sup>2</sup> of land[^2] and sea<sup>7</sup>" in written
    rendered = tree(written, WITH_NOTES)
    targets = [link.get("href")[1:] for link in rendered.xpath("//sup/a")]
    assert [rendered.get_element_by_id(own).text_content().split()[0] for own in targets] == ["Ibid.", "See"]
    for renderer in PLAIN, WITH_NOTES:
        assert all(note in tree(written, renderer).text_content() for note in ("Ibid.", "3 Unmarked.", "the deeds."))


def test_notes_set_without_space_are_parted():
    pdf = Pdf()
    pdf.prose(60, 400, [paragraph(1, 120)], 480)
    pdf.text(60, 500, "Oil was short.").text(116, 496, "4", size=6).text(122, 500, "So was coal.")
    pdf.text(173, 496, "5", size=6).rule(60, 680, 200, 680)
    pdf.lines(60, 695, ["4 " + paragraph(2, 22)[:-1] + " and", "5 The keeper says so."], 480, size=8, pitch=9)
    assert re.findall(r"\[\^\d\]:?", pdf.parse().to_markdown()) == ["[^4]", "[^5]", "[^4]:", "[^5]:"]


@pytest.fixture
def two_pages():
    return made(
        [("running_head", "Annual report"), ("list_item", ["•", "The", ("har-", {"join": "hyphen"})])],
        [("list_item", "bour froze."), ("hidden", "Secret"), ("page_number", "Page 2")],
        [],
        edges=[Edge(1, "continues", 2)],
    )


def test_pages_and_their_markers(two_pages):
    assert two_pages.to_markdown() == "- The harbour froze.\n"
    assert two_pages.to_markdown_pages() == ["- The har-\n", "bour froze.\n", ""]
    assert two_pages.to_markdown(page_markers=True) == (
        "<!-- page 1 -->\n\n- The har-\n\n<!-- page 2 -->\n\nbour froze.\n\n<!-- page 3 -->\n"
    )


def test_furniture_is_kept_on_request_and_hidden_text_never(two_pages):
    assert two_pages.to_markdown(furniture=True) == "Annual report\n\n- The harbour froze.\n\nPage 2\n"


def test_wrong_options_are_refused(two_pages):
    with pytest.raises(ValueError, match="pipes"):
        two_pages.to_markdown(tables="csv")
    with pytest.raises(ValueError, match="source="):
        two_pages.to_markdown(figures="embed")


def test_figures_are_saved_and_linked_or_embedded(tmp_path, monkeypatch, examples):
    monkeypatch.chdir(tmp_path)
    pdf = Pdf()
    pdf.prose(60, 100, [paragraph(1)], 480)
    pdf.picture(60, 200, 144, 72)
    document = parse(data := pdf.text(60, 290, "Figure 1. The lamp.", ITALIC).bytes())
    assert "![" not in document.to_markdown()
    (saved,) = tree(document.to_markdown(figures="my figures (1)", source=data)).xpath("//img/@src")
    (embedded,) = tree(document.to_markdown(figures="embed", source=io.BytesIO(data))).xpath("//img/@src")
    assert (tmp_path / unquote(saved)).read_bytes() == base64.b64decode(embedded.partition(",")[2])
    with Image.open(unquote(saved)) as image:
        assert image.size == pytest.approx((300, 150), abs=2)
        assert image.crop((2, 2, 298, 148)).getcolors()[0][1] == (120, 120, 120)
    with pytest.raises(ParseError, match="another shape"):
        document.to_markdown(figures="embed", source=examples / "table.pdf")


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("See https://example.com/a_b?c=1&d=2.", "See <https://example.com/a_b?c=1&d=2>."),
        ("(https://example.com/a_(b))", "(<https://example.com/a_(b)>)"),
        ("www.example.com/a_b", "[www.example.com/a\\_b](http://www.example.com/a_b)"),
        ("https://example.com/a<b>", "<https://example.com/a>\\<b>"),
        ("https://example.com/plain and a_b", "https://example.com/plain and a\\_b"),
    ],
)
def test_a_bare_address_holds_no_backslash(text, written):
    assert made([("text", text)]).to_markdown().strip() == written
    assert tree(written).text_content().strip() == text


@given(st.lists(st.sampled_from([*"_&*[]()<>|`$~!\\.a ", "&amp;", "https://a.b/", "www.a.b/"]), max_size=8))
def test_text_around_and_in_an_address_stays_text(parts):
    text = " ".join(("See https://a.b/" + "".join(parts)).split())
    rendered = tree(made([("text", text)]).to_markdown())
    assert rendered.text_content().strip() == text
    assert {element.tag for element in rendered.iterdescendants()} <= {"p", "a"}
