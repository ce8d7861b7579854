"""A rerun does what is left and no more, however the earlier run ended."""

import errno
import hashlib
import itertools
import shutil
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import psutil
import pytest
from batch_tools import COMMAND, ENVIRONMENT, CountWords, alive, outputs, report, statuses, wait_until, write_pdf

from ernie_layout.pipeline.batch import BatchError, run_batch
from ernie_layout.pipeline.batch.inputs import discover
from ernie_layout.pipeline.batch.steps import Delivery
from ernie_layout.pipeline.batch.store import LocalStore
from ernie_layout.pipeline.batch.work import Result

pytestmark = pytest.mark.slow


def test_only_what_changed_failed_or_was_damaged_is_redone(tmp_path):
    for name in ("same", "touched", "edited", "deleted", "cut"):
        write_pdf(tmp_path / f"{name}.pdf", "Some plain words", pageCompression=0)
    (tmp_path / "mended.pdf").touch()
    out = tmp_path / "out"
    assert statuses(run_batch(tmp_path, out, workers=1))["mended.pdf"] == "failed"

    (tmp_path / "touched.pdf").touch()
    write_pdf(tmp_path / "edited.pdf", "Some other words", pageCompression=0)  # the size stays
    write_pdf(tmp_path / "mended.pdf")
    (out / "deleted.pdf.md").unlink()
    (out / "cut.pdf.json").write_text("{")
    after = statuses(run_batch(tmp_path, out, workers=1))
    assert [name for name in after if after[name] == "skipped"] == ["same.pdf", "touched.pdf"]
    assert set(after.values()) == {"skipped", "done"}
    assert "other" in (out / "edited.pdf.md").read_text()


def test_settings_decide_what_counts_as_finished(tmp_path):
    source = write_pdf(tmp_path / "a.pdf")

    def status(**options):
        return run_batch(source, tmp_path / "out", **options).records[0].status

    assert status(stage=CountWords(tmp_path / "log")) == "done"
    assert status(stage=CountWords(tmp_path / "log")) == "skipped"
    assert status(timeout=100, workers=3) == "skipped"
    assert status(force=True) == "done"
    assert status(stage=CountWords(tmp_path / "log")) == "skipped"
    assert status(stage=CountWords(tmp_path / "log", "2")) == "done"
    assert status(order="raster") == "done"
    assert status(stage=CountWords(tmp_path / "log", "2")) == "done"


class Killed(BaseException):
    pass


def deliver(store, item, recipe):
    def compute(name, source, engine):
        return Result({".json": recipe.encode(), ".md": recipe.encode()}, 1, {}, {}, None)

    return Delivery(store, {".json": recipe, ".md": recipe}, 1000, False)(None, compute, item)


@pytest.mark.parametrize(("renames", "rerun"), list(itertools.product(range(3), ["old", "new"])))
def test_a_run_cut_short_between_any_two_writes_leaves_no_mixture(tmp_path, monkeypatch, renames, rerun):
    (tmp_path / "a.pdf").write_text("content")
    (item,), store = discover(tmp_path)[0], LocalStore(str(tmp_path / "out"))
    deliver(store, item, "old")
    replace, count = Path.replace, itertools.count()

    def dying_replace(self, target):
        if next(count) == renames:
            raise Killed
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", dying_replace)
    with pytest.raises(Killed):
        deliver(store, item, "new")
    deliver(store, item, rerun)
    assert outputs(tmp_path / "out") == {"a.pdf.json": rerun.encode(), "a.pdf.md": rerun.encode()}


@pytest.mark.parametrize(("version", "status"), [(1, "skipped"), (2, "skipped"), (3, "done")])
def test_a_stored_receipt_is_read_if_its_version_is_known(tmp_path, version, status):
    (tmp_path / "a.pdf").write_text("content")
    receipt = tmp_path / "out/.ernie-layout/receipts/a7/949e623819aa32baf4c32d0457e275"
    receipt.parent.mkdir(parents=True)
    output = (
        '{"recipe":"old","size":3}' if version == 1 else f'{{"crc32":{zlib.crc32(b"old")},"recipe":"old","size":3}}'
    )
    places = '"places":["../a.pdf"],' * (version > 1)
    receipt.write_text(
        f'{{"ocr":{{}},"outputs":{{".json":{output},".md":{output}}},{places}'
        f'"pages":1,"sha256":"{hashlib.sha256(b"content").hexdigest()}","version":{version}}}'
    )
    for suffix in (".json", ".md"):
        (tmp_path / f"out/a.pdf{suffix}").write_text("old")
    assert deliver(LocalStore(str(tmp_path / "out")), discover(tmp_path / "a.pdf")[0][0], "old").status == status


@pytest.fixture(scope="module")
def folder(tmp_path_factory, examples):
    """Inputs, and what a clean run makes of them."""
    folder = tmp_path_factory.mktemp("resume")
    (folder / "in").mkdir()
    for number in range(24):
        shutil.copy(examples / "article.pdf", folder / f"in/{number}.pdf")
    assert run_batch(folder / "in", folder / "clean").ok
    return folder / "in", outputs(folder / "clean")


def test_after_sigkill_the_rerun_gives_the_bytes_of_a_clean_run(tmp_path, folder):
    inputs, clean = folder
    for finished in (2, 9):
        process = psutil.Popen([*COMMAND, "parse", inputs, "-o", tmp_path], stderr=subprocess.DEVNULL)
        wait_until(lambda finished=finished: len(list(tmp_path.glob("*.json"))) >= finished)
        process.kill()
        process.wait()
        assert outputs(tmp_path).items() < clean.items()
    assert set(statuses(run_batch(inputs, tmp_path)).values()) == {"done", "skipped"}
    assert outputs(tmp_path) == clean
    assert not list(tmp_path.glob(".ernie-layout/tmp/*"))


def test_a_full_disk_ends_the_run_and_corrupts_nothing(tmp_path, folder, monkeypatch):
    inputs, clean = folder
    write_bytes, count = Path.write_bytes, itertools.count()

    def fill_up(self, content):
        if next(count) < 12:
            return write_bytes(self, content)
        write_bytes(self, content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(BatchError, match="No space left"):
        patch.setattr(Path, "write_bytes", fill_up)
        run_batch(inputs, tmp_path, workers=1)
    assert outputs(tmp_path).items() < clean.items()
    assert {row["status"] for row in report(tmp_path).values()} == {"done"}
    assert run_batch(inputs, tmp_path).ok
    assert outputs(tmp_path) == clean


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "sigkill"])
def test_a_run_keeps_others_out_and_leaves_no_process_behind(tmp_path, stop):
    write_pdf(tmp_path / "prepare-subprocess.pdf")
    # A script without `if __name__ == "__main__"`, as users write them.
    (tmp_path / "script.py").write_text(
        "import pathlib, signal, batch_tools\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from ernie_layout.pipeline.batch import run_batch\n"
        "run_batch('.', 'out', stage=batch_tools.CountWords(pathlib.Path('log')))\n"
    )
    process = psutil.Popen([sys.executable, "script.py"], cwd=tmp_path, env=ENVIRONMENT, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: any(child.name() == "sleep" for child in process.children(recursive=True)))
        family = [process, *process.children(recursive=True)]
        with pytest.raises(BatchError, match="another run is writing"):
            run_batch(tmp_path, tmp_path / "out")
    finally:
        process.send_signal(stop)
    wait_until(lambda: not alive(family), seconds=20)
    process.wait()
