"""Fails when a score of docs/benchmarks.md drops. Raise a floor when its score rises."""

from contextlib import suppress
from functools import lru_cache

import pytest
import score_dpbench
from score import score_folder
from score_order import score_forms

from ernie_layout.parser import ParseError, parse, reading_order
from ernie_layout.parser.interop import chunks
from ernie_layout.parser.read.pdf.file import PdfFile

pytestmark = pytest.mark.slow

#: With OCR off.
FLOORS = {
    "wide": {"unbroken": 0.99, "order": 0.99, "paragraphs": 0.96, "headings": 0.965, "cells": 0.89},
    "articles": {"unbroken": 0.995, "order": 0.998, "paragraphs": 0.99, "headings": 0.945, "words": 0.996},
    "more/articles": {"paragraphs": 0.995, "headings": 0.935},
    "more/layouts": {"unbroken": 0.985, "order": 0.95, "paragraphs": 0.93, "headings": 0.915},
    "more/olmocr": {"checks": 0.745},
    "layouts": {"unbroken": 0.979, "order": 0.92, "paragraphs": 0.9, "headings": 0.78},
    "tables": {"f1": 0.992},
    "statements": {"passed": 1.0},
}


@lru_cache(maxsize=1)
def parsed(folder):
    return {pdf.name: parse(pdf, ocr="off") for pdf in sorted(folder.glob("*.pdf"))}


def test_chunks_keep_to_their_budget(data):
    """It shares its parsing with the next test."""
    sizes = [len(chunk.text) for document in parsed(data / "wide").values() for chunk in chunks(document)]
    assert max(sizes) <= 1500
    assert sum(size < 150 for size in sizes) < 0.03 * len(sizes)


@pytest.mark.parametrize("name", FLOORS)
def test_no_score_drops(data, tmp_path, name):
    for file, document in parsed(data / name).items():
        (tmp_path / f"{file}.md").write_text(document.to_markdown(), encoding="utf-8")
    scores = score_folder(data / name, tmp_path)["mean"]
    assert {metric: scores[metric] for metric, floor in FLOORS[name].items() if scores[metric] < floor} == {}


def test_no_score_drops_on_dpbench(data, tmp_path):
    for pdf in (data / "dpbench").glob("*.pdf"):
        (tmp_path / f"{pdf.name}.md").write_text(parse(pdf, ocr="tesseract").to_markdown(), encoding="utf-8")
    scores = score_dpbench.score_folder(data / "dpbench", tmp_path)["mean"]
    assert scores["overall"] >= 0.905 and scores["teds"] >= 0.95 and scores["mhs"] >= 0.835


def test_no_score_drops_on_forms(data):
    scores = score_forms(data / "roor" / "jsons", reading_order)
    assert scores["links"] >= 0.70
    assert scores["entities"] >= 0.97


def test_no_healthy_file_is_called_damaged(data):
    paths = [path for path in sorted(data.rglob("*.pdf")) if path.parent.name != "odd"]
    alarms = []
    for path in paths:
        with suppress(ParseError), PdfFile(path) as file:  # a few need a password
            pages = range(1, len(file) + 1)
            alarms += [path.name] * bool(file.syntax.damage or any(file.syntax.page(n).damage for n in pages))
    assert len(paths) > 100 and alarms == []


def test_every_case_passes(data, tmp_path):
    for path in (data / "cases").iterdir():
        if path.suffix != ".json":
            (tmp_path / f"{path.name}.md").write_text(parse(path, ocr="tesseract").to_markdown(), encoding="utf-8")
    scores = score_folder(data / "cases", tmp_path)
    assert len(scores) > 1
    assert [name for name, score in scores.items() if score["passed"] < 1] == []


@pytest.mark.parametrize("name", ["faults", "pages", "painted", "reported"])
def test_every_kind_of_fault_passes(data, tmp_path, name):
    for path in (data / name).glob("*.truth.json"):
        (file,) = [own for own in path.parent.glob(path.name.replace("truth.json", "*")) if own != path]
        (tmp_path / f"{file.name}.md").write_text(parse(file, ocr="tesseract").to_markdown(), encoding="utf-8")
    scores = score_folder(data / name, tmp_path)
    assert [name for name, score in scores.items() if score["passed"] < 1 and name != "mean"] == []
