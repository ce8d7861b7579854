"""Finds and loads PaddleOCR's ONNX models, from a folder or from the Hugging Face hub.

PaddleOCR's own download tries four hosts in turn, for minutes when there is no network, so it is always given a folder.
"""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .protocol import Unavailable

HUB_PATIENCE = 4  # seconds to wait for the hub's first answer
INSTALL = "pip install 'ernie-layout[ocr]'"


def require_paddleocr() -> None:
    """Checks without importing, which takes seconds."""
    if not (find_spec("paddleocr") and find_spec("onnxruntime")):
        raise Unavailable(f"PaddleOCR is not installed ({INSTALL})")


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
        paths = [hub.hf_hub_download(repository, file) for file in files]
    except Exception as error:  # offline, refused, a proxy, a full disk: each HTTP library has its own classes
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = f"HTTP {status}" if status else type(error).__name__
        raise Unavailable(
            f"PaddleOCR's weights cannot be downloaded from {repository} ({cause}); {option} takes them from a folder"
        ) from error
    return Path(paths[0]).parent


def load(kind: str, name: str, folder: Path, threads: int) -> Any:
    """The predictor behind paddleocr's class `kind`, on ONNX Runtime."""
    try:
        import paddleocr
    except ImportError as error:
        raise Unavailable(f"PaddleOCR cannot be imported: {error} (OpenCV needs libgl1 and libglib2.0-0)") from error
    engine = {"engine": "onnxruntime", "engine_config": {"intra_op_num_threads": threads, "inter_op_num_threads": 1}}
    try:
        return getattr(paddleocr, kind)(model_name=name, model_dir=str(folder), device="cpu", **engine)
    except Exception as error:
        raise Unavailable(f"PaddleOCR cannot load the model in {folder}: {error}") from error
