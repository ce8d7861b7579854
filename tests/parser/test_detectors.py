"""Detection models, and what their regions change in the Document."""

from types import SimpleNamespace

import numpy as np
import pytest
from paddle_weights import write_model
from scan_tools import LINES, pdf, saved, scan, skewed, text

from ernie_layout.parser import Box, ParseError, parse
from ernie_layout.parser.content import Region
from ernie_layout.parser.detect.labels import kind_of
from ernie_layout.parser.geometry.arrays import transform_boxes
from ernie_layout.parser.read.source import read_pages
from ernie_layout.parser.settings import Settings


class Fixed:
    """A detector of the caller's own, whose boxes are given in points on a page 300 wide."""

    def __init__(self, *regions, score=0.95):
        self.regions, self.score = regions, score

    def detect(self, image):
        assert image.mode == "RGB"
        return [Region(kind, Box(*np.multiply(box, image.width / 300)), self.score) for kind, box in self.regions]


def roles(document):
    return [block.role for block in document.blocks]


@pytest.mark.parametrize("kind", ["heading", "caption", "footnote", "formula", "figure"])
def test_a_region_gives_its_role_to_plain_text(kind):
    data = pdf(text(["Winter sailings"], y=170), text(y=90), size=(300, 240))
    assert roles(parse(data)) == ["text", "text"]
    assert sorted(roles(parse(data, layout=Fixed((kind, (15, 35, 130, 95)))))) == sorted([kind, "text"])


@pytest.mark.parametrize("score", [0.01, 0.55])
def test_a_doubtful_region_changes_nothing(score):
    data = pdf(text(["Winter sailings"], y=170), text(y=90), size=(300, 240))
    assert roles(parse(data, layout=Fixed(("heading", (15, 135, 290, 230)), score=score))) == ["text", "text"]


def test_detected_rows_and_columns_make_a_table_of_our_words():
    data = pdf(text(["Harbour fees", "Island tickets"], x=24), text(["paid monthly", "sold aboard"], x=160))
    parts = [("table", (20, 20, 280, 58)), ("table_row", (20, 20, 280, 38)), ("table_row", (20, 38, 280, 58))]
    parts += [("table_column", (20, 20, 140, 58)), ("table_column", (140, 20, 280, 58))]
    assert not parse(data).pages[0].tables
    (table,) = parse(data, layout=Fixed(*parts)).pages[0].tables
    assert [cell.text for cell in table.cells] == ["Harbour fees", "paid monthly", "Island tickets", "sold aboard"]


@pytest.mark.slow
def test_a_detector_sees_a_scan_upright_and_its_boxes_map_back():
    class Ink:
        def detect(self, image):
            box = Box(*image.convert("L").point(lambda tone: 255 * (tone < 128)).getbbox())
            assert box.x1 - box.x0 > 3 * (box.y1 - box.y0)
            return [Region("caption", box, 0.9)]

    image = skewed(scan(), 1).rotate(90, expand=True)
    (page,) = read_pages(saved(image), Settings(ocr="tesseract", layout=Ink()))
    (shown,) = transform_boxes(np.array([page.regions[0].box]), page.to_display)
    assert shown == pytest.approx(image.point(lambda tone: 255 * (tone < 128)).getbbox(), abs=12)


@pytest.mark.slow
@pytest.mark.network
def test_table_transformer_finds_a_table_with_its_rows_and_columns(examples):
    (table,) = [block for block in parse(examples / "table.pdf").blocks if block.table]
    (page,) = read_pages(examples / "table.pdf", Settings(layout="table-transformer"))
    kinds = [region.kind for region in page.regions]
    assert [kinds.count(kind) for kind in ("table", "table_row", "table_column")] == [1, 5, 4]
    assert page.regions[0].box == pytest.approx(tuple(table.box), abs=20)


@pytest.mark.slow
@pytest.mark.network
def test_table_transformer_leaves_prose_alone(examples):
    assert parse(examples / "article.pdf", pages=[1], layout="table-transformer") == parse(
        examples / "article.pdf", pages=[1]
    )


