"""Checkpoints and half-finished training runs, as release 0.1 wrote them."""

import json
import shutil
from pathlib import Path

import pytest
import torch
import transformers
from safetensors.torch import load_file
from task_tools import write_pdf
from torch.optim.optimizer import register_optimizer_step_pre_hook

from ernie_layout.model import (
    ErnieLayoutForPreTraining,
    ErnieLayoutForTokenClassification,
    ErnieLayoutModel,
    ErnieLayoutProcessor,
)
from ernie_layout.model.loading import load_model
from ernie_layout.pipeline import ask
from ernie_layout.pipeline.tasks.spec import Spec

pytestmark = pytest.mark.slow

FINETUNE = (
    "finetune --task extract --data invoices/labels.jsonl --model checkpoint-1 --no-images --max-steps 300"
    " --validate-every 299 --learning-rate 0.02 --device cpu --workers 1"
)
PRETRAIN = (
    "pretrain notes --model checkpoint-1 --max-steps 6 --save-every 5 --log-every 1 --batch-size 2"
    " --learning-rate 0.01 --device cpu --workers 1"
)


@pytest.fixture
def steps():
    """For each step that an optimiser takes, how many earlier ones it remembers."""
    taken = []

    def note(optimizer, *_):
        taken.append(max((int(state["step"]) for state in optimizer.state.values()), default=0))

    with register_optimizer_step_pre_hook(note):
        yield taken


def assert_same_weights(cls, folder, expected, tolerance):
    weights = [cls.from_pretrained(name).state_dict() for name in (folder, expected)]
    torch.testing.assert_close(*weights, atol=tolerance, rtol=0)


@pytest.mark.parametrize(
    ("folder", "cls"),
    [
        ("checkpoint-1", ErnieLayoutModel),
        ("finetuned-1", ErnieLayoutForTokenClassification),
        ("pretrained-1", ErnieLayoutForPreTraining),
    ],
)
def test_a_checkpoint_loads_with_every_weight(folder, cls):
    model, report = cls.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values()), report
    stored = load_file(f"{folder}/model.safetensors")
    assert sum(map(torch.numel, model.state_dict().values())) == sum(map(torch.numel, stored.values()))
    assert type(transformers.AutoProcessor.from_pretrained(folder)) is ErnieLayoutProcessor


def test_a_checkpoint_gives_the_same_vectors():
    expected = json.loads(Path("checkpoint-1/expected.json").read_bytes())
    inputs = transformers.AutoProcessor.from_pretrained("checkpoint-1")(expected["words"], expected["boxes"])
    pixels = torch.linspace(0, 255, 3 * 56 * 56).view(1, 3, 56, 56)
    hidden = transformers.AutoModel.from_pretrained("checkpoint-1")(**inputs, pixel_values=pixels).last_hidden_state
    torch.testing.assert_close(inputs.to_words(hidden), torch.tensor(expected["vectors"]), atol=1e-4, rtol=0)


def test_a_fine_tuned_model_scores_as_it_did(run):
    result = run("evaluate --model finetuned-1 --data invoices/labels.jsonl --device cpu --workers 1")
    scores = json.loads(result.stdout)["scores"]
    assert scores["f1"] == scores["exact_f1"] == 1


def test_a_task_keeps_its_fields(run):
    """The sample has no weights. These tag every word as a total, which is an amount, of which a page has one."""
    model = ErnieLayoutForTokenClassification.from_pretrained("checkpoint-1", num_labels=7, trained_with_images=False)
    labels = json.loads(Path("three-fields-1/task.json").read_bytes())["labels"]
    model.classifier.bias.data[1 + 2 * labels.index("total")] = 50
    model.save_pretrained("three-fields-1")
    ErnieLayoutProcessor.from_pretrained("checkpoint-1").save_pretrained("three-fields-1")
    result = run("evaluate --model three-fields-1 --data invoices/labels.jsonl --device cpu --workers 1")
    scores = json.loads(result.stdout)["scores"]
    assert (scores["f1/total"], scores["f1/vendor"]) == (1, 0)


def test_the_record_of_another_run_is_understood_and_kept(run):
    record = Path("three-fields-1/training.json").read_bytes()
    assert "holds a run with" in run(f"{FINETUNE} -o three-fields-1", status=1).output
    assert Path("three-fields-1/training.json").read_bytes() == record


