"""Notes, form fields and check boxes."""

import pytest
from pikepdf import Name
from stream_tools import Streams, drawn, fill, hidden, markdown, prose, show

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
    assert hidden(drawn(show("Ada Byron"), [cover])) == "Ada Byron"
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
