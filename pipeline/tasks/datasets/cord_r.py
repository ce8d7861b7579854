"""CORD-r: data.{train,val,test}.txt, with lines of "IMAGE JSON", and jsons/NAME.json, which has a box a character."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from ernie_layout.parser.document import Box
from ernie_layout.parser.geometry.boxes import union

from ..examples import Example, Mention, Split
from ..text import Text
from .files import read_json, read_text

_LISTS = {"train": "data.train.txt", "validation": "data.val.txt", "test": "data.test.txt"}


class _Character(Struct):
    id: int
    text: str
    box: Box


class _Segment(Struct):
    words: list[_Character]


class _Entity(Struct):
    label: str
    word_idx: list[int]


class _Size(Struct):
    width: int
    height: int


class _Receipt(Struct):
    img: _Size
    document: list[_Segment]
    label_entities: list[_Entity]


def recognises(folder: Path) -> bool:
    return (folder / "jsons").is_dir() and any((folder / name).is_file() for name in _LISTS.values())


def read(folder: Path, split: Split) -> list[Example]:
    if not (listing := folder / _LISTS[split]).is_file():
        return []
    rows = [line.split() for line in read_text(listing).splitlines() if line.strip()]
    return [_example(folder / row[0], folder / row[-1]) for row in rows]


def _example(image: Path, path: Path) -> Example:
    receipt = read_json(path, _Receipt)
    owners = {n: number for number, entity in enumerate(receipt.label_entities) for n in entity.word_idx}
    words = list(_words(receipt, owners))
    mentions = (
        Mention(entity.label, tuple(index for index, (_, _, owner) in enumerate(words) if owner == number))
        for number, entity in enumerate(receipt.label_entities)
    )
    load = partial(Text.of_page, [word[:2] for word in words], receipt.img.width, receipt.img.height)
    return Example(image, load, mentions=tuple(mention for mention in mentions if mention.indices))


def _words(receipt: _Receipt, owners: dict[int, int]) -> Iterator[tuple[str, Box, int | None]]:
    """Each word with its entity's number. A word ends at a space, and where an entity does."""
    for segment in receipt.document:
        for (blank, owner), group in groupby(segment.words, key=lambda c: (not c.text.strip(), owners.get(c.id))):
            if not blank:
                characters = list(group)
                yield "".join(c.text for c in characters), union(c.box for c in characters), owner
