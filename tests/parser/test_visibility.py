"""Words that a reader cannot see are hidden, and all others are not."""

import pytest
from pikepdf import Dictionary, Name
from PIL import Image
from stream_tools import Streams, drawn, fill, hidden, prose, show

from ernie_layout.parser import Document
from ernie_layout.parser.document import NoticeKind
from ernie_layout.parser.interop import chunks, model_inputs
from ernie_layout.parser.interop.graph import node_link_data
from ernie_layout.parser.read.pdf import objects

SECRET = show("Rent 795", before="")
AREA = (36, 194, 70, 20)


def in_colour(colour):
    return show("Rent 795", before=colour)


def photograph():
    image = Image.new("L", (400, 300), 255)
    image.paste(Image.effect_noise((200, 300), 60), (200, 0))
    return image


def masked(streams, grey):
    """Sets a soft mask that is this light all over."""
    group = Dictionary(S=Name.Transparency, CS=Name.DeviceGray)
    mask = Dictionary(S=Name.Luminosity, G=streams.appearance(fill(0, 0, 400, 300, f"{grey} g"), Group=group))
    streams.resources.ExtGState.Mask = Dictionary(SMask=mask)
    return " /Mask gs "


UNSEEN = {
    "under a soft mask": lambda s: masked(s, 0) + SECRET,
    "in a form under a soft mask": lambda s: masked(s, 0) + s.form(SECRET),
    **{f"white in render mode {mode}": lambda s, mode=mode: in_colour(f"1 g 1 G {mode} Tr") for mode in (4, 5, 6)},
    **{
        f"under a bar in render mode {mode}": lambda s, mode=mode: in_colour(f"{mode} Tr") + fill(*AREA, "0 g")
        for mode in (4, 5, 6, 7)
    },
    "under a white box": lambda s: SECRET + fill(*AREA),
    "under a black bar": lambda s: SECRET + fill(*AREA, "0 g"),
    "under a thick line": lambda s: SECRET + "18 w 36 204 m 106 204 l S",
    "under a picture": lambda s: SECRET + s.picture(Image.new("L", (9, 9), 200), *AREA),
    "under a box in a form": lambda s: SECRET + s.form(s.form(fill(*AREA))),
    "in a form under a box": lambda s: s.form(s.form(SECRET)) + fill(*AREA),
    "white on paper": lambda s: in_colour("1 g"),
    "white in CMYK": lambda s: in_colour("0 0 0 0 k"),
    "blue on blue": lambda s: fill(*AREA, "0 0 .6 rg") + in_colour("0 0 .6 rg"),
    "black on a black bar": lambda s: fill(*AREA, "0 g") + SECRET,
    "black on a black picture": lambda s: s.picture(Image.new("L", (9, 9), 0), *AREA) + SECRET,
    "white on the white part of a photograph": lambda s: s.picture(photograph(), 36, 194, 160, 20) + in_colour("1 g"),
    "white on a white picture": lambda s: s.picture(Image.new("L", (9, 9), 255), *AREA) + in_colour("1 g"),
    "outlined in white": lambda s: in_colour("1 G 1 Tr"),
    "transparent": lambda s: in_colour("/A0 gs"),
    "in a transparent group": lambda s: "/A0 gs" + s.form(in_colour("/A100 gs"), Group=Dictionary(S=Name.Transparency)),
    "in render mode 3": lambda s: in_colour("3 Tr"),
    "in render mode 7, with nothing painted": lambda s: in_colour("7 Tr"),
    "outside a clip": lambda s: "200 20 50 50 re W n" + SECRET,
    "outside a triangular clip": lambda s: "20 20 m 380 20 l 380 230 l W n" + SECRET,
    "in a hole of a clip": lambda s: "0 0 400 300 re 30 190 90 30 re W* n" + SECRET,
    "outside an empty clip": lambda s: "0 0 0 0 re W n" + SECRET,
    "outside a form's box": lambda s: s.form(s.form(SECRET), (0, 0, 400, 100)),
    "outside a clip around a form": lambda s: "200 20 50 50 re W n" + s.form(s.form(SECRET)),
    "in a layer that is off": lambda s: s.layers() and f"/OC /Off BDC {SECRET} EMC",
    "in a form within a layer that is off": lambda s: s.layers() and f"/OC /Off BDC {s.form(SECRET)} EMC",
    "in a form that is off": lambda s: s.form(SECRET, OC=s.layers()[1]),
}
SEEN = {
    "under a soft mask that is open": lambda s: masked(s, 1) + SECRET,
    "in render mode 4": lambda s: in_colour("4 Tr"),
    "white, as the clip of a fill": lambda s: "BT /H 12 Tf 1 g 4 Tr 40 200 Td (Rent 795) Tj ET" + fill(*AREA, "0 g"),
    "on a tint": lambda s: fill(*AREA, ".9 g") + SECRET,
    "white on a dark fill": lambda s: fill(*AREA, "0 0 .4 rg") + in_colour("1 g"),
    "white on a dark picture": lambda s: s.picture(Image.new("L", (9, 9), 30), *AREA) + in_colour("1 g"),
    "white on a dark fill in a form": lambda s: s.form(fill(*AREA, "0 g")) + s.form(in_colour("1 g")),
    "white with a dark outline": lambda s: in_colour("1 g 0 G 2 Tr"),
    "light grey": lambda s: in_colour(".8 g"),
    "under a translucent shape": lambda s: SECRET + fill(*AREA, "/A30 gs 1 0 0 rg"),
    "under a highlight": lambda s: SECRET + fill(*AREA, "/Multiply gs 1 1 0 rg"),
    "within a frame": lambda s: SECRET + "30 188 90 32 re 33 191 84 26 re f*",
    "under a box that is clipped away": lambda s: SECRET + "200 20 50 50 re W n" + fill(*AREA),
    "under a box in a layer that is off": lambda s: s.layers() and f"{SECRET} /OC /Off BDC {fill(*AREA)} EMC",
    "in a layer that is on": lambda s: s.layers() and f"/OC /On BDC {SECRET} EMC",
    "inside a clip": lambda s: "30 190 100 30 re W n" + s.form(SECRET),
    "as the clip of a fill": lambda s: "BT /H 12 Tf 7 Tr 40 200 Td (Rent 795) Tj ET" + fill(*AREA, "1 0 0 rg"),
}


