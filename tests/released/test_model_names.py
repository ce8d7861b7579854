"""The documented names of `ernie_layout.model`."""

import pytest
import torch
import transformers
from PIL import Image

from ernie_layout.model import (
    ErnieLayoutConfig,
    ErnieLayoutForPreTraining,
    ErnieLayoutForQuestionAnswering,
    ErnieLayoutForSequenceClassification,
    ErnieLayoutForTokenClassification,
    ErnieLayoutModel,
    ErnieLayoutProcessor,
)

#: The samples' tokenizer has a token for each character, so with [CLS] and [SEP] these are 12.
PAGE = {"words": ["Total", "54.65"], "boxes": [(80, 700, 160, 720), (820, 700, 900, 720)]}
IMAGE = Image.new("RGB", (60, 80), "white")
SIZES = {"vocab_size": 99, "hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 4}
AUTO_CLASSES = {
    ErnieLayoutModel: transformers.AutoModel,
    ErnieLayoutForTokenClassification: transformers.AutoModelForTokenClassification,
    ErnieLayoutForQuestionAnswering: transformers.AutoModelForQuestionAnswering,
    ErnieLayoutForSequenceClassification: transformers.AutoModelForSequenceClassification,
    ErnieLayoutForPreTraining: transformers.AutoModelForPreTraining,
}


@pytest.fixture
def processor():
    return ErnieLayoutProcessor.from_pretrained("checkpoint-1")


@pytest.fixture
def encoder():
    """The folder of a LayoutLM."""
    transformers.LayoutLMForMaskedLM(transformers.LayoutLMConfig(**SIZES)).save_pretrained("layoutlm")
    transformers.AutoTokenizer.from_pretrained("checkpoint-1").save_pretrained("layoutlm")
    return "layoutlm"


def test_a_warm_start_gives_a_vector_for_each_word(encoder):
    resnet = transformers.ResNetConfig(embedding_size=64, hidden_sizes=[256], depths=[3])
    transformers.ResNetModel(resnet).save_pretrained("resnet")
    model = ErnieLayoutModel.from_encoder(name=encoder, visual="resnet")
    inputs = ErnieLayoutProcessor.from_pretrained(name=encoder)(**PAGE)
    hidden = model(**inputs).last_hidden_state
    assert (model.config.attention, model.config.trained_with_images) == ("disentangled", False)
    torch.testing.assert_close(inputs.to_words(values=hidden, pool="mean"), hidden[0, 1:11].view(2, 5, 4).mean(1))
    torch.testing.assert_close(inputs.to_words(values=hidden, pool="first"), hidden[0, [1, 6]])
    torch.testing.assert_close(inputs.to_words(hidden), inputs.to_words(hidden, pool="mean"))


@pytest.mark.parametrize("attention", ["plain", "bias", "disentangled"])
def test_the_settings_and_the_arguments_of_the_model(attention, encoder, processor):
    settings = {"attention": attention, "attention_kernel": "unfused", "attention_divisor": 2.0}
    settings |= {"max_rel_pos": 8, "max_rel_2d_pos": 16}
    model = ErnieLayoutModel.from_encoder(encoder, visual=None, **settings)
    assert {name: getattr(model.config, name) for name in settings} == settings
    inputs = processor(**PAGE, image=IMAGE)
    arguments = {name: inputs[name] for name in ("input_ids", "bbox", "attention_mask", "pixel_values")}
    hidden = model(**arguments).last_hidden_state
    assert hidden.shape == (1, 12 + 49, 4)
    torch.testing.assert_close(model(*arguments.values()).last_hidden_state, hidden)


def test_the_config():
    ErnieLayoutConfig(attention_kernel="fused", trained_with_images=False).save_pretrained("saved")
    config = transformers.AutoConfig.from_pretrained("saved")
    assert type(config) is ErnieLayoutConfig
    assert (config.attention_kernel, config.trained_with_images) == ("fused", False)
    assert (config.max_rel_pos, config.max_rel_2d_pos, config.attention_divisor) == (128, 256, 3)


@pytest.mark.parametrize("cls", AUTO_CLASSES)
def test_each_class_starts_saves_and_loads(cls, encoder):
    model = cls.from_encoder(name=encoder, visual=None)
    model.save_pretrained("saved")
    for loaded in cls.from_pretrained("saved"), AUTO_CLASSES[cls].from_pretrained("saved"):
        assert type(loaded) is cls
        torch.testing.assert_close(loaded.state_dict(), model.state_dict())


def test_windows_and_collate_are_the_processor_in_two_steps(processor):
    arguments = PAGE | {"image": IMAGE, "question": "due?", "word_labels": [0, 1]}
    batch = processor.collate(windows=processor.windows(**arguments))
    torch.testing.assert_close(dict(batch), dict(processor(**arguments)))
    assert {"input_ids", "bbox", "attention_mask", "pixel_values", "labels"} <= set(batch)


def test_token_classification(processor):
    model = ErnieLayoutForTokenClassification.from_pretrained("checkpoint-1", num_labels=3)
    inputs = processor(**PAGE, image=IMAGE, word_labels=[2, -100])
    output = model(**inputs)
    assert output.logits.shape == (1, 12, 3)
    torch.testing.assert_close(output.loss, -inputs.to_words(output.logits, pool="first")[0].log_softmax(0)[2])


def test_question_answering(processor):
    model = ErnieLayoutForQuestionAnswering.from_pretrained("checkpoint-1")
    inputs = processor(**PAGE, question="due?")
    output = model(**inputs, start_positions=torch.tensor([6]), end_positions=torch.tensor([10]))
    assert output.start_logits.shape == output.end_logits.shape == (1, 12 + 5)
    assert output.loss > 0


def test_sequence_classification(processor):
    model = ErnieLayoutForSequenceClassification.from_pretrained("checkpoint-1", num_labels=3)
    output = model(**processor(**PAGE), labels=torch.tensor([2]))
    assert output.logits.shape == (1, 3)
    torch.testing.assert_close(output.loss, -output.logits[0].log_softmax(0)[2])


def test_pretraining(processor):
    inputs = processor(**PAGE, image=IMAGE)
    output = ErnieLayoutForPreTraining.from_pretrained("pretrained-1")(
        **{name: inputs[name] for name in ("input_ids", "bbox", "attention_mask", "pixel_values")},
        rop_labels=torch.arange(12)[None],
        rrp_labels=torch.zeros(1, 49, dtype=torch.long),
        mvlm_labels=inputs["input_ids"],
        tia_labels=torch.zeros(1, 12, dtype=torch.long),
    )
    parts = [output.rop_loss, output.rrp_loss, output.mvlm_loss, output.tia_loss]
    assert min(parts) > 0
    torch.testing.assert_close(output.loss, sum(parts))
