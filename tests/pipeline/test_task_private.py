"""A model's folder holds nothing of its training documents."""

import json
import os
import shutil
from pathlib import Path

import pytest
from model_tools import saved_answerer
from task_tools import run, write_funsd, write_labels, write_pdf

from ernie_layout.pipeline.batch.inputs import discover
from ernie_layout.pipeline.training.private import move_out, private_folder

SAMPLES = Path(__file__).parents[1] / "released" / "samples"
SECRETS = b"zqxjk", b"wvqzx", b"xjqvw", b"73914"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def labels():
    for n in range(4):
        write_pdf(Path(f"in/wvqzx{n}.pdf"), [(40, 100, "Patient zqxjk 73914"), (40, 150, f"Total {n}.50")])
    lines = [{"file": f"wvqzx{n}.pdf", "fields": {"total": f"{n}.50" if n else "xjqvw"}} for n in range(4)]
    return write_labels(Path("in/labels.jsonl"), lines).absolute()


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def leaks(folder):
    return [
        name
        for name, content in contents(folder).items()
        if any(secret in name.encode() + content for secret in SECRETS)
    ]


@pytest.mark.slow
def test_fine_tuning_and_evaluating_leave_the_documents_outside(labels):
    options = "--data", labels, "-o", "model/", "--device", "cpu", "--workers", 1
    start = saved_answerer("bert", Path("start"))
    said = run("finetune", "--task", "extract", "--model", start, "--max-steps", 1, *options).stderr
    run("evaluate", "--model", "model", *options)
    assert json.loads(Path("model/task.json").read_bytes())["fields"]["total"]["cues"]
    assert leaks("model") == [] and "model.private" in said
    assert json.loads(Path("model.private/not-found.jsonl").read_bytes())["value"] == "xjqvw"


@pytest.mark.slow
def test_pretraining_into_the_current_folder_from_its_parent(labels, monkeypatch):
    Path("in/model").mkdir()
    monkeypatch.chdir("in/model")
    options = "--model", SAMPLES / "checkpoint-1", "--max-steps", 1, "--batch-size", 2, "--workers", 1
    run("pretrain", "..", "-o", ".", *options)
    assert leaks(".") == [] and len(list(Path("../model.private").rglob("*.pages.zip"))) == 4
    write_pdf(private_folder(Path()) / ".cache" / "pages" / "figure.pdf", [])
    assert [item.name for item in discover("..")[0]] == [f"wvqzx{n}.pdf" for n in range(4)]


def test_the_ablation_keeps_its_pages_outside(tmp_path):
    first = run("ablate", ".", "--data", write_funsd(tmp_path / "funsd"), "-o", "grid", "--dry-run").stdout.split()
    assert Path(first[first.index("--cache") + 1]).is_relative_to(tmp_path / "grid.private")


def test_every_spelling_of_a_folder_has_the_same_place(tmp_path):
    Path("a.b/sub").mkdir(parents=True)
    Path("link").symlink_to("a.b")
    places = {private_folder(Path(name)) for name in ("a.b", "a.b/", "./a.b/.", "a.b/sub/..", "link")}
    assert places == {tmp_path / "a.b.private"}


def test_where_nothing_can_be_made_beside_the_folder_the_users_cache_serves(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    places = {private_folder(Path(name)) for name in ("a/model", "b/model", "/")}
    assert len(places) == 3 and all(place.is_relative_to(tmp_path / "cache") for place in places)


def test_moving_out_overwrites_nothing():
    for _ in range(2):
        shutil.copytree(SAMPLES / "finetuning-1", "model", dirs_exist_ok=True)
        move_out(Path("model"))
    old = contents(SAMPLES / "finetuning-1" / "parsed")
    assert contents("model.private/.cache/parsed") == contents("model.private/.cache/parsed-2") == old
    assert not Path("model/parsed").exists() and not Path("model/not-found.jsonl").exists()


@pytest.mark.parametrize(("scans", "results"), [("pages", "parsed"), ("parsed", "pages")])
def test_the_users_own_folders_stay(scans, results):
    write_pdf(Path("model", scans, "scan.pdf"), [])
    shutil.copytree(SAMPLES / "batch-1", Path("model", results))
    before = contents("model")
    move_out(Path("model"))
    assert contents("model") == before and not Path("model.private").exists()
