import pytest
from task_tools import tiny_encoder

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.parser.document import Box
from ernie_layout.pipeline.tasks.text import Text
from ernie_layout.pipeline.tasks.windows import cut

WORDS = [("Vendor", Box(10, 20, 50, 30)), ("name:", Box(55, 20, 90, 30)), ("Acme", Box(120, 20, 160, 30))]


@pytest.mark.parametrize(("question", "box"), [("Vendor name", [10, 20, 90, 30]), ("Who sold it?", [0, 0, 0, 0])])
def test_a_question_has_a_box_only_where_it_is_printed(tmp_path, question, box):
    processor = ErnieLayoutProcessor.from_pretrained(tiny_encoder(tmp_path))
    (page_window,) = cut(processor, Text.of_page(WORDS, 1000, 1000, "file"), question=question)
    *asked, separator = page_window.window.bbox[page_window.window.token_type_ids == 1].tolist()
    assert asked == [box] * len(processor.pieces([question])[0])
    assert separator == [0, 0, 0, 0]
    assert page_window.window.bbox[page_window.window.first].tolist() == [list(place) for _, place in WORDS]
