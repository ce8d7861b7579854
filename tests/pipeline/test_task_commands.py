"""finetune, evaluate, predict and ablate, with a tiny model that really learns."""

import csv
import json
import random
import shutil
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file
from task_tools import VENDORS, invoice, run, tiny_encoder, write_cord, write_funsd, write_labels, write_pdf

from ernie_layout.parser import parse
from ernie_layout.pipeline.tasks import prediction
from ernie_layout.pipeline.tasks.evaluation import open_checkpoint
from ernie_layout.pipeline.tasks.spec import Spec
from ernie_layout.pipeline.tasks.text import Text
from ernie_layout.pipeline.tasks.training import run as training_run
from ernie_layout.pipeline.tasks.training.recipe import PRESETS
from ernie_layout.pipeline.training.trainer import Schedule

pytestmark = pytest.mark.slow

FAST = "--attention", "plain", "--learning-rate", 4e-3, "--freeze", -1, "--device", "cpu", "--workers", 1


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def invoices(tmp_path_factory):
    """A folder of invoices, and the fields of each."""
    folder = tmp_path_factory.mktemp("invoices")
    return folder, {f"{n}.pdf": invoice(folder / f"{n}.pdf", n, cover=n % 4 == 0) for n in range(20)}


@pytest.fixture(scope="module")
def funsd(tmp_path_factory):
    return write_funsd(tmp_path_factory.mktemp("funsd"))


def finetune(task, data, encoder, output, *more, **expected):
    return run("finetune", "--task", task, "--data", data, "--model", encoder, "-o", output, *FAST, *more, **expected)


def scores(model, data, *more, **expected):
    return json.loads(run("evaluate", "--model", model, "--data", data, *more, **expected).stdout)["scores"]


def predicted(model, file, *questions):
    task, predictor = open_checkpoint(model, Spec.load(model), "cpu")
    return task.predict(predictor, Text.of_document(parse(file), "parser"), None, questions)


