"""The documented names of `ernie_layout.pipeline.batch`, and the stages of `encode` and `predict`."""

import json
from pathlib import Path

import pytest
from released_tools import Classify, MyDetector, MyEngine, Unprepared, bottom_up
from safetensors.numpy import load

from ernie_layout.parser import Document
from ernie_layout.parser.settings import Limits
from ernie_layout.pipeline.batch import BatchError, InputError, Stage, parse_documents, run_batch
from ernie_layout.pipeline.encoding import EncodeStage
from ernie_layout.pipeline.tasks.stage import PredictStage

INVOICE = "invoices/a.pdf"
#: What both functions take, at values that change nothing.
OPTIONS = {
    "pages": [1],
    "password": "unused",
    "lang": "de+en",
    "ocr_models": "notes",
    "limits": Limits(pages=500),
    "workers": 1,
    "timeout": 60,
    "page_timeout": 60,
    "max_memory_mb": 4000,
    "progress": False,
}


def statuses(summary):
    return [record.status for record in summary.records]


@pytest.mark.slow
def test_run_batch_takes_the_options_of_the_command_and_of_parse():
    own = {"ocr": MyEngine(), "force_ocr": True, "layout": MyDetector("text"), "order": bottom_up}
    running = {"formats": ["json", "txt"], "force": True, "executor": "local", "ray_address": None}
    summary = run_batch([INVOICE], "out", **OPTIONS, **own, **running)
    assert summary.ok, [record.error for record in summary.records]
    assert Document.from_json(Path("out/a.pdf.json").read_text("utf-8")).pages[0].source == "my-engine"
    assert "Hello world" in Path("out/a.pdf.txt").read_text("utf-8")

    (record,) = summary.records
    fields = {"version": 1, "file": "a.pdf", "input": INVOICE, "status": "done", "pages": 1, "error": None}
    fields |= {"ocr": {"my-engine": 1}, "seconds": record.seconds}
    assert {name: getattr(record, name) for name in fields} == fields and not record.failed_pages
    assert json.loads(Path("out/report.jsonl").read_bytes()).items() >= (fields | {"failed_pages": []}).items()


def test_parse_documents_hands_over_what_it_could_read():
    Path("empty.pdf").touch()
    documents = parse_documents(["invoices/b.pdf", "empty.pdf", INVOICE], order=bottom_up, **OPTIONS)
    first, second = documents
    assert (first.name, second.name, first.document.pages[0].words[0].text) == ("a.pdf", "b.pdf", "Paid")
    assert [image.mode for image in first.page_images()] == ["RGB"]
    assert statuses(documents.summary) == ["done", "done", "failed"] and not documents.summary.ok
    assert "empty.pdf" in str(documents.summary)


@pytest.mark.parametrize("layout", ["table-transformer", "pp-doclayout", "detectron2"])
def test_a_detector_is_known_by_its_name(layout):
    """No detector is loaded until the documents are asked for."""
    assert parse_documents(INVOICE, layout=f"{layout}:notes").summary.ok
    with pytest.raises(InputError):
        parse_documents(INVOICE, layout=f"{layout}-0:notes")


def test_errors():
    with pytest.raises(InputError):
        run_batch("missing", "out")
    with pytest.raises(BatchError):
        run_batch(INVOICE, "ferry-1.json/out")


@pytest.mark.slow
def test_a_stage_of_ones_own():
    assert statuses(run_batch(INVOICE, "out", stage=Unprepared("1"))) == ["done"]
    assert Path("out/a.pdf.label").read_text() == "a.pdf 1 None"
    assert statuses(run_batch(INVOICE, "out", stage=Unprepared("1"))) == ["skipped"]
    assert statuses(run_batch(INVOICE, "out", stage=Classify("2"))) == ["done"]
    assert Path("out/a.pdf.label").read_text() == "a.pdf 1 (200, 250)"


def output_of(stage):
    """What a batch does with a stage, without the seconds that a new process takes to import torch."""
    assert isinstance(stage, Stage) and stage.fingerprint()
    (parsed,) = parse_documents(INVOICE)
    prepared = stage.prepare(parsed=parsed)
    stage.load()
    (suffix,) = stage.suffixes
    return suffix, stage.run(parsed=parsed, prepared=prepared)[suffix]


def test_encode_stage():
    stage = EncodeStage(model="checkpoint-1", device="cpu")
    suffix, content = output_of(stage)
    assert (suffix, load(content)["words"].shape) == (".safetensors", (6, 4))
    assert EncodeStage().fingerprint() != stage.fingerprint()


def test_predict_stage(run, monkeypatch):
    """The manual does not say how to make one, so it is taken from the command."""
    stages = []

    def take(stage):
        stages.append(stage)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(PredictStage, "fingerprint", take)
        run(f"predict {INVOICE} --model finetuned-1 -o out --device cpu", status=130)
    suffix, content = output_of(stages[0])
    assert (suffix, json.loads(content)["spans"][0]["text"]) == (".prediction.json", "54.65")
