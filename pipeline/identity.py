"""Which model a name stands for now, so that a stored result can be told from a stale one. It needs no torch."""

import hashlib
import json
import os
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from ernie_layout.parser.detect.protocol import split_name
from ernie_layout.parser.ocr.protocol import Unavailable

#: Weights, settings and vocabularies. Other files beside them, and the records of a run, shape no result.
_SUFFIXES = "bin bpe codes data json model onnx pdparams pkl pt pth safetensors spm tiktoken txt yaml yml"
_RECORDS = ("scores.json", "training.json")
_UNAVAILABLE = "unavailable"


def model_identity(model: str | os.PathLike[str]) -> str:
    """A hub id with its commit, or a digest of a file's or a folder's content. An adapter's includes its base's."""
    name, path = os.fspath(model), Path(model)
    if path.is_file():
        return _file_digest(path)
    if not path.is_dir():
        return f"{name}@{pinned_revision(name) or _newest_commit(name)}"
    base = _adapter_base(path / "adapter.safetensors")
    return _digest(path, path.iterdir()) + (f" on {model_identity(base)}" if base else "")


def detector_identity(choice: str) -> str:
    """For a detector named as NAME or NAME:FOLDER. PP-DocLayout is downloaded, since no commit of it is pinned."""
    from ernie_layout.parser.detect import doclayout, table_transformer

    name, place = split_name(choice)
    if place:
        folder = Path(place).expanduser()
        return f"{name} {_digest(folder, [*folder.glob('*'), *folder.glob('*/*')])}"
    if name == "table-transformer":
        return f"{name} {table_transformer.MODELS}"
    try:
        return f"{name} {model_identity(doclayout.official_model())}"
    except Unavailable:  # the pages that need it will say why
        return f"{name} {_UNAVAILABLE}"


def paddleocr_identity(folder: Path | None, lang: str) -> str:
    """For the two models that PaddleOCR reads with. It may download them, so ask only once the engine is chosen."""
    from ernie_layout.parser.ocr.paddle_models import choose_models

    return " ".join(model_identity(model) for _, model in choose_models(folder, lang))


def pinned_revision(name: str) -> str | None:
    return _revisions().get(name)


@cache
def _revisions() -> dict[str, str]:
    """The model package's own list. Importing that package would import torch."""
    package = find_spec("ernie_layout.model")
    assert package and package.origin
    return json.loads(Path(package.origin).with_name("revisions.json").read_bytes())


def _newest_commit(name: str) -> str:
    """As loading finds it: by asking the hub, or from the cache where there is no network."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    for config in "config.json", "model_config.json":  # the second is PaddleNLP's
        try:
            return Path(hf_hub_download(name, config)).parent.name
        except (EntryNotFoundError, OSError, ValueError):  # loading it will say why
            continue
    return _UNAVAILABLE


def _adapter_base(path: Path) -> str | None:
    if not path.is_file():
        return None
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, "numpy") as file:
            return json.loads(file.metadata()["adapter"])["base"]
    except (SafetensorError, KeyError, TypeError, ValueError):  # loading it will say why
        return None


def _digest(folder: Path, paths: Iterable[Path]) -> str:
    files = (path for path in sorted(paths) if path.is_file() and _is_of_model(path))
    contents = [(file.relative_to(folder).as_posix(), _file_digest(file)) for file in files]
    return hashlib.sha256(ascii(contents).encode()).hexdigest()


def _is_of_model(path: Path) -> bool:
    return path.suffix[1:] in _SUFFIXES.split() and path.name not in _RECORDS and not path.name.startswith(".")


def _file_digest(path: Path) -> str:
    status = path.stat()
    return _hashed(path.absolute(), (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@lru_cache(maxsize=256)
def _hashed(path: Path, version: tuple[int, ...]) -> str:
    """Once for each version of a file, since `ask` checks its model in every call."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