def test_finished_fine_tuning_is_not_done_again(run, steps):
    run(f"{FINETUNE} -o finetuned-1")
    assert steps == []


@pytest.mark.parametrize("folder", ["finetuning-1", "finetuning-2"])
def test_half_finished_fine_tuning_resumes(run, steps, folder):
    """finetuned-1 is the first run, never stopped. The tolerance is for CPUs with and without bf16."""
    (earlier,) = json.loads(Path(folder, "training.json").read_bytes())["validations"]
    expected = "finetuned-1" if folder == "finetuning-1" else shutil.copytree(folder, "one-step-before")
    run(f"{FINETUNE} -o {folder}")
    assert steps == [299]
    assert_same_weights(ErnieLayoutForTokenClassification, folder, expected, 2e-3)
    first, last = json.loads(Path(folder, "training.json").read_bytes())["validations"]
    assert first.items() >= earlier.items() and last["step"] == 300
    assert not Path(folder, "resume.pt").exists() and not Path(folder, "state").exists()


def test_an_adapter_gives_the_same_vectors_and_answers(run):
    expected = json.loads(Path("adapter-1/expected.json").read_bytes())
    model = load_model(ErnieLayoutModel, "adapter-1", visual=None)
    hidden = model(**{name: torch.tensor(value) for name, value in expected["inputs"].items()}).last_hidden_state
    torch.testing.assert_close(hidden, torch.tensor(expected["vectors"]), atol=1e-4, rtol=0)
    assert [span.label for span in ask("invoices/a.pdf", "what is due", "adapter-1").spans] == ["what is due"]


def test_half_finished_pretraining_resumes_with_its_cache(run, steps):
    """pretrained-1 is the same run, never stopped."""
    earlier = Path("pretraining-1/log.jsonl").read_text()
    run(f"{PRETRAIN} -o pretraining-1")
    assert steps == [5]
    assert_same_weights(ErnieLayoutForPreTraining, "pretraining-1", "pretrained-1", 2e-4)
    log = Path("pretraining-1/log.jsonl").read_text()
    assert log.startswith(earlier)
    last, expected = log.removeprefix(earlier), Path("pretrained-1/log.jsonl").read_text().splitlines()[-1]
    for key in "step", "loss", "rop", "rrp", "mvlm", "tia":
        assert json.loads(last)[key] == pytest.approx(json.loads(expected)[key], rel=1e-3)


@pytest.mark.parametrize(
    ("command", "folder", "cache"), [(FINETUNE, "finetuning-1", "parsed"), (PRETRAIN, "pretraining-1", "pages")]
)
def test_a_resumed_run_moves_its_documents_out_of_the_model(run, command, folder, cache):
    def names(place):
        return {file.relative_to(place) for file in place.rglob("*")}

    Path(folder, cache, "unused.pdf.json").write_text("{}")
    before = names(Path(folder, cache))
    run(f"{command} -o {folder}")
    assert before <= names(Path(f"{folder}.private", ".cache", cache))
    assert not Path(folder, cache).exists() and not Path(folder, "not-found.jsonl").exists()


@pytest.mark.parametrize("sample", ["cues-1", "cues-2"])
def test_a_tasks_cues_still_choose_the_page(run, sample):
    """The samples have no weights. One window is read, and any model gives its only amount."""
    pages = [[(40, 100, "Terms 0.00")]] * 6
    pages[2] = [(40, 100, "Balance payable 54.65")]
    pages[0] = [(40, 100, "Cover")]
    write_pdf(Path("long.pdf"), *pages)
    shutil.copy(f"{sample}/task.json", "adapter-1")
    task = json.loads(Path("adapter-1/task.json").read_bytes())
    Path("adapter-1/task.json").write_text(json.dumps(task | {"max_windows": 1}))
    run("predict long.pdf --model adapter-1 -o out --device cpu --workers 1")
    assert [span["page"] for span in json.loads(Path("out/long.pdf.prediction.json").read_bytes())["spans"]] == [3]


def test_a_finished_run_loses_the_words_among_its_cues(run):
    shutil.copy("cues-1/task.json", "finetuned-1")
    run(f"{FINETUNE} -o finetuned-1")
    assert Spec.load(Path("finetuned-1")) == Spec.load(Path("cues-2")) != Spec.load(Path("cues-1"))
