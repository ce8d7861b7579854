"""The documented names of `ernie_layout.parser.interop`, and the loaders."""

import csv
import io
import json
from pathlib import Path

import networkx
import openpyxl
import pytest
from released_tools import bottom_up

from ernie_layout.parser import Document, parse
from ernie_layout.parser.interop import (
    Chunk,
    FormField,
    ModelInputs,
    chunks,
    form_fields,
    from_layoutparser,
    from_paddleocr,
    from_words,
    model_inputs,
    node_link_data,
    tables_as_csv,
    tables_as_dataframes,
    tables_as_xlsx,
    to_layoutparser,
)

INVOICE = "invoices/a.pdf"
WORDS, BOXES = ["world", "Hello"], [(62, 10, 110, 22), (10, 10, 56, 22)]
CORNERS = [[10, 10], [110, 10], [110, 22], [10, 22]]


@pytest.fixture
def ferry():
    """A paragraph over two pages, and then a table."""
    return Document.from_json(Path("ferry-1.json").read_text("utf-8"))


@pytest.mark.parametrize(("level", "boxes"), [("word", 6), ("segment", 3)])
def test_model_inputs(level, boxes):
    (inputs,) = model_inputs(INVOICE, level=level, pages=[1], order=bottom_up, ocr="off")
    assert isinstance(inputs, ModelInputs)
    assert list(inputs.words) == [word.text for word in inputs.page.words]
    assert (inputs.words[0], inputs.image.mode, len(inputs.boxes)) == ("Paid", "RGB", 6)
    assert len(set(map(tuple, inputs.boxes))) == boxes
    assert all(isinstance(value, int) and 0 <= value <= 1000 for box in inputs.boxes for value in box)


def test_from_words():
    (page,) = from_words(words=WORDS, boxes=BOXES, size=(600, 800)).pages
    assert (page.width, page.height) == (600, 800)
    assert [(word.text, word.index) for word in page.words] == [("Hello", 1), ("world", 0)]
    assert from_words(["Hello world"], [CORNERS]).to_text() == "Hello world\n"


@pytest.mark.parametrize(
    "results",
    [
        [[[CORNERS, ("Hello world", 0.9)]]],
        [{"rec_texts": ["Hello world"], "rec_scores": [0.9], "rec_polys": [CORNERS]}],
    ],
    ids=["paddleocr-2", "paddleocr-3"],
)
def test_from_paddleocr(results):
    document = from_paddleocr(results=results, size=(600, 800))
    assert (document.to_text(), document.pages[0].width) == ("Hello world\n", 600)


def test_parse_takes_a_file_of_words():
    page = {"words": WORDS, "boxes": BOXES, "width": 600, "height": 800}
    for content, count in (page, 1), ([page, page], 2):
        Path("words.json").write_text(json.dumps(content))
        assert [[word.text for word in page.words] for page in parse("words.json").pages] == [WORDS[::-1]] * count


def test_layoutparser(ferry):
    page = ferry.pages[1]
    blocks, words = to_layoutparser(page=page), to_layoutparser(page=page, level="word")
    assert [block.type for block in blocks] == ["text", "table"]
    assert [(word.text, word.parent) for word in words] == [(word.text, word.block) for word in page.words]
    assert to_layoutparser(page, level="line")[0].text == "the harbour."
    assert len(from_layoutparser(blocks + words).pages[0].words) == len(page.words)
    assert len(from_layoutparser([blocks + words] * 2).pages) == 2


def test_chunks(ferry):
    chunk = chunks(document=ferry)[0]
    assert isinstance(chunk, Chunk)
    assert chunk.text.startswith("The ferry leaves") and chunk.text.endswith("in the harbour.")
    assert (list(chunk.headings), list(chunk.pages)) == ([], [1, 2])
    assert list(chunk.boxes) == [(1, ferry.blocks[0].box), (2, ferry.blocks[1].box)]
    assert len(chunks(ferry, max_chars=60)[0].text) <= 60


def test_tables_as_csv(ferry):
    (text,) = tables_as_csv(document=ferry)
    assert list(csv.reader(io.StringIO(text))) == [["Pier", "Fares", ""], ["", "12", "14"], ["North", "16", "18"]]


def test_node_link_data(ferry):
    graph = networkx.node_link_graph(node_link_data(document=ferry))
    node = {"page": 2, "role": "text", "box": list(ferry.blocks[1].box), "text": "the harbour."}
    assert graph.nodes[1].items() >= node.items()
    assert set(graph.edges(keys=True)) == {(0, 1, "before"), (0, 1, "continues"), (1, 2, "before")}


def assert_chunks_of_the_invoice(texts, metadata):
    assert " ".join(texts).split() == ["Paid", "Total", "54.65", "Paper", "and", "ink"]
    assert max(map(len, texts)) <= 15
    assert metadata.items() >= {"source": INVOICE, "page": 1, "last_page": 1, "headings": ""}.items()
    assert {(box[0], len(box)) for box in json.loads(metadata["boxes"])} == {(1, 5)}


def test_the_langchain_loader():
    from ernie_layout.pipeline.integrations.langchain import ErnieLayoutLoader

    loaded = ErnieLayoutLoader(INVOICE, max_chars=15, order=bottom_up).load()
    assert_chunks_of_the_invoice([chunk.page_content for chunk in loaded], loaded[0].metadata)
    assert len({chunk.metadata["source"] for chunk in ErnieLayoutLoader(["invoices"]).load()}) == 4


def test_the_llama_index_reader():
    from llama_index.core import SimpleDirectoryReader

    from ernie_layout.pipeline.integrations.llama_index import ErnieLayoutReader

    reader = ErnieLayoutReader(max_chars=15, order=bottom_up)
    loaded = reader.load_data(INVOICE)
    assert_chunks_of_the_invoice([chunk.text for chunk in loaded], loaded[0].metadata)
    extracted = SimpleDirectoryReader(input_files=[INVOICE], file_extractor={".pdf": reader}).load_data()
    assert [chunk.text for chunk in extracted] == [chunk.text for chunk in loaded]


def test_tables_as_dataframes_and_xlsx(ferry):
    (frame,) = tables_as_dataframes(document=ferry)
    assert frame.values.tolist()[-1] == ["North", "16", "18"]
    assert openpyxl.load_workbook(io.BytesIO(tables_as_xlsx(document=ferry))).active["B1"].value == "Fares"


def test_form_fields():
    (field,) = form_fields(document=from_words(["Keeper: Ada"], [CORNERS]))
    assert isinstance(field, FormField)
    assert (field.label, field.value, field.page) == ("Keeper", "Ada", 1)
    assert field.label_box.x1 <= field.value_box.x0