@pytest.mark.slow
def test_pp_doclayout_through_paddleocr_with_a_stand_in_for_its_network(tmp_path, monkeypatch):
    class Session:
        """Has the inputs and outputs of the exported model, and calls all red ink a title."""

        def __init__(self, *_, **__):
            pass

        def get_inputs(self):
            return [SimpleNamespace(name=name) for name in ("im_shape", "image", "scale_factor")]

        def get_outputs(self):
            return [SimpleNamespace(name=name) for name in ("boxes", "counts")]

        def run(self, _, feeds):
            red, _, blue = feeds["image"][0]
            ys, xs = np.nonzero(red > blue + 0.5) / feeds["scale_factor"].T
            return [np.array([[1, 0.9, xs.min(), ys.min(), xs.max(), ys.max()]], np.float32), np.array([1])]

    def red_line(canvas):
        canvas.setFillColorRGB(1, 0, 0)
        text(LINES[:1], y=170)(canvas)

    steps = [
        {"type": "Resize", "target_size": [800, 800], "keep_ratio": False, "interp": 2},
        {"type": "NormalizeImage", "mean": [0.0] * 3, "std": [1.0] * 3, "norm_type": "none"},
        {"type": "Permute"},
    ]
    write_model(tmp_path, "PP-DocLayout_plus-L", Preprocess=steps, label_list=["text", "paragraph_title"]).touch()
    monkeypatch.setattr("onnxruntime.InferenceSession", Session)
    data = pdf(red_line, text(y=90), size=(300, 240))
    (page,) = read_pages(data, Settings(layout=f"pp-doclayout:{tmp_path}"))
    (region,) = page.regions
    assert region.kind == "heading"
    assert region.box == pytest.approx((24, 61, 247, 73), abs=3)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("table-transformer", "cannot be loaded from .*detection"),
        ("pp-doclayout", "has no PP-DocLayout model"),
        ("detectron2", "has no config"),
    ],
)
def test_a_folder_without_the_model_fails_the_file(name, message, tmp_path, examples):
    with pytest.raises(ParseError, match=rf"table\.pdf: .*{message}"):
        parse(examples / "table.pdf", layout=f"{name}:{tmp_path}")
    with pytest.raises(ParseError, match="missing does not exist"):
        parse(examples / "table.pdf", layout=f"{name}:{tmp_path}/missing")


def test_detectron_labels_are_checked(tmp_path):
    for name in ("config.yaml", "model_final.pth", "labels.json"):
        (tmp_path / name).write_text('{"0": "Text"}')
    with pytest.raises(ParseError, match=r"labels\.json must list the classes"):
        parse(pdf(text()), layout=f"detectron2:{tmp_path}")


@pytest.mark.parametrize("layout", ["yolo", "detectron2"])
def test_a_wrong_name_is_refused_before_the_file_is_opened(layout):
    with pytest.raises(ValueError, match=layout):
        parse("missing.pdf", layout=layout)


def test_the_class_names_of_public_data_sets():
    names = ["Title", "Section-header", "Picture", "TableRegion", "table row", "SeparatorRegion"]
    assert [kind_of(name) for name in names] == ["heading", "heading", "figure", "table", "table_row", None]


def test_text_regions_part_paragraphs_that_the_page_does_not():
    lines = ["The ferry left the north pier and", "came to the island before noon and"] * 2
    data = pdf(text(lines, y=170), size=(300, 240))
    (whole,) = parse(data).blocks
    x0, y0, x1, y1 = whole.box
    halves = Fixed(("text", (x0, y0, x1, (y0 + y1) / 2)), ("text", (x0, (y0 + y1) / 2, x1, y1)))
    assert [len(block.lines) for block in parse(data, layout=halves).blocks] == [2, 2]


def test_a_furniture_region_takes_a_head_off_the_page():
    data = pdf(text(["Winter sailings from the pier"], y=205), text(y=180), size=(300, 240))
    assert "running_head" not in roles(parse(data))
    assert roles(parse(data, layout=Fixed(("furniture", (10, 15, 290, 42))))) == ["running_head", "text"]
