"""`parse` in a pipe, and over a folder of mixed files."""

import json
import subprocess

import psutil
import pytest
from batch_tools import COMMAND, write_pdf
from task_tools import run

from ernie_layout.parser.read.office.libreoffice import find_program
from ernie_layout.pipeline.batch import run_batch

pytestmark = pytest.mark.slow
needs_libreoffice = pytest.mark.skipif(not find_program(), reason="needs LibreOffice")


def test_one_file_is_printed_also_from_standard_input(tmp_path):
    source = write_pdf(tmp_path / "a.pdf", "Crème brûlée")
    piped = subprocess.run([*COMMAND, "parse", "-"], input=source.read_bytes(), capture_output=True, cwd=tmp_path)
    assert (piped.returncode, piped.stdout.decode()) == (0, "Crème brûlée\n")
    assert len(json.loads(run("parse", source, "--format", "json").stdout)["pages"]) == 1
    assert list(tmp_path.iterdir()) == [source]


def test_a_folder_needs_an_output_and_a_bad_file_prints_nothing(tmp_path):
    (tmp_path / "a.pdf").write_text("no")
    assert "need -o DIR" in run("parse", tmp_path, status=2).stderr
    failed = run("parse", tmp_path / "a.pdf", status=1)
    assert failed.stdout == "" and "a.pdf: this is not a PDF" in failed.stderr


@needs_libreoffice
def test_a_mixed_folder_is_read_and_the_run_names_what_it_passed_over(tmp_path):
    write_pdf(tmp_path / "in" / "a.pdf")
    for name, content in {"b.rtf": r"{\rtf1 Rich}", "c.html": "<p>Web", "d.zip": "", "~$e.docx": ""}.items():
        (tmp_path / "in" / name).write_text(content)
    said = run("parse", tmp_path / "in", "-o", tmp_path / "out", "--workers", 1).stderr
    assert "3 done" in said and "in/d.zip\n" in said and "in/~$e.docx\n" in said
    assert [(tmp_path / "out" / f"{name}.md").read_text() for name in ("b.rtf", "c.html")] == ["Rich\n", "Web\n"]


@needs_libreoffice
@pytest.mark.parametrize(("bound", "cause"), [({"timeout": 1}, "timed out"), ({"max_memory_mb": 170}, "out of memory")])
def test_a_conversion_has_the_batchs_bounds_and_leaves_nothing_behind(bound, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    (tmp_path / "long.html").write_text("<p>Many words on many pages." * 200_000)
    (record,) = run_batch(tmp_path / "long.html", tmp_path / "out", **bound).records
    assert cause in record.error and not list(scratch.glob("ernie-layout-*"))
    assert not [own for own in psutil.process_iter(["cmdline"]) if str(scratch) in " ".join(own.info["cmdline"] or ())]
