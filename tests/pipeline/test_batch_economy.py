"""A run starts no more processes and OCR engines than it needs, and OCR does not hold up the other files."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from batch_tools import outputs, report, write_pdf

from ernie_layout.parser import parse
from ernie_layout.pipeline.batch import parsers as pool
from ernie_layout.pipeline.batch.errors import EngineNeeded
from ernie_layout.pipeline.batch.executor import running

CHOICE = SimpleNamespace(make=lambda: "engine")


def run(function, names, window=4):
    executor = SimpleNamespace(window=window, place=lambda own, name: own(None, name), cancel=list, close=list)
    with running(executor, function, names, CHOICE) as results:
        return list(results)


def test_scans_do_not_hold_up_the_other_files():
    digital, rest_are_done = [], threading.Event()

    def work(engine, compute, name):
        if name.startswith("scan"):
            if not engine:
                raise EngineNeeded
            return name if rest_are_done.wait(5) else "held up"
        digital.append(name)
        if len(digital) == 20:
            rest_are_done.set()
        return name

    names = [*(f"scan{n}" for n in range(4)), *(f"text{n}" for n in range(20))]
    assert sorted(run(work, names)) == sorted(names)


def test_a_folder_of_scans_is_not_tried_twice_throughout():
    tries = []

    def work(engine, compute, name):
        if not engine:
            tries.append(name)
            raise EngineNeeded
        return name

    assert sorted(run(work, list(range(1, 101)))) == list(range(1, 101))
    assert len(tries) < 12


def test_a_second_worker_loads_the_models_only_after_a_wait(monkeypatch):
    parsers = pool.Parsers(["a", "b", "c"])

    def borrow(needs_models):
        with parsers.lend(needs_models) as parser:
            return parser

    with ThreadPoolExecutor(1) as thread:
        with parsers.lend(True) as first:
            waiting = thread.submit(borrow, True)
            assert borrow(False) != first
        assert waiting.result() == first != borrow(False)
    monkeypatch.setattr(pool, "LOAD_SECONDS", 0.01)
    with parsers.lend(True) as first:
        assert borrow(True) != first


def test_many_short_waits_add_up_to_a_second_worker(monkeypatch):
    monkeypatch.setattr(pool, "LOAD_SECONDS", 0.2)
    parsers = pool.Parsers(["a", "b"])

    def read(_):
        with parsers.lend(True) as parser:
            time.sleep(0.005)
        time.sleep(0.001)  # so that the other thread has its turn
        return parser

    with ThreadPoolExecutor(2) as threads:
        first, second = (threads.submit(lambda: list(map(read, range(100)))) for _ in "ab")
    assert {*first.result(), *second.result()} == {"a", "b"}


def in_a_new_process(prelude=""):
    script = (
        f"import sys\nfrom ernie_layout.pipeline.batch import quick, run_batch\n{prelude}\n"
        "run_batch('a.pdf', 'out')\nprint('pebble' in sys.modules)"
    )
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(
    ("fault", "has_pool"),
    [
        ("", False),
        ("import os; quick.Parsing = lambda job: os.abort()", True),
        ("import time; quick.PATIENCE = 1; quick.Parsing = lambda job: time.sleep(600)", True),
    ],
)
def test_one_small_file_needs_a_pool_only_if_something_goes_amiss(fault, has_pool, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = write_pdf(Path("a.pdf"))
    assert in_a_new_process(fault) == f"{has_pool}\n"
    assert outputs(Path("out"))["a.pdf.json"].decode() == parse(source).to_json()
    assert report(Path("out"))["a.pdf"]["status"] == "done"
