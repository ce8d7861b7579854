"""What shapes an output besides the input and the options: our own files, libraries, and programs."""

import hashlib
import inspect
import os
import pickle
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

#: By what they bear on. One that is not installed counts too, as the parser does without some.
_PARSING = ("fonttools", "msgspec", "numpy", "pi-heif", "pikepdf", "pillow", "pypdfium2", "python-bidi")
_DETECTING = ("detectron2", "layoutparser", "onnxruntime", "paddleocr", "torch", "transformers")
_MODELLING = ("dateparser", "price-parser", "rapidfuzz", "sentencepiece", "tokenizers", "torch", "transformers")
_READING_VALUES = ("babel", "python-stdnum")
_OPENCV = ("opencv-contrib-python", "opencv-python", "opencv-python-headless")


@cache
def parser_fingerprint() -> str:
    """Installs from git change what the parser writes without changing its version."""
    from ernie_layout.parser.read.office.libreoffice import find_program

    programs = [_stamp(program) for program in (shutil.which("pdftoppm"), find_program())]
    return repr((_files("ernie_layout.parser"), _files(__package__), _versions(_PARSING), programs))


@cache
def model_code_fingerprint() -> str:
    """For a stage of our own, or one that builds on our model."""
    return repr(
        (_files("ernie_layout.model"), _files("ernie_layout.pipeline"), _versions(_MODELLING + _READING_VALUES))
    )


def detector_fingerprint(choice: str) -> str:
    from ..identity import detector_identity

    return repr((detector_identity(choice), _versions(_DETECTING)))


def engine_fingerprint(name: str, lang: str, folder: Path | None) -> str:
    from ernie_layout.parser.ocr.tesseract import Tesseract

    from ..identity import paddleocr_identity

    if name == "tesseract":
        own = repr(list(map(_stamp, Tesseract(lang).files)))
    else:
        own = paddleocr_identity(folder, lang) + _versions(("onnxruntime", "paddleocr", "paddlex"))
    return hashlib.sha256(ascii((own, _versions(_OPENCV))).encode()).hexdigest()[:16]


def value_fingerprint(value: object) -> str:
    """The same text in every run. The repr of a caller's own engine or function would hold its address."""
    if isinstance(value, str | int | range | tuple | None):
        return repr(value)
    source = ""
    with suppress(OSError, TypeError):  # it is built in, or was typed at a prompt
        source = inspect.getsource(value if inspect.isroutine(value) else type(value))
    return repr((pickle.dumps(value), source))


def _files(package: str) -> str:
    """Code, compiled code, weights and tables alike."""
    spec, digest = find_spec(package), hashlib.sha256()
    assert spec and spec.origin
    root = Path(spec.origin).parent
    for path in sorted(root.rglob("*")):
        if "__pycache__" not in path.parts and not path.name.startswith(".") and path.is_file():
            digest.update(os.fsencode(path.relative_to(root).as_posix()) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def _versions(libraries: Iterable[str]) -> str:
    found = {}
    for library in libraries:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return repr(found)


def _stamp(path: str | Path | None) -> tuple[int, int] | None:
    """Of a program or its data, which a package manager replaces whole."""
    with suppress(OSError):
        if path:
            return (status := os.stat(path)).st_size, status.st_mtime_ns
    return None
