import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from model_tools import letter_tokenizer, small_model
from safetensors.torch import load_file

from ernie_layout.model import ErnieLayoutForTokenClassification, ErnieLayoutProcessor
from ernie_layout.model.pretraining.examples import ExampleMaker
from ernie_layout.pipeline.batch import BatchError
from ernie_layout.pipeline.cli import main
from ernie_layout.pipeline.pretraining import estimate
from ernie_layout.pipeline.pretraining.cache import Corpus
from ernie_layout.pipeline.pretraining.data import Examples, Shares
from ernie_layout.pipeline.pretraining.recipe import Recipe
from ernie_layout.pipeline.pretraining.steps import schedule
from ernie_layout.pipeline.training.trainer import Schedule

pytestmark = pytest.mark.slow

SAMPLE = Path(__file__).parents[1] / "released" / "samples" / "columns-1.pages.zip"


@pytest.fixture(scope="module")
def home(examples, tmp_path_factory):
    """Two documents, and a model with dropout to start from."""
    folder = tmp_path_factory.mktemp("pretrain")
    (folder / "in").mkdir()
    for name in "a.pdf", "b.pdf":
        shutil.copy(examples / "article.pdf", folder / "in" / name)
    small_model().save_pretrained(folder / "start")
    ErnieLayoutProcessor(letter_tokenizer()).save_pretrained(folder / "start")
    return folder


def arguments(home, name, *more):
    paths = [home / "in", "-o", home / name, "--cache", home / "pages"]
    flags = "--max-steps 4 --batch-size 2 --micro-batch 1 --max-length 32 --learning-rate 0.01 --holdout 0.5"
    flags += " --log-every 1 --save-every 2 --workers 1 --device cpu"
    start = [] if "--preset" in more else ["--model", home / "start"]
    return ["pretrain", *map(str, [*paths, *start, *flags.split(), *more])]


def run(home, name, *more):
    return CliRunner().invoke(main, arguments(home, name, *more))


def log(folder):
    rows = [json.loads(line) for line in (folder / "log.jsonl").read_text().splitlines()]
    return [{key: value for key, value in row.items() if key != "pages_per_second"} for row in rows]


@pytest.fixture(scope="module")
def whole(home):
    result = run(home, "whole")
    assert result.exit_code == 0, result.output
    return home / "whole"


def test_a_run_logs_each_loss_and_leaves_a_checkpoint_to_fine_tune(home, whole):
    rows = log(whole)
    assert [row["step"] for row in rows if row["split"] == "held-out"] == [0, 4]
    assert all(row["loss"] == pytest.approx(row["rop"] + row["rrp"] + row["mvlm"] + row["tia"]) for row in rows)
    assert rows[-1]["loss"] < rows[0]["loss"]
    model, report = ErnieLayoutForTokenClassification.from_pretrained(whole, output_loading_info=True)
    assert set(report["missing_keys"]) == {"classifier.weight", "classifier.bias"} and not report["unexpected_keys"]
    assert model.config.trained_with_images
    assert ErnieLayoutProcessor.from_pretrained(whole).max_length == 32


def test_an_interrupted_run_resumes_to_the_same_bytes(home, whole, monkeypatch):
    def interrupted(plan, step, factor=Schedule.factor):
        if step == 4:
            raise KeyboardInterrupt
        return factor(plan, step)

    with monkeypatch.context() as patch:
        patch.setattr(Schedule, "factor", interrupted)
        assert run(home, "resumed").exit_code == 130
    assert [path.name for path in (home / "resumed" / "state").iterdir()] == ["step-2"]
    assert run(home, "resumed", "--gradient-checkpointing").exit_code == 0
    assert (home / "resumed" / "model.safetensors").read_bytes() == (whole / "model.safetensors").read_bytes()
    assert log(home / "resumed") == log(whole)


