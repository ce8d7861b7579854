"""Parsing the labelled files that come without words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ernie_layout.parser import Document

from ..batch import run_batch
from .examples import Example
from .text import Order, Text


def with_words(examples: Sequence[Example], cache: Path, **options: Any) -> tuple[list[Example], list[str]]:
    """The examples, each with a `load` if it can be read, and a line for each file that was not read in full.

    `options` are those of `run_batch`.
    """
    files = dict.fromkeys(example.file for example in examples if example.load is None)
    if not files:
        return list(examples), []
    failures = [f"failed: {file}: no such file" for file in files if not file.is_file()]
    present = [file for file in files if file.is_file()]
    parsed = {}
    for record in run_batch(present, cache, formats=("json",), **options).records if present else ():
        if record.error:
            failures.append(f"{record.status}: {record.input}: {record.error}")
        if record.status != "failed":
            parsed[Path(record.input).resolve()] = cache / f"{record.file}.json"
    return [
        replace(example, load=partial(_load, path)) if (path := parsed.get(example.file.resolve())) else example
        for example in examples
    ], failures


def _load(path: Path, order: Order) -> Text:
    return Text.of_document(Document.from_json(path.read_bytes()), order)
