"""Engines and stages that misbehave on request, and small tools for the batch tests."""

import ctypes
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
from PIL import Image, ImageDraw
from reportlab.pdfgen.canvas import Canvas
from tqdm import tqdm

from ernie_layout.parser.ocr.protocol import OcrWord
from ernie_layout.pipeline.batch import Stage

COMMAND = [sys.executable, "-m", "ernie_layout.pipeline.cli"]
ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
#: An engine sees only the picture, so a page asks for a fault by how many times longer than wide it is.
PAGE_FAULTS = ("none", "hang", "crash", "swell", "raise")


def misbehave(fault):
    if fault == "hang":
        ctypes.PyDLL(None).sleep(600)  # in native code that keeps the GIL, where no Python handler can run
    elif fault == "crash":
        ctypes.string_at(0)
    elif fault == "swell":
        hoard = b"x" * 600 * 1024**2
        time.sleep(len(hoard))
    elif fault == "raise":
        raise RuntimeError("a bug")
    elif fault == "lock":
        tqdm.get_lock()  # as any progress bar does
    elif fault == "subprocess":
        subprocess.run(["sleep", "600"])


class FaultyEngine:
    name = "faulty"

    def read(self, image):
        misbehave(PAGE_FAULTS[round(max(image.size) / min(image.size)) - 1])
        return [[OcrWord("legible", (10, 10, 90, 60), 1.0)]]  # all the ink, or the rest is read a second time


def write_scan(path, *faults):
    pages = [Image.new("L", (120 * (1 + PAGE_FAULTS.index(fault)), 120), 255) for fault in faults]
    for page in pages:
        ImageDraw.Draw(page).text((10, 10), "legible\nlegible", font_size=20)
    pages[0].save(path, save_all=True, append_images=pages[1:])


@dataclass
class CountWords(Stage):
    """Misbehaves on a file named like `prepare-hang.pdf` or `run-crash.pdf`, and notes what it does in `log`."""

    log: Path
    version: str = "1"
    suffixes = (".count",)

    def fingerprint(self):
        return self.version

    def note(self, event):
        with self.log.open("a") as file:
            file.write(event + "\n")

    def load(self):
        if self.version == "missing":
            raise OSError("no such model")
        self.note("load")

    def prepare(self, parsed):
        step, _, fault = Path(parsed.name).stem.partition("-")
        seen = self.log.exists() and f"prepare {parsed.name}" in self.log.read_text()
        self.note(f"prepare {parsed.name}")
        if step == "prepare" or (step == "once" and not seen):
            misbehave(fault)
        return len(list(parsed.page_images(dpi=10)))

    def run(self, parsed, prepared):
        step, _, fault = Path(parsed.name).stem.partition("-")
        self.note(f"run {parsed.name}")
        if step == "run":
            misbehave(fault)
        words = sum(len(page.words) for page in parsed.document.pages)
        return {".count": f"{words} words, {prepared} pictures".encode()}


def write_pdf(path, text="Some plain words", pages=1, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        canvas = Canvas(file, invariant=True, **options)
        for number in range(pages):
            canvas.drawString(72, 600 - 40 * (number % 10), text)
            canvas.showPage()
        canvas.save()
    return path


def outputs(folder):
    """Every output's content by name, without the report and the batch's own state."""
    names = (path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())
    return {n: (folder / n).read_bytes() for n in names if n != "report.jsonl" and not n.startswith(".ernie-layout")}


def statuses(summary):
    return {record.file: record.status for record in summary.records}


def report(folder):
    return {row["file"]: row for row in map(json.loads, (folder / "report.jsonl").read_text("utf-8").splitlines())}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.005)


def alive(processes):
    def running(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if running(process)]


class FaultyLayout:
    """Passed as the engine. The worker that unpickles it misbehaves in laying out a page that names a fault."""

    name, read = "unused", None

    def __reduce__(self):
        return _sabotage_layout, ()


def _sabotage_layout():
    from ernie_layout.parser import assemble

    resolve = assemble.resolve

    def faulty(directions, **options):
        misbehave(first := directions[0].upright.content.texts[0])
        if first == "slow":
            time.sleep(0.1)
        return resolve(directions, **options)

    assemble.resolve = faulty
    return FaultyLayout()


class Replacing(Stage):
    """Puts another file in place of the input, between its parse and its model."""

    suffixes = (".none",)

    def fingerprint(self):
        return ""

    def prepare(self, parsed):
        write_pdf(parsed.source.with_name("new"), "Other words").replace(parsed.source)

    def load(self):
        pass

    def run(self, parsed, prepared):
        return {".none": b""}


@dataclass
class WaitingEngine(FaultyEngine):
    """Goes on once two processes have called it."""

    callers: Path

    def read(self, image):
        (self.callers / str(os.getpid())).touch()
        deadline = time.monotonic() + 30
        while len(list(self.callers.iterdir())) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        return super().read(image)
