"""Finds and loads PaddleOCR's ONNX models, from a folder or from the Hugging Face hub.

PaddleOCR's own download tries four hosts in turn, for minutes when there is no network, so it is always given a folder.
"""

import os
import re
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .languages import lacking_letters, paddle_recogniser
from .protocol import Unavailable

DETECTOR = "PP-OCRv6_small_det"
HUB_PATIENCE = 4  # seconds to wait for the hub's first answer
INSTALL = "pip install 'ernie-layout[ocr]'"


def require_paddleocr() -> None:
    """Checks without importing it, which takes seconds."""
    if not (find_spec("paddleocr") and find_spec("onnxruntime")):
        raise Unavailable(f"PaddleOCR is not installed ({INSTALL})")
    try:
        import_module("cv2")
    except ImportError as error:
        raise Unavailable(f"PaddleOCR cannot be imported: {error} (OpenCV needs libgl1 and libglib2.0-0)") from error


def choose_models(folder: Path | None, lang: str) -> list[tuple[str, Path]]:
    """A detector, and a recogniser with the languages' letters. In a folder, those that the hub has come first."""
    require_paddleocr()
    usual = DETECTOR, paddle_recogniser(lang)
    models = models_in(folder) if folder else {name: from_hub(name) for name in usual}
    names = sorted(models, key=lambda name: (name not in usual, name))
    detectors, recognisers = ([name for name in names if name.endswith(ending)] for ending in ("_det", "_rec"))
    if not (detectors and recognisers):
        layout = "each model is a subfolder with inference.onnx and inference.yml"
        raise Unavailable(f"{folder} has no PaddleOCR model named *{'_rec' if detectors else '_det'}: {layout}")
    for name in recognisers:
        if not (lacking := lacking_letters(lang, "".join(alphabet(models[name])))):
            return [(detectors[0], models[detectors[0]]), (name, models[name])]
    advice = "Tesseract may read it" if usual[1] in recognisers else f"{folder} needs a model such as {usual[1]}"
    raise Unavailable(f"PaddleOCR's {name} lacks letters of the language {lang!r} ({' '.join(lacking[:8])}): {advice}")


def alphabet(model: Path) -> list[str]:
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # the fast one needs libyaml
    try:
        settings = yaml.load((model / "inference.yml").read_bytes(), loader)
        return list(settings["PostProcess"]["character_dict"])
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise Unavailable(f"{model / 'inference.yml'} has no alphabet under PostProcess.character_dict") from error


def models_in(folder: Path) -> dict[str, Path]:
    """Each model in or below the folder, by the name in its inference.yml."""
    found = {}
    for path in sorted([*folder.glob("inference.yml"), *folder.glob("*/inference.yml")]):
        name = re.search(r"model_name:\s*['\"]?([\w.-]+)", path.read_text(encoding="utf-8"))
        if name and path.with_name("inference.onnx").is_file():
            found[name[1]] = path.parent
    return found


def from_hub(name: str, option: str = "--ocr-models") -> Path:
    """The official model's folder. Once it is in the cache, the hub is not asked again."""
    import huggingface_hub as hub

    repository, files = f"PaddlePaddle/{name}_onnx", ("inference.yml", "inference.onnx")
    cached = [hub.try_to_load_from_cache(repository, file) for file in files]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, files[0]), timeout=HUB_PATIENCE)
        folder = Path(hub.hf_hub_download(repository, files[0])).parent
        hub.hf_hub_download(repository, files[1], revision=folder.name)  # of the same commit
    except Exception as error:  # offline, refused, a proxy, a full disk: each HTTP library has its own classes
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise Unavailable(
            f"PaddleOCR's weights cannot be downloaded from {repository} ({cause}); {option} takes them from a folder"
        ) from error
    return folder


def load(kind: str, name: str, folder: Path, threads: int) -> Any:
    """The predictor behind paddleocr's class `kind`, on ONNX Runtime."""
    engine = {"engine": "onnxruntime", "engine_config": {"intra_op_num_threads": threads, "inter_op_num_threads": 1}}
    try:
        return getattr(_paddleocr(), kind)(model_name=name, model_dir=str(folder), device="cpu", **engine)
    except Exception as error:
        raise Unavailable(f"PaddleOCR cannot load the model in {folder}: {error}") from error


def open_session(folder: Path, threads: int) -> Any:
    runtime = _onnxruntime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    try:
        return runtime.InferenceSession(str(folder / "inference.onnx"), options, ["CPUExecutionProvider"])
    except Exception as error:
        raise Unavailable(f"PaddleOCR cannot load the model in {folder}: {error}") from error


def _onnxruntime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read at the start
    runtime = import_module("onnxruntime")
    runtime.disable_telemetry_events()  # for a program that has started it already
    return runtime


@cache
def _paddleocr() -> Any:
    _onnxruntime()
    try:
        Path("~/.paddlex").expanduser().mkdir(exist_ok=True)
    except (OSError, RuntimeError):
        # Importing it makes folders there, which nothing here uses.
        with TemporaryDirectory() as scratch:
            os.environ.setdefault("PADDLE_PDX_CACHE_HOME", scratch)
            return import_module("paddleocr")
    return import_module("paddleocr")
