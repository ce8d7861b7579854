"""Only what the inputs say now is published, and only whole files count as finished."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from batch_tools import ENVIRONMENT, CountWords, outputs, statuses, write_pdf
from click.testing import CliRunner
from scan_tools import saved, scan

from ernie_layout.parser.read import models
from ernie_layout.parser.settings import Limits
from ernie_layout.pipeline.batch import run_batch
from ernie_layout.pipeline.cli import main

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(*arguments, status=0):
    result = CliRunner().invoke(main, ["export", *arguments, "-o", "data"])
    assert result.exit_code == status, result.output
    return result.stderr


def published():
    return [json.loads(line)["file"] for line in Path("data/pages.jsonl").read_bytes().splitlines()]


def test_export_leaves_out_what_was_deleted_changed_or_failed_and_says_so():
    for name in ("changed", "deleted", "failed", "same"):
        write_pdf(Path(f"in/{name}.pdf"), pages=2 if name == "failed" else 1)
    run_batch("in", "out", workers=1)
    assert not run_batch("in/failed.pdf", "out", force=True, limits=Limits(pages=1)).ok
    write_pdf(Path("in/changed.pdf"), "Other words")
    Path("in/deleted.pdf").unlink()
    said = export("out", "--format", "jsonl", status=1)
    assert published() == ["same.pdf"]
    assert all(cause in said for cause in ("deleted.pdf: its input is gone", "has changed", "failed in a later run"))
    assert run_batch("in", "out", workers=1).ok
    export("out", "--format", "jsonl")
    assert published() == ["changed.pdf", "failed.pdf", "failed.pdf", "same.pdf"]


def test_export_follows_inputs_that_moved_with_their_outputs():
    run_batch(write_pdf(Path("old/in/a.pdf")), "old/out")
    Path("old").rename("new")
    export("new/out", "--format", "jsonl")
    shutil.rmtree("new/in")
    assert "--no-check-inputs" in export("new/out", "--format", "jsonl", status=1)
    assert published() == []
    export("new/out", "--format", "jsonl", "--no-check-inputs")
    assert published() == ["a.pdf"]


def test_old_texts_and_tables_do_not_outlive_a_rerun(examples):
    shutil.copy(examples / "table.pdf", "a.pdf")
    run_batch("a.pdf", "out", formats=("json", "md", "txt"))
    export("out", "--format", "csv")
    Path("data/mine.table-1.csv").touch()
    assert run_batch("a.pdf", "out", force=True).ok
    assert "a.pdf.txt" in outputs(Path("out")) and "a.pdf.table-1.csv" in outputs(Path("data"))
    write_pdf(Path("a.pdf"))
    run_batch("a.pdf", "out")
    export("out", "--format", "csv")
    assert sorted(outputs(Path("out"))) == ["a.pdf.json", "a.pdf.md"]
    assert list(outputs(Path("data"))) == ["mine.table-1.csv"]


def test_other_settings_remove_the_old_text_and_keep_a_models_output(examples):
    run_batch(examples / "table.pdf", "out", formats=("json", "txt"), stage=CountWords(Path("log").absolute()))
    run_batch(examples / "table.pdf", "out", order="raster")
    assert sorted(outputs(Path("out"))) == ["table.pdf.count", "table.pdf.json", "table.pdf.md"]


def test_an_output_full_of_zeros_is_redone():
    run_batch(write_pdf(Path("a.pdf")), "out")
    whole = outputs(Path("out"))
    Path("out/a.pdf.md").write_bytes(whole["a.pdf.md"][:4].ljust(len(whole["a.pdf.md"]), b"\0"))
    assert statuses(run_batch("a.pdf", "out")) == {"a.pdf": "done"}
    assert outputs(Path("out")) == whole


def test_a_view_that_is_cut_short_leaves_the_old_one(monkeypatch):
    def half(*_):
        yield "<html>"
        raise OSError(28, "No space left on device")

    write_pdf(Path("a.pdf"))
    Path("a.html").write_text("old")
    monkeypatch.setattr("ernie_layout.pipeline.cli.view.viewer_html", half)
    assert "No space left" in CliRunner().invoke(main, ["view", "a.pdf", "-o", "a.html"]).stderr
    assert (Path("a.html").read_text(), sorted(os.listdir())) == ("old", ["a.html", "a.pdf"])


def test_a_run_chooses_one_engine_and_another_engine_redoes_only_the_scans(monkeypatch):
    write_pdf(Path("in/digital.pdf"))
    for name in "ab":
        Path(f"in/{name}.png").write_bytes(saved(scan()))
    choices = ["tesseract", "tesseract", "paddleocr"]
    monkeypatch.setattr(models, "choose_engine", lambda *_: choices.pop(0), raising=False)
    summary = run_batch("in", "out", workers=2)
    assert [record.ocr for record in summary.records] == [{"tesseract": 1}, {"tesseract": 1}, {}]
    assert "OCR engine: tesseract." in str(summary)
    assert set(statuses(run_batch("in", "out")).values()) == {"skipped"}
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", "empty")  # so the workers fail, and must not take Tesseract in its place
    assert statuses(run_batch("in", "out", workers=1)) == {
        "a.png": "failed",
        "b.png": "failed",
        "digital.pdf": "skipped",
    }
    assert not choices


def test_a_librarys_lock_in_a_worker_is_not_reported_as_leaked():
    write_pdf(Path("prepare-lock.pdf"))
    script = (
        "import pathlib, batch_tools\n"
        "from ernie_layout.pipeline.batch import run_batch\n"
        "assert run_batch('prepare-lock.pdf', 'out', stage=batch_tools.CountWords(pathlib.Path('log'))).ok"
    )
    done = subprocess.run([sys.executable, "-c", script], env=ENVIRONMENT, capture_output=True, text=True, check=True)
    assert done.stderr == ""
