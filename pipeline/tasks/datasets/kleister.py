"""Kleister-NDA: {train,dev-0}/{in.tsv.xz, expected.tsv} and documents/. The words come from the parser.

The answers to test-A are not public, so dev-0 is the test split, as in the paper.
"""

import lzma
from pathlib import Path

from ..errors import TaskError
from ..examples import Example, Split
from .files import read_text

_FOLDERS = {"train": "train", "test": "dev-0"}


def recognises(folder: Path) -> bool:
    return any((folder / name / "in.tsv.xz").is_file() for name in _FOLDERS.values())


def read(folder: Path, split: Split) -> list[Example]:
    if split not in _FOLDERS or not (inputs := folder / _FOLDERS[split] / "in.tsv.xz").is_file():
        return []
    try:
        with lzma.open(inputs, "rt", encoding="utf-8", newline="\n") as file:
            rows = [line.rstrip().split("\t")[:2] for line in file]
    except (lzma.LZMAError, EOFError) as error:
        raise TaskError(f"{inputs}: {error}") from error
    expected = inputs.with_name("expected.tsv")
    answers = read_text(expected).splitlines()
    if len(answers) != len(rows):
        raise TaskError(f"{expected}: {len(answers)} lines for {len(rows)} documents")
    examples = []
    for (name, keys), line in zip(rows, answers, strict=True):
        fields: dict[str, tuple[str, ...]] = dict.fromkeys(keys.split(), ())
        for key, _, value in (pair.partition("=") for pair in line.split()):
            fields[key] = (*fields.get(key, ()), value.replace("_", " "))
        examples.append(Example(folder / "documents" / name, fields=fields))
    return examples
