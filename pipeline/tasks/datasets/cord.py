"""CORD: {train,dev,test}/{json/NAME.json, image/NAME.png}."""

from functools import partial
from pathlib import Path

from msgspec import Struct

from ernie_layout.parser.document import Box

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
    return any((folder / name / "json").is_dir() for name in _FOLDERS.values())


def read(folder: Path, split: Split) -> list[Example]:
    return [_example(path) for path in sorted((folder / _FOLDERS[split] / "json").glob("*.json"))]


def _example(path: Path) -> Example:
    receipt = read_json(path, _Receipt)
    words: list[tuple[str, Box]] = []
    mentions = []
    for line in receipt.valid_line:
        start = len(words)
        words += [(word.text, word.quad.box) for word in line.words if word.text.strip()]
        if len(words) > start:
            mentions.append(Mention(line.category, range(start, len(words))))
    size = receipt.meta.image_size
    image = path.parent.parent / "image" / f"{path.stem}.png"
    return Example(image, partial(Text.of_page, words, size.width, size.height), mentions=tuple(mentions))
