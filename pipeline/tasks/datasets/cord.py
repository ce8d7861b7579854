"""CORD: {train,dev,test}/{json/NAME.json, image/NAME.png}, or v2's data/{train,validation,test}-*.parquet."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from ernie_layout.parser.document import Box

from ...extras import require
from ..errors import TaskError
from ..examples import Example, Mention, Split
from ..text import Text, bounds
from .files import read_json

_FOLDERS = {"train": "train", "validation": "dev", "test": "test"}


class _Quad(Struct):
    x1: float
    y1: float
    x2: float
    y2: float
    x3: float
    y3: float
    x4: float
    y4: float

    @property
    def box(self) -> Box:
        return bounds((self.x1, self.x2, self.x3, self.x4), (self.y1, self.y2, self.y3, self.y4))


class _Word(Struct):
    text: str
    quad: _Quad


class _Line(Struct):
    category: str
    words: list[_Word]


class _Size(Struct):
    width: int
    height: int


class _Meta(Struct):
    image_size: _Size


class _Receipt(Struct):
    valid_line: list[_Line]
    meta: _Meta


def recognises(folder: Path) -> bool:
    return any((folder / name / "json").is_dir() for name in _FOLDERS.values()) or bool(_tables(folder, "t"))


def read(folder: Path, split: Split) -> list[Example]:
    files = sorted((folder / _FOLDERS[split] / "json").glob("*.json"))
    examples = [_example(read_json(file, _Receipt), file.parents[1] / "image" / f"{file.stem}.png") for file in files]
    return examples or [example for table in _tables(folder, split) for example in _rows(table)]


def _tables(folder: Path, start: str) -> list[Path]:
    return sorted(path for place in (folder, folder / "data") for path in place.glob(f"{start}*-of-*.parquet"))


def _rows(table: Path) -> list[Example]:
    require("parquet")
    from pyarrow import ArrowException, parquet

    try:
        truths = parquet.read_table(table, columns=["ground_truth"])["ground_truth"].to_pylist()
        receipts = [msgspec.json.decode(truth, type=_Receipt) for truth in truths]
    except (ArrowException, msgspec.DecodeError) as error:
        raise TaskError(f"{table}: not a table of CORD's receipts: {error}") from error
    return [
        replace(_example(receipt, table / str(row)), content=partial(_image, table, row))
        for row, receipt in enumerate(receipts)
    ]


def _image(table: Path, row: int) -> bytes:
    from pyarrow import dataset

    return dataset.dataset(table).take([row], columns=["image"])["image"][0].as_py()["bytes"]


def _example(receipt: _Receipt, image: Path) -> Example:
    words: list[tuple[str, Box]] = []
    mentions = []
    for line in receipt.valid_line:
        start = len(words)
        words += [(word.text, word.quad.box) for word in line.words if word.text.strip()]
        if len(words) > start:
            mentions.append(Mention(line.category, range(start, len(words))))
    size = receipt.meta.image_size
    return Example(image, partial(Text.of_page, words, size.width, size.height), mentions=tuple(mentions))
