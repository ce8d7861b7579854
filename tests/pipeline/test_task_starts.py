"""What a fine-tuning run takes over from its start, what it trains, and when it stops."""

import pickle

import pytest
import torch
import transformers
from safetensors.torch import load_file
from task_tools import run, tiny_encoder, write_cord, write_funsd

from ernie_layout.model import ErnieLayoutForTokenClassification, ErnieLayoutModel
from ernie_layout.model.loading import load_model
from ernie_layout.pipeline.tasks.training import start, steps


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("starts")
    tiny_encoder(folder / "encoder")
    write_funsd(folder / "funsd")
    resnet = transformers.ResNetModel(transformers.ResNetConfig(depths=[3], hidden_sizes=[256]))
    resnet.embedder.embedder.normalization.running_mean += 0.5
    resnet.save_pretrained(folder / "resnet")
    return folder


def finetune(home, output, *more, model=None, data=None, **expected):
    paths = "--data", data or home / "funsd", "--model", model or home / "encoder", "-o", output
    result = run("finetune", "--task", "tag", *paths, "--max-steps", 2, "--device", "cpu", *more, **expected)
    return result if expected else load_file(output / "model.safetensors")


@pytest.mark.slow
def test_what_is_new_in_a_warm_start_trains_whatever_is_frozen(home, tmp_path, monkeypatch):
    monkeypatch.setattr(start, "DEFAULT_VISUAL", str(home / "resnet"))
    trained = finetune(home, tmp_path / "trained", "--images", "--freeze", 1)
    still = finetune(home, tmp_path / "still", "--images", "--freeze", 1, "--learning-rate", 1e-30)
    moved = {name for name in trained if not torch.allclose(trained[name], still[name])}
    new = "embeddings.x_position_embeddings.weight", "visual_embeddings.projection.weight"
    assert {f"ernie_layout.{name}" for name in (*new, "encoder.layer.0.attention.self.relative.key_y")} <= moved
    fixed = ".word_embeddings.", ".visual.", "layer.0.intermediate"
    assert not [name for name in moved if any(part in name for part in fixed)]


def test_an_unused_resnet_is_not_saved_and_a_real_one_is_taken_later(home, tmp_path):
    assert not [name for name in finetune(home, tmp_path / "text") if ".visual." in name]
    _, report = ErnieLayoutForTokenClassification.from_pretrained(tmp_path / "text", output_loading_info=True)
    assert not report["missing_keys"]
    model = load_model(ErnieLayoutModel, tmp_path / "text", visual=str(home / "resnet"))
    assert (model.visual.stem.mean == 0.5).all()
    model.save_pretrained(tmp_path / "both")
    assert (ErnieLayoutModel.from_pretrained(tmp_path / "both").visual.stem.mean == 0.5).all()


def test_a_loss_that_is_not_finite_stops_the_run(home, tmp_path):
    result = finetune(home, tmp_path, "--learning-rate", 1e30, "--max-steps", 4, "--validate-every", 4, status=1)
    assert "no longer finite" in result.output and not (tmp_path / "model.safetensors").exists()


@pytest.mark.slow
def test_a_head_is_kept_only_for_the_same_labels(home, tmp_path):
    """Both data sets have two types of entity."""
    first, again = finetune(home, tmp_path / "first")["classifier.weight"], {"model": tmp_path / "first"}
    still = "--learning-rate", 1e-30, "--seed", 1
    same = finetune(home, tmp_path / "same", *still, **again)["classifier.weight"]
    other = finetune(home, tmp_path / "other", *still, **again, data=write_cord(tmp_path / "cord"))["classifier.weight"]
    assert other.shape == first.shape and torch.equal(same, first) and not torch.allclose(other, first, atol=1e-3)


def test_loader_workers_are_not_sent_the_model(home, tmp_path, monkeypatch):
    sent = []

    def loader(dataset, **options):
        sent.append(pickle.dumps((dataset, options["collate_fn"])))
        return torch.utils.data.DataLoader(dataset, **options)

    monkeypatch.setattr(steps, "DataLoader", loader)
    finetune(home, tmp_path)
    assert len(sent) == 1 and b"ErnieLayoutForTokenClassification" not in sent[0]


def test_a_run_is_not_current_once_its_start_has_changed(home, tmp_path):
    encoder = tiny_encoder(tmp_path / "encoder")
    finetune(home, tmp_path / "model", model=encoder)
    (encoder / "config.json").write_text((encoder / "config.json").read_text().replace("1e-12", "1e-05"))
    assert "another version of" in finetune(home, tmp_path / "model", model=encoder, status=1).output
