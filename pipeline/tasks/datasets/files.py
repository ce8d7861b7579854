"""What the readers share."""

from pathlib import Path
from typing import TypeVar

import msgspec
from PIL import Image

from ..errors import TaskError

T = TypeVar("T")


def read_text(path: Path, errors: str = "strict") -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors=errors)
    except OSError as error:
        raise TaskError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TaskError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error


def read_json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except msgspec.DecodeError as error:
        raise TaskError(f"{path}: {error}") from error


def image_size(path: Path) -> tuple[int, int]:
    try:
        with Image.open(path) as image:
            return image.size
    except OSError as error:
        raise TaskError(f"{path}: {error.strerror or 'not a readable image'}") from error
