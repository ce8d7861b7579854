"""A stored result is current only while the models that made it are the same."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from task_tools import tiny_encoder

from ernie_layout.model import ErnieLayoutModel, hub
from ernie_layout.model.adapter import FILE, Adapter
from ernie_layout.model.loading import load_model, load_processor
from ernie_layout.model.pretrained import DEFAULT_VISUAL
from ernie_layout.pipeline import identity
from ernie_layout.pipeline.cli import ppl
from ernie_layout.pipeline.encoding import DEFAULT_MODEL, EncodeStage
from ernie_layout.pipeline.identity import detector_identity, model_identity
from ernie_layout.pipeline.pretraining.recipe import PRESETS
from ernie_layout.pipeline.tasks.models import READER, resolve
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.stage import PredictStage
from ernie_layout.pipeline.tasks.training.recipe import Recipe

STAGES = EncodeStage, lambda name: PredictStage(name, Spec(task="qa", order="parser"))


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Puts a folder into an offline hub's cache as a repository's newest commit."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    def publish(folder, name, commit):
        repository = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
        shutil.copytree(folder, repository / "snapshots" / commit)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(commit)

    return publish


def folder_of(path, **files):
    path.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (path / name.replace("_", ".")).write_text(text)
    return path


def test_every_default_model_is_pinned():
    names = {DEFAULT_MODEL, DEFAULT_VISUAL, Recipe().model}
    names |= {Adapter.load(Path(folder, FILE)).base for folder in (resolve("ask"), READER)}
    names |= {name for recipe in PRESETS.values() for name in (recipe.model, recipe.visual, recipe.tokenizer) if name}
    names |= {option.default for option in ppl.command.params if option.name == "lm"}
    assert names == set(hub.REVISIONS)
    assert all(re.fullmatch("[0-9a-f]{40}", commit) for commit in hub.REVISIONS.values())


def test_a_default_model_stays_when_its_repository_moves_on(publish, tmp_path):
    publish(tiny_encoder(tmp_path / "old", positions=32), DEFAULT_MODEL, hub.REVISIONS[DEFAULT_MODEL])
    before = model_identity(DEFAULT_MODEL)
    publish(tiny_encoder(tmp_path / "new", positions=48), DEFAULT_MODEL, "b" * 40)
    assert load_model(ErnieLayoutModel, DEFAULT_MODEL, visual=None).config.max_position_embeddings == 32
    assert (load_processor(DEFAULT_MODEL).max_length, model_identity(DEFAULT_MODEL)) == (32, before)
    asked = ErnieLayoutModel.from_encoder(DEFAULT_MODEL, visual=None, revision="main")
    assert asked.config.max_position_embeddings == 48


@pytest.mark.parametrize("stage", STAGES)
def test_a_new_commit_of_any_other_model_makes_results_stale(stage, publish, tmp_path):
    publish(folder := folder_of(tmp_path / "model", config_json="{}"), "some/model", "a" * 40)
    before = stage("some/model").fingerprint()
    publish(folder, "some/model", "b" * 40)
    assert stage("some/model").fingerprint() != before


@pytest.mark.parametrize("stage", STAGES)
def test_a_folder_counts_by_its_content(stage, tmp_path):
    weights = folder_of(tmp_path / "model", model_safetensors="one") / "model.safetensors"
    before, status = stage(str(weights.parent)).fingerprint(), weights.stat()
    os.utime(weights, ns=(0, 0))
    folder_of(weights.parent, scores_json="{}", README_md="Notes")
    assert stage(str(weights.parent)).fingerprint() == before
    weights.write_text("two")
    os.utime(weights, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert stage(str(weights.parent)).fingerprint() != before


def test_an_adapter_counts_with_its_base(tmp_path):
    base = folder_of(tmp_path / "base", model_safetensors="one")
    Adapter(str(base), {}, {"a": torch.zeros(1)}).save(folder_of(tmp_path / "adapter") / FILE)
    before = model_identity(tmp_path / "adapter")
    folder_of(base, model_safetensors="other")
    assert model_identity(tmp_path / "adapter") != before


def test_a_detector_counts_with_its_models(publish, tmp_path):
    choice = f"table-transformer:{tmp_path / 'tables'}"
    folder_of(tmp_path / "tables" / "structure", model_safetensors="one")
    before = detector_identity(choice)
    folder_of(tmp_path / "tables" / "structure", model_safetensors="other")
    assert detector_identity(choice) != before
    assert len(re.findall("[0-9a-f]{40}", detector_identity("table-transformer"))) == 2

    seen = set()
    for commit in "ab":
        model = folder_of(tmp_path / commit, inference_yml="", inference_onnx=commit)
        publish(model, "PaddlePaddle/PP-DocLayout_plus-L_onnx", commit * 40)
        seen.add(detector_identity("pp-doclayout"))
    assert len(seen) == 2


@pytest.mark.slow
def test_paddleocr_counts_with_the_models_that_it_chose(publish, tmp_path):
    seen, settings = set(), f"PostProcess: {{character_dict: {list('abcdefghijklmnopqrstuvwxyz')}}}"
    for commit in "ab":
        model = folder_of(tmp_path / commit, inference_yml=settings, inference_onnx=commit)
        for kind in "det", "rec":
            publish(model, f"PaddlePaddle/PP-OCRv6_small_{kind}_onnx", commit * 40)
        seen.add(identity.paddleocr_identity(None, "en"))
    assert len(seen) == 2


def test_an_alphabet_is_read_without_libyaml(tmp_path, monkeypatch):
    from ernie_layout.parser.ocr.paddle_models import alphabet

    monkeypatch.delattr("yaml.CBaseLoader", raising=False)
    assert alphabet(folder_of(tmp_path, inference_yml="PostProcess: {character_dict: [y, 1, ~]}")) == ["y", "1", "~"]


def test_telling_the_default_model_needs_neither_torch_nor_the_hub():
    script = (
        "import sys; from ernie_layout.pipeline import identity; from ernie_layout.pipeline.tasks import models\n"
        "print(identity.model_identity(models.resolve('ask')), {'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.endswith(f"{hub.REVISIONS['deepset/roberta-base-squad2']} set()\n")
