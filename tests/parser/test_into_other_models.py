import pytest
import torch
from hub_models import LAYOUTLM, LAYOUTLM_REVISION
from transformers import AutoModel, AutoTokenizer, LayoutLMv2Processor, LayoutLMv2Tokenizer
from transformers.models.layoutlmv2.image_processing_pil_layoutlmv2 import LayoutLMv2ImageProcessorPil

from ernie_layout.parser import parse
from ernie_layout.parser.interop import from_layoutparser, model_inputs, to_layoutparser


@pytest.mark.slow
@pytest.mark.network
def test_a_real_layoutlm_takes_the_inputs(examples):
    [page] = model_inputs(examples / "article.pdf", pages=[2])
    vocabulary = AutoTokenizer.from_pretrained(LAYOUTLM, revision=LAYOUTLM_REVISION).get_vocab()
    processor = LayoutLMv2Processor(LayoutLMv2ImageProcessorPil(apply_ocr=False), LayoutLMv2Tokenizer(vocab=vocabulary))
    batch = processor(page.image, page.words, boxes=page.boxes, truncation=True, max_length=32, return_tensors="pt")
    assert batch["image"].shape == (1, 3, 224, 224)
    assert batch["bbox"][0, 1].tolist() == page.boxes[0]
    model = AutoModel.from_pretrained(LAYOUTLM, revision=LAYOUTLM_REVISION)
    with torch.no_grad():
        placed = model(batch["input_ids"], bbox=batch["bbox"]).last_hidden_state
        unplaced = model(batch["input_ids"]).last_hidden_state
    assert placed.isfinite().all() and (placed - unplaced).abs().mean() > 0.05


def test_boxes_lie_on_the_ink_of_the_image(examples):
    for page in model_inputs(examples / "article.pdf"):
        grey = page.image.convert("L").resize((1000, 1000))
        assert all(grey.crop(box).getextrema()[0] < 160 for box in page.boxes)
        for x0, y0, x1, y1 in page.boxes:
            grey.paste(255, (x0 - 4, y0 - 4, x1 + 4, y1 + 4))
        assert grey.getextrema()[0] > 160


def test_segment_level_gives_each_word_the_box_of_its_line(examples):
    [words], [segments] = (model_inputs(examples / "table.pdf", level=level) for level in ("word", "segment"))
    assert words.words[:2] == segments.words[:2] == ["Orchard", "Report"]
    assert segments.boxes[0] == segments.boxes[1] == words.boxes[0][:2] + words.boxes[1][2:]


@pytest.fixture
def layoutparser():
    return pytest.importorskip("layoutparser")


def test_a_page_becomes_a_layout(layoutparser, examples, tmp_path):
    page = parse(examples / "table.pdf").pages[0]
    layout = layoutparser.load_dict(to_layoutparser(page).to_dict())
    assert [(element.type, element.coordinates) for element in layout] == [(b.role, b.box) for b in page.blocks]
    assert to_layoutparser(page, "word").filter_by(layout[0], center=True).get_texts() == ["Orchard", "Report"]


@pytest.mark.parametrize("levels", [("word",), ("line",), ("block",), ("block", "word")], ids="+".join)
def test_layouts_become_a_document(layoutparser, examples, levels):
    page = parse(examples / "article.pdf").pages[0]
    elements = [element for level in levels for element in to_layoutparser(page, level)]
    [back] = from_layoutparser(layoutparser.Layout(elements[::-1])).pages
    assert [word.text for word in back.words] == [word.text for word in page.words]


def test_detected_regions_are_used(layoutparser, examples):
    page = parse(examples / "article.pdf").pages[0]
    heading = next(block for block in page.blocks if block.text == "The first winter")
    detected = layoutparser.TextBlock(layoutparser.Rectangle(*heading.box), type="Title", score=0.9)
    document = from_layoutparser([layoutparser.Layout([detected]) + to_layoutparser(page, "word")])
    assert "# The first winter\n" in document.to_markdown()
