"""A finished file is redone when anything that shapes its outputs has changed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from batch_tools import Replacing, report, write_pdf
from scan_tools import scan

import ernie_layout.parser
from ernie_layout.pipeline.batch import fingerprints, run_batch

pytestmark = pytest.mark.slow


def status(source, out, **options):
    return run_batch(source, out, workers=1, **options).records[0].status


def test_new_weights_tables_or_c_code_redo_a_file(tmp_path):
    installed = tmp_path / "site" / "ernie_layout"
    for part in "parser", "pipeline":
        ignored = shutil.ignore_patterns("tasks", "perplexity", "viewer")
        shutil.copytree(Path(ernie_layout.parser.__file__).parent.with_name(part), installed / part, ignore=ignored)
    command = [sys.executable, "-m", "ernie_layout.pipeline.cli", "parse", write_pdf(tmp_path / "a.pdf"), "-o", "out"]

    def run():
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed.parent)}, check=True)
        return report(tmp_path / "out")["a.pdf"]["status"]

    assert (run(), run()) == ("done", "skipped")
    for pattern in "*.npz", "*.c", "symbol_fonts.json":
        with min((installed / "parser").rglob(pattern)).open("ab") as file:
            file.write(b" ")
        assert run() == "done", pattern


def test_another_release_of_a_library_redoes_a_file(tmp_path, monkeypatch):
    source = write_pdf(tmp_path / "a.pdf")
    assert status(source, tmp_path / "out") == "done"
    with monkeypatch.context() as patch:
        patch.setattr(fingerprints, "version", lambda library: "99")
        patch.setattr("ernie_layout.pipeline.batch.job.parser_fingerprint", fingerprints.parser_fingerprint.__wrapped__)
        assert status(source, tmp_path / "out") == "done"


def test_other_ocr_models_redo_only_the_files_that_needed_them(tmp_path, monkeypatch):
    (tmp_path / "in").mkdir()
    scan().save(tmp_path / "in" / "scan.png")
    write_pdf(tmp_path / "in" / "typed.pdf")

    def run():
        return [record.status for record in run_batch(tmp_path / "in", tmp_path / "out", ocr="tesseract").records]

    assert (run(), run()) == (["done", "done"], ["skipped", "skipped"])
    folder = Path(subprocess.check_output(["tesseract", "--list-langs"], text=True).split('"')[1])
    shutil.copytree(folder, tmp_path / "models", copy_function=shutil.copyfile)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path / "models"))
    assert run() == ["done", "skipped"]


def test_a_training_that_resumes_keeps_its_documents_unless_an_input_changed(tmp_path):
    source, out = write_pdf(tmp_path / "a.pdf"), tmp_path / "out"
    assert status(source, out, order="raster") == "done"
    assert status(source, out, keep_stored=True) == "skipped"
    assert status(write_pdf(source, "Other words"), out, keep_stored=True) == "done"


def test_a_file_that_is_replaced_before_its_outputs_are_written_fails(tmp_path):
    (record,) = run_batch(write_pdf(tmp_path / "a.pdf"), tmp_path / "out", stage=Replacing()).records
    assert (record.status, record.error) == ("failed", "the file changed while it was being read")
    assert not list((tmp_path / "out").glob("a.pdf.*"))
