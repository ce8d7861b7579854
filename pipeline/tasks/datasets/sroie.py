"""SROIE's training receipts: the competition's task 1 and task 2 folders, or the corrected copy's img, box and key.

The last 126 of the 626, by name, are the test split.
"""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ernie_layout.parser.document import Box

from ..errors import TaskError
from ..examples import Example, Split
from ..text import Order, Text, bounds
from .files import image_size, read_json, read_text

_TEST_SHARE = 126 / 626


def recognises(folder: Path) -> bool:
    return bool(_receipts(folder))


def read(folder: Path, split: Split) -> list[Example]:
    receipts = _receipts(folder)
    cut = len(receipts) - round(_TEST_SHARE * len(receipts))
    return [
        Example(
            image,
            partial(_text, image, lines),
            fields={name: (value,) if value else () for name, value in read_json(key, dict[str, str]).items()},
        )
        for image, lines, key in {"train": receipts[:cut], "test": receipts[cut:]}.get(split, [])
    ]


def _receipts(folder: Path) -> list[tuple[Path, Path, Path]]:
    """The image, the lines and the fields of each receipt."""
    for ocr, keys in zip(folder.glob("*task1train*/"), folder.glob("*task2train*/"), strict=False):
        # The download holds second copies, named like X51005433492(1).txt.
        names = sorted(path.stem for path in keys.glob("*.txt") if not path.stem.endswith(")"))
        return [(keys / f"{name}.jpg", ocr / f"{name}.txt", keys / f"{name}.txt") for name in names]
    keys_found = sorted((folder / "key").glob("*.json"))
    return [(folder / "img" / f"{key.stem}.jpg", folder / "box" / f"{key.stem}.csv", key) for key in keys_found]


def _text(image: Path, lines: Path, order: Order) -> Text:
    return Text.of_page(_words(lines), *image_size(image), order)


def _words(path: Path) -> Iterator[tuple[str, Box]]:
    """Only lines have boxes, so each word gets the part of its line that its characters take."""
    for number, row in enumerate(read_text(path, errors="replace").splitlines(), 1):
        if not row.strip():
            continue
        try:
            *corners, line = row.split(",", 8)
            x0, y0, x1, y1, x2, y2, x3, y3 = map(float, corners)
        except ValueError as error:
            raise TaskError(f"{path}, line {number}: expected eight coordinates and a text") from error
        box = bounds((x0, x1, x2, x3), (y0, y1, y2, y3))
        for word in re.finditer(r"\S+", line):
            left, right = (box.x0 + (box.x1 - box.x0) * place / len(line) for place in word.span())
            yield word[0], Box(left, box.y0, right, box.y1)
