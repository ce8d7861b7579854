"""Notes, form fields and check boxes."""

import pytest
from pikepdf import Array, Dictionary, Name
from stream_tools import Streams, drawn, fill, hidden, markdown, prose, show

from ernie_layout.parser.read.source import page_images

pytestmark = pytest.mark.filterwarnings("ignore:.*not reachable from /AcroForm")
RECT = [100, 196, 220, 212]
LABEL = show("Tenant:") + show("Signed below.", y=170)


def test_a_typed_note_is_read_from_its_appearance():
    streams = Streams()
    look = streams.appearance(show("Ada Byron", 2, 4), (0, 0, 120, 16))
    note = {"Subtype": Name.FreeText, "Rect": RECT, "Contents": "an earlier text", "AP": {"/N": look}}
    assert prose(streams.page(LABEL, [note]).parse()) == "Tenant: Ada Byron Signed below."


@pytest.mark.parametrize(
    "annotation",
    [
        {"Subtype": Name.FreeText, "Contents": "Ada Byron", "DA": "/H 12 Tf"},
        {"Subtype": Name.Widget, "FT": Name.Tx, "T": "tenant", "V": "Ada Byron", "DA": "/H 12 Tf"},
    ],
)
def test_a_value_with_no_appearance_and_no_acroform_is_read(annotation):
    assert prose(drawn(LABEL, [annotation | {"Rect": RECT}])) == "Tenant: Ada Byron Signed below."


@pytest.mark.parametrize("annotation", [{"Subtype": Name.FreeText, "F": 2}, {"Subtype": Name.Text}])
def test_a_note_that_the_page_does_not_show_is_left_out(annotation):
    assert prose(drawn(LABEL, [annotation | {"Rect": RECT, "Contents": "draft"}])) == "Tenant: Signed below."


def test_an_annotation_covers_and_strikes_as_a_shape_does():
    cover = {"Subtype": Name.Square, "Rect": [36, 194, 110, 214], "IC": [0, 0, 0], "C": [0, 0, 0]}
    assert hidden(drawn(show("Ada Byron"), [cover], hidden_text=True)) == "Ada Byron"
    marked = {"Rect": [39, 196, 65, 211], "QuadPoints": [39, 211, 65, 211, 39, 196, 65, 196], "C": [1, 1, 0]}
    assert markdown(drawn(show("sixty days"), [marked | {"Subtype": Name.StrikeOut}])) == "~~sixty~~ days"
    assert markdown(drawn(show("sixty days"), [marked | {"Subtype": Name.Highlight}])) == "sixty days"


def test_a_value_typed_over_underscores_is_one_word_in_its_place():
    text = prose(drawn(show("Paid on ______________ by cheque.") + show("3 May", x=100, y=201, font="T")))
    assert text.replace("_", "").split() == ["Paid", "on", "3", "May", "by", "cheque."]


BOXES = {
    "a rectangle": lambda y: f" 40 {y} 9 9 re S ",
    "a filled rectangle": lambda y: f" q 1 g 40 {y} 9 9 re B Q ",
    "four rules": lambda y: "".join(
        fill(*side, "0 g") for side in ((40, y, 9, 0.5), (40, y + 9, 9, 0.5), (40, y, 0.5, 9), (49, y, 0.5, 9.5))
    ),
}
TICKS = {
    "a tick": " 42 204 m 44 202 l 48 208 l S ",
    "a cross": " 40 200 m 49 209 l S 40 209 m 49 200 l S ",
    "a dot": fill(42, 202, 5, 5, "0 g"),
    "a letter": show("X", 41.5, 201.5, size=9),
    "a dingbat": show(b"4", 41, 201.5, "Z", 8),
}


@pytest.mark.parametrize("tick", TICKS.values(), ids=TICKS)
@pytest.mark.parametrize("box", BOXES.values(), ids=BOXES)
def test_drawn_check_boxes(box, tick):
    document = drawn(box(200) + tick + show("Heating", 55) + box(182) + show("Parking", 55, 182))
    assert prose(document) == "☑ Heating ☐ Parking"


def test_check_boxes_as_widgets_with_no_acroform():
    boxes = [
        {"Subtype": Name.Widget, "FT": Name.Btn, "AS": state, "Rect": [40, y, 50, y + 10]}
        for y, state in ((199, Name.Yes), (181, Name.Off))
    ]
    assert prose(drawn(show("Heating", 55) + show("Parking", 55, 182), boxes)) == "☒ Heating ☐ Parking"


def note(streams, text, **entries):
    look = streams.appearance(show(text, 2, 4), (0, 0, 120, 16))
    return {"Subtype": Name.FreeText, "Rect": RECT, "AP": {"/N": look}} | entries