def test_two_processes_train_the_same_model_as_one(home, whole):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2", "--standalone"]
    command = [*launcher, "--local-addr", "127.0.0.1", "-m", "ernie_layout.pipeline.cli", *arguments(home, "two")]
    result = subprocess.run(command, env=os.environ | {"OMP_NUM_THREADS": "1"}, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert len(list((home / "two" / "state" / "step-4").glob("random_states_*"))) == 2
    assert [row["loss"] for row in log(home / "two")] == pytest.approx([row["loss"] for row in log(whole)], rel=1e-4)
    two, one = (load_file(folder / "model.safetensors") for folder in (home / "two", whole))
    torch.testing.assert_close(two, one, atol=1e-3, rtol=0)


def test_switches_from_random_weights_in_bf16(home, whole):
    flags = ["--no-rop", "--no-rrp", "--attention", "bias", "--order", "raster", "--precision", "bf16"]
    result = run(home, "switched", "--preset", "tiny", "--tokenizer", home / "start", *flags)
    assert result.exit_code == 0, result.output
    assert set(log(home / "switched")[0]) == {"step", "split", "loss", "mvlm", "tia"}
    config = json.loads((home / "switched" / "config.json").read_text())
    assert (config["attention"], config["pretraining_tasks"], config["hidden_size"]) == ("bias", ["mvlm", "tia"], 64)


@pytest.mark.parametrize(
    ("name", "flags", "status", "message"),
    [
        ("whole", "--seed 1", 2, "seed was 0 and is 1"),
        ("start", "", 2, "already holds a model"),
        ("none", "--no-rop --no-rrp --no-mvlm --no-tia", 2, "switched off"),
        ("none", "--attention plain", 1, "cannot be changed to plain"),
        ("none", "--holdout 0.9", 1, "too few pages"),
    ],
)
def test_what_cannot_work_is_refused(home, whole, name, flags, status, message):
    result = run(home, name, *flags.split())
    assert (result.exit_code, message in result.output) == (status, True), result.output


def test_a_run_says_what_it_will_do_and_that_windows_are_shorter_than_asked(home, monkeypatch):
    monkeypatch.setattr(estimate, "_operations_per_second", lambda device: 1e6)
    result = run(home, "said", "--max-length", 9000, "--max-steps", 1)
    assert result.exit_code == 0, result.exception
    said = result.stderr
    assert re.search(r"from .*start on cpu: rop, rrp, mvlm, tia.*512 and not 9000.*1 steps of 2 will take", said, re.S)
    assert "--preset tiny fits" in said


def test_the_papers_schedule():
    rates = [Recipe.learning_rate * schedule(Recipe(), 1000).factor(step) for step in range(1, 1001)]
    assert rates[99] == max(rates) == 1e-4
    assert [rates[0], rates[49], rates[549], rates[999]] == pytest.approx([1e-6, 5e-5, 5e-5, 0], abs=2e-7)


@given(st.integers(1, 6), st.integers(0, 40), st.integers(1, 9))
def test_the_processes_share_each_batch_exactly(processes, extra, largest):
    size = processes + extra
    shares = [Shares(size, largest, process, processes).of_step(3) for process in range(processes)]
    assert sorted(number for share in shares for part in share for number in part) == list(range(3 * size, 4 * size))
    assert all(share and all(0 < len(part) <= largest for part in share) for share in shares)


def test_a_stored_cache_of_format_1_serves_both_orders(tmp_path):
    maker = ExampleMaker(ErnieLayoutProcessor(letter_tokenizer()), small_model(pretraining_tasks=["rop"]).config)
    texts = {
        order: letter_tokenizer().decode(Examples(Corpus([SAMPLE]), maker, order, 0)[0]["input_ids"][1:-1])
        for order in ("parser", "raster")
    }
    assert texts == {"parser": "one two three four", "raster": "one three two four"}
    (tmp_path / "cut.zip").write_bytes(SAMPLE.read_bytes()[:100])
    with pytest.raises(BatchError, match=r"cut\.zip is not a page cache"):
        Corpus([tmp_path / "cut.zip"])


def test_a_run_is_not_resumed_from_a_changed_start(home, tmp_path):
    start = shutil.copytree(home / "start", tmp_path / "start")
    assert run(home, "changed", "--model", start, "--max-steps", 1).exit_code == 0
    ErnieLayoutProcessor(letter_tokenizer(), image_size=112).save_pretrained(start)
    assert "a different run (start was" in run(home, "changed", "--model", start, "--max-steps", 1).output
