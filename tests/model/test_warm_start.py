import pickle

import pytest
import torch
import transformers
from hub_models import LAYOUTLM, LAYOUTLM_REVISION
from model_tools import SIZES, random_inputs, shaken, small_model
from torch.nn import functional as F

from ernie_layout.model import ErnieLayoutForPreTraining, ErnieLayoutModel
from ernie_layout.model.checkpoints import backbones


def saved_encoder(family, folder):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **SIZES, type_vocab_size=1 if family == "roberta" else 2)
    source = shaken(transformers.AutoModelForMaskedLM.from_config(config))
    source.save_pretrained(folder)
    return source


def assert_same_function(model, source, tolerance):
    inputs = random_inputs(image=False)
    theirs = {name: value for name, value in inputs.items() if name != "bbox" or source.config.model_type == "layoutlm"}
    real = inputs["attention_mask"].bool()
    with torch.no_grad():
        torch.testing.assert_close(model(**inputs)[0][real], source(**theirs)[0][real], atol=tolerance, rtol=0)


@pytest.mark.parametrize("attention", ["plain", "bias", "disentangled"])
@pytest.mark.parametrize("family", ["layoutlm", "bert", "roberta"])
def test_a_warm_start_keeps_the_function(family, attention, tmp_path):
    source = saved_encoder(family, tmp_path)
    model = ErnieLayoutModel.from_encoder(tmp_path, visual=None, attention=attention)
    assert_same_function(model, source.base_model, 1e-5)
    assert not model.config.trained_with_images


@pytest.mark.slow
@pytest.mark.network
def test_layoutlm_base_and_resnet_50():
    model = ErnieLayoutModel.from_encoder(LAYOUTLM)
    assert_same_function(model, transformers.AutoModel.from_pretrained(LAYOUTLM, revision=LAYOUTLM_REVISION), 1e-3)

    resnet, pixels = transformers.ResNetModel.from_pretrained("microsoft/resnet-50"), 255 * torch.rand(1, 3, 224, 224)
    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    expected = F.avg_pool2d(resnet.encoder.stages[0](resnet.embedder((pixels / 255 - mean) / std)), 8)
    torch.testing.assert_close(model.visual(pixels), expected.flatten(2).mT, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("family", ["layoutlm", "roberta"])
def test_the_masked_word_head_comes_along(family, tmp_path):
    source, inputs = saved_encoder(family, tmp_path), random_inputs(image=False)
    ids, boxes = inputs["input_ids"], {"bbox": inputs["bbox"]} if family == "layoutlm" else {}
    model = ErnieLayoutForPreTraining.from_encoder(tmp_path, visual=None)
    torch.testing.assert_close(model(ids, **boxes, mvlm_labels=ids).loss, source(ids, **boxes, labels=ids).loss)


def test_gradients_reach_the_relative_terms(tmp_path):
    saved_encoder("bert", tmp_path)
    model = ErnieLayoutModel.from_encoder(tmp_path, visual=None)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    for part, count in (".relative.", 12), (".relative_tables.", 3):  # the tables follow one step later
        model(**random_inputs(image=False))[0][..., 0].sum().backward()
        assert sum(bool(weight.grad.any()) for name, weight in model.named_parameters() if part in name) == count
        optimizer.step()


def test_other_models_are_refused(tmp_path):
    transformers.GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="is a gpt2 model"):
        ErnieLayoutModel.from_encoder(tmp_path)
    saved_encoder("bert", tmp_path)
    with pytest.raises(ValueError, match="from_encoder"):
        ErnieLayoutModel.from_pretrained(tmp_path)
    with pytest.raises(ValueError, match="not a ResNet"):
        ErnieLayoutModel.from_encoder(tmp_path, visual=tmp_path)


def detectron2_weights(prefix):
    shapes = {"stem.conv1": (2, 3, 7), "res2.0.shortcut": (8, 2, 1), "res3.0.conv1": (4, 8, 1)}
    for block in range(3):
        convs = (2, 8 if block else 2, 1), (2, 2, 3), (8, 2, 1)
        shapes |= {f"res2.{block}.conv{number}": shape for number, shape in enumerate(convs, 1)}
    weights = {}
    for name, (outputs, inputs, size) in shapes.items():
        weights[f"{prefix}{name}.weight"] = torch.randn(outputs, inputs, size, size) / size
        for part in "weight", "bias", "running_mean", "running_var":
            weights[f"{prefix}{name}.norm.{part}"] = torch.rand(outputs) + 0.5
    return weights


@pytest.mark.parametrize(("filename", "prefix"), [("fpn.pkl", "backbone.bottom_up."), ("c4.pth", "backbone.")])
def test_detectron2_stem_and_res2(filename, prefix, tmp_path):
    torch.manual_seed(0)
    weights, path = detectron2_weights(prefix), tmp_path / filename
    if path.suffix == ".pkl":
        arrays = {name: value.numpy() for name, value in weights.items()}
        path.write_bytes(pickle.dumps({"model": arrays, "__author__": "Detectron2 Model Zoo"}, protocol=2))
    else:
        torch.save({"model": weights, "iteration": 7}, path)

    def conv(name, features, **options):
        norm = [weights[f"{prefix}{name}.norm.{part}"] for part in ("running_mean", "running_var", "weight", "bias")]
        return F.batch_norm(F.conv2d(features, weights[f"{prefix}{name}.weight"], **options), *norm)

    rgb = 255 * torch.rand(1, 3, 56, 56)
    bgr = rgb.flip(1) - torch.tensor([103.53, 116.28, 123.675])[:, None, None]
    features = F.max_pool2d(conv("stem.conv1", bgr, stride=2, padding=3).relu(), 3, 2, 1)
    for block in "res2.0", "res2.1", "res2.2":
        narrow = conv(f"{block}.conv2", conv(f"{block}.conv1", features).relu(), padding=1).relu()
        shortcut = conv("res2.0.shortcut", features) if block == "res2.0" else features
        features = (conv(f"{block}.conv3", narrow) + shortcut).relu()

    saved_encoder("bert", tmp_path)
    model = ErnieLayoutModel.from_encoder(tmp_path, visual=path, image_feature_pool_shape=[7, 7, 8])
    torch.testing.assert_close(model.visual(rgb), F.avg_pool2d(features, 2).flatten(2).mT, atol=1e-3, rtol=1e-4)


def test_a_file_without_a_backbone_is_named(tmp_path):
    torch.save(small_model().state_dict(), tmp_path / "other.pth")
    with pytest.raises(ValueError, match=r"other\.pth has no ResNet-50 stem"):
        backbones.convert(tmp_path / "other.pth")
    torch.save(detectron2_weights("") | {"res2.0.conv2.weight": torch.ones(8, 1, 3, 3)}, tmp_path / "resnext.pth")
    with pytest.raises(ValueError, match=r"resnext\.pth has no ResNet-50 stem.*\(8, 1, 3, 3\)"):
        backbones.convert(tmp_path / "resnext.pth")
    (tmp_path / "cut.pth").write_bytes((tmp_path / "other.pth").read_bytes()[:5000])
    with pytest.raises(ValueError, match=r"cut\.pth cannot be loaded"):
        backbones.convert(tmp_path / "cut.pth")


def test_the_resnet_is_fetched_as_the_text_encoder_is(tmp_path):
    saved_encoder("bert", tmp_path)
    with pytest.raises(OSError, match="cached files"):
        ErnieLayoutModel.from_encoder(tmp_path, cache_dir=tmp_path / "empty", local_files_only=True)