def test_from_labelled_invoices_to_fields_in_two_commands(encoder, invoices, tmp_path):
    folder, fields = invoices
    lines = [{"file": name, "fields": values} for name, values in fields.items()]
    lines[1] = {"file": "1.pdf", "fields": fields["1.pdf"] | {"total": "123456.78"}}
    model, inbox, out = tmp_path / "model", tmp_path / "inbox", tmp_path / "out"
    # More epochs would memorise the one invoice that is taught to have no total.
    log = finetune("extract", write_labels(folder / "fields.jsonl", lines), encoder, model, "--epochs", 4).stderr
    assert "Found 59 of 60 labelled values" in log
    missing = json.loads((tmp_path / "model.private" / "not-found.jsonl").read_text())
    assert missing == {"file": str(folder / "1.pdf"), "label": "total", "value": "123456.78"}

    truth = invoice(inbox / "sub" / "new.pdf", 100, cover=True)
    write_pdf(inbox / "blank.pdf", [])
    (inbox / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    run("predict", inbox, "--model", model, "-o", out, "--workers", 1, status=1)
    spans = {s.label: s for s in prediction.load((out / "sub" / "new.pdf.prediction.json").read_bytes()).spans}
    word = next(word for word in parse(inbox / "sub" / "new.pdf").pages[1].words if word.text == truth["total"])
    assert (spans["total"].text, spans["total"].page, spans["total"].boxes) == (truth["total"], 2, (word.box,))
    assert spans["total"].confidence > 0.5
    with (out / "predictions.csv").open(encoding="utf-8-sig") as file:
        blank, broken, new = csv.DictReader(file)
    assert (new["file"], new["vendor"], new["error"]) == ("sub/new.pdf", truth["vendor"], "")
    assert (blank["total"], blank["error"]) == ("", "") and broken["error"]

    # The unreadable file's one value counts as missed.
    test = [{"file": "sub/new.pdf", "fields": truth}, {"file": "broken.pdf", "fields": {"total": "1.00"}}]
    result = scores(model, write_labels(inbox / "test.jsonl", test), "--workers", 1, status=1)
    assert (result["precision"], result["recall"]) == (1, 0.75)


def test_questions_are_answered_from_the_right_page(encoder, invoices, tmp_path):
    folder, fields = invoices
    lines = [
        {"file": name, "questions": [{"question": key, "answers": [values[key]]} for key in ("vendor", "total")]}
        for name, values in fields.items()
    ]
    finetune("qa", write_labels(folder / "qa.jsonl", lines), encoder, tmp_path, "--epochs", 12, "--batch-size", 4)
    truth = invoice(tmp_path / "new.pdf", 101, cover=True)
    spans = predicted(tmp_path, tmp_path / "new.pdf", "vendor", "total").spans
    assert [(span.label, span.text, span.page) for span in spans] == [(k, truth[k], 2) for k in ("vendor", "total")]
    assert "--question" in run("predict", folder, "--model", tmp_path, "-o", tmp_path / "out", status=2).output


def test_documents_are_classified(encoder, tmp_path):
    letter = [(40, 100, "Dear reader"), (40, 200, "Yours truly")]
    for n in range(4):
        invoice(tmp_path / f"invoice{n}.pdf", n)
        write_pdf(tmp_path / f"letter{n}.pdf", letter, letter)
    lines = [{"file": f"{kind}{n}.pdf", "label": kind} for kind in ("invoice", "letter") for n in range(3)]
    finetune("classify", write_labels(tmp_path / "kinds.jsonl", lines), encoder, tmp_path / "model")
    for kind in "invoice", "letter":
        best, other = predicted(tmp_path / "model", tmp_path / f"{kind}3.pdf").classes
        assert (best.label, best.confidence + other.confidence) == (kind, pytest.approx(1, abs=1e-3))


def test_entities_are_merged_over_overlapping_windows(tmp_path):
    def page(number):
        """Six lines, more than a window holds."""
        vendors = random.Random(number).choices(VENDORS, k=6)
        write_pdf(
            tmp_path / f"{number}.pdf", [(40, 100 + 50 * row, f"Dear {v} thank you") for row, v in enumerate(vendors)]
        )
        return vendors

    lines = [{"file": f"{n}.pdf", "entities": [{"label": "org", "text": v} for v in page(n)]} for n in range(6)]
    narrow = tiny_encoder(tmp_path / "encoder", positions=16)
    finetune("tag", write_labels(tmp_path / "tags.jsonl", lines), narrow, tmp_path / "model", "--epochs", 6)
    vendors = page(99)
    assert predicted(tmp_path / "model", tmp_path / "99.pdf").values() == {"org": vendors}


def test_raster_order_loses_the_entities_that_it_splits(encoder, funsd, tmp_path):
    for order, recall in ("file", 1), ("raster", 0.5):
        finetune("tag", funsd, encoder, tmp_path / order, "--order", order, "--max-steps", 40, "--validate-every", 40)
        assert scores(tmp_path / order, funsd)["recall"] == recall


def test_a_resumed_run_ends_with_the_same_weights(encoder, funsd, tmp_path, monkeypatch):
    options = "--max-steps", 6, "--validate-every", 2, "--attention", "disentangled", "--freeze", 1, "--augment"
    monkeypatch.setattr(training_run, "evaluate", lambda *arguments, **shares: {"f1": 0.0})
    finetune("tag", funsd, encoder, tmp_path / "whole", *options)

    def interrupt(schedule, step, factor=Schedule.factor):
        if step == 4:
            raise KeyboardInterrupt
        return factor(schedule, step)

    with monkeypatch.context() as patch:
        patch.setattr(Schedule, "factor", interrupt)
        finetune("tag", funsd, encoder, tmp_path / "cut", *options, status=130)
    assert (
        "another seed setting"
        in finetune("tag", funsd, encoder, tmp_path / "cut", *options, "--seed", 1, status=1).output
    )
    assert "Resuming after step 2" in finetune("tag", funsd, encoder, tmp_path / "cut", *options).stderr
    for name in "model.safetensors", "training.json":
        assert (tmp_path / "cut" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert "already finished" in finetune("tag", funsd, encoder, tmp_path / "cut", *options).stderr


def test_the_best_checkpoint_is_chosen_without_the_test_split(encoder, funsd, tmp_path, monkeypatch):
    data = shutil.copytree(funsd, tmp_path / "data")
    (data / "testing_data" / "annotations" / "0.json").write_text("never to be read")
    heads, results = [], iter([0.2, 0.9, 0.4])

    def evaluate(task, predictor, examples, *arguments, **shares):
        assert [example.file.parts[-3] for example in examples] == ["training_data"]
        heads.append(predictor.model.classifier.weight.detach().clone())
        return {"f1": next(results)}

    monkeypatch.setattr(training_run, "evaluate", evaluate)
    assert (
        "Kept step 2" in finetune("tag", data, encoder, tmp_path / "m", "--max-steps", 3, "--validate-every", 1).stderr
    )
    kept = load_file(tmp_path / "m" / "model.safetensors")["classifier.weight"]
    assert [torch.equal(kept, head) for head in heads] == [False, True, False]


def test_two_processes_train_as_one_does(encoder, invoices, tmp_path):
    folder, fields = invoices
    still = shutil.copytree(encoder, tmp_path / "encoder")
    (still / "config.json").write_text(
        json.dumps(json.loads((still / "config.json").read_text()) | {"hidden_dropout_prob": 0.0})
    )
    labels = write_labels(folder / "two.jsonl", [{"file": name, "fields": f} for name, f in list(fields.items())[:6]])
    options = ["--task", "extract", "--data", labels, "--model", still, *FAST, "--max-steps", 4, "--batch-size", 3]
    run("finetune", *options, "-o", tmp_path / "one")
    launcher = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    command = [*launcher, "-m", "ernie_layout.pipeline.cli", "finetune", *options, "-o", tmp_path / "two"]
    subprocess.run(list(map(str, command)), check=True)
    one, two = (load_file(tmp_path / name / "model.safetensors")["classifier.weight"] for name in ("one", "two"))
    assert (one - two).abs().mean() < 0.02 * one.abs().mean()


def test_a_preset_is_table_2_unless_overridden(encoder, tmp_path):
    assert [(p.epochs, p.weight_decay, p.batch_size) for p in (PRESETS["funsd"], PRESETS["docvqa"])] == [
        (100, 0, 2),
        (6, 0.05, 16),
    ]
    start = "--task", "tag", "--data", write_cord(tmp_path / "cord"), "--model", encoder, "-o", tmp_path / "m"
    run("finetune", *start, "--preset", "cord", "--max-steps", 1, "--no-images")
    recipe = json.loads((tmp_path / "m" / "training.json").read_text())["recipe"]
    assert (recipe["learning_rate"], recipe["batch_size"], recipe["freeze"], recipe["images"]) == (
        2e-5,
        16,
        None,
        False,
    )


def test_a_folder_that_is_not_fine_tuned_is_named(encoder, funsd, tmp_path):
    assert "no task.json" in run("evaluate", "--model", encoder, "--data", funsd, status=1).output
    assert "holds another model" in finetune("tag", funsd, encoder, encoder, status=1).output


def test_the_ablation_grid_is_table_6(funsd, invoices, tmp_path):
    data = "--data", funsd, "--data", write_cord(tmp_path / "cord")
    commands = run("ablate", invoices[0], *data, "-o", tmp_path, "--dry-run").stdout.splitlines()
    assert [command.split()[1] for command in commands] == ["pretrain", *["finetune", "evaluate"] * 2] * 6
    assert "--attention plain --no-tia --no-rrp --no-rop --preset large" in commands[0]
    assert "--attention bias --preset large" in commands[20]


def test_the_ablation_runs_at_tiny_size(funsd, invoices, tmp_path):
    inputs = invoices[0] / "1.pdf", invoices[0] / "2.pdf"
    run(
        "ablate", *inputs, "--data", funsd, "-o", tmp_path, "--preset", "tiny", "--max-steps", 1, "--row", 1, "--row", 6
    )
    first, last = (tmp_path / "ablation.md").read_text().splitlines()[2:]
    assert first.startswith("| 1 | plain | MVLM | ") and last.endswith(" | 0.9241 |")
    config = json.loads((tmp_path / "row-6" / "funsd" / "config.json").read_text())
    assert (config["attention"], config["trained_with_images"]) == ("disentangled", True)