def with_field(value, look, others=(), needs_appearances=False, **entries):
    streams = Streams()
    field = note(streams, look, Subtype=Name.Widget, FT=Name.Tx, T="rate", V=value, DA="/H 12 Tf", **entries)
    streams.page(LABEL, [field, *others])
    streams.pdf.Root.AcroForm = Dictionary(Fields=[streams.pdf.pages[0].Annots[0]], NeedAppearances=needs_appearances)
    return streams


FORMATTED = {"AA": {"/F": {"/S": Name.JavaScript, "/JS": "AFPercent_Format(2, 0);"}}}


@pytest.mark.parametrize(
    ("look", "entries", "shown"),
    [
        ("7.50%", {}, "7.50%"),
        ("7.50%", FORMATTED | {"needs_appearances": True}, "7.50%"),
        ("an old value", {"needs_appearances": True}, "0.075"),
        ("", {}, "0.075"),
    ],
)
def test_a_field_gives_what_viewers_show(look, entries, shown):
    assert prose(with_field("0.075", look, **entries).parse()) == f"Tenant: {shown} Signed below."


@pytest.mark.parametrize("look", ["Ada Byron", ""])
def test_a_field_that_is_blacked_out_is_hidden(look):
    bar = {"Subtype": Name.Square, "Rect": [98, 192, 224, 216], "IC": [0, 0, 0], "C": [0, 0, 0]}
    document = with_field("Ada Byron", look, [bar]).parse()
    assert "Byron" not in document.to_json() and document.pages[0].hidden


def test_a_black_highlight_hides_text():
    marked = {"Rect": [36, 194, 110, 214], "QuadPoints": [36, 214, 110, 214, 36, 194, 110, 194], "C": [0, 0, 0]}
    document = drawn(show("Ada Byron"), [marked | {"Subtype": Name.Highlight}], hidden_text=True)
    assert (prose(document), hidden(document)) == ("", "Ada Byron")


@pytest.mark.parametrize(
    ("rule", "shows"),
    [
        (lambda on, off: on, True),
        (lambda on, off: off, False),
        (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=[on, off]), True),
        (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=[on, off], P=Name.AllOn), False),
        (lambda on, off: Dictionary(Type=Name.OCMD, OCGs=off, P=Name.AllOff), True),
        (lambda on, off: Dictionary(Type=Name.OCMD, VE=[Name.And, on, Array([Name.Not, off])]), True),
        (lambda on, off: Dictionary(Type=Name.OCMD, VE=[Name.Or, off, Array([Name.Not, on])]), False),
    ],
)
@pytest.mark.parametrize(
    "kind", [{}, {"Subtype": Name.Widget, "FT": Name.Tx, "T": "tenant", "V": "Ada"}], ids=["note", "field"]
)
def test_an_annotation_shows_only_if_its_layer_does(kind, rule, shows):
    streams = Streams()
    streams.page(LABEL, [note(streams, "Ada", OC=rule(*streams.layers()), **kind)])
    streams.pdf.Root.AcroForm = Dictionary(Fields=list(streams.pdf.pages[0].Annots) if kind else [])
    assert ("Ada" in streams.parse().to_json()) == shows
    (image,) = page_images(streams.bytes(), dpi=72)
    assert (image.crop((100, 88, 220, 104)).convert("L").getextrema()[0] < 128) == shows


def test_a_cover_in_a_layer_that_is_off_hides_nothing():
    streams = Streams()
    cover = {"Subtype": Name.Square, "Rect": [36, 194, 110, 214], "IC": [0, 0, 0], "OC": streams.layers()[1]}
    assert prose(streams.page(show("Ada Byron"), [cover]).parse()) == "Ada Byron"


@pytest.mark.parametrize("in_array", [False, True])
def test_notes_stay_on_their_page_when_pages_share_their_content(in_array):
    streams = Streams()
    for name in "Ada", "Ben", "Cy":
        streams.page(LABEL, [note(streams, name)])
    content = streams.pdf.pages[0].Contents
    content = streams.pdf.make_indirect(Array([content])) if in_array else content
    for page in streams.pdf.pages:
        page.Contents = content
    found = [[word.text for word in page.words if word.text in ("Ada", "Ben", "Cy")] for page in streams.parse().pages]
    assert found == [["Ada"], ["Ben"], ["Cy"]]


def test_every_check_box_of_a_crowded_page_is_read():
    places = [(x, y) for x in range(20, 2000, 80) for y in range(20, 520, 20)]
    streams = Streams().page("".join(f" {x} {y} 9 9 re S " + show("Yes", x + 14, y) for x, y in places), opening=None)
    streams.pdf.pages[0].MediaBox = [0, 0, 2100, 600]
    assert [word.text for word in streams.parse().pages[0].words].count("☐") == len(places) == 625