def painted(paint):
    streams = Streams()
    return streams.page(paint(streams))


@pytest.mark.parametrize("paint", UNSEEN.values(), ids=UNSEEN)
def test_text_that_does_not_show_is_hidden(paint):
    document = painted(paint).parse(hidden_text=True)
    assert (prose(document), hidden(document)) == ("", "Rent 795")
    document = painted(paint).parse()
    assert "795" not in document.to_json()
    assert document.pages[0].hidden == (pytest.approx((40, 90.6, 88.7, 102.6), abs=0.2),)


@pytest.mark.parametrize("paint", SEEN.values(), ids=SEEN)
def test_text_that_shows_is_read(paint):
    document = painted(paint).parse()
    assert (prose(document), document.pages[0].hidden, document.pages[0].warnings) == ("Rent 795", (), ())


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_corrected_amount_replaces_the_covered_one(rotation):
    streams = Streams().page(show("Total $795 due") + fill(68, 196, 30, 15) + show("$648", x=70))
    streams.pdf.pages[0].Rotate = rotation
    document = streams.parse(hidden_text=True)
    assert (prose(document), hidden(document)) == ("Total $648 due", "$795")


def test_a_cell_that_is_cut_off_gives_the_part_that_shows():
    document = drawn("q 36 194 61 20 re W n" + show("Northwind Traders") + "Q" + show("120", x=104), hidden_text=True)
    assert (prose(document), hidden(document)) == ("Northwind 120", "Traders")


def test_a_page_says_that_it_has_hidden_text_and_where():
    (page,) = painted(UNSEEN["under a black bar"]).parse().pages
    assert (page.warnings, page.unread) == (("the page has hidden text (at [40, 91, 89, 103])",), ())
    (notice,) = page.notices
    assert (notice.kind, notice.box) == (NoticeKind.HIDDEN, pytest.approx((40, 91, 89, 103), abs=0.5))


@pytest.mark.parametrize("keep", [False, True])
def test_hidden_text_is_noted_on_a_page_that_has_no_other(keep):
    document = Streams().page(in_colour("1 g"), opening=None).parse(hidden_text=keep)
    assert (hidden(document), len(document.pages[0].hidden)) == ("Rent 795" * keep, 1)


def test_hidden_words_that_are_asked_for_stay_in_the_json_and_reach_nothing_else():
    streams = painted(UNSEEN["under a black bar"])
    document = streams.parse(hidden_text=True)
    assert hidden(Document.from_json(document.to_json())) == "Rent 795"
    assert "795" not in document.to_markdown() + "".join(chunk.text for chunk in chunks(document))
    assert "Rent" not in str(node_link_data(document))
    assert next(model_inputs(streams.bytes(), ocr="off", hidden_text=True)).words == ["Terms", "of", "the", "lease"]


def test_forms_within_forms_are_followed_far_down():
    streams, content = Streams(), SECRET
    for _ in range(25):
        content = streams.form(content)
    assert prose(streams.page(content).parse()) == "Rent 795"


def test_forms_too_deep_to_follow_are_reported():
    streams, content = Streams(), SECRET
    for _ in range(200):
        content = streams.form(content)
    assert "forms" in streams.page(content).parse().pages[0].unread[0]


def test_a_page_past_the_limit_of_objects_is_refused_alone(monkeypatch):
    monkeypatch.setattr(objects, "MOST_OBJECTS", 50)
    crowded, plain = Streams().page(fill(1, 1, 5, 5, "0 g") * 60).page(SECRET).parse().pages
    assert "limit of 50 objects" in crowded.error
    assert plain.words[-1].text == "795"
