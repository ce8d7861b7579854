"""Question-answering models from elsewhere, and adapters."""

import pytest
import torch
import transformers
from model_tools import answerer_class, letter_tokenizer, saved_answerer

from ernie_layout.model import ErnieLayoutForQuestionAnswering, ErnieLayoutProcessor
from ernie_layout.model.adapter import FILE, Adapter, make_trainable
from ernie_layout.model.loading import load_model

QUESTION, WORDS = "what is due", ["total", "due", "45", "by", "may"]
BOXES = [(90 * n, 40 * n, 90 * n + 70, 40 * n + 12) for n in range(len(WORDS))]


def assert_same_scores(name, tolerance):
    """The source is given what its own tokenizer makes of the pair."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    source = answerer_class(transformers.AutoConfig.from_pretrained(name).model_type).from_pretrained(name)
    theirs = tokenizer(QUESTION, " " + " ".join(WORDS), return_tensors="pt")
    ours = ErnieLayoutProcessor.from_pretrained(name)(WORDS, BOXES, question=QUESTION)
    assert torch.equal(ours["input_ids"], theirs["input_ids"])
    on_page = torch.tensor([sequence == 1 for sequence in theirs.sequence_ids()])
    if source.config.model_type == "layoutlm":
        boxes = torch.zeros_like(ours["bbox"]).masked_fill(
            theirs["input_ids"][..., None] == tokenizer.sep_token_id, 1000
        )
        boxes[0, on_page] = torch.tensor([BOXES[n] for n, kept in zip(theirs.word_ids(), on_page, strict=True) if kept])
        theirs["bbox"] = boxes
    on_page[0] = True  # "no answer"
    with torch.no_grad():
        expected, found = source(**theirs), ErnieLayoutForQuestionAnswering.from_encoder(name, visual=None)(**ours)
    for scores in "start_logits", "end_logits":
        torch.testing.assert_close(found[scores][0, on_page], expected[scores][0, on_page], atol=tolerance, rtol=0)
        assert (found[scores][0, ~on_page][:-1] < -1e6).all()


@pytest.mark.parametrize("family", ["layoutlm", "bert", "xlm-roberta"])
def test_a_warm_start_keeps_the_answers(family, tmp_path):
    assert_same_scores(saved_answerer(family, tmp_path), 1e-5)


@pytest.mark.slow
@pytest.mark.network
def test_the_default_text_model_keeps_its_answers():
    assert_same_scores("deepset/roberta-base-squad2", 1e-3)


def test_a_saved_adapter_gives_the_model_that_was_trained(tmp_path):
    base = str(saved_answerer("bert", tmp_path / "base"))
    settings = {"attention": "disentangled", "relative_size": 4, "rel_2d_steps": [16, 4], "max_rel_2d_pos": 8}
    model = ErnieLayoutForQuestionAnswering.from_encoder(base, visual=None, **settings)
    inputs = ErnieLayoutProcessor(letter_tokenizer(), question_first=True)(WORDS, BOXES, question=QUESTION)
    before, trained = model(**inputs).start_logits, make_trainable(model, rank=2)
    torch.testing.assert_close(model(**inputs).start_logits, before)
    assert not [name for name in trained if "word_embeddings" in name or name.endswith("dense.weight")]
    for parameter in trained.values():
        parameter.data = (parameter + 0.3 * torch.randn_like(parameter)).half().float()
    Adapter(base, settings, trained).save(tmp_path / FILE)
    after = model(**inputs).start_logits
    assert not torch.allclose(after, before, atol=0.01)
    merged = load_model(ErnieLayoutForQuestionAnswering, tmp_path, visual=None)
    torch.testing.assert_close(merged(**inputs).start_logits, after, atol=1e-4, rtol=0)
