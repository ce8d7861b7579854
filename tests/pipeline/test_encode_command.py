import io
import json

import pytest
import torch
from click.testing import CliRunner
from model_tools import SIZES, letter_tokenizer, shaken, small_model
from pypdfium2 import PdfDocument
from safetensors.torch import load, load_file
from transformers import LayoutLMConfig, LayoutLMModel

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.parser import Document, parse
from ernie_layout.parser.settings import Settings
from ernie_layout.pipeline.batch import Parsed
from ernie_layout.pipeline.cli import main
from ernie_layout.pipeline.encoding import EncodeStage


def vectors_of(page, model, processor, image=None):
    inputs = processor([word.text for word in page.words], [page.model_box(word.box) for word in page.words], image)
    with torch.no_grad():
        return inputs.to_words(model(**inputs).last_hidden_state)


@pytest.mark.slow
@pytest.mark.parametrize("precision", ["fp32", "auto"])
def test_a_warm_start_gives_the_encoders_own_vectors_in_the_jsons_order(examples, tmp_path, precision):
    source = shaken(LayoutLMModel(LayoutLMConfig(**SIZES)))
    source.save_pretrained(tmp_path / "model")
    letter_tokenizer().save_pretrained(tmp_path / "model")
    arguments = ["encode", examples / "article.pdf", "-o", tmp_path, "--model", tmp_path / "model", "--device", "cpu"]
    result = CliRunner().invoke(main, [*map(str, arguments), "--precision", precision])
    assert result.exit_code == 0, result.output

    pages = Document.from_json((tmp_path / "article.pdf.json").read_bytes()).pages
    expected = [vectors_of(page, source, ErnieLayoutProcessor(letter_tokenizer())) for page in pages]
    stored = load_file(tmp_path / "article.pdf.safetensors")
    for key, vectors in ("words", torch.cat(expected)), ("pages", torch.stack([page.mean(0) for page in expected])):
        assert torch.cosine_similarity(stored[key], vectors).min() > 0.99
        assert precision == "auto" or torch.allclose(stored[key], vectors, atol=1e-4, rtol=0)


@pytest.mark.parametrize("with_images", [True, False])
def test_a_checkpoint_sees_the_page_only_if_it_was_trained_to(with_images, examples, tmp_path):
    pdf, content = PdfDocument(examples / "table.pdf"), io.BytesIO()
    pdf.new_page(200, 200, index=0)
    pdf.save(content)
    parsed = Parsed("a.pdf", content.getvalue(), parse(content.getvalue(), ocr="off"), Settings())
    model, processor = small_model(trained_with_images=with_images), ErnieLayoutProcessor(letter_tokenizer())
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    stage = EncodeStage(str(tmp_path), "cpu", "fp32")
    stage.load()
    written = stage.run(parsed, None)[".safetensors"]

    image = next(parsed.page_images([2])) if with_images else None
    torch.testing.assert_close(load(written)["words"], vectors_of(parsed.document.pages[1], model, processor, image))
    assert load(written)["pages"].any(1).tolist() == [False, True]  # the blank page keeps its row
    header = json.loads(written[8 : 8 + int.from_bytes(written[:8], "little")])
    assert json.loads(header["__metadata__"]["ernie_layout"])["version"] == 1


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(OSError, match=f"{tmp_path.name} is not a model"):
        EncodeStage(str(tmp_path)).load()
