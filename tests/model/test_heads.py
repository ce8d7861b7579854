import pytest
import torch
import transformers
from model_tools import letter_tokenizer, random_inputs, small_config, small_model

from ernie_layout.model import (
    ErnieLayoutConfig,
    ErnieLayoutForQuestionAnswering,
    ErnieLayoutForSequenceClassification,
    ErnieLayoutForTokenClassification,
    ErnieLayoutModel,
    ErnieLayoutProcessor,
)
from ernie_layout.model.losses import mean_span_loss

TARGETS = {
    ErnieLayoutForTokenClassification: {"labels": torch.tensor([[0, 1, 2, -100] * 3] * 2)},
    ErnieLayoutForSequenceClassification: {"labels": torch.tensor([2, 0])},
    ErnieLayoutForQuestionAnswering: {"start_positions": torch.tensor([2, 3]), "end_positions": torch.tensor([4, 3])},
}


@pytest.mark.slow
@pytest.mark.parametrize("cls", TARGETS)
def test_a_head_learns_and_comes_back_through_its_auto_class(cls, tmp_path):
    model, inputs = small_model(cls, num_labels=3), random_inputs() | TARGETS[cls]
    optimizer, first = torch.optim.Adam(model.parameters(), 0.01), model(**inputs).loss
    for _ in range(12):
        optimizer.zero_grad()
        model(**inputs).loss.backward()
        optimizer.step()
    assert all(weight.grad is not None for weight in model.parameters())  # as distributed training demands
    assert model(**inputs).loss < first / 2

    model.save_pretrained(tmp_path)
    loaded = getattr(transformers, cls.__name__.replace("ErnieLayout", "AutoModel")).from_pretrained(tmp_path)
    assert type(loaded) is cls
    torch.testing.assert_close(dict(loaded(**inputs)), dict(model(**inputs)))


@pytest.mark.slow
def test_a_head_starts_from_a_bare_encoder(tmp_path):
    encoder = small_model()
    encoder.save_pretrained(tmp_path)
    model = ErnieLayoutForTokenClassification.from_pretrained(tmp_path, num_labels=5)
    torch.testing.assert_close(model.ernie_layout(**random_inputs())[0], encoder(**random_inputs())[0])
    assert model(**random_inputs()).logits.shape == (2, 12, 5)


def test_a_window_without_labels_has_no_loss():
    model = small_model(ErnieLayoutForTokenClassification)
    assert model(**random_inputs(), labels=torch.full((2, 12), -100)).loss == 0


def test_the_answer_is_never_in_the_question_or_the_padding():
    types = torch.tensor([[0] * 6 + [1] * 6, [0] * 6 + [1] * 2 + [0] * 4])
    output = small_model(ErnieLayoutForQuestionAnswering)(**random_inputs(), token_type_ids=types)
    assert output.start_logits.softmax(-1)[:, 6:].max() == output.end_logits.softmax(-1)[:, 6:].max() == 0


@pytest.mark.slow
def test_transformers_trainer_takes_windows(tmp_path):
    processor, model = ErnieLayoutProcessor(letter_tokenizer()), small_model(ErnieLayoutForTokenClassification)
    windows = processor.windows(["due", "12"], [(0, 0, 9, 9)] * 2, word_labels=[0, 1])
    before = model(**processor.collate(windows)).loss
    settings = transformers.TrainingArguments(tmp_path, max_steps=3, learning_rate=0.01, use_cpu=True)
    transformers.Trainer(model, settings, train_dataset=windows, data_collator=processor.collate).train()
    assert model.eval()(**processor.collate(windows)).loss < before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"attention": "spatial"}, "attention must be one of"),
        ({"num_attention_heads": 5}, "do not divide"),
        ({"pretraining_tasks": []}, "pretraining_tasks"),
        ({"format_version": 2}, "newer ernie-layout"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(ValueError, match=message):
        ErnieLayoutConfig(**settings)


@pytest.mark.parametrize("box", [(-1, 0, 5, 5), (0, 0, 1200, 5), (0, 9, 5, 5), (0.0, 0.0, 0.5, 0.5)])
def test_bad_boxes_are_explained(box):
    with pytest.raises(ValueError, match=r"0\.\.1000"):
        ErnieLayoutModel(small_config())(torch.tensor([[5]]), torch.tensor([[box]]))


def test_too_many_tokens_are_explained():
    with pytest.raises(ValueError, match="cuts a page into windows"):
        ErnieLayoutModel(small_config())(torch.ones(1, 513, dtype=torch.long))


def test_any_of_an_answers_places_is_right():
    start = end = torch.tensor([[0.1, 0.3, 0.6], [0.5, 0.25, 0.25]]).log()
    places = torch.tensor([[1, 2], [0, -100]])
    expected = -torch.tensor([0.3**2 + 0.6**2, 0.5**2]).log().mean() / 2
    assert mean_span_loss(start, end, places, places).item() == pytest.approx(expected.item())
